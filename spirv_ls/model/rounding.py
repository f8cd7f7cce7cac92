"""Python numbers to the bits of a float format, rounded to nearest even, and back."""

import math
import struct
from fractions import Fraction

from spirv_ls.spec.numbers import F64, FIXED_POINT, POWER_OF_TWO, Float, Top

_FIXED_POINT_STEPS = 64


def float_value(bits: int, kind: Float) -> float:
    """Exact, since a Python float holds every value of every format. A NaN keeps its sign and payload."""
    if kind is POWER_OF_TWO:
        return math.nan if bits == 0xFF else math.ldexp(1, bits - 127)
    if kind is FIXED_POINT:
        return (bits - (bits >> 7 << 8)) / _FIXED_POINT_STEPS
    negative, magnitude = divmod(bits, 1 << kind.width - 1)
    exponent, fraction = divmod(magnitude, 1 << kind.fraction_bits)
    if magnitude > _largest_bits(kind):
        double = negative << 63 | 0x7FF << 52 | fraction << F64.fraction_bits - kind.fraction_bits
        return float(struct.unpack("<d", struct.pack("<Q", double))[0])
    significand = fraction | (exponent > 0) << kind.fraction_bits
    value = math.ldexp(significand, max(exponent, 1) - kind.bias - kind.fraction_bits)
    return -value if negative else value


def nearest_bits(value: float | Fraction, kind: Float) -> int | None:
    """None if the value is beyond the format's finite range, or is an infinity or NaN that the format lacks."""
    if isinstance(value, float) and not math.isfinite(value):
        return _non_finite_bits(value, kind)
    negative = value < 0 or (value == 0 and math.copysign(1, value) < 0)
    numerator, denominator = (-value if negative else value).as_integer_ratio()
    if kind is FIXED_POINT:
        steps = _scaled(numerator * _FIXED_POINT_STEPS, denominator, 0)
        return None if steps > 127 else (-steps if negative else steps) & 0xFF
    leading = numerator.bit_length() - denominator.bit_length()
    leading -= numerator << max(-leading, 0) < denominator << max(leading, 0)
    if kind is POWER_OF_TWO:
        power = leading + _scaled(numerator, denominator, leading) - 1
        return power + 127 if value > 0 and abs(power) <= 127 else None
    leading = max(leading, 1 - kind.bias) if numerator else 1 - kind.bias
    # The leading 1 of a normal number, and a carry out of rounding, both add to the exponent field.
    significand = _scaled(numerator, denominator, leading - kind.fraction_bits)
    bits = (leading + kind.bias - 1 << kind.fraction_bits) + significand
    return None if bits > _largest_bits(kind) else bits | negative << kind.width - 1


def _scaled(numerator: int, denominator: int, power: int) -> int:
    """The integer nearest to numerator / denominator / 2**power."""
    denominator <<= max(power, 0)
    whole, rest = divmod(numerator << max(-power, 0), denominator)
    return whole + (2 * rest + (whole & 1) > denominator)


def _largest_bits(kind: Float) -> int:
    not_finite = {Top.INFINITY_AND_NAN: 1 << kind.fraction_bits, Top.ONE_NAN: 1, Top.FINITE: 0}[kind.top]
    return (1 << kind.width - 1) - 1 - not_finite


def _non_finite_bits(value: float, kind: Float) -> int | None:
    if not kind.fraction_bits or kind.top is Top.FINITE or (kind.top is Top.ONE_NAN and math.isinf(value)):
        return None
    double: int = struct.unpack("<Q", struct.pack("<d", value))[0]
    bits = double >> 63 << kind.width - 1 | _largest_bits(kind) + 1
    if math.isinf(value):
        return bits
    payload = (double & (1 << F64.fraction_bits) - 1) >> F64.fraction_bits - kind.fraction_bits
    return bits | (payload or 1 << kind.fraction_bits - 1)
