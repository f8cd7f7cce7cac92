"""The outcome of a document's last assembly, and whether that still holds."""

from __future__ import annotations

from pathlib import Path

from spirv_ls.files.output import is_as_written
from spirv_ls.files.sources import stamp_of
from spirv_ls.server.documents import Document
from spirv_ls.server.outcomes import Outcome, written
from spirv_ls.server.plain_text import plain
from spirv_ls.server.positions import Json
from spirv_ls.server.setups import Setup


class LastAssembly:
    def __init__(self, outcome: Outcome, document: Document, setup: Setup, texts: tuple[str, str]) -> None:
        """`texts` are the one that was assembled, and the editor's then. They can differ in stray bytes."""
        self._outcome = outcome
        self._document = document
        self._assembled_text, self._shown_text = texts
        self._recipe = _recipe(document, setup)
        self._compared_version: int | None = None
        self._judged_settings: object = None
        self._is_edited = False
        self._has_other_source = False
        self._stamps: dict[Path, object] = {path: stamp_of(path) for path in outcome.outputs}
        self._lost: set[Path] = set()
        self.look()

    def note_source(self, text: str) -> None:
        """Another program has written this to the source."""
        self._has_other_source = text != self._assembled_text

    def look(self) -> None:
        """Make the comparisons that are too slow for each keystroke."""
        document = self._document
        if document.version != self._compared_version:
            self._compared_version, self._is_edited = document.version, document.modules.text != self._shown_text
        for path, stamp in self._stamps.items():
            if (now := stamp_of(path)) != stamp:
                self._stamps[path] = now
                (self._lost.discard if is_as_written(path) else self._lost.add)(path)

    def as_json(self, setup: Setup, is_checked: bool) -> Json | None:
        outcome, document = self._outcome, self._document
        if outcome.result == "failed":
            # The refusal to save an open binary is about one text, and an undo or a revert may have ended that.
            is_over = self._has_other_source or (document.path in outcome.outputs and self._is_edited)
            return None if is_over else {"result": "failed", "message": plain(outcome.message)}
        if why := self._why_stale(setup):
            if document.path in outcome.outputs:
                return None  # an open binary cannot be behind itself
            return {"result": "stale", "message": f"{outcome.outputs[0].name} is out of date: {why}."}
        settings = [module.settings for module in document.modules.modules]
        if is_checked and settings != self._judged_settings:  # another target can bring errors, or end them
            self._judged_settings, errors = settings, document.modules.error_count()
            if bool(errors) != (outcome.result == "invalid"):
                outcome = self._outcome = written(outcome.outputs, errors)
        return {"result": outcome.result, "message": plain(outcome.message)}

    def _why_stale(self, setup: Setup) -> str | None:
        if self._is_edited or self._has_other_source or self._document.version != self._compared_version:
            return "the text has changed"
        if self._lost:
            return "another program has changed or removed it"
        return "the settings have changed" if _recipe(self._document, setup) != self._recipe else None


def _recipe(document: Document, setup: Setup) -> object:
    """All but the text that decides what is written, and where."""
    settings = [(each.settings.version, each.settings.preserve_numeric_ids) for each in document.modules.modules]
    return settings, setup.output, setup.grammar
