"""Writes binaries and listings. A file that cannot be made again is copied before it is replaced."""

import errno
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from spirv_ls.binary.container import HEADER_WORDS, NoHeader, is_binary, unpack
from spirv_ls.files.project import binary_name, numbered, with_number
from spirv_ls.files.records import Record, digest, forget, recall, remember, text_digest
from spirv_ls.files.sources import BINARY_SUFFIXES, decode, has_suffix, read_plain_file, real
from spirv_ls.files.writing import keep_copy, replace, require_writable
from spirv_ls.spec.targets import Version

_ASSEMBLERS = (0, 7)  # the tool numbers, in the generator word, of spirv-ls and spirv-as


class SourceFile(NamedTuple):
    path: Path | None  # None for standard input
    text: str


class Written(NamedTuple):
    outputs: list[Path]
    copies: list[Path]  # of other programs' binaries that were replaced
    removed: list[Path]  # binaries that the source no longer gives
    stuck: list[Path] = []  # the same, but they could not be removed


def write_file(path: Path, data: bytes) -> None:
    """Write where the user said. A link is written through, and a device or pipe is written into."""
    if _is_special(path):
        path.write_bytes(data)
    else:
        replace(real(path), data)


def same_module(one: bytes, other: bytes) -> bool:
    """Whether two binaries differ at most in their generator words."""
    return len(one) == len(other) and one[:8] == other[:8] and one[12:] == other[12:]


# Assembled binaries


def write_binaries(output: Path, binaries: list[bytes], source: SourceFile, is_named: bool = False) -> Written:
    """Write the modules of one source to `output`, or to its numbered forms.

    One file that the user has named is replaced without a copy. Raises OSError, if it can before anything is written.
    """
    outputs = numbered(output, len(binaries))
    is_forced = is_named and len(binaries) == 1
    if is_forced and (_is_special(output) or not has_suffix(output.name, BINARY_SUFFIXES)):
        write_file(output, binaries[0])
        return Written(outputs, [], [])
    targets = [real(path) if is_forced else _plain_target(path, BINARY_SUFFIXES) for path in outputs]
    previous = [_content(target) for target in targets]
    for path, target, before, binary in zip(outputs, targets, previous, binaries, strict=True):
        if not is_named and (rival := _rival(path, before, source)):
            raise FileExistsError(errno.EEXIST, f"it is the binary of {rival}, and two sources cannot share one")
        if not same_module(before, binary):
            require_writable(target)
    made = Record("assembled", "", _name(source), text_digest(source.text), is_named, len(binaries) > 1)
    copies = []
    for target, before, binary in zip(targets, previous, binaries, strict=True):
        is_replaceable = _own_record(target, before) is not None
        if not same_module(before, binary):
            if before and not (is_forced or is_replaceable):
                copies.append(keep_copy(target, before))
            replace(target, binary)
        elif is_named:
            with suppress(OSError):
                os.utime(target)  # or `make` would think it older than its source
        if not same_module(before, binary) or is_replaceable or _is_made_from(before, binary, source):
            remember(target, made._replace(content=_module_digest(binary)))
    return Written(outputs, copies, *_remove_leftovers(output, len(binaries), source))


def is_as_written(path: Path) -> bool:
    """Whether a binary still holds the module that we last assembled to it."""
    with suppress(OSError):
        return _own_record(real(path), read_plain_file(path)) is not None
    return False


def has_unknown_maker(output: Path, modules: int) -> bool:
    """Whether an assembler made a binary there from a text that we do not know. `adopt` may then spare a copy."""
    for path in {output, with_number(output, 1), *numbered(output, modules)}:
        with suppress(OSError):
            content = read_plain_file(path)
            if _is_assembled(content) and _own_record(real(path), content) is None:
                return True
    return False


def adopt(output: Path, binaries: list[bytes], source: SourceFile) -> None:
    """Count as our own the binaries that another assembler made of an earlier text of the source."""
    for path, binary in zip(numbered(output, len(binaries)), binaries, strict=True):
        with suppress(OSError):
            content = read_plain_file(path)
            if _is_made_from(content, binary, source) and _own_record(real(path), content) is None:
                record = Record("assembled", _module_digest(content), _name(source), is_numbered=len(binaries) > 1)
                remember(real(path), record)


def built_versions(output: Path, modules: int, source: Path) -> tuple[Version, ...]:
    """The SPIR-V versions of the binaries that a source has, even if its number of modules has changed since."""
    return tuple(_versions(numbered(output, modules)) or _versions(list(_leftovers(output, modules, source))))


def _versions(paths: list[Path]) -> list[Version]:
    versions = []
    with suppress(OSError, NoHeader):
        for path in paths:
            if not path.is_file():
                break
            with path.open("rb") as stream:
                container, _ = unpack(stream.read(4 * HEADER_WORDS))
            versions.append(container.version_in_force)
    return versions


def _rival(path: Path, content: bytes, source: SourceFile) -> Path | None:
    """Another source that this output belongs to."""
    if source.path is None:
        return None
    namesake = source.path.with_name(f"{path.name}asm")  # as `m.2.spvasm`, for the second module of `m.spvasm`
    if path.name != binary_name(source.path) and namesake.is_file():
        return namesake
    record = _own_record(real(path), content)
    if record and not record.is_named and os.path.isfile(record.source):  # noqa: PTH113  (this one never raises)
        with suppress(OSError):
            return None if source.path.samefile(record.source) else Path(record.source)
    return None


def _leftovers(output: Path, modules: int, source: Path) -> Iterator[Path]:
    """Where the source's binaries went when it had another number of modules."""
    name = str(real(source))
    if modules > 1 and (record := recall(real(output))) and record.source == name and not record.is_numbered:
        yield output
    for number in count(1 if modules == 1 else modules + 1):
        path = with_number(output, number)
        if (record := recall(real(path))) is None and not path.exists():
            return
        if record and record.source == name and record.is_numbered:  # `-o m.1.spv` gives no first module
            yield path


def _remove_leftovers(output: Path, modules: int, source: SourceFile) -> tuple[list[Path], list[Path]]:
    """Return those that are removed, and those that could not be."""
    removed, stuck = [], []
    for path in list(_leftovers(output, modules, source.path)) if source.path else ():
        target = real(path)
        try:
            if _own_record(target, _content(target)):
                path.unlink()
                forget(target)
                removed.append(path)
        except OSError:
            stuck.append(path)
    return removed, stuck


def _own_record(target: Path, content: bytes) -> Record | None:
    """The record of our last assembly to this file, if that is still the module in it."""
    record = recall(target) if content else None
    return record if record and record[:2] == ("assembled", _module_digest(content)) else None


def _is_made_from(content: bytes, binary: bytes, source: SourceFile) -> bool:
    """Whether a file is what the source assembles to. If the source was listed from it, the file is the original."""
    is_listing = source.path is not None and recall(real(source.path)) == Record("listed", text_digest(source.text))
    return _is_assembled(content) and _module_digest(content) == _module_digest(binary) and not is_listing


def _is_assembled(content: bytes) -> bool:
    return is_binary(content) and int.from_bytes(content[10:12], "little") in _ASSEMBLERS


def _module_digest(binary: bytes) -> str:
    """Without the version and the generator, which only say how the assembler was called."""
    return digest(binary[:4] + binary[12:])


def _name(source: SourceFile) -> str:
    return str(real(source.path)) if source.path else ""


# Edited binaries and listings. Each function returns the copy that holds what it replaced, if one was needed.


def write_edited_binary(path: Path, data: bytes) -> Path | None:
    """An edited binary has no source, so a later assembly keeps a copy of it, as of another program's binary."""
    target = _plain_target(path, BINARY_SUFFIXES)
    before = _content(target)
    is_replaceable = recall(target) == Record("edited", digest(before))
    if record := _own_record(target, before):
        with suppress(OSError):
            is_replaceable = record.text == text_digest(decode(read_plain_file(Path(record.source))))
    return _write_keeping(target, before, data, is_replaceable, Record("edited", digest(data)))


def write_listing(path: Path, text: str, is_named: bool = False) -> Path | None:
    """Only a name that the user gave may be anything but a plain `.spvasm` file."""
    data = text.encode("utf-8", "surrogateescape")
    if is_named and _is_special(path):
        write_file(path, data)
        return None
    target = real(path) if is_named else _plain_target(path, (".spvasm",))
    before = _content(target)
    if is_named and before == data:
        with suppress(OSError):
            os.utime(target)
    is_replaceable = recall(target) == Record("listed", text_digest(decode(before)))
    return _write_keeping(target, before, data, is_replaceable, Record("listed", text_digest(text)))


def write_edited_listing(path: Path, text: str) -> Path | None:
    """It holds the user's work, so whatever replaces it later keeps a copy."""
    target, data = _plain_target(path, (".spvasm",)), text.encode("utf-8", "surrogateescape")
    before = _content(target)
    is_replaceable = recall(target) == Record("listed", text_digest(decode(before)))
    return _write_keeping(target, before, data, is_replaceable, Record("edited", digest(data)))


def _write_keeping(target: Path, before: bytes, data: bytes, is_replaceable: bool, record: Record) -> Path | None:
    if before == data:
        return None  # nothing is recorded either, so another program's file still counts as that
    require_writable(target)
    copy = keep_copy(target, before) if before and not is_replaceable else None
    replace(target, data)
    remember(target, record)
    return copy


def _is_special(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _plain_target(path: Path, suffixes: tuple[str, ...]) -> Path:
    target = real(path)
    if not has_suffix(target.name, suffixes) or _is_special(target):
        raise PermissionError(errno.EPERM, f"it is not a plain {suffixes[0]} file, or links to something that is not")
    return target


def _content(target: Path) -> bytes:
    return target.read_bytes() if target.exists() else b""
