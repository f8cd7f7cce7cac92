"""Converts between the protocol's positions, in any of its encodings, and columns in code points."""

from collections.abc import Iterable
from typing import Any

from lsprotocol import types

from spirv_ls.ide.insertion import Edit
from spirv_ls.syntax.scanner import Span

Json = dict[str, Any]

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, lines: list[str], encoding: str, first_line: int = 0) -> None:
        self._lines = lines
        self._first_line = first_line  # where `lines` start in the document
        self._codec, self._unit = _CODECS[encoding]

    def place(self, position: types.Position) -> tuple[int, int]:
        """A line and a column. A position past the end of its line, or of the text, means that end."""
        line = position.line - self._first_line
        if line < 0:
            return 0, 0
        if line >= len(self._lines):
            return len(self._lines) - 1, len(self._lines[-1])
        text = self._lines[line].rstrip("\r\n")
        if text.isascii():
            return line, min(position.character, len(text))
        units = 0
        for column, character in enumerate(text):
            units += self._length(character)
            if units > position.character:
                return line, column
        return line, len(text)

    def span(self, edited: types.Range) -> Span:
        start, end = sorted([self.place(edited.start), self.place(edited.end)])
        return Span(*start, *end)

    def range(self, span: Span) -> Json:
        return {"start": self._position(span.line, span.column), "end": self._position(span.end_line, span.end_column)}

    def edits(self, edits: Iterable[Edit]) -> list[Json]:
        return [{"range": self.range(span), "newText": text} for span, text in edits]

    def _position(self, line: int, column: int) -> Json:
        text = self._lines[line]
        return {"line": self._first_line + line, "character": column if text.isascii() else self._length(text[:column])}

    def _length(self, text: str) -> int:
        # A byte that was not UTF-8 is held as a lone surrogate, and is replaced here by the one unit that it was.
        return len(text.encode(self._codec, "replace")) // self._unit
