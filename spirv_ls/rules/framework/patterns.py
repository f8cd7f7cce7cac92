"""A small language for the instructions whose rules differ only in the types that they take."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Type, Unknown, counts_agree
from spirv_ls.rules.framework.registry import rule
from spirv_ls.syntax.instruction import Instruction, Operand


class Pattern:
    """A test of a type, given the result type. `wanted` completes "`OpName` needs ...", with `{}` for that type."""

    def __init__(self, wanted: str, test: Callable[[Type, Type], bool], *earlier: Pattern) -> None:
        self.wanted = wanted
        self._test = test
        self._earlier = earlier

    def __and__(self, other: Pattern) -> Pattern:
        """Both must hold, and the first that does not is reported."""
        return Pattern(other.wanted, other._test, self, *other._earlier)

    def unmet(self, found: Type, result: Type) -> Pattern | None:
        for pattern in self._earlier:
            if failed := pattern.unmet(found, result):
                return failed
        return None if self._test(found, result) else self


def shape(wanted: str, test: Callable[[Type], bool]) -> Pattern:
    """A pattern that does not depend on the result type."""
    return Pattern(wanted, lambda found, _: test(found))


def lanes(wanted: str, test: Callable[[Type], bool], cooperative: bool = False) -> Pattern:
    """A scalar that passes the test, or a vector, or perhaps a cooperative matrix, of those."""

    def accepts(found: Type) -> bool:
        return not found.is_matrix and (cooperative or not found.is_cooperative_matrix) and test(found.component)

    return shape(wanted, accepts)


def declared_by(opcode: str) -> Pattern:
    return shape(f"an `{opcode}`", lambda t: t.op == opcode)


def pointer_to(opcode: str) -> Pattern:
    return shape(f"a pointer to an `{opcode}`", lambda t: t.is_typed_pointer and t.pointee.op == opcode)


def is_vector_of(found: Type, count: int, component: Pattern) -> bool:
    return found.is_vector and found.count in (count, None) and not component.unmet(found.element, found)


def vector_of(count: int, component: Pattern, wanted: str) -> Pattern:
    return shape(wanted, lambda t: is_vector_of(t, count, component))


def same_dimensions(found: Type, other: Type) -> bool:
    if found.is_cooperative_matrix or other.is_cooperative_matrix:
        sizes = range(1, len(found.operands))
        return found.op == other.op and all(counts_agree(found.constant(i), other.constant(i)) for i in sizes)
    return found.is_vector == other.is_vector and counts_agree(found.count, other.count)


def _is_result_type(found: Type, result: Type) -> bool:
    if found is not result and found.op == "OpTypeCooperativeMatrixKHR":  # its sizes may be different ids of one value
        return same_dimensions(found, result) and found.component.is_float == result.component.is_float
    return found is result


BOOL = shape("a `bool`", lambda t: t.is_bool)
INT = shape("an integer scalar", lambda t: t.is_int)
FLOAT = shape("a float scalar", lambda t: t.is_float)
NUMBER = shape("an integer or float scalar", lambda t: t.is_number)
INT32 = shape("a 32-bit integer scalar", lambda t: t.is_int and t.width == 32)
UINT = shape("an unsigned integer scalar", lambda t: t.is_unsigned)
U32 = shape("a `u32`", lambda t: t.is_unsigned and t.width == 32)
F32 = shape("an `f32`", lambda t: t.is_float and t.width == 32)
INTS32 = lanes("a 32-bit integer scalar or vector", lambda t: t.is_int and t.width == 32)
FLOATS32 = lanes("an `f32` scalar or vector", lambda t: t.is_float and t.width == 32)
NUMBERS = lanes("a numeric scalar or vector", lambda t: t.is_number)
SCALARS = lanes("a scalar or vector of numbers or `bool`", lambda t: t.is_scalar)
POINTER = shape("a pointer", lambda t: t.is_pointer)
TYPED_POINTER = shape("an `OpTypePointer`", lambda t: t.is_typed_pointer)
UNTYPED_POINTER = shape("an untyped pointer", lambda t: t.is_untyped_pointer)
BOOLS = lanes("a `bool` scalar or vector", lambda t: t.is_bool)
INTS = lanes("an integer scalar or vector", lambda t: t.is_int)
UINTS = lanes("an unsigned integer scalar or vector", lambda t: t.is_unsigned)
FLOATS = lanes("a float scalar or vector", lambda t: t.is_float)
INTS_OR_TILE = lanes(INTS.wanted, lambda t: t.is_int, cooperative=True)
UINTS_OR_TILE = lanes(UINTS.wanted, lambda t: t.is_unsigned, cooperative=True)
FLOATS_OR_TILE = lanes(FLOATS.wanted, lambda t: t.is_float, cooperative=True)
BITS64 = shape("a `u64` or a `vec2<u32>`", lambda t: (t.is_unsigned and t.width == 64) or is_vector_of(t, 2, U32))
VECTOR = shape("a vector", lambda t: t.is_vector)
FLOAT_VECTOR = shape("a float vector", lambda t: t.is_vector and t.component.is_float)
FLOAT_MATRIX = shape("a float matrix", lambda t: t.is_matrix and t.component.is_float)
ANY = shape("", lambda _: True)

SAME = Pattern("operands of its result type `{}`", _is_result_type)
SAME_HERE = Pattern("its result type `{}` here", _is_result_type)
RESULT = Pattern("its result type `{}`", lambda found, result: found is result)
IDENTICAL = Pattern(SAME_HERE.wanted, lambda found, result: found is result)
COMPONENT = Pattern("the component type of its result type `{}`", lambda found, result: found is result.component)
SAME_COMPONENT = Pattern("the components of its result type `{}`", lambda found, r: found.component is r.component)
SAME_COUNT = Pattern("the dimensions of its result type `{}`", same_dimensions)
SAME_WIDTH = Pattern("the width of its result type `{}`", lambda found, r: found.component.width == r.component.width)
_INT_OPERANDS = lanes("integer operands like its result type `{}`", lambda t: t.is_int, cooperative=True)
INTS_LIKE_RESULT = _INT_OPERANDS & SAME_COUNT & SAME_WIDTH


def expect(cx: Context, operand: Operand, pattern: Pattern, result: Type | None = None) -> Type:
    """The type of a value that must fit a pattern. If it does not, that is reported and the rule ends."""
    found = cx.type_of(operand)
    if failed := pattern.unmet(found, result or found):
        cx.mismatch(operand, failed.wanted.format(result), result)
        raise Unknown
    return found


def expect_result(cx: Context, inst: Instruction, pattern: Pattern) -> Type:
    result = cx.result_type
    if failed := pattern.unmet(result, result):
        cx.mismatch(inst.result_type, f"to give {failed.wanted}")
        raise Unknown
    return result


def expect_type(cx: Context, operand: Operand, wanted: Type, role: str) -> None:
    """Report a value that is not of one type, and go on. `role` says why, with `{}` for that type."""
    with suppress(Unknown):
        if cx.type_of(operand) is not wanted:
            cx.mismatch(operand, role.replace("{}", f"`{wanted}`"), wanted)


def expect_result_type(cx: Context, inst: Instruction, wanted: Type, role: str) -> None:
    if cx.result_type is not wanted:
        cx.mismatch(inst.result_type, "to give " + role.replace("{}", f"`{wanted}`"), wanted)


def check_types(cx: Context, inst: Instruction, result: Pattern, patterns: Sequence[Pattern]) -> list[Type]:
    """Check the result type and each operand. Return the operands' types if all is well; else the rule ends."""
    result_type = expect_result(cx, inst, result)
    pairs = list(zip(inst.operands, patterns, strict=False))
    _blame_result_type(cx, inst, result, pairs)
    found = []
    for operand, pattern in pairs:
        with suppress(Unknown):
            found.append(expect(cx, operand, pattern, result_type))
    if len(found) < len(pairs):
        raise Unknown
    return found


def _blame_result_type(cx: Context, inst: Instruction, result: Pattern, pairs: list[tuple[Operand, Pattern]]) -> None:
    """When several operands agree with each other and not with the result type, that is the one mistake."""
    found = [cx.facts.type_of(operand) for operand, _ in pairs]
    agreed = found[0] if len(found) > 1 else None
    if agreed is None or agreed is cx.result_type or any(other is not agreed for other in found):
        return
    if all(pattern.unmet(agreed, cx.result_type) for _, pattern in pairs) and not any(
        pattern.unmet(agreed, agreed) for pattern in (result, *(pattern for _, pattern in pairs))
    ):
        cx.mismatch(inst.result_type, f"to give the type of its operands, `{agreed}`", agreed)
        raise Unknown


def type_rule(code: str, opcodes: str, result: Pattern, *operands: Pattern) -> None:
    """Register the rule that these opcodes give `result` from `operands`."""

    @rule(code, opcodes)
    def check(cx: Context, inst: Instruction) -> None:
        check_types(cx, inst, result, operands)
