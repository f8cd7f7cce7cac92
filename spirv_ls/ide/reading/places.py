"""From lines to statements and back."""

from __future__ import annotations

from bisect import bisect_left
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.engine.skeleton import BOUNDS, LABELS
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source, index_of
from spirv_ls.syntax.statement import Statement, position_of


class Word(NamedTuple):
    statement: Statement
    place: int  # among the statement's words
    span: Span


def word_at(source: Source, line: int, column: int) -> Word | None:
    """The word under the cursor or just before it."""
    statement = source.statement_at(line, column)
    if statement is not None:
        for place, span in enumerate(source.spans(statement)):
            if span[:2] <= (line, column) <= span[2:]:
                return Word(statement, place, span)
    return None


def mask_bit_at(word: Word, column: int) -> tuple[str, Span]:
    """Of `A|B`, the name that the cursor is in."""
    text, span = word.statement.words[word.place], word.span
    start = text.rfind("|", 0, column - span.column) + 1
    name = text[start:].partition("|")[0]
    return name, span._replace(column=span.column + start, end_column=span.column + start + len(name))


def statements_on(source: Source, first_line: int, last_line: int) -> list[Statement]:
    """Those that may have a word on these lines."""
    low, high = (bisect_left(source.statements, line, key=source.line_of) for line in (first_line, last_line + 1))
    return source.statements[max(low - 1, 0) : high]


def stretch(source: Source, first: Statement, last: Statement) -> Span:
    start, end = source.spans(first)[0], source.spans(last)[-1]
    return Span(start.line, start.column, end.end_line, end.end_column)


def last_before(source: Source, statement: Statement | None) -> Statement:
    """The statement above one, or the last of all."""
    return source.statements[-1 if statement is None else index_of(source, statement) - 1]


def function_around(module: Module, statement: Statement) -> Statement | None:
    """The start of the function or graph that a statement starts, ends or is in."""
    bound = module.index.bound_before(statement.position + 1)
    if bound is statement and statement.result is None:
        bound = module.index.bound_before(statement.position)
    return bound if bound is not None and bound.result is not None else None


def function_end(module: Module, function: Statement) -> Statement:
    """Its last statement, even if it is not closed yet."""
    bound = module.index.skeleton.after(BOUNDS, function.position)
    return bound if bound is not None and bound.result is None else last_before(module.source, bound)


def block_around(module: Module, statement: Statement) -> Statement | None:
    label, bound = (module.index.skeleton.before(kind, statement.position + 1) for kind in (LABELS, BOUNDS))
    return label if label is not None and (bound is None or bound.position < label.position) else None


def block_end(module: Module, label: Statement) -> Statement:
    edges = [found for kind in (LABELS, BOUNDS) if (found := module.index.skeleton.after(kind, label.position))]
    return last_before(module.source, min(edges, key=position_of, default=None))


def mentions_by(module: Module, opcode_name: str, name: str) -> list[Statement]:
    """The statements with an opcode that mention an id, at the cost of whichever are fewer."""
    index = module.index
    return sorted(index.by_opcode.get(opcode_name, set()) & index.mentions.get(name, set()), key=position_of)
