"""Makes the standard streams behave alike on every system."""

import errno
import io
import os
import sys
from typing import TextIO

_PROCESSED_OUTPUT, _VIRTUAL_TERMINAL_PROCESSING = 1, 4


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
