"""Keeps the positions of hints through edits. They seldom change, and locating them again would slow typing."""

from spirv_ls.syntax.diagnostic import Diagnostic, locate
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Finding

_MOST_FOLLOWED = 300


class PlacedHints:
    def __init__(self, findings: list[Finding], placed: list[Diagnostic], source: Source) -> None:
        self.findings = findings
        self.placed = placed
        # The lines of silenced hints are kept too, since an edit to a comment can make one appear.
        self._lines: list[tuple[int, int]] | None = None
        if len(findings) <= _MOST_FOLLOWED:
            everything = placed if len(placed) == len(findings) else locate(findings, source)
            self._lines = [(found.span.line, found.span.end_line) for found in everything]

    def follow(self, edited: Span, lines_gained: int) -> bool:
        """Move those below an edit. Return False if it touched one, or the comment above one."""
        first, last = edited.line, edited.end_line
        if self._lines is None or any(first <= end and start - 1 <= last for start, end in self._lines):
            return False
        if lines_gained:
            self._lines = [(a + lines_gained, b + lines_gained) if a > last else (a, b) for a, b in self._lines]
            self.placed = [found.shifted(lines_gained) if found.span.line > last else found for found in self.placed]
        return True
