"""Finds and reads source files."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from spirv_ls.binary.container import LARGEST_TEXT, is_binary

TEXT_SUFFIXES = (".spvasm", ".spvasm32", ".spvasm64")
BINARY_SUFFIXES = (".spv",)
_FIRST_READ = 1 << 20


def has_suffix(name: str, suffixes: tuple[str, ...]) -> bool:
    """Case-insensitive, as names are on Windows and macOS."""
    return name.lower().endswith(suffixes)


def without_suffix(name: str, suffix: str) -> str:
    return name[: -len(suffix)] if has_suffix(name, (suffix,)) else name


def read_stream(stream: BinaryIO, likely_size: int = 0) -> bytes:
    first = min(max(likely_size, _FIRST_READ), LARGEST_TEXT) + 1
    data = stream.read(first)  # a read sets aside all that it is asked for, which is slow on Windows
    if len(data) == first:
        data += stream.read(LARGEST_TEXT + 1 - first)
    if len(data) > LARGEST_TEXT:
        raise OSError(errno.EFBIG, f"it is larger than {LARGEST_TEXT // 10**6} MB, the most that spirv-ls takes")
    return data


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        return read_stream(stream, os.fstat(stream.fileno()).st_size)


def read_plain_file(path: Path) -> bytes:
    if path.exists() and not path.is_file():  # reading a pipe would stall the server
        raise OSError(errno.EINVAL, "it is not a plain file")
    return read_bytes(path)


def is_binary_file(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return is_binary(stream.read(4))
    return False


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 survive, to be stored as they are if they are in a string."""
    return data.decode("utf-8-sig", "surrogateescape")


def find_files(folder: Path, suffixes: tuple[str, ...], on_error: Callable[[OSError], None]) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if has_suffix(name, suffixes))


def reason(error: OSError) -> str:
    return error.strerror or str(error)


def real(path: Path) -> Path:
    """With every link followed. Unlike `Path.resolve`, this never raises."""
    return Path(os.path.realpath(path))


def identity(path: Path) -> str:
    """The same for all paths to one file, also before that exists."""
    return str(real(path)).casefold() if sys.platform in ("win32", "darwin") else str(real(path))


def reads_as_assembly(data: bytes) -> bool:
    """Whatever the file is called: some projects give assembly the suffix `.spv`."""
    return b"\0" not in data and re.search(rb"\bOp[A-Z]", data) is not None


def stamp_of(path: Path) -> tuple[int, int, int] | None:
    """It changes when the file does."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino
