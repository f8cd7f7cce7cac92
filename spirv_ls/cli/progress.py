"""A progress bar on standard error, for a run that turns out to be long."""

from __future__ import annotations

import os
import sys
import time

_SECONDS_BEFORE_SHOWING = 0.5
_SECONDS_BETWEEN_DRAWINGS = 0.1
_CELLS = 20


class Progress:
    def __init__(self, total: int) -> None:
        self._total = total
        self._is_wanted = total > 1 and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._is_shown = False
        self._next_drawing = time.monotonic() + _SECONDS_BEFORE_SHOWING

    def update(self, done: int) -> None:
        if self._is_wanted and time.monotonic() >= self._next_drawing:
            self._next_drawing = time.monotonic() + _SECONDS_BETWEEN_DRAWINGS
            sys.stdout.flush()
            self._is_shown = True
            self._draw(f"[{'#' * (_CELLS * done // self._total):{_CELLS}}] {done}/{self._total} files")

    def clear(self) -> None:
        """Make way for other output."""
        if self._is_shown:
            self._is_shown = False
            self._draw("")

    @staticmethod
    def _draw(text: str) -> None:
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
