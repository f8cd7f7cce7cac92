"""Makes the standard streams behave alike on every system, and draws a progress bar."""

import errno
import io
import os
import sys
from time import monotonic
from typing import TextIO

_PROCESSED_OUTPUT, _VIRTUAL_TERMINAL_PROCESSING = 1, 4
_SECONDS_BEFORE_SHOWING = 0.5
_SECONDS_BETWEEN_DRAWINGS = 0.1
_CELLS = 20


def prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed, as by `>&-`
            setattr(sys, name, open(os.devnull, mode, errors="replace"))  # noqa: PTH123, SIM115
    if sys.platform == "win32":
        sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def is_closed_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def takes_escapes(stream: TextIO) -> bool:
    """Whether it is a terminal that can colour text and wipe a line."""
    if not stream.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32" and (mode := _console_mode(stream)) is not None:
        return bool(mode & _VIRTUAL_TERMINAL_PROCESSING)
    return True


if sys.platform == "win32":

    class _Device(io.TextIOWrapper):
        """Windows calls every character device a terminal, even NUL."""

        def isatty(self) -> bool:
            return False

    def _prepared(stream: TextIO) -> TextIO:
        if stream.isatty():
            if (mode := _console_mode(stream)) is not None:
                _call("SetConsoleMode", stream, mode | _PROCESSED_OUTPUT | _VIRTUAL_TERMINAL_PROCESSING)
                return stream
            stream = _Device(stream.buffer, errors="backslashreplace")
        # Python would use a legacy code page and CR LF, unlike the listings that go down the same pipe.
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")
        return stream

    def _console_mode(stream: TextIO) -> int | None:
        from ctypes import byref, c_ulong

        mode = c_ulong()
        return mode.value if _call("GetConsoleMode", stream, byref(mode)) else None

    def _call(function: str, stream: TextIO, argument: object) -> bool:
        from ctypes import c_void_p, windll
        from msvcrt import get_osfhandle

        try:
            handle = get_osfhandle(stream.fileno())
        except OSError:  # it is not a file
            return False
        return bool(windll.kernel32[function](c_void_p(handle), argument))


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
