"""Edits that write new lines into a module: in their section, and in the style of the lines around them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, count
from statistics import median_low
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.model.functions import globals_end
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.sections import UNPLACED, Section, section_of
from spirv_ls.syntax.heads import intent
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source, index_of
from spirv_ls.syntax.statement import Statement

BYTE_ORDER_MARK = "\ufeff"
_USUAL_COLUMN = 15
_LEAST_ALIGNED_COLUMN = 9
_NEARBY = 8


class Edit(NamedTuple):
    """Edits that are made together do not overlap. Those that start at one place are made in their order."""

    span: Span
    text: str


def edited_text(lines: Sequence[str], edits: Iterable[Edit]) -> str:
    starts = [0, *accumulate(map(len, lines))]
    text, parts, end = "".join(lines), [], 0
    for span, new in sorted(edits, key=lambda edit: edit.span):
        parts += [text[end : starts[span.line] + span.column], new]
        end = starts[span.end_line] + span.end_column
    return "".join(parts) + text[end:]


def fresh_name(module: Module, wanted: str, taken: Collection[str] = ()) -> str:
    """`wanted`, such as "%then", or else the first of "%then_0", "%then_1"... that is neither mentioned nor `taken`."""
    names = (wanted if number < 0 else f"{wanted}_{number}" for number in count(-1))
    return next(name for name in names if name not in module.index.mentions and name not in taken)


# Where lines go


def insert_lines(module: Module, lines: Iterable[str], before: Statement | None = None) -> list[Edit]:
    """Put each global instruction at the end of its section, with declarations above `before` if that is one too."""
    gaps: dict[Section, int] = {}
    by_gap: dict[int, list[str]] = {}
    for section, line in sorted([(_section_of_line(module, line), line) for line in lines], key=lambda pair: pair[0]):
        if section not in gaps:
            gaps[section] = section_end(module, section)
            if section is Section.DECLARATIONS and before is not None:
                at = index_of(module.source, before)
                if section_end(module, Section.ANNOTATIONS) <= at < gaps[section]:
                    gaps[section] = at
        by_gap.setdefault(gaps[section], []).append(line)
    return [insert_at(module.source, gap, new) for gap, new in sorted(by_gap.items())]


def insert_at(source: Source, gap: int, lines: Sequence[str]) -> Edit:
    """Put instructions between two statements, by the index of the second. Comments stay with the one they precede."""
    statements, newline = source.statements, line_end(source)
    text = "".join(line + newline for line in aligned(source, gap, lines))
    if gap == 0:
        line = source.line_of(statements[0]) if statements else len(source.lines) - 1
        if statements or not source.lines[line].strip(BYTE_ORDER_MARK):
            return insert_text(line, int(source.lines[line].startswith(BYTE_ORDER_MARK)), text)
    else:
        *_, line, column = source.spans(statements[gap - 1])[-1]
        if gap < len(statements) and source.line_of(statements[gap]) <= line:
            return insert_text(line, column, newline + text)
        if line + 1 < len(source.lines):
            return insert_text(line + 1, 0, text)
    return insert_text(line, len(source.lines[line]), newline + text.removesuffix(newline))


def insert_text(line: int, column: int, text: str) -> Edit:
    return Edit(Span(line, column, line, column), text)


def section_end(module: Module, section: Section, leaving: range = range(0)) -> int:
    """The index of the statement that follows a section.

    A few lines in the wrong place do not change the answer, nor do those in `leaving`, which are about to move.
    """
    source, statements, end = module.source, module.source.statements, globals_end(module)
    if leaving and leaving.start < end:
        statements, end = statements[: leaving.start] + statements[leaving.stop : end], end - len(leaving)

    def sections(low: int, high: int) -> list[Section | None]:
        return [_global_section(source, statement) for statement in statements[max(low, 0) : min(high, end)]]

    def usual_section(at: int) -> Section:
        return median_low([found for found in sections(at - 2, at + 3) if found] or [Section.DECLARATIONS])

    low = max(bisect_right(range(end), section, key=usual_section) - _NEARBY, 0)
    # The best gap has the most statements of earlier sections above it, less those of later sections.
    steps = [(found < section) - (found > section) if found else 0 for found in sections(low, low + 2 * _NEARBY)]
    _, gap = max((gain, at) for at, gain in enumerate([0, *accumulate(steps)], low))
    while gap and _goes_below(statements[gap - 1], section):
        gap -= 1
    return gap + len(leaving) if gap > leaving.start else gap


def _goes_below(statement: Statement, section: Section) -> bool:
    """Whether new lines go above it: it is an `OpLine`, which describes what follows, or of a later section."""
    op = statement.op
    return op is not None and (op.name == "OpLine" or (op.name in UNPLACED and global_section(op) > section))


def _global_section(source: Source, statement: Statement) -> Section | None:
    op = source.grammar.opcodes.get(intent(statement, source.grammar))
    return None if op is None or op.name in UNPLACED else global_section(op)


def global_section(op: Opcode) -> Section:
    """Where an instruction goes when it is outside any function."""
    section = section_of(op)
    return Section.DECLARATIONS if section is Section.FUNCTIONS else section


def _section_of_line(module: Module, line: str) -> Section:
    words = line.split(None, 3)
    return global_section(module.source.grammar.opcodes[words[2 if line[0] == "%" else 0]])


# How lines look


def line_end(source: Source) -> str:
    first = source.lines[0]
    return first[len(first.rstrip("\r\n")) :] or "\n"


def aligned(source: Source, gap: int, lines: Sequence[str]) -> list[str]:
    """Indented like the statements around a gap: with the opcodes in one column, or with the starts."""
    style = style_around(source, gap)
    if isinstance(style, str):
        return [style + line for line in lines]
    return [" " * ((style or _USUAL_COLUMN) - (line.index("=") + 2 if line[0] == "%" else 0)) + line for line in lines]


def style_around(source: Source, gap: int, without: Statement | None = None) -> int | str | None:
    """The column that the opcodes around a gap stand in, or else the indentation of their lines, if there are any."""
    indents: Counter[str] = Counter()
    columns: Counter[int] = Counter()
    for at in sorted(range(max(gap - 4, 0), min(gap + 3, len(source.statements))), key=lambda at: abs(gap - at - 0.9)):
        statement = source.statements[at]
        spans = source.spans(statement)
        indent = source.lines[spans[0].line][: spans[0].column].lstrip(BYTE_ORDER_MARK)
        if statement.op is not None and statement is not without and not indent.strip():
            indents[indent] += 1
            if indent and "\t" not in indent:
                columns[len(indent) + spans[statement.opcode_index].column - spans[0].column] += 1
    if not indents:
        return None
    indent, flush = indents.most_common(1)[0]
    column, lined_up = columns.most_common(1)[0] if columns else (_USUAL_COLUMN, 0)
    if not indent and lined_up and column == _USUAL_COLUMN:
        flush = 0  # names too long for the column start at the margin
    return indent if lined_up < flush or (lined_up == flush and column < _LEAST_ALIGNED_COLUMN) else column
