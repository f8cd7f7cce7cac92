"""Scalar values, and what the operations of OpSpecConstantOp make of them."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass

from spirv_ls.model.rounding import float_value, nearest_bits
from spirv_ls.spec.numbers import IEEE_BY_WIDTH, Float, Integer, NumberType

_HALF = IEEE_BY_WIDTH[16]
_SMALLEST_NORMAL_HALF = 2.0**-14


@dataclass(frozen=True, slots=True)
class Scalar:
    bits: int  # as many as the type is wide, and never negative
    kind: NumberType | None  # None for a Boolean

    @property
    def width(self) -> int:
        return self.kind.width if self.kind else 1

    @property
    def signed(self) -> int:
        """The bits as two's complement, whatever the type says."""
        return self.bits - (self.bits >> self.width - 1 << self.width)

    @property
    def value(self) -> bool | int | float:
        if self.kind is None:
            return bool(self.bits)
        if isinstance(self.kind, Float):
            return float_value(self.bits, self.kind)
        return self.signed if self.kind.signed else self.bits


def wrapped(bits: int, kind: NumberType | None) -> Scalar:
    return Scalar(bits & (1 << (kind.width if kind else 1)) - 1, kind)


def exactly(value: bool | int | float, kind: NumberType | None) -> Scalar | None:
    """A Python value as one of a type, if it is in its range. Only a float is rounded."""
    if isinstance(kind, Float):
        bits = nearest_bits(value, kind)
        return None if bits is None else Scalar(bits, kind)
    if isinstance(value, float):
        return None
    stored = wrapped(value, kind)
    return stored if stored.value == value else None


def apply(operation: str, operands: list[Scalar], kind: NumberType | None) -> Scalar | None:
    """None if SPIR-V leaves the result undefined, or the operands do not suit the operation."""
    floats = [float_value(operand.bits, operand.kind) for operand in operands if isinstance(operand.kind, Float)]
    if floats:
        return _of_floats(operation, floats, kind) if len(floats) == len(operands) else None
    if operation in _ON_SIGNED:
        function, numbers = _ON_SIGNED[operation], [operand.signed for operand in operands]
    elif operation in _ON_UNSIGNED:
        function, numbers = _ON_UNSIGNED[operation], [operand.bits for operand in operands]
    else:
        return None
    width = operands[0].width
    if operation.startswith("OpShift"):
        numbers[1] = operands[1].bits
        if numbers[1] >= width:
            return None
    elif operation in _DIVISIONS and (numbers[1] == 0 or numbers == [-(1 << width - 1), -1]):
        return None
    if operation.endswith("ToF") != isinstance(kind, Float):
        return None
    return _rounded(function(*numbers), kind) if isinstance(kind, Float) else wrapped(function(*numbers), kind)


def _of_floats(operation: str, operands: list[float], kind: NumberType | None) -> Scalar | None:
    if operation in ("OpConvertFToS", "OpConvertFToU"):
        if not isinstance(kind, Integer) or not math.isfinite(operands[0]):
            return None
        whole = exactly(math.trunc(operands[0]), Integer(kind.width, operation == "OpConvertFToS"))
        return whole and Scalar(whole.bits, kind)
    if operation not in _ON_FLOATS or not isinstance(kind, Float):
        return None
    if operation in _DIVISIONS and operands[1] == 0:
        return None
    # A double has more than twice the digits of any narrower format, so rounding twice gives what rounding once does.
    return _rounded(_ON_FLOATS[operation](*operands), kind)


def _rounded(value: float, kind: Float) -> Scalar | None:
    return exactly(value, kind) or exactly(math.copysign(math.inf, value), kind)


def _quotient(dividend: int, divisor: int) -> int:
    """Rounded toward zero."""
    return dividend // divisor if (dividend < 0) == (divisor < 0) else -(-dividend // divisor)


def _divide(dividend: float, divisor: float) -> float:
    return dividend * math.copysign(math.inf, divisor) if divisor == 0 else dividend / divisor


def _quantize(value: float) -> float:
    half = _rounded(value, _HALF)
    assert half is not None
    return math.copysign(0, value) if abs(half.value) < _SMALLEST_NORMAL_HALF else half.value


_DIVISIONS = frozenset({"OpUDiv", "OpUMod", "OpSDiv", "OpSRem", "OpSMod", "OpFRem", "OpFMod"})
_ORDERINGS = {
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
}
# The operation, not the type, says whether an integer has a sign.
_ON_UNSIGNED: dict[str, Callable[..., int]] = {
    "OpIAdd": operator.add,
    "OpISub": operator.sub,
    "OpIMul": operator.mul,
    "OpUDiv": operator.floordiv,
    "OpUMod": operator.mod,
    "OpUConvert": operator.pos,
    "OpConvertUToF": operator.pos,
    "OpShiftLeftLogical": operator.lshift,
    "OpShiftRightLogical": operator.rshift,
    **dict.fromkeys(("OpBitwiseAnd", "OpLogicalAnd"), operator.and_),
    **dict.fromkeys(("OpBitwiseOr", "OpLogicalOr"), operator.or_),
    **dict.fromkeys(("OpBitwiseXor", "OpLogicalNotEqual"), operator.xor),
    **dict.fromkeys(("OpNot", "OpLogicalNot"), operator.invert),
    **dict.fromkeys(("OpIEqual", "OpLogicalEqual"), operator.eq),
    "OpINotEqual": operator.ne,
    **{f"OpU{name}": function for name, function in _ORDERINGS.items()},
}
_ON_SIGNED: dict[str, Callable[..., int]] = {
    "OpSNegate": operator.neg,
    "OpSDiv": _quotient,
    "OpSRem": lambda dividend, divisor: dividend - divisor * _quotient(dividend, divisor),
    "OpSMod": operator.mod,
    "OpSConvert": operator.pos,
    "OpConvertSToF": operator.pos,
    "OpShiftRightArithmetic": operator.rshift,
    **{f"OpS{name}": function for name, function in _ORDERINGS.items()},
}
_ON_FLOATS: dict[str, Callable[..., float]] = {
    "OpFNegate": operator.neg,
    "OpFAdd": operator.add,
    "OpFSub": operator.sub,
    "OpFMul": operator.mul,
    "OpFDiv": _divide,
    "OpFRem": lambda dividend, divisor: math.nan if math.isinf(dividend) else math.fmod(dividend, divisor),
    "OpFMod": operator.mod,
    "OpFConvert": operator.pos,
    "OpQuantizeToF16": _quantize,
}
