"""Types in arithmetic and bit instructions."""

from __future__ import annotations

from spirv_ls.analysis.context import Context
from spirv_ls.analysis.types import counts_agree
from spirv_ls.rules import patterns as p
from spirv_ls.rules.patterns import Pattern, check_signature, expect_type, shape, signature
from spirv_ls.rules.registry import rule
from spirv_ls.syntax.instruction import Instruction

CODE = "arithmetic-type"

signature(CODE, "OpFNegate OpFAdd OpFSub OpFMul OpFDiv", p.FLOATS_OR_TILE, p.SAME, p.SAME)
signature(CODE, "OpFRem OpFMod OpFmaKHR", p.FLOATS, p.SAME, p.SAME, p.SAME)
signature(CODE, "OpSNegate OpIAdd OpISub OpIMul OpSDiv", p.INTS_OR_TILE, p.INTS_LIKE_RESULT, p.INTS_LIKE_RESULT)
signature(CODE, "OpSRem OpSMod", p.INTS, p.INTS_LIKE_RESULT, p.INTS_LIKE_RESULT)
signature(CODE, "OpUDiv", p.UINTS_OR_TILE, p.SAME, p.SAME)
signature(CODE, "OpUMod", p.UINTS, p.SAME, p.SAME)

signature(CODE, "OpNot OpBitwiseOr OpBitwiseXor OpBitwiseAnd", p.INTS, p.INTS_LIKE_RESULT, p.INTS_LIKE_RESULT)
_SHIFTS = "OpShiftLeftLogical OpShiftRightLogical OpShiftRightArithmetic"
signature(CODE, _SHIFTS, p.INTS, p.INTS_LIKE_RESULT, p.INTS & p.SAME_COUNT)
signature(CODE, "OpBitFieldInsert", p.INTS, p.SAME_HERE, p.SAME_HERE, p.INT, p.INT)
signature(CODE, "OpBitFieldSExtract OpBitFieldUExtract", p.INTS, p.SAME_HERE, p.INT, p.INT)
signature(CODE, "OpBitReverse", p.INTS, p.SAME)
signature(CODE, "OpBitCount", p.INTS, p.INTS & p.SAME_COUNT)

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

signature(CODE, "OpVectorTimesScalar", p.FLOAT_VECTOR, p.SAME_HERE, p.COMPONENT)
signature(CODE, "OpMatrixTimesScalar", _SCALABLE, p.SAME_HERE, p.COMPONENT)
signature(CODE, "OpOuterProduct", p.FLOAT_MATRIX, _RESULT_COLUMN, _VECTOR & _AS_MANY_COMPONENTS)

_PRODUCTS = {
    "OpVectorTimesMatrix": (p.FLOAT_VECTOR, _VECTOR, _MATRIX & _AS_MANY_COLUMNS),
    "OpMatrixTimesVector": (p.FLOAT_VECTOR, p.FLOAT_MATRIX & _COLUMNS_ARE_RESULT, _VECTOR),
    "OpMatrixTimesMatrix": (p.FLOAT_MATRIX, p.FLOAT_MATRIX & _RESULT_COLUMNS, _MATRIX & _AS_MANY_COLUMNS),
}


@rule(CODE, " ".join(_PRODUCTS))
def product(cx: Context, inst: Instruction) -> None:
    result, *operands = _PRODUCTS[inst.op.name]
    left, right = check_signature(cx, inst, result, operands)
    rows = right.element.count if right.is_matrix else right.count
    if not counts_agree(left.count, rows):
        what = "rows" if right.is_matrix else "components"
        cx.mismatch(inst.operands[1], f"{left.count} {what} on the right of `{left}`")


@rule(CODE, "OpDot")
def dot(cx: Context, inst: Instruction) -> None:
    left, right = check_signature(cx, inst, p.FLOAT, (_VECTOR, _VECTOR))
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
