"""Float literals, to bits."""

from __future__ import annotations

import math
import re
import struct

from spirv_ls.spec.numbers import F32, F64, FIXED_POINT, POWER_OF_TWO, Float, Top
from spirv_ls.syntax.literals import LiteralError
from spirv_ls.syntax.wording import quote

_DECIMAL = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_HEX = re.compile(r"[+-]?0[xX]([0-9a-fA-F]*+)\.?([0-9a-fA-F]*+)p([+-]?)(?>0*([0-9]+))")
HEX_WITHOUT_DIGITS = re.compile(r"[+-]?0[xX]\.?p")


def parse_float(text: str, kind: Float) -> int:
    negative = text[0] == "-"
    if (kind is F32 or kind is F64) and _DECIMAL.fullmatch(text):  # by far the commonest, and the machine's own
        value = abs(float(text)) if kind is F64 else _nearest_single(text)
        if value == math.inf:
            raise _too_large(text, kind)
        bits: int = int.from_bytes(struct.pack(">d" if kind is F64 else ">f", value))
        return bits | 1 << kind.width - 1 if negative else bits
    if match := _HEX.fullmatch(text):
        whole, fraction, exponent_sign, exponent_digits = match.groups()
        mantissa = int(whole + fraction or "0", 16)
        exponent = int(exponent_sign + exponent_digits[:12]) - 4 * len(fraction)
    elif _DECIMAL.fullmatch(text):
        value = abs(float(text)) if kind in (POWER_OF_TWO, FIXED_POINT) else _nearest_single(text)
        if value == math.inf or (kind.top is not Top.INFINITY_AND_NAN and value > _largest(kind)):
            raise _too_large(text, kind)
        mantissa, denominator = value.as_integer_ratio()
        exponent = 1 - denominator.bit_length()
    else:
        raise LiteralError(f"{quote(text)} is not a floating-point number{_spelling_hint(text, kind)}")
    if kind is POWER_OF_TWO:
        return _power_of_two(text, negative, mantissa, exponent)
    if kind is FIXED_POINT:
        return _fixed_point(text, negative, mantissa, exponent)

    bits = _truncate(mantissa, exponent, kind)
    sign_bit = 1 << kind.width - 1
    infinity = sign_bit - (1 << kind.fraction_bits)
    if kind.top is not Top.INFINITY_AND_NAN:
        if bits >= sign_bit:
            raise _too_large(text, kind)
    elif bits >= infinity and match is None:
        raise _too_large(text, kind)
    elif bits >= sign_bit:
        bits = infinity
    return bits | sign_bit if negative else bits


def _nearest_single(text: str) -> float:
    """The magnitude, rounded once to 32 bits. Narrower formats are then cut down from it."""
    value = abs(float(text))
    if value >= 2.0**128:
        return math.inf
    last_place = max(math.frexp(value)[1] - 1, 1 - F32.bias) - F32.fraction_bits
    scaled = math.ldexp(value, -last_place)
    if scaled % 1 == 0.5:  # only here can rounding to a double first have changed the outcome
        from decimal import Decimal

        scaled += int(Decimal(text).copy_abs().compare(Decimal(value))) / 4
    rounded = math.ldexp(round(scaled), last_place)
    return rounded if rounded < 2.0**128 else math.inf


def _truncate(mantissa: int, exponent: int, kind: Float) -> int:
    """The bits of mantissa * 2**exponent, rounded toward zero, with no upper limit on the exponent field."""
    if mantissa == 0:
        return 0
    leading = max(mantissa.bit_length() - 1 + exponent, 1 - kind.bias)
    shift = exponent - (leading - kind.fraction_bits)
    significand = mantissa << shift if shift >= 0 else mantissa >> -shift
    # The implicit leading 1 of a normal number carries into the exponent field.
    return (leading + kind.bias - 1 << kind.fraction_bits) + significand


def _largest(kind: Float) -> float:
    exponent = kind.bias + (kind.top is not Top.INFINITY_AND_NAN)
    return math.ldexp(2 - (2 if kind.top is Top.ONE_NAN else 1) * 2.0**-kind.fraction_bits, exponent)


def _too_large(text: str, kind: Float) -> LiteralError:
    limit = "" if kind in (POWER_OF_TWO, FIXED_POINT) else f", whose largest value is {_largest(kind):g}"
    return LiteralError(f"{quote(text)} is too large for `{kind}`{limit}")


def _power_of_two(text: str, negative: bool, mantissa: int, exponent: int) -> int:
    power = mantissa.bit_length() - 1 + exponent
    if negative or mantissa.bit_count() != 1 or abs(power) > 127:
        raise LiteralError(f"{quote(text)} is not an `e8m0` value: those are the powers of two from 2^-127 to 2^127")
    return power + 127


def _fixed_point(text: str, negative: bool, mantissa: int, exponent: int) -> int:
    if mantissa == 0:
        return 0
    trailing_zeros = (mantissa & -mantissa).bit_length() - 1
    shift = exponent + trailing_zeros + 6
    if shift < 0 or mantissa.bit_length() + exponent > 1:
        raise LiteralError(f"{quote(text)} is not an `mxint8` value: those are the multiples of 1/64 between -2 and 2")
    steps = mantissa >> trailing_zeros << shift
    return -steps & 0xFF if negative else steps


def _spelling_hint(text: str, kind: Float) -> str:
    bare = text.lstrip("+-").lower()
    if bare in ("inf", "infinity", "nan") and kind.top is Top.INFINITY_AND_NAN and kind.fraction_bits:
        return f"; write it as `{'-' * (text[0] == '-')}0x1{'.8' * (bare == 'nan')}p+{kind.bias + 1}`"
    if bare.startswith("0x"):
        return "; a hex float needs an exponent after a lower-case `p`, and raw bits need a `!`"
    return "; leave out the suffix" if _DECIMAL.fullmatch(bare[:-1]) and bare[-1] in "fh" else ""
