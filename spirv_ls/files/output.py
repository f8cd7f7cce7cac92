"""Writes binaries and listings: atomically, and never over the only copy of one that spirv-ls did not make."""

from __future__ import annotations

import errno
import hashlib
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

# How a file came about, as its record says.
_ASSEMBLED, _EDITED, _LISTED = b"assembled", b"edited", b"listed"


def write_file(path: Path, data: bytes) -> None:
    """Write where the user said. A link is written through, and a device or pipe is written into."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)
    else:
        _replace(Path(os.path.realpath(path)), data)


def write_named_binary(path: Path, data: bytes) -> None:
    """As `write_file`, and note the binary as spirv-ls's own, so that a later save need not keep it."""
    write_file(path, data)
    if path.suffix == ".spv":
        _remember(Path(os.path.realpath(path)), data, _ASSEMBLED)


def write_binary(path: Path, data: bytes) -> Path | None:
    """Write where the user did not say. Return the copy that holds a foreign binary which this replaced."""
    return _write_keeping(path, data, ".spv", _ASSEMBLED)


def write_edited_binary(path: Path, data: bytes) -> Path | None:
    """As `write_binary`. Edits have no source, so to assembling they are foreign, as its binaries are to them."""
    return _write_keeping(path, data, ".spv", _EDITED)


def write_listing(path: Path, data: bytes) -> Path | None:
    """Return the copy that holds a source, or an edited listing, which this replaced."""
    return _write_keeping(path, data, ".spvasm", _LISTED)


def _write_keeping(path: Path, data: bytes, suffix: str, origin: bytes) -> Path | None:
    target = Path(os.path.realpath(path))
    if target.suffix != suffix or (target.exists() and not target.is_file()):
        raise PermissionError(errno.EPERM, f"it is not a plain {suffix} file, or links to something that is not")
    previous = target.read_bytes() if target.exists() else None
    if previous == data:
        if _is_own(target, data, origin):
            with suppress(OSError):
                os.utime(target)  # or `make` would think it older than its source
        return None  # unchanged, so a capture is still a capture
    _require_writable(target)
    copy = _keep(target, previous) if previous is not None and not _is_own(target, previous, origin) else None
    _replace(target, data)
    _remember(target, data, origin)
    return copy


def _keep(target: Path, content: bytes) -> Path:
    """The copy that already holds this content, or else a new one, numbered after all the others."""
    first = f"{target.name}.orig"
    numbered = re.compile(re.escape(first) + r"(?:\.([0-9]+))?", re.IGNORECASE)
    copies = {path: int(found[1] or 0) for path in target.parent.iterdir() if (found := numbered.fullmatch(path.name))}
    for copy in sorted(copies):
        with suppress(OSError):
            if not copy.is_symlink() and copy.is_file() and copy.read_bytes() == content:
                return copy
    copy = target.with_name(f"{first}.{max(copies.values()) + 1}" if copies else first)
    _replace(copy, content, durably=True)
    return copy


def _require_writable(target: Path) -> None:
    # The mode counts too, because the superuser has access to everything.
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, "it is read-only")


def _replace(target: Path, data: bytes, durably: bool = False) -> None:
    _require_writable(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".spirv-ls-{os.urandom(6).hex()}.tmp")
    try:
        with scratch.open("xb") as stream:
            stream.write(data)
            if durably:
                stream.flush()
                os.fsync(stream.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


# Where the record cannot be kept or read, a binary counts as foreign: the cost is a spare copy.


def _record(target: Path) -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("spirv-ls", appauthor=False) / "written" / hashlib.sha256(os.fsencode(target)).hexdigest()


def _is_own(target: Path, content: bytes, origin: bytes) -> bool:
    with suppress(OSError):
        return _record(target).read_bytes() == origin + hashlib.sha256(content).digest()
    return False


def _remember(target: Path, content: bytes, origin: bytes) -> None:
    with suppress(OSError):
        _replace(_record(target), origin + hashlib.sha256(content).digest())
