"""Debug information as a map from instructions to the lines that they were compiled from."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Final, NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.reading.naming import string_named, text_in
from spirv_ls.ide.reading.places import mentions_by
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.scanner import Span, split_lines
from spirv_ls.syntax.source import index_of
from spirv_ls.syntax.statement import Statement, opcode_name
from spirv_ls.syntax.wording import slot_title

_DIRECTIVE: Final = re.compile(r'\s*#\s*line\s+([0-9]{1,9})\b(?:\s+"([^"]*)")?')


class SourceText:
    """A source's lines under the numbers that its compiler gave them, which `#line` changes."""

    def __init__(self, text: str, file: str) -> None:
        self.lines = split_lines(text)
        self.rows: dict[int, int] = {}  # by number
        number, is_own = 1, True
        for row, line in enumerate(self.lines):
            if "#" in line and (directive := _DIRECTIVE.match(line)):
                number = int(directive[1])
                is_own = is_own if directive[2] is None else base_name(directive[2]) == base_name(file)
                continue
            if is_own:
                self.rows[number] = row
            number += 1

    def line(self, number: int) -> str | None:
        return self.lines[self.rows[number]].rstrip() if number in self.rows else None


class SourceFile(NamedTuple):
    uri: str
    text: SourceText


# From a path in the debug information to the file, if there is one that may be read.
FindFile = Callable[[str], SourceFile | None]


class Origin(NamedTuple):
    path: str
    number: int
    embedded: list[Statement]  # those whose last words hold the source

    def __str__(self) -> str:
        return f"{base_name(self.path)}:{self.number}"


def base_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def extended_name(statement: Statement) -> str:
    return statement.words[5] if opcode_name(statement).startswith("OpExtInst") and len(statement.words) > 5 else ""


def is_debug(module: Module, statement: Statement) -> bool:
    """Whether it only describes the code around it."""
    if extended_name(statement).startswith("Debug"):
        imported = module.facts.definition(statement.words[4])
        return imported is not None and "DebugInfo" in imported.words[-1]
    return opcode_name(statement) in ("OpLine", "OpNoLine")


def origin_of(module: Module, instruction: Instruction) -> Origin | None:
    """Of OpLine, DebugLine, or any other debug instruction that has a source and a line."""
    if not instruction.complete or not is_debug(module, instruction.statement):
        return None
    named = {slot_title(operand.slot): operand for operand in instruction.written}
    line, file = named.get("Line") or named.get("Line Start"), named.get("File") or named.get("Source")
    number = _number(module, line) if line is not None else None
    if file is None or not number:
        return None
    name, embedded = file.text, []
    described = module.facts.definition(name)
    if described is not None and extended_name(described) == "DebugSource" and len(described.words) > 6:
        name = described.words[6]
        pieces = _continued(module, described, "DebugSourceContinued") if len(described.words) > 7 else []
        embedded = [found for piece in pieces if (found := module.facts.definition(piece.words[-1]))]
    if not embedded and (sources := [found for found in mentions_by(module, "OpSource", name) if found.words[4:]]):
        embedded = _continued(module, sources[0], "OpSourceContinued")
    path = string_named(module, name)
    return None if path is None else Origin(path, number, embedded)


def text_of(origin: Origin, find_file: FindFile) -> SourceText | None:
    """What is embedded is what was compiled, so it goes before the file, which may have changed since."""
    if (embedded := _embedded_text(origin)).line(origin.number) is not None:
        return embedded
    file = find_file(origin.path)
    return file.text if file is not None and origin.number in file.text.rows else None


def place_in_file(origin: Origin, find_file: FindFile) -> tuple[str, int] | None:
    """The file's URI and the row, unless the embedded source shows that the file has something else there."""
    file = find_file(origin.path)
    line = file.text.line(origin.number) if file is not None else None
    if file is None or line is None or _embedded_text(origin).line(origin.number) not in (None, line):
        return None
    return file.uri, file.text.rows[origin.number]


def place_in_module(module: Module, origin: Origin) -> Span | None:
    """Where the line starts within the embedded source."""
    row = _embedded_text(origin).rows.get(origin.number)
    for statement in origin.embedded if row is not None else ():
        span = module.source.spans(statement)[-1]
        assert row is not None
        if row <= span.end_line - span.line:
            line, column = span.line + row, 0 if row else span.column + 1
            return Span(line, column, line, column)
        row -= span.end_line - span.line
    return None


def _number(module: Module, operand: Operand) -> int | None:
    return module.facts.integer_named(operand.text) if operand.is_id else operand.number


def _continued(module: Module, first: Statement, continuation: str) -> list[Statement]:
    statements = module.source.statements
    start = index_of(module.source, first)
    end = start + 1
    while end < len(statements) and continuation in (opcode_name(statements[end]), extended_name(statements[end])):
        end += 1
    return statements[start:end]


def _embedded_text(origin: Origin) -> SourceText:
    return _joined(tuple([statement.words[-1] for statement in origin.embedded]), origin.path)


@lru_cache(maxsize=16)
def _joined(strings: tuple[str, ...], path: str) -> SourceText:
    return SourceText("".join(text_in(word) or "" for word in strings), path)
