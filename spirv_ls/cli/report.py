"""Diagnostics as text, JSON and GitHub annotations."""

import os
import unicodedata
from typing import TextIO

from spirv_ls.cli.streams import takes_escapes
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Severity
from spirv_ls.syntax.wording import printable

_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33"}
_NOTE, _BOLD, _FRAME = "1;36", "1", "34"
_CONTEXT = 100  # characters shown on each side of the start of the word, in a long line


def wants_colour(stream: TextIO) -> bool:
    return takes_escapes(stream) and not os.environ.get("NO_COLOR")


class TextReport:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._has_colour = wants_colour(stream)

    def write(self, name: str, lines: list[str], diagnostic: Diagnostic) -> None:
        colour = _COLOURS[diagnostic.severity]
        kind = self._paint(f"{diagnostic.severity.name.lower()}:", colour)
        text = f"{self._place(name, diagnostic.span)} {kind} {diagnostic.message} [{diagnostic.code}]\n"
        text += self._excerpt(lines, diagnostic.span, colour)
        for span, message in diagnostic.related:
            text += f"{self._place(name, span)} {self._paint('note:', _NOTE)} {message}\n"
            text += self._excerpt(lines, span, _NOTE)
        self._stream.write(text)

    def _place(self, name: str, span: Span) -> str:
        return self._paint(f"{printable(name)}:{span.line + 1}:{span.column + 1}:", _BOLD)

    def _excerpt(self, lines: list[str], span: Span, colour: str) -> str:
        if lines in ([], [""]):
            return ""
        line = lines[span.line]
        length = len(line) - len(line[-2:]) + len(line[-2:].rstrip("\r\n"))  # the line may be too long to copy
        start, stop = max(span.column - _CONTEXT, 0), min(span.column + _CONTEXT, length)
        end = min(span.end_column if span.end_line == span.line else length, stop)
        before = "..." * (start > 0) + _shown(line[start : span.column])
        word, after = _shown(line[span.column : end]), _shown(line[end:stop]) + "..." * (stop < length)
        number = f"{span.line + 1:5} |"
        underline = " " * _width(before) + self._paint("^" * max(_width(word), 1), colour)
        gutter = "|".rjust(len(number))
        return f"{self._paint(number, _FRAME)} {before}{word}{after}\n{self._paint(gutter, _FRAME)} {underline}\n"

    def _paint(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if self._has_colour else text


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def as_json(name: str, diagnostic: Diagnostic) -> dict[str, object]:
    span = diagnostic.span
    return {
        "path": name,
        "line": span.line + 1,
        "column": span.column + 1,
        "end_line": span.end_line + 1,
        "end_column": span.end_column + 1,
        "severity": diagnostic.severity.name.lower(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "related": [{"line": at.line + 1, "column": at.column + 1, "message": text} for at, text in diagnostic.related],
    }


def as_annotation(name: str, diagnostic: Diagnostic) -> str:
    """A GitHub Actions workflow command."""

    def data(text: str) -> str:
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    name = name.replace(os.sep, "/")  # as the repository has it
    span, file = diagnostic.span, printable(data(name)).replace(":", "%3A").replace(",", "%2C")
    place = f"file={file},line={span.line + 1},endLine={span.end_line + 1}"
    if span.line == span.end_line:
        place += f",col={span.column + 1},endColumn={span.end_column + 1}"
    return f"::{diagnostic.severity.name.lower()} {place},title={diagnostic.code}::{data(diagnostic.message)}"
