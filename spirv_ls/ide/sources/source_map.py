"""Debug information as a map from instructions to the lines that they were compiled from."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.sources.source_text import SourceText, base_name
from spirv_ls.model.functions import function_around
from spirv_ls.model.imports import extended_name, is_debug
from spirv_ls.model.indexed import mentions_by
from spirv_ls.model.names import debug_name, string_named, text_in
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import index_of
from spirv_ls.syntax.statement import Statement, opcode_name
from spirv_ls.syntax.wording import slot_title

_ENDS_LINE = ("OpNoLine", "DebugNoLine", "OpLabel", "OpFunction", "OpFunctionEnd")


class SourceFile(NamedTuple):
    uri: str
    text: SourceText


# From a path in the debug information to the file, if there is one that may be read.
FindFile = Callable[[str], SourceFile | None]


class Origin(NamedTuple):
    path: str
    number: int
    embedded: list[Statement]  # the instructions whose last operands hold the source text
    is_included: bool = False  # that text is another file's, which includes this one
    name: str = ""  # of the function that the line is in, or of what it declares

    def __str__(self) -> str:
        return f"{base_name(self.path)}:{self.number}"


def marks_line(statement: Statement) -> bool:
    return opcode_name(statement) == "OpLine" or extended_name(statement) == "DebugLine"


def origin_of(module: Module, instruction: Instruction) -> Origin | None:
    """Of OpLine, DebugLine, or any other debug instruction that has a source and a line."""
    if not instruction.complete or not is_debug(module.facts, instruction.statement):
        return None
    named = {slot_title(operand.slot): operand for operand in instruction.written}
    line, file = named.get("Line") or named.get("Line Start"), named.get("File") or named.get("Source")
    number = _number(module, line) if line is not None else None
    if file is None or not number:
        return None
    name, embedded = file.text, []
    described = module.facts.definition(name)
    if described is not None and extended_name(described) == "DebugSource" and described.operand("Operand"):
        name, *text = described.operands_from("Operand")
        pieces = _continued(module, described, "DebugSourceContinued") if text else []
        embedded = [found for piece in pieces if (found := module.facts.definition(piece.words[-1]))]
    sources = [] if embedded else [each for each in mentions_by(module, "OpSource", name) if each.operand("Source")]
    if sources:
        embedded = _continued(module, sources[0], "OpSourceContinued")
    path = string_named(module.facts, name)
    if path is None:
        return None
    subject = named["Name"].text if "Name" in named else None
    origin = Origin(path, number, embedded, name=_source_name(module, instruction.statement, subject))
    for source in () if embedded else module.facts.statements("OpSource"):
        if f'{base_name(path)}\\"' in "".join(source.operands_from("Source")):
            return origin._replace(embedded=_continued(module, source, "OpSourceContinued"), is_included=True)
    return origin


def origin_in_force(module: Module, statement: Statement) -> Origin | None:
    """The line that any instruction was compiled from. For a label or a function, that of the code after it."""
    describing = mentions_by(module, "OpExtInst", statement.result) if statement.result else []
    statements, at = module.source.statements, index_of(module.source, statement)
    opcode = opcode_name(statement)
    marker = next((each for each in describing if extended_name(each) == "DebugGlobalVariable"), None)
    if marker is None or opcode != "OpVariable":
        marker = None if opcode == "OpLabel" else _next_marker(statements, range(at - 1, -1, -1), _ENDS_LINE)
    if marker is None and opcode in ("OpFunction", "OpFunctionParameter", "OpLabel"):
        ends = _ENDS_LINE if opcode == "OpLabel" else ("OpFunctionEnd",)
        marker = _next_marker(statements, range(at + 1, len(statements)), ends)
    return None if marker is None else origin_of(module, match(marker, module.facts))


def marker_above(module: Module, statement: Statement) -> Statement | None:
    """The last OpLine or DebugLine, in this block or an earlier one of the function."""
    above = range(index_of(module.source, statement) - 1, -1, -1)
    return _next_marker(module.source.statements, above, ("OpFunctionEnd",))


def _next_marker(statements: list[Statement], places: range, ends: tuple[str, ...]) -> Statement | None:
    for at in places:
        if marks_line(statements[at]):
            return statements[at]
        if (extended_name(statements[at]) or opcode_name(statements[at])) in ends:
            break
    return None


def _source_name(module: Module, statement: Statement, subject: str | None) -> str:
    at = index_of(module.source, statement)
    following = [each for each in module.source.statements[at + 1 : at + 2] if opcode_name(each) == "OpFunction"]
    function = function_around(module, statement) or next(iter(following), None)
    name = string_named(module.facts, subject) if subject else debug_name(module, function.name) if function else ""
    # glslang writes `shade(vf3;` and `@main(`, and DXC `src.main`.
    return (name or "").partition("(")[0].rpartition(".")[2].lstrip("@")


def line_of(origin: Origin, find_file: FindFile) -> tuple[SourceText, int] | None:
    """The text and the row. The embedded source is what was compiled, so it is preferred to the file."""
    text = _embedded_text(origin)
    if (row := text.row(origin.number, origin.name)) is None and (file := find_file(origin.path)) is not None:
        text, row = file.text, file.text.row(origin.number, origin.name)
    return None if row is None else (text, row)


def place_in_file(origin: Origin, find_file: FindFile) -> tuple[str, int] | None:
    """The file's URI and the row, unless the embedded source shows that the file has something else there."""
    file, embedded = find_file(origin.path), _embedded_text(origin)
    row = file.text.row(origin.number, origin.name) if file is not None else None
    if file is None or row is None:
        return None
    compiled = embedded.line(embedded.row(origin.number, origin.name))
    # Included lines have been preprocessed, so they cannot be compared with the file.
    return (file.uri, row) if origin.is_included or compiled in (None, file.text.line(row)) else None


def place_in_module(module: Module, origin: Origin) -> Span | None:
    """Where the line starts within the embedded source."""
    row = _embedded_text(origin).row(origin.number, origin.name)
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
    return _joined(tuple([statement.words[-1] for statement in origin.embedded]), origin.path, origin.is_included)


@lru_cache(maxsize=16)
def _joined(strings: tuple[str, ...], path: str, is_included: bool) -> SourceText:
    return SourceText("".join(text_in(word) or "" for word in strings), path, not is_included)
