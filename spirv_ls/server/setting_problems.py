"""Shows what is wrong with the settings in use, until it has been put right."""

from pathlib import Path

from lsprotocol import types
from pygls.uris import from_fs_path

from spirv_ls.server.documents import diagnostic_at
from spirv_ls.server.positions import Json
from spirv_ls.server.protocol import Protocol
from spirv_ls.server.setups import Setup
from spirv_ls.syntax.diagnostic import Diagnostic


class SettingProblems:
    def __init__(self, protocol: Protocol) -> None:
        self._protocol = protocol
        self._told: set[str] = set()
        self._published: dict[Path, tuple[Diagnostic, ...]] = {}  # by `spirv-ls.toml`

    def show(self, of_editor: list[str], setups: list[Setup]) -> None:
        messages = [f"In the editor's spirv-ls settings, {problem}" for problem in of_editor]
        messages += [f"The bundled grammars are used, because {s.grammar_fault}" for s in setups if s.grammar_fault]
        for message in dict.fromkeys(messages):
            if message not in self._told:
                self._protocol.show(types.MessageType.Warning, message)
        self._told = set(messages)

        broken = {setup.project.file: setup.project.problems for setup in setups if setup.project.problems}
        for path in self._published | broken:
            problems = broken.get(path, ())
            if path not in self._published:  # once, as the file may not be on screen, and may be being typed
                where = f"Line {problems[0].span.line + 1} of {path.name}"
                self._protocol.show(types.MessageType.Warning, f"{where}: {problems[0].message} ({path.parent})")
            if problems != self._published.get(path):
                published = {"uri": from_fs_path(str(path)), "diagnostics": list(map(_as_json, problems))}
                self._protocol.notify_json(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, published)
        self._published = broken


def _as_json(problem: Diagnostic) -> Json:
    line, column, _, end = problem.span
    place = {"start": {"line": line, "character": column}, "end": {"line": line, "character": end}}
    return diagnostic_at(place, problem)
