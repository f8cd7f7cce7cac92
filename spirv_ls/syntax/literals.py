"""Integer and string literals, to words."""

from __future__ import annotations

import re
import struct

from spirv_ls.spec.numbers import U32, Integer
from spirv_ls.syntax.wording import quote

_INTEGER = re.compile(r"([+-]?)(?:0[xX](?>0*([0-9a-fA-F]+))|0++([0-7]*+)|([1-9][0-9]*+))")
_ESCAPE = re.compile(r"\\(.?)", re.DOTALL)
_MOST_DIGITS = 22  # of a 64-bit number, in octal


class LiteralError(ValueError):
    """Its message is for the user."""


def parse_integer(text: str, kind: Integer) -> int:
    if len(text) < 10 and text.isdigit() and text.isascii() and (text == "0" or not text.startswith("0")):
        value = int(text)
        if value.bit_length() < kind.width:  # a short decimal needs no closer look
            return value
    match = _INTEGER.fullmatch(text)
    if match is None:
        octal_hint = " (a leading 0 makes it octal)" if text.isdigit() and text[0] == "0" else ""
        raise LiteralError(f"{quote(text)} is not an integer{octal_hint}")
    sign, digits, base = match[1], match[match.lastindex or 0], (16, 8, 10)[(match.lastindex or 0) - 2]
    if sign == "-" and not kind.signed:
        raise LiteralError(f"{quote(text)} has a minus sign, but `{kind}` is unsigned")
    value = int(sign + (digits[: _MOST_DIGITS + 1] or "0"), base)
    size = 1 << kind.width
    lowest = -(size >> 1) if kind.signed else 0
    if kind.signed and base == 16 and not sign and size >> 1 <= value < size:  # a bit pattern
        return value - size if kind.width else 0
    if not lowest <= value < lowest + size:
        raise LiteralError(f"{quote(text)} does not fit in `{kind}`, which holds {lowest} to {lowest + size - 1}")
    return value


def as_u32(word: str) -> int | None:
    try:
        return parse_integer(word, U32)
    except LiteralError:
        return None


def id_number(name: str) -> int | None:
    """The number that an id keeps when numeric ids are preserved."""
    return as_u32(name[1:]) if name[1:2].isdigit() else None


def in_decimal(name: str) -> str:
    """`%8` for `%010` and `%0x8`. Any other word comes back as it is."""
    number = id_number(name) if name.startswith("%0") else None
    return name if number is None else f"%{number}"


def number_words(bits: int, width: int) -> tuple[int, ...]:
    """Low word first. A negative value is sign-extended."""
    return (bits & 0xFFFFFFFF,) if width <= 32 else (bits & 0xFFFFFFFF, bits >> 32 & 0xFFFFFFFF)


def parse_string(word: str) -> str:
    if len(word) < 2 or word[0] != '"' or word[-1] != '"':
        raise LiteralError(f"{quote(word)} is not a string in double quotes")
    if "\0" in word:
        raise LiteralError("a string cannot hold a NUL character")
    return _ESCAPE.sub(r"\1", word[1:-1]) if "\\" in word else word[1:-1]


def string_words(text: str) -> tuple[int, ...]:
    try:
        data = text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raise LiteralError("the string holds half of a UTF-16 surrogate pair") from None
    count = len(data) // 4 + 1
    return struct.unpack(f"<{count}I", data.ljust(4 * count, b"\0"))
