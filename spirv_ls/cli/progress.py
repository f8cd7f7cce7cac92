"""A progress bar on standard error, for a run that turns out to be long."""

import sys
from time import monotonic

from spirv_ls.cli.streams import takes_escapes

_SECONDS_BEFORE_SHOWING = 0.5
_SECONDS_BETWEEN_DRAWINGS = 0.1
_CELLS = 20


class Progress:
    def __init__(self, total: int) -> None:
        self._total = total
        self._is_wanted = total > 0 and takes_escapes(sys.stderr)
        self._is_shown = False
        self._done = 0
        self._next_drawing = monotonic() + _SECONDS_BEFORE_SHOWING

    def begin_file(self, done: int) -> None:
        self._done = done
        self.update(0)

    def update(self, fraction: float) -> None:
        """How far the current file has got."""
        if self._is_wanted and monotonic() >= self._next_drawing:
            self._next_drawing = monotonic() + _SECONDS_BETWEEN_DRAWINGS
            sys.stdout.flush()
            self._is_shown = True
            filled = "#" * int(_CELLS * (self._done + min(fraction, 1)) / self._total)
            self._draw(f"[{filled:{_CELLS}}] file {self._done + 1} of {self._total}")

    def clear(self) -> None:
        """Make way for other output."""
        if self._is_shown:
            self._is_shown = False
            self._draw("")

    @staticmethod
    def _draw(text: str) -> None:
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
