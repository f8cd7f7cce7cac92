"""What an editor shows about a document: the target in force, where it came from, and the last assembly."""

import time
from contextlib import suppress
from pathlib import Path

from spirv_ls.binary.container import is_binary
from spirv_ls.files.output import is_as_written
from spirv_ls.files.project import PROJECT_FILE
from spirv_ls.files.sources import decode, read_plain_file, stamp_of
from spirv_ls.server.documents import Document, Part
from spirv_ls.server.outcomes import Outcome, written
from spirv_ls.server.plain_text import plain
from spirv_ls.server.positions import Json
from spirv_ls.server.setups import Setup
from spirv_ls.settings import target_directive
from spirv_ls.spec.targets import LATEST, TARGETS
from spirv_ls.syntax.header import header_end, read_header
from spirv_ls.syntax.scanner import Span

STATUS = "spirv-ls/status"

_SAVE_NOTICE_NANOSECONDS = 300_000_000  # an editor reports a save within this time of writing the file

_EXPLANATIONS = {
    "comment": "Set by a comment in this file.",
    "RUN line": "Set by a RUN line in this file.",
    "settings": "Set in the editor's settings.",
    None: "With no target, errors are those of plain SPIR-V, and a shader gets Vulkan's as warnings.",
}


class LastAssembly:
    """The outcome of a document's last assembly, and whether the binary is still up to date."""

    def __init__(self, outcome: Outcome, document: Document, setup: Setup, texts: tuple[str, str]) -> None:
        """`texts` are the assembled text and the editor's at that time. They differ where bytes are not UTF-8."""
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
            # A refusal to save an open binary applies to one text only, and an undo or a revert may have changed it.
            is_over = self._has_other_source or (document.path in outcome.outputs and self._is_edited)
            return None if is_over else {"result": "failed", "message": plain(outcome.message)}
        if why := self._why_stale(setup):
            if document.path in outcome.outputs:
                return None  # an open binary is its own output, so it is never out of date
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
    """Everything besides the text that decides what is written, and where."""
    settings = [(each.settings.version, each.settings.preserve_numeric_ids) for each in document.modules.modules]
    return settings, setup.output, setup.grammar


class Status:
    def __init__(self, document: Document, setup: Setup, text: str) -> None:
        self.document = document
        self.setup = setup
        self.earlier_text = text  # as it was opened or last assembled: the binary on disk may be built from that
        self.assembly: LastAssembly | None = None
        self._stamp = document.path and stamp_of(document.path)
        self._sent: Json | None = None

    def saved(self) -> None:
        """The editor has written the file, so that is no change from outside."""
        self._stamp = self.document.path and stamp_of(self.document.path)

    def look(self) -> None:
        """See what other programs have done to the source and its binaries."""
        path = self.document.path
        stamp = path and stamp_of(path)
        if path and stamp and stamp != self._stamp and abs(time.time_ns() - stamp[0]) > _SAVE_NOTICE_NANOSECONDS:
            self._stamp = stamp
            with suppress(OSError):
                if not is_binary(data := read_plain_file(path)):
                    self.earlier_text = decode(data)
                    if self.assembly:
                        self.assembly.note_source(self.earlier_text)
        if self.assembly:
            self.assembly.look()

    def news(self, is_checked: bool) -> Json | None:
        """The status, if it has changed since the last call."""
        targets: list[Json] = []
        previous = None
        for part in self.document.parts:
            if (target := self._target(part)) != previous:
                targets.append({"line": part.first_line, **target})
                previous = target
        assembly = self.assembly and self.assembly.as_json(self.setup, is_checked)
        status = {"uri": self.document.uri, "targets": targets, "assembly": assembly}
        if status == self._sent:
            return None
        self._sent = status
        return status

    def choices(self, part: Part) -> list[Json]:
        """The targets to pick from. Where the editor's setting would be overridden, each has an edit to make."""
        origin = self._origin(part)
        targets: list[str | None] = [*TARGETS] if origin in ("RUN line", PROJECT_FILE) else [None, *TARGETS]
        return [
            {
                "target": target,
                "detail": f"up to SPIR-V {TARGETS[target]}" if target else "",
                "isCurrent": target == part.module.settings.target,
                "edit": None if origin in ("settings", None) else _comment_edit(part, target),
            }
            for target in targets
        ]

    def _target(self, part: Part) -> Json:
        settings, origin = part.module.settings, self._origin(part)
        source = _EXPLANATIONS.get(origin) or f"Set in {self.setup.project.file}."
        is_as_built = settings.version_is_assumed and settings.version != LATEST
        version = f"is {'taken to be ' if settings.version_is_assumed else ''}SPIR-V {settings.version}"
        explanation = f"{source} The module {version}{', as its binary is' * is_as_built}."
        if self.setup.obstacle:
            explanation += f" No binary is written: {self.setup.obstacle}"
        built = str(settings.version) if is_as_built else None
        return {"target": settings.target, "origin": origin, "binaryVersion": built, "explanation": plain(explanation)}

    def _origin(self, part: Part) -> str | None:
        header = read_header(part.module.source)
        if target_directive(header):
            return "comment"
        if header.run_target:
            return "RUN line"
        if "target-env" in self.setup.project.values:
            return PROJECT_FILE
        return "settings" if part.module.settings.target else None


def _comment_edit(part: Part, target: str | None) -> Json:
    source = part.module.source
    header = read_header(source)
    text = f"target-env={target}" if target else ""
    if (directive := target_directive(header)) is None:
        line = header_end(source) if source.statements else 0
        span, text = Span(line, 0, line, 0), f"; spirv-ls: {text}\n"
    else:
        span = directive.span
        is_alone = sum(other.span.line == span.line for other in header.directives) == 1
        if not target and is_alone and span.line + 1 < len(source.lines):
            span = Span(span.line, 0, span.line + 1, 0)
    return {"range": part.positions.range(span), "newText": text}
