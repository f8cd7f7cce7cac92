"""Types in arithmetic and bit instructions."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.types import counts_agree
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import Pattern, check_types, expect_type, shape, type_rule
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.values.operands import ID_VECTOR
from spirv_ls.syntax.instruction import Instruction

CODE = "arithmetic-type"

_ANY_WIDTH = "allow-vulkan-32-bit-bitwise"

_NOT_NV_MATRIX = shape("a scalar, a vector or a KHR cooperative matrix", lambda t: t.op != "OpTypeCooperativeMatrixNV")
_SIGNLESS = p.INTS_LIKE_RESULT & Pattern(
    "the same kind of vector as its result type `{}`", lambda found, r: r.op != ID_VECTOR or found.op == ID_VECTOR
)


def _component_wise(opcodes: str, result_pattern: Pattern, pattern: Pattern) -> None:
    """Like `type_rule`, where every operand must fit one pattern."""

    @rule(CODE, opcodes)
    def check(cx: Context, inst: Instruction) -> None:
        result = p.expect_result(cx, inst, result_pattern)
        with Quirk.COOPERATIVE_ARITHMETIC(cx, map(cx.type_of, inst.operands), result, pattern is _SIGNLESS):
            check_types(cx, inst, result_pattern, [pattern] * len(inst.operands))


_component_wise("OpFNegate OpFAdd OpFSub OpFDiv OpFmaKHR", p.FLOATS_OR_TILE, p.SAME)
_component_wise("OpFMul", p.FLOATS_OR_TILE & _NOT_NV_MATRIX, p.SAME)
_component_wise("OpFRem OpFMod", p.FLOATS, p.SAME)
_component_wise("OpSNegate OpIAdd OpISub OpSDiv", p.INTS_OR_TILE, _SIGNLESS)
_component_wise("OpIMul", p.INTS_OR_TILE & _NOT_NV_MATRIX, _SIGNLESS)
_component_wise("OpSRem OpSMod", p.INTS, _SIGNLESS)
_component_wise("OpUDiv", p.UINTS_OR_TILE, p.SAME)
_component_wise("OpUMod", p.UINTS, p.SAME)

type_rule(CODE, "OpNot OpBitwiseOr OpBitwiseXor OpBitwiseAnd", p.INTS, p.INTS_LIKE_RESULT, p.INTS_LIKE_RESULT)
_SHIFTS = "OpShiftLeftLogical OpShiftRightLogical OpShiftRightArithmetic"
type_rule(CODE, _SHIFTS, p.INTS, p.INTS_LIKE_RESULT, p.INTS & p.SAME_COUNT)
type_rule(CODE, "OpBitFieldInsert", p.INTS, p.SAME_HERE, p.SAME_HERE, p.INT, p.INT)
type_rule(CODE, "OpBitFieldSExtract OpBitFieldUExtract", p.INTS, p.SAME_HERE, p.INT, p.INT)
type_rule(CODE, "OpBitReverse", p.INTS, p.SAME)
type_rule(CODE, "OpBitCount", p.INTS, p.INTS & p.SAME_COUNT)

_SCALABLE = shape("a float matrix", lambda t: t.is_cooperative_matrix or (t.is_matrix and t.component.is_float))
_RESULT_COLUMN = Pattern("the column type of its result type `{}`", lambda found, result: found is result.element)
_RESULT_COLUMNS = Pattern(
    "a matrix whose columns are those of its result type `{}`", lambda found, r: found.element is r.element
)
_COLUMNS_ARE_RESULT = Pattern("a matrix whose columns are its result type `{}`", lambda found, r: found.element is r)
_AS_MANY_COLUMNS = Pattern(
    "a column for each one of its result type `{}`", lambda found, r: counts_agree(found.count, r.count)
)
_AS_MANY_COMPONENTS = Pattern(
    "a component for each column of its result type `{}`", lambda found, r: counts_agree(found.count, r.count)
)
_VECTOR = p.FLOAT_VECTOR & p.SAME_COMPONENT
_MATRIX = p.FLOAT_MATRIX & p.SAME_COMPONENT

type_rule(CODE, "OpVectorTimesScalar", p.FLOAT_VECTOR, p.SAME_HERE, p.COMPONENT)
type_rule(CODE, "OpMatrixTimesScalar", _SCALABLE, p.IDENTICAL, p.COMPONENT)
type_rule(CODE, "OpOuterProduct", p.FLOAT_MATRIX, _RESULT_COLUMN, _VECTOR & _AS_MANY_COMPONENTS)

_PRODUCTS = {
    "OpVectorTimesMatrix": (p.FLOAT_VECTOR, _VECTOR, _MATRIX & _AS_MANY_COLUMNS),
    "OpMatrixTimesVector": (p.FLOAT_VECTOR, p.FLOAT_MATRIX & _COLUMNS_ARE_RESULT, _VECTOR),
    "OpMatrixTimesMatrix": (p.FLOAT_MATRIX, p.FLOAT_MATRIX & _RESULT_COLUMNS, _MATRIX & _AS_MANY_COLUMNS),
}


@rule(CODE, _PRODUCTS)
def product(cx: Context, inst: Instruction) -> None:
    result, *operands = _PRODUCTS[inst.op.name]
    left, right = check_types(cx, inst, result, operands)
    rows = right.element.count if right.is_matrix else right.count
    if not counts_agree(left.count, rows):
        what = "rows" if right.is_matrix else "components"
        cx.mismatch(inst.operands[1], f"{left.count} {what} on the right of `{left}`")


@rule(CODE, "OpBitFieldInsert OpBitFieldSExtract OpBitFieldUExtract OpBitReverse OpBitCount")
def vulkan_bit_width(cx: Context, inst: Instruction) -> None:
    base = inst.operands[0]
    if cx.type_of(base).component.width != 32 and not cx.findings and not cx.has_option(_ANY_WIDTH):
        with cx.under_vulkan("RuntimeSpirv-None-10824"):
            cx.mismatch(base, f"32-bit integers, unless the device has `maintenance9` (the option `{_ANY_WIDTH}`)")


@rule(CODE, "OpDot")
def dot(cx: Context, inst: Instruction) -> None:
    left, right = check_types(cx, inst, p.FLOAT, (_VECTOR, _VECTOR))
    if not counts_agree(left.count, right.count):
        cx.mismatch(inst.operands[1], f"a second vector like its first, `{left}`")


@rule(CODE, "OpIAddCarry OpISubBorrow OpUMulExtended OpSMulExtended")
def two_part_result(cx: Context, inst: Instruction) -> None:
    member = p.INTS if inst.op.name == "OpSMulExtended" else p.UINTS
    pair = shape(
        f"a struct of two members of one type, {member.wanted}",
        lambda t: t.is_struct and t.count == 2 and t.part(0) is t.part(1) and not member.unmet(t.part(0), t),
    )
    result = p.expect_result(cx, inst, pair)
    for operand in inst.operands:
        expect_type(cx, operand, result.part(0), "operands of its result's member type {}")
