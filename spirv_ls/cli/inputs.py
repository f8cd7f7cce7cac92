"""The files that a command was given, and its exit status."""

import argparse
import gc
import glob
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spirv_ls.binary.container import is_binary
from spirv_ls.cli.progress import Progress
from spirv_ls.files import sources
from spirv_ls.files.grammars import grammar_folder, load_grammar
from spirv_ls.files.project import Project, binary_name, nearest_project, numbered
from spirv_ls.settings import KEYS, Configuration, Layer
from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.overlay import GrammarError
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.splitting import split
from spirv_ls.syntax.wording import printable

FINE, ERRORS_IN_INPUT, CANNOT_RUN = 0, 1, 2
_BYTES_BETWEEN_COLLECTIONS = 1_000_000
_NUMBER = re.compile(r"\.[0-9]+\.spv$")  # in the name of one of a source's several binaries


class Input(NamedTuple):
    path: Path | None  # None for standard input
    below: Path  # its folder, from the folder that was searched
    source: Path | None = None  # of a binary that was found beside it

    @property
    def name(self) -> str:
        return str(self.path or "<stdin>")


class Loaded(NamedTuple):
    item: Input
    data: bytes
    project: Project
    grammar: Grammar

    @property
    def is_binary(self) -> bool:
        """By its content. A `.spv` without the magic number is a damaged binary, unless it reads as assembly."""
        is_named_so = sources.has_suffix(self.item.name, sources.BINARY_SUFFIXES)
        return is_binary(self.data) or (is_named_so and not sources.reads_as_assembly(self.data))


class Run:
    """One bad file does not stop the others; it only raises the status."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.status = FINE
        given = {key: getattr(options, key.replace("-", "_"), None) for key in KEYS}
        self.flags: Layer = {key: value for key, value in given.items() if value is not None}
        self._paths: list[str] = options.paths
        self._projects: dict[Path, Project] = {}
        self._grammars: dict[Path, Grammar] = {}  # by project
        self._assembled: dict[Path, dict[Path | None, bytes]] = {}  # the last source's binaries, by their paths
        self.said: dict[str, None] = {}
        self.progress = Progress(0)

    def found_errors(self) -> None:
        self.status = max(self.status, ERRORS_IN_INPUT)

    def fail(self, message: str) -> None:
        self.status = CANNOT_RUN
        self.say(f"error: {message}")

    def say(self, message: str) -> None:
        if message not in self.said:
            self.said[message] = None
            self.progress.clear()
            print(f"spirv-ls: {printable(message)}", file=sys.stderr)

    def find(self, suffixes: tuple[str, ...]) -> list[Input]:
        found: dict[Path | None, Input] = {}
        for argument in [each for pattern in self._paths for each in self._expanded(pattern)]:
            path = None if argument == "-" else Path(argument)
            if path is None or not os.path.isdir(path):  # noqa: PTH112  (this one never raises)
                found.setdefault(path, Input(path, Path()))
                continue
            files = list(sources.find_files(path, suffixes, self._cannot_search))
            if not files:
                self.say(f"warning: {path} holds no {', '.join(suffixes)} file")
            texts = [file for file in files if sources.has_suffix(file.name, sources.TEXT_SUFFIXES)]
            source_of = {file.with_name(binary_name(file)): file for file in texts}
            for file in files:
                # A pipe would never end; a broken link is reported when it is read.
                if os.path.isfile(file) or not os.path.exists(file):  # noqa: PTH110, PTH113
                    source = source_of.get(file) or source_of.get(file.with_name(_NUMBER.sub(".spv", file.name)))
                    found.setdefault(file, Input(file, file.parent.relative_to(path), source))
        return list(found.values())

    def _cannot_search(self, error: OSError) -> None:
        self.fail(f"{error.filename}: {sources.reason(error)}")

    def _expanded(self, pattern: str) -> list[str]:
        """Windows' shells leave `*` and `?` to the program. A name that exists stays as it is."""
        if ("*" not in pattern and "?" not in pattern) or os.path.lexists(pattern):
            return [pattern]
        matches = sorted(glob.glob(pattern.replace("[", "[[]"), recursive=True))  # noqa: PTH207
        if not matches:
            self.fail(f"nothing matches {pattern}")
        return matches

    def find_modules(self) -> list[Input]:
        """Sources and binaries. Reading skips a binary that is just what the source beside it assembles to."""
        return self.find(sources.TEXT_SUFFIXES + sources.BINARY_SUFFIXES)

    def read(self, inputs: list[Input]) -> Iterator[Loaded]:
        """Each input that can be read, and whose settings and grammars are sound."""
        uncollected = 0
        self.progress = Progress(len(inputs))
        for done, item in enumerate(inputs):
            self.progress.begin_file(done)
            if uncollected > _BYTES_BETWEEN_COLLECTIONS:
                gc.collect()
                uncollected = 0
            project = self.project(item)
            for problem in project.problems:
                self.fail(f"{project.file}:{problem.span.line + 1}:{problem.span.column + 1}: {problem.message}")
            try:
                grammar = self._grammar(project)
                data = sources.read_bytes(item.path) if item.path else sources.read_stream(sys.stdin.buffer)
            except GrammarError as error:
                self.fail(str(error))
                continue
            except OSError as error:
                self.fail(f"cannot read {item.name}: {sources.reason(error)}")
                continue
            uncollected += len(data)
            loaded = Loaded(item, data, project, grammar)
            if not project.problems and not self._repeats_source(loaded):
                yield loaded
        self.progress.clear()

    def _repeats_source(self, loaded: Loaded) -> bool:
        source = loaded.item.source
        if source is None or not source.is_file():
            return False
        # Only a folder of sources and binaries needs these.
        from spirv_ls.analysis.modules import assemble_parts
        from spirv_ls.files.output import same_module

        if source not in self._assembled:
            try:
                parts = split(Source(sources.decode(sources.read_bytes(source)), loaded.grammar))
            except OSError:
                return False
            binaries, _ = assemble_parts(parts, Configuration(defaults=loaded.project.values))
            outputs = numbered(source.with_name(binary_name(source)), len(binaries))
            self._assembled = {source: dict(zip(outputs, binaries, strict=True))}
        binary = self._assembled[source].get(loaded.item.path)
        return binary is not None and same_module(binary, loaded.data)

    def _grammar(self, project: Project) -> Grammar:
        if project.root not in self._grammars:
            flag = self.flags.get("grammar-dir")
            self._grammars[project.root] = load_grammar(Path(str(flag)) if flag else grammar_folder(project))
        return self._grammars[project.root]

    def project(self, item: Input) -> Project:
        folder = item.path.parent if item.path else Path()
        if folder not in self._projects:
            self._projects[folder] = nearest_project(folder)
        return self._projects[folder]
