"""Puts bytes into a file, so that a failure loses nothing and the file keeps its mode, owner and links."""

import errno
import os
import re
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

_SCRATCH = re.compile(r"\.spirv-ls-[0-9a-f]+\.tmp")
_ABANDONED_SECONDS = 60  # no write takes as long, so a scratch file of this age is from a run that was killed
_PATIENCE_SECONDS = 0.5  # on Windows, a virus scanner or an indexer holds each new file for a moment
_swept: dict[Path, float] = {}


def require_writable(target: Path) -> None:
    # The mode counts too, because the superuser has access to everything.
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, "it is read-only")


def replace(target: Path, data: bytes) -> None:
    """In one step where that can be done, so that no reader sees half a file."""
    require_writable(target)
    if not target.exists():
        _put(target, data, None)
    elif target.stat().st_nlink > 1 or not _swapped(target, data):
        _overwrite(target, data)


def keep_copy(target: Path, content: bytes) -> Path:
    """The copy that already holds this content, or else a new one, numbered after all the others."""
    copy = _place_for_copy(target, content)
    if not copy.exists():
        _put(copy, content, target, is_copy=True)
    return copy


def _place_for_copy(target: Path, content: bytes) -> Path:
    first = f"{target.name}.orig"
    numbered = re.compile(re.escape(first) + r"(?:\.([0-9]+))?", re.IGNORECASE)
    copies = {path: int(found[1] or 0) for path in target.parent.iterdir() if (found := numbered.fullmatch(path.name))}
    for copy in sorted(copies):
        with suppress(OSError):
            if not copy.is_symlink() and copy.is_file() and copy.read_bytes() == content:
                return copy
    return target.with_name(f"{first}.{max(copies.values()) + 1}" if copies else first)


def _swapped(target: Path, data: bytes) -> bool:
    """False if the file is someone else's, is held open on Windows, or is mounted by itself into a container."""
    try:
        _put(target, data, target)
    except OSError as error:
        if error.errno not in (errno.EPERM, errno.EACCES, errno.EBUSY):
            raise
        return False
    return True


def _put(path: Path, data: bytes, model: Path | None, is_copy: bool = False) -> None:
    """Write a new file, with the mode and owner of `model`, and move it into place."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _sweep(path.parent)
    scratch = path.with_name(f".spirv-ls-{os.urandom(6).hex()}.tmp")
    try:
        scratch.touch(0o600 if model else 0o666, exist_ok=False)  # a private file is never readable, even briefly
        with scratch.open("wb") as stream:
            stream.write(data)
            if is_copy:
                stream.flush()
                os.fsync(stream.fileno())
        if model and _copy_owner(model, scratch):
            with suppress(PermissionError):  # some shares have no modes
                shutil.copystat(model, scratch)
                os.utime(scratch)
        elif model and not is_copy:
            raise PermissionError(errno.EPERM, "its owner cannot be kept")
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _copy_owner(model: Path, path: Path) -> bool:
    wanted, found = model.stat(), path.stat()
    try:
        if sys.platform != "win32" and (wanted.st_uid, wanted.st_gid) != (found.st_uid, found.st_gid):
            os.chown(path, wanted.st_uid, wanted.st_gid)
    except OSError:
        return False
    return True


def _overwrite(target: Path, data: bytes) -> None:
    """Write into the file itself. Until that is done, a copy holds what was there."""
    _wait_until_free(target)
    with target.open("r+b") as stream:
        previous = stream.read()
        copy = _place_for_copy(target, previous)
        is_temporary = not copy.exists()
        keep_copy(target, previous)
        stream.seek(0)
        try:
            stream.write(data)
            stream.truncate()
            os.fsync(stream.fileno())
        except OSError as error:
            raise OSError(error.errno, f"{error.strerror}; what was there is kept as {copy.name}") from None
    if is_temporary:
        copy.unlink()


def _wait_until_free(target: Path) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while sys.platform == "win32":
        with suppress(PermissionError), target.open("r+b"):
            return
        if time.monotonic() > deadline:
            raise PermissionError(errno.EACCES, "another program has it open, and lets no one write to it")
        time.sleep(_PATIENCE_SECONDS / 10)


def _sweep(folder: Path) -> None:
    """Remove the scratch files of killed runs. A run of many files looks through each folder only once."""
    now = time.time()
    if now - _swept.get(folder, 0) < _ABANDONED_SECONDS:
        return
    _swept[folder] = now
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if _SCRATCH.fullmatch(entry.name) and now - entry.stat().st_mtime > _ABANDONED_SECONDS:
                    Path(entry).unlink()
