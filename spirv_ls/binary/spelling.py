"""Literals as text, from their words."""

from __future__ import annotations

import struct

from spirv_ls.spec.numbers import F32, F64, FIXED_POINT, POWER_OF_TWO, Float, Integer, NumberType
from spirv_ls.syntax.literals import number_words


def spell_number(words: list[int], kind: NumberType) -> str | None:
    """The literal that assembles to these words, if there is one."""
    bits = _bits(words) & (1 << kind.width) - 1
    if isinstance(kind, Integer):
        value = bits - (1 << kind.width) if kind.signed and bits >> kind.width - 1 else bits
        return str(value) if is_extended_rightly(words, kind) else None
    return _spell_float(bits, kind) if is_extended_rightly(words, kind) else None


def is_extended_rightly(words: list[int], kind: NumberType) -> bool:
    """Whether the bits above the type's width are copies of the sign, for a signed integer, and else zero."""
    if kind.width == 32 * len(words):
        return True
    value = _bits(words) & (1 << kind.width) - 1
    if isinstance(kind, Integer) and kind.signed and value >> kind.width - 1:
        value -= 1 << kind.width
    return list(number_words(value, kind.width)) == words


def spell_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _bits(words: list[int]) -> int:
    return words[0] if len(words) == 1 else words[0] | words[1] << 32


def _spell_float(bits: int, kind: Float) -> str | None:
    if kind is POWER_OF_TWO:
        return None if bits == 0xFF else _hex_float(False, 1, bits - 127)
    if kind is FIXED_POINT:
        return None if bits == 0x80 else _hex_float(bits > 0x80, min(bits, 0x100 - bits), -6)
    fraction = bits & (1 << kind.fraction_bits) - 1
    highest = (1 << kind.exponent_bits) - 1
    exponent = bits >> kind.fraction_bits & highest
    if 0 < exponent < highest or exponent == fraction == 0:
        if kind is F32:
            return f"{struct.unpack('<f', struct.pack('<I', bits))[0]:.9g}"
        if kind is F64:
            return f"{struct.unpack('<d', struct.pack('<Q', bits))[0]:.17g}"
    mantissa = fraction | 1 << kind.fraction_bits if exponent else fraction
    return _hex_float(bool(bits >> kind.width - 1), mantissa, max(exponent, 1) - kind.bias - kind.fraction_bits)


def _hex_float(negative: bool, mantissa: int, exponent: int) -> str:
    """mantissa * 2**exponent, normalised, without trailing zeros."""
    sign = "-" if negative else ""
    if mantissa == 0:
        return f"{sign}0x0p+0"
    fraction_bits = mantissa.bit_length() - 1
    digits = f"{mantissa << -fraction_bits % 4:x}"[1:].rstrip("0")
    return f"{sign}0x1{'.' if digits else ''}{digits}p{exponent + fraction_bits:+d}"
