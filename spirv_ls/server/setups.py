"""Works out all that a document depends on outside its text: settings, grammars, and where its binary goes."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from spirv_ls.files.grammars import grammar_folder, load_grammar
from spirv_ls.files.output import built_versions
from spirv_ls.files.project import PROJECT_FILE, Project, absolute, binary_path, nearest_project
from spirv_ls.files.sources import is_binary_file
from spirv_ls.settings import Configuration, Layer, checked, may_shape_binary
from spirv_ls.spec.grammar import Grammar, bundled_grammar
from spirv_ls.spec.overlay import GrammarError

SECTION = "spirv-ls"
_FOR_THE_CLIENT = ("path", "python", "trace")


class Setup(NamedTuple):
    project: Project
    editor: Project
    configuration: Configuration
    output: Path | None  # of a source with one module
    grammar: Grammar
    grammar_fault: str | None  # why the bundled grammars stand in for those that the settings name
    obstacle: str | None  # a mistake in the settings that makes it unclear which binary to write, or where


def own_section(values: object) -> Layer:
    """Settings come with or without the section's name around them, and maybe beside other servers' sections."""
    if not isinstance(values, dict):
        return {}
    if SECTION in values:
        return own_section(values[SECTION])
    return {key: value for key, value in values.items() if not isinstance(value, dict)}


class Preferences(NamedTuple):
    """The editor's settings, as it sent them at one time."""

    values: Layer = {}
    problems: dict[str, str] = {}  # by key
    cleared: frozenset[str] = frozenset()

    @staticmethod
    def of(sent: object) -> Preferences:
        """Editors spell keys in camel case, and send an empty value for "not set"."""
        own = {_hyphenated(key): value for key, value in own_section(sent).items() if key not in _FOR_THE_CLIENT}
        given = {key: value for key, value in own.items() if value not in (None, "")}
        return Preferences(*checked(given), frozenset(key for key, value in own.items() if value == ""))

    def over(self, earlier: Preferences) -> Preferences:
        replaced = self.cleared | self.values.keys()
        values = {key: value for key, value in earlier.values.items() if key not in replaced}
        problems = {key: problem for key, problem in earlier.problems.items() if key not in replaced}
        return Preferences({**values, **self.values}, {**problems, **self.problems})


def _hyphenated(key: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z0-9])|(?<=[0-9])(?=[A-Z])", "-", key).lower()


class Setups:
    def __init__(self, folders: Callable[[], list[Path]]) -> None:
        self._folders = folders  # of the workspace
        self.initial = Preferences()  # what came with `initialize`
        self.latest = Preferences()
        self.by_folder: dict[Path, Preferences] = {}  # where the editor has answered for a folder of the workspace

    def of(self, path: Path | None, modules: int = 1) -> Setup:
        project = nearest_project(path.parent) if path else Project(Path())
        preferences = self._preferences(self._folder_of(path) if path else None)
        editor = self._editor(path, preferences.values)
        try:
            grammar, fault = load_grammar(grammar_folder(project, editor)), None
        except GrammarError as error:
            grammar, fault = bundled_grammar(), str(error)
        # Editors send their defaults too, so `true` from one does not mean that lit tests should be assembled.
        defaults = {key: value for key, value in editor.values.items() if (key, value) != ("assemble-on-save", True)}
        defaults |= project.values
        if path is not None and is_binary_file(path):  # ids that a compiler left unused are not the reader's concern
            ignored = defaults.get("ignore")
            defaults["ignore"] = [*(ignored if isinstance(ignored, list) else ()), "unused-id"]
        configuration = Configuration(defaults=defaults)
        output = None
        if path is not None:
            with suppress(OSError):  # a save will say what is wrong
                output = binary_path(path, project, editor)
                configuration = configuration._replace(built=built_versions(output, modules, path))
        obstacles = [f"line {found.span.line + 1} of {PROJECT_FILE}: {found.message}" for found in project.problems]
        mistakes = preferences.problems.items()
        obstacles += [f"in the editor's settings, {why}" for key, why in mistakes if may_shape_binary(key)]
        obstacles += [fault] if fault else []
        return Setup(project, editor, configuration, output, grammar, fault, next(iter(obstacles), None))

    def problems(self) -> list[str]:
        """What is wrong with the editor's settings."""
        return [each for folder in (None, *self.by_folder) for each in self._preferences(folder).problems.values()]

    def root_of(self, path: Path) -> Path:
        """The folder that a file may refer into: that of its `spirv-ls.toml`, or else its workspace folder."""
        project = nearest_project(path.parent)
        return project.root if os.path.isfile(project.file) else self._folder_of(path)  # noqa: PTH113

    def _preferences(self, folder: Path | None) -> Preferences:
        return (self.by_folder.get(folder, self.latest) if folder else self.latest).over(self.initial)

    def _out_dir(self, folder: Path) -> Path:
        named = str(self._preferences(folder).values.get("out-dir", ""))
        return absolute(folder / os.path.expanduser(named))  # noqa: PTH111  (this one never raises)

    def _editor(self, path: Path | None, values: Layer) -> Project:
        """The editor's settings, whose paths start from the workspace folder."""
        folders = self._folders()
        root = self._folder_of(path) if path else next(iter(folders), Path())
        if values.get("out-dir") and root in folders:
            sharing = [folder for folder in folders if self._out_dir(folder) == self._out_dir(root)]
            if len(sharing) > 1:
                values = {**values, "out-dir": str(self._out_dir(root) / _own_name(root, sharing))}
        return Project(root, values)

    def _folder_of(self, path: Path) -> Path:
        holding = [folder for folder in self._folders() if path.is_relative_to(folder)]
        return max(holding, key=lambda folder: len(folder.parts), default=path.parent)


def _own_name(folder: Path, folders: list[Path]) -> Path:
    """The last parts of a folder's path, as many as it takes to tell all the folders apart."""
    parts = {each: [part.strip(":/\\") for part in each.parts] for each in folders}
    lengths = range(1, max(map(len, parts.values())) + 1)
    length = next((n for n in lengths if len({tuple(each[-n:]) for each in parts.values()}) == len(folders)), 1)
    return Path(*parts[folder][-length:])
