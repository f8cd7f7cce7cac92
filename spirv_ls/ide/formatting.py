"""Lays text out as spirv-dis does. Only blanks change, and never a line end, so the binary stays the same.

A line that does not start an instruction is left as it is: a comment, further operands, the inside of a string, a
mistake, or words of another language.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spirv_ls.ide.insertion import BYTE_ORDER_MARK, Edit
from spirv_ls.syntax.foreign import USUAL_LINE, host_line, is_assembly
from spirv_ls.syntax.scanner import Lines, Row, Span
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.terminals import ID, OPCODE_START

_OPCODE_COLUMN = 15
_GAP_AND_WORD = re.compile(r"([ \t]*)([^ \t]*)")


class _Layout(NamedTuple):
    line: int
    code: str
    comment: str = ""
    comment_column: int = 0  # as written
    comment_is_set_off: bool = False  # by more than one blank


def format_text(text: str) -> str:
    """Text that is not plainly assembly comes back as it is."""
    scanned = Lines(text)
    return format_lines(scanned) if host_line(scanned) is None else text


def format_lines(scanned: Lines) -> str:
    lines = list(scanned.lines)
    for line, new in _formatted(scanned, range(len(lines))):
        lines[line] = new + lines[line][len(_content(lines[line])) :]
    return "".join(lines)


def blank_edits(source: Source, within: range) -> Iterator[list[Edit]]:
    """For each line of a range, as it is asked for, an edit for each run of blanks that formatting changes."""
    if not within or within.start >= len(source.lines):
        return
    # Scanning starts and ends where statements do, since no string is open there.
    statements, line_of = source.statements, source.line_of
    above = bisect_right(statements, within.start, key=line_of)
    below = bisect_left(statements, within.stop, key=line_of)
    first = line_of(statements[above - 1]) if above else 0
    end = line_of(statements[below]) if below < len(statements) else None
    scanned = Lines("".join(source.lines[first:end]))
    for line, new in _formatted(scanned, range(within.start - first, within.stop - first)):
        old = _content(scanned.lines[line])
        yield [] if new == old else list(_gap_edits(first + line, old, new))


def _gap_edits(line: int, old: str, new: str) -> Iterator[Edit]:
    at = int(new.startswith(BYTE_ORDER_MARK))
    for blanks, word in _GAP_AND_WORD.findall(new, at):
        end = old.index(word, at) if word else len(old)
        if old[at:end] != blanks:
            yield Edit(Span(line, at, line, end), blanks)
        if not word:
            return
        at = end + len(word)


def lay_out(words: Sequence[str]) -> str:
    """One instruction, aligned."""
    return _indent(words) + " ".join(words)


def _indent(words: Sequence[str]) -> str:
    return " " * (_OPCODE_COLUMN - (len(words[0]) + len(" = ") if words[0][0] == "%" else 0))


def _content(line: str) -> str:
    return line.rstrip("\r\n")


def _formatted(scanned: Lines, within: range) -> Iterator[tuple[int, str]]:
    """Lines and their new text, without the line end."""
    for run in _runs(_layouts(scanned, within)):
        # Comments that were set off or lined up keep their column, or move right together.
        keeps_column = len(run) > 1 or run[0].comment_is_set_off
        column = max(run[0].comment_column if keeps_column else 0, *[len(layout.code) + 1 for layout in run])
        for layout in run:
            yield layout.line, layout.code.ljust(column) + layout.comment if layout.comment else layout.code


def _runs(layouts: Iterator[_Layout]) -> Iterator[list[_Layout]]:
    """Neighbouring lines whose comments start in one column, and each other line alone."""
    run: list[_Layout] = []
    for layout in layouts:
        if run and not (
            layout.comment and (layout.line - 1, layout.comment_column) == (run[-1].line, run[-1].comment_column)
        ):
            yield run
            run = []
        run.append(layout)
    if run:
        yield run


def _layouts(scanned: Lines, within: range) -> Iterator[_Layout]:
    line, end = 0, min(within.stop, len(scanned.lines))
    while line < end:
        text = scanned.lines[line]
        if line < within.start:
            line = scanned.row(line).next_line if '"' in text else line + 1
        elif ";" not in text and USUAL_LINE.fullmatch(text) and (words := text.split()):
            yield _Layout(line, lay_out(words))
            line += 1
        else:
            row = scanned.row(line)
            if not text.strip(" \t\r\n"):
                # If this line were emptied, its LF would join a CR that ends the line above into one line end.
                if not (line and scanned.lines[line - 1][-1] == "\r"):
                    yield _Layout(line, "")
            elif _starts_instruction(row.words) and is_assembly(row.words) and "\0" not in text:
                yield _layout(line, _content(text), row)
            line = row.next_line


def _starts_instruction(words: list[str]) -> bool:
    if words[1:2] == ["="]:
        return ID.fullmatch(words[0]) is not None and not "".join(words[2:3])[:1].islower()
    return bool(words) and OPCODE_START.match(words[0]) is not None


def _layout(line: int, text: str, row: Row) -> _Layout:
    parts = [BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else "", _indent(row.words)]
    end = row.spans[0].column
    for span in row.spans:
        # Words that touch, as in `OpUnknown(1, 2)`, go on touching.
        parts.append(" " if span.column > end else "")
        if span.end_line > line:
            return _Layout(line, "".join(parts) + text[span.column :])
        end = span.end_column
        parts.append(text[span.column : end])
    start = text.find(";", end)
    if start < 0:
        return _Layout(line, "".join(parts))
    return _Layout(line, "".join(parts), text[start:], start, start > end + 1)
