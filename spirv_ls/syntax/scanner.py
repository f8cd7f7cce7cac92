"""Cuts lines into words."""

from __future__ import annotations

import io
from typing import Final, NamedTuple

from spirv_ls.syntax.terminals import FALSE_BLANKS, STRING, TOKEN, UNCLOSED

# From so many words on, where they are is remembered until the next edit.
MANY_WORDS: Final = 64


class Span(NamedTuple):
    """A stretch of text. Lines count from 0, and columns count code points from 0."""

    line: int
    column: int
    end_line: int
    end_column: int

    def shifted(self, lines: int) -> Span:
        return Span(self.line + lines, self.column, self.end_line + lines, self.end_column)


class Row(NamedTuple):
    """The words of a line, and of the further lines that its strings reach into."""

    words: list[str]
    spans: list[Span]
    next_line: int
    has_open_string: bool  # one that a later edit could close


def split_lines(text: str) -> list[str]:
    """Split at LF, CRLF and CR alone, keeping the line ends."""
    return io.StringIO(text, newline="").readlines()


def has_plain_blanks(text: str) -> bool:
    """Whether Python's own `split` and `splitlines`, which are the quickest, cut it only where assembly is cut."""
    return text.isascii() and not any(blank in text for blank in FALSE_BLANKS)


class Lines:
    """A text's lines. Every one but the last, which may be empty, has its line end."""

    def __init__(self, text: str) -> None:
        self.has_plain_blanks = has_plain_blanks(text)
        self.lines = text.splitlines(True) if self.has_plain_blanks else split_lines(text)
        if not text or text[-1] in "\r\n":
            self.lines.append("")
        # Marks the lines on which a string that comes from above would end, well-formed or not.
        self._ends_string: bytearray | None = None
        self._long_rows: dict[int, Row] = {}

    def replace(self, first: int, end: int, lines: list[str]) -> None:
        self.lines[first:end] = lines
        if self._ends_string is not None:
            self._ends_string[first:end] = _string_ends(lines)
        self._long_rows.clear()
        self.has_plain_blanks = self.has_plain_blanks and has_plain_blanks("".join(lines))

    def find_string_ends(self) -> bytearray:
        if self._ends_string is None:
            self._ends_string = _string_ends(self.lines)
        return self._ends_string

    def closing_line(self, line: int) -> int | None:
        """Where a string that is open at the end of `line` closes, if it closes well-formed."""
        found = self.find_string_ends().find(1, line + 1)
        return found if found >= 0 and STRING.match('"' + self.lines[found]) else None

    def row(self, line: int) -> Row:
        found = self._long_rows.get(line)
        if found is None:
            found = self.scan(line)
            if len(found.words) >= MANY_WORDS:
                self._long_rows[line] = found
        return found

    def scan(self, line: int) -> Row:
        words: list[str] = []
        spans: list[Span] = []
        text, column, has_open_string = self.lines[line], 0, False
        while token := TOKEN.match(text, column):
            kind, start, column = token.lastgroup, column, token.end()
            if kind == "SPACE" or kind == "COMMENT":
                continue
            word, first_line = token.group(), line
            if kind == "UNCLOSED":
                closing = self.closing_line(line) if word[0] == '"' else None
                if closing is None:
                    has_open_string = word[0] == '"'
                    words.append(word)
                    spans.append(Span(line, start, line, start + len(word.rstrip("\r\n"))))
                    break
                text = self.lines[closing]
                tail = STRING.match('"' + text)
                assert tail is not None
                column = tail.end() - 1
                word = "".join([word, *self.lines[line + 1 : closing], text[:column]])
                line = closing
            words.append(word)
            spans.append(Span(first_line, start, line, column))
        return Row(words, spans, line + 1, has_open_string)


def _string_ends(lines: list[str]) -> bytearray:
    return bytearray(['"' in line and not UNCLOSED.match('"' + line) for line in lines])
