"""The files that a command was given, and its exit status."""

from __future__ import annotations

import argparse
import gc
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spirv_ls.files.project import Project, nearest_project
from spirv_ls.files.sources import find_files, read_bytes, read_stream, reason
from spirv_ls.settings import KEYS, Layer
from spirv_ls.syntax.wording import printable

FINE, ERRORS_IN_INPUT, CANNOT_RUN = 0, 1, 2
_BYTES_BETWEEN_COLLECTIONS = 1_000_000


class Input(NamedTuple):
    path: Path | None  # None for standard input
    below: Path  # its folder, from the folder that was searched

    @property
    def name(self) -> str:
        return str(self.path or "<stdin>")


class Run:
    """One bad file does not stop the others; it only raises the status."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.status = FINE
        given = {key: getattr(options, key.replace("-", "_"), None) for key in KEYS}
        self.flags: Layer = {key: value for key, value in given.items() if value is not None}
        self._paths: list[str] = options.paths
        self._projects: dict[Path, Project] = {}
        self._said: set[str] = set()

    def found_errors(self) -> None:
        self.status = max(self.status, ERRORS_IN_INPUT)

    def fail(self, message: str) -> None:
        self.status = CANNOT_RUN
        self.say(f"error: {message}")

    def say(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            print(f"spirv-ls: {printable(message)}", file=sys.stderr)

    def find(self, suffixes: tuple[str, ...]) -> list[Input]:
        found: dict[Path | None, Input] = {}
        for argument in self._paths:
            path = None if argument == "-" else Path(argument)
            if path is None or not path.is_dir():
                found.setdefault(path, Input(path, Path()))
                continue
            files = list(find_files(path, suffixes, lambda error: self.fail(f"{error.filename}: {reason(error)}")))
            if not files:
                self.say(f"warning: {path} holds no {', '.join(suffixes)} file")
            for file in files:
                found.setdefault(file, Input(file, file.parent.relative_to(path)))
        return list(found.values())

    def read(self, inputs: list[Input]) -> Iterator[tuple[Input, bytes, Project]]:
        """Each input that can be read, and whose project's settings are sound."""
        uncollected = 0
        for item in inputs:
            if uncollected > _BYTES_BETWEEN_COLLECTIONS:
                gc.collect()
                uncollected = 0
            project = self.project(item)
            for problem in project.problems:
                self.fail(problem)
            try:
                data = read_bytes(item.path) if item.path else read_stream(sys.stdin.buffer)
            except OSError as error:
                self.fail(f"cannot read {item.name}: {reason(error)}")
                continue
            if not project.problems:
                uncollected += len(data)
                yield item, data, project

    def project(self, item: Input) -> Project:
        folder = item.path.parent if item.path else Path()
        if folder not in self._projects:
            self._projects[folder] = nearest_project(folder)
        return self._projects[folder]
