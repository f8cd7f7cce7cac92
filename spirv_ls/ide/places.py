"""Finds the statements and words at a position, and the positions of statements."""

from bisect import bisect_left
from typing import NamedTuple

from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Statement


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


def operand_span(source: Source, statement: Statement, operand: str) -> Span:
    """The operand must be written."""
    assert statement.op is not None
    return source.spans(statement)[statement.op.word_of(operand)]


def statement_ending(source: Source, line: int) -> Statement | None:
    """The last one with a word on a line."""
    statement = source.statement_at(line, len(source.lines[line]))
    return statement if statement is not None and source.spans(statement)[-1].end_line >= line else None
