"""The scalar types that a literal can have."""

from enum import Enum, auto
from typing import NamedTuple


class Integer(NamedTuple):
    width: int
    signed: bool

    def __str__(self) -> str:
        return f"{'i' if self.signed else 'u'}{self.width}"


class Top(Enum):
    """What a float format does with its highest bit patterns."""

    INFINITY_AND_NAN = auto()
    ONE_NAN = auto()
    FINITE = auto()


class Float(NamedTuple):
    name: str
    width: int
    fraction_bits: int = 0
    top: Top = Top.INFINITY_AND_NAN

    def __str__(self) -> str:
        return self.name

    @property
    def exponent_bits(self) -> int:
        return self.width - 1 - self.fraction_bits

    @property
    def bias(self) -> int:
        return (1 << self.exponent_bits - 1) - 1


U16 = Integer(16, False)
U32 = Integer(32, False)
I32 = Integer(32, True)
F32 = Float("f32", 32, 23)
F64 = Float("f64", 64, 52)
POWER_OF_TWO = Float("e8m0", 8)
FIXED_POINT = Float("mxint8", 8)

IEEE_BY_WIDTH = {16: Float("f16", 16, 10), 32: F32, 64: F64}

# By the value of the FPEncoding enumerant.
FLOAT_ENCODINGS = {
    0: Float("bf16", 16, 7),
    4214: Float("e4m3", 8, 3, Top.ONE_NAN),
    4215: Float("e5m2", 8, 2),
    4223: Float("e2m3", 6, 3, Top.FINITE),
    4224: Float("e3m2", 6, 2, Top.FINITE),
    4225: Float("e2m1", 4, 1, Top.FINITE),
    4226: POWER_OF_TWO,
    4227: FIXED_POINT,
}

NumberType = Integer | Float


def float_type(width: int, encoding: int | None) -> Float | None:
    return IEEE_BY_WIDTH.get(width) if encoding is None else FLOAT_ENCODINGS.get(encoding)
