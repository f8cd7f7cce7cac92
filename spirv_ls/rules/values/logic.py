"""Types in comparisons and logical instructions."""

from spirv_ls.checking.context import Context
from spirv_ls.model.layout import HANDLES
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import check_types, expect, expect_type, shape, type_rule
from spirv_ls.rules.framework.registry import rule
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction

CODE = "logic-type"

_FLOATS = p.FLOATS & p.SAME_COUNT
_INTS = p.INTS & p.SAME_COUNT
_ORDERINGS = ("LessThan", "GreaterThan", "LessThanEqual", "GreaterThanEqual")

FLOAT_TESTS = "OpIsNan OpIsInf OpIsFinite OpIsNormal OpSignBitSet"
FLOAT_COMPARISONS = "OpLessOrGreater OpOrdered OpUnordered " + " ".join(
    f"OpF{way}{test}" for way in ("Ord", "Unord") for test in ("Equal", "NotEqual", *_ORDERINGS)
)

type_rule(CODE, "OpAny OpAll", p.BOOL, shape("a `bool` vector", lambda t: t.is_vector and t.component.is_bool))
type_rule(CODE, FLOAT_TESTS, p.BOOLS, _FLOATS)
type_rule(CODE, "OpLogicalEqual OpLogicalNotEqual OpLogicalOr OpLogicalAnd OpLogicalNot", p.BOOLS, p.SAME, p.SAME)


@rule(CODE, FLOAT_COMPARISONS)
def float_comparison(cx: Context, inst: Instruction) -> None:
    left, _ = check_types(cx, inst, p.BOOLS, (_FLOATS, _FLOATS))
    expect_type(cx, inst.operands[1], left, "a second operand like its first, {}")


@rule(CODE, ["OpIEqual", "OpINotEqual", *(f"Op{sign}{test}" for sign in "US" for test in _ORDERINGS)])
def integer_comparison(cx: Context, inst: Instruction) -> None:
    left, right = check_types(cx, inst, p.BOOLS, (_INTS, _INTS))
    if left.component.width != right.component.width:
        cx.mismatch(inst.operands[1], f"a second operand as wide as its first, `{left}`")


@rule(CODE, "OpSelect")
def select(cx: Context, inst: Instruction) -> None:
    condition, *objects = inst.operands
    result, facts = cx.result_type, cx.facts
    takes_composites = facts.settings.version >= Version(1, 4)
    is_handle = result.op in HANDLES
    is_bindless = is_handle and facts.has_capability("BindlessTextureNV")
    is_plain_composite = result.is_matrix or result.is_array or result.is_struct
    if is_plain_composite and not takes_composites:
        cx.mismatch(inst.result_type, "SPIR-V 1.4 to choose between composites other than vectors")
    elif not (result.is_scalar or result.is_pointer or result.is_vector or is_plain_composite or is_bindless):
        cx.mismatch(inst.result_type, "to give a scalar, vector, matrix, array, struct or pointer")
    if cx.findings:
        return
    first, second = (facts.type_of(operand) for operand in objects)
    if first is not None and first is second:
        p.expect_result_type(cx, inst, first, "the type of its objects, {}")
        result = first
    for operand in objects:
        expect_type(cx, operand, result, "objects of its result type {}")
    found = expect(cx, condition, p.BOOLS)
    if found.is_vector or (result.is_vector and not takes_composites):
        expect(cx, condition, p.SAME_COUNT, result)
