"""The five header words and the byte order of a binary module."""

from __future__ import annotations

import re
import struct
import sys
from array import array
from typing import Final, NamedTuple

from spirv_ls.spec.model import Opcode
from spirv_ls.spec.targets import LATEST, TARGETS, Version

MAGIC: Final = 0x07230203
HEADER_WORDS: Final = 5
LARGEST_ID: Final = 0xFFFFFFFE  # the bound must fit in a word too
LARGEST_TEXT: Final = 100_000_000  # bytes in a file, and characters in an editor or the library
LARGEST_BINARY: Final = 25_000_000  # a listing is mostly about three times the size

_BYTE_ORDERS: Final = {struct.pack(f"{order}I", MAGIC): order for order in "<>"}
_HEX_START: Final = re.compile(rb"\s*+(?:0?[xX])?(?:0?7230203|03022307|0?[37](?![0-9a-fA-F]))")
_HEX_PREFIX: Final = rb"0?[xX]"


class NoHeader(ValueError):
    """Its message is for the user."""


class TooLarge(ValueError):
    """Its message is for the user."""


def check_text_size(size: int, subject: str = "the text", advice: str = "") -> None:
    if size > LARGEST_TEXT:
        raise TooLarge(f"{subject} is larger than {LARGEST_TEXT // 10**6} MB, the most that spirv-ls takes{advice}")


def check_binary_size(size: int) -> None:
    if size > LARGEST_BINARY:
        raise TooLarge(f"the binary is larger than {LARGEST_BINARY // 10**6} MB, the most that spirv-ls takes")


class Container(NamedTuple):
    """All of a binary but its instructions."""

    version_word: int
    generator: int = 0  # unregistered
    bound: int = 1
    schema: int = 0
    byte_order: str = "<"  # as `struct` spells it
    remainder: bytes = b""  # what follows the last whole instruction

    @property
    def version(self) -> Version:
        return Version(self.version_word >> 16 & 0xFF, self.version_word >> 8 & 0xFF)

    @property
    def has_known_version(self) -> bool:
        return self.version in TARGETS.values() and self.version.word == self.version_word

    @property
    def version_in_force(self) -> Version:
        return self.version if self.has_known_version else LATEST

    def pack(self, instructions: list[int]) -> bytes:
        header = (MAGIC, self.version_word, self.generator, self.bound, self.schema)
        words = array("I", header)
        words.fromlist(instructions)
        return _in_order(words, self.byte_order).tobytes() + self.remainder


def _in_order(words: array[int], byte_order: str) -> array[int]:
    if byte_order != ("<" if sys.byteorder == "little" else ">"):
        words.byteswap()
    return words


def version_problem(op: Opcode, version: Version) -> str | None:
    """Why an opcode cannot be in a module of this version. One that a capability or extension enables always can."""
    if op.needs.in_core(version) or op.needs.capabilities or op.needs.extensions or op.needs.first_version is None:
        return None
    return f"`{op.name}` needs SPIR-V {op.needs.first_version}, but the module is {version}"


def is_binary(data: bytes) -> bool:
    return data[:4] in _BYTE_ORDERS


def unpack(data: bytes) -> tuple[Container, list[int]]:
    """The container, and every whole word from the magic number on."""
    if not is_binary(data):
        start = f"it starts with the bytes {data[:4].hex(' ')}, not the magic number" if data else "it is empty"
        raise NoHeader(f"this is not a SPIR-V binary: {start}")
    if len(data) < 4 * HEADER_WORDS:
        raise NoHeader(f"the file ends at byte {len(data)}, inside its {4 * HEADER_WORDS}-byte header")
    order = _BYTE_ORDERS[data[:4]]
    words = _in_order(array("I", data[: len(data) & ~3]), order).tolist()
    return Container(words[1], words[2], words[3], words[4], order), words


def from_hex(data: bytes) -> bytes:
    """The binary that a hex dump of words or bytes spells. Any other data comes back as it is."""
    if not _HEX_START.match(data):
        return data
    groups = [re.sub(_HEX_PREFIX, b"", group, count=1) for group in data.replace(b",", b" ").split()]
    width = 8 if len(groups[0]) > 2 else 2
    try:
        spelt = bytes.fromhex(b"".join([group.zfill(width) for group in groups]).decode("ascii"))
    except ValueError:
        return data
    return spelt if is_binary(spelt) else data
