"""The lines and columns in debug information lie within the embedded source text."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.imports import extended_name, import_of
from spirv_ls.model.names import string_named
from spirv_ls.model.types import Unknown
from spirv_ls.rules.extended.debug_info import DEBUG_SETS, KERNEL, SHADER, operand_named
from spirv_ls.rules.extended.references import number_in
from spirv_ls.rules.extended.sets import Call, call_named, extended_rule, made_by
from spirv_ls.syntax.instruction import Operand
from spirv_ls.syntax.wording import plural, quote

CODE = "debug-position"
# By name and by number: whether the instruction continues a source, or starts one.
_IS_CONTINUATION = {"DebugSource": False, "35": False, "DebugSourceContinued": True, "102": True}


@extended_rule(
    CODE,
    DEBUG_SETS,
    "DebugTypedef DebugTypeEnum DebugTypeComposite DebugTypeMember DebugTypeTemplateParameter DebugGlobalVariable "
    "DebugFunctionDeclaration DebugFunction DebugLexicalBlock DebugLocalVariable",
)
def declared_at(cx: Context, call: Call) -> None:
    _check_position(cx, *(operand_named(call, name) for name in ("Source", "Line", "Column")))


@extended_rule(CODE, SHADER, "DebugLine")
def line_range(cx: Context, call: Call) -> None:
    source, first_line, last_line, first_column, last_column = call.arguments[:5]
    start, end, left, right = (number_in(cx.facts, operand) for operand in call.arguments[1:5])
    if start == 0:
        cx.fail(first_line, f"lines count from 1, but {quote(first_line.text)} is 0")
    if end < start:
        cx.fail(last_line, f"this range ends on line {end}, before it starts on line {start}")
    if end == start and right < left:
        cx.fail(last_column, f"this range ends in column {right}, before it starts in column {left}")
    _check_position(cx, source, last_line, last_column)
    _check_position(cx, source, first_line, first_column)


def _check_position(cx: Context, source: Operand, line: Operand, column: Operand) -> None:
    row, offset = number_in(cx.facts, line), number_in(cx.facts, column)
    # Finding the continuations reads every extended instruction, so do it only for a position past the first part.
    for is_continued in (False, True):
        widths = _line_widths(cx.facts, source.text, is_continued)
        if widths is None or row <= 0 or (row <= len(widths) and offset <= widths[row - 1]):
            return
    assert widths is not None
    if row > len(widths):
        message = f"there is no line {row}: the text of {quote(source.text)} has {plural(len(widths), 'line')}"
        cx.fail(line, message, *cx.defined(source))
    message = f"there is no column {offset}: line {row} of {quote(source.text)} ends in column {widths[row - 1]}"
    cx.fail(column, message, *cx.defined(source))


@query
def _line_widths(facts: Facts, source: str, is_continued: bool) -> tuple[int, ...] | None:
    """In bytes, with one more for the line's end. None if there is no text, or it cannot be read."""
    try:
        if made_by(facts, source, SHADER, KERNEL) != "DebugSource":
            return None
        parts = [source, *(_continuations(facts).get(source, ()) if is_continued else ())]
        texts = [string_named(facts, operand_named(call_named(facts, part), "Text").text) for part in parts]
    except Unknown:
        return None
    if not all(texts):
        return None
    text = "".join(filter(None, texts)).encode(errors="surrogateescape")
    return tuple(len(line) + 1 for line in text.splitlines())


@query
def _continuations(facts: Facts) -> dict[str, list[str]]:
    """The `DebugSourceContinued` instructions that follow each `DebugSource`."""
    found: dict[str, list[str]] = {}
    parts: list[str] = []
    for statement in facts.statements("OpExtInst"):
        is_continuation = _IS_CONTINUATION.get(extended_name(statement))
        if is_continuation is not None and (imported := import_of(facts, statement)) and imported.family == SHADER:
            if is_continuation:
                parts.append(statement.name)
            else:
                parts = found[statement.name] = []
    return found
