"""Dot products of integers, and those that add narrow floats up in a wider type."""

from spirv_ls.checking.context import Context
from spirv_ls.model.types import counts_agree
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import check_types, shape, vector_of
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import need_capability
from spirv_ls.rules.values.arithmetic import CODE
from spirv_ls.rules.values.small_floats import BFLOAT16
from spirv_ls.syntax.instruction import Instruction

_PACKED_WIDTH = 8
_FACTOR = shape(
    "an integer vector, or four bytes packed in a 32-bit integer",
    lambda t: t.element.is_int if t.is_vector else t.is_int and t.width == 32,
)
_UNSIGNED_FACTOR = _FACTOR & shape("unsigned components here", lambda t: not t.is_vector or t.element.is_unsigned)
_INTEGER_PRODUCTS = {
    "OpSDot": (p.INT, _FACTOR, _FACTOR),
    "OpUDot": (p.UINT, _UNSIGNED_FACTOR, _UNSIGNED_FACTOR),
    "OpSUDot": (p.INT, _FACTOR, _UNSIGNED_FACTOR),
}

_FLOAT16 = shape("a 16-bit float scalar", lambda t: t.is_float and t.width == 16)
_TWO_HALVES = vector_of(2, _FLOAT16, "a vector of two 16-bit floats")
_FOUR_BYTES = vector_of(4, shape("", lambda t: t.is_float and t.width == 8), "a vector of four 8-bit floats")


@rule(CODE, " ".join(f"{name} {name}AccSat" for name in _INTEGER_PRODUCTS))
def integer_product(cx: Context, inst: Instruction) -> None:
    name = inst.op.name.removesuffix("AccSat")
    result, *factors = _INTEGER_PRODUCTS[name]
    left, right, *_ = check_types(cx, inst, result, factors if name == inst.op.name else [*factors, p.SAME_HERE])
    if not p.same_dimensions(left, right) or left.component.width != right.component.width:
        cx.mismatch(inst.operands[1], f"a second operand with the size and width of its first, `{left}`")
        return
    width = left.element.width if left.is_vector else _PACKED_WIDTH
    if cx.result_type.width < width:
        cx.mismatch(inst.result_type, f"to give at least the {width} bits of a component")
    if left.is_vector:
        is_four_bytes = width == _PACKED_WIDTH and counts_agree(left.count, 4)
        enabling = ("DotProductInput4x8Bit", "DotProductInputAll") if is_four_bytes else ("DotProductInputAll",)
        need_capability(cx, inst.operands[0], f"a dot product of `{left}`", *enabling)
    elif inst.operands[-1].is_id:
        cx.error(inst.operands[0], f"with packed scalars, `{inst.name}` must end in `PackedVectorFormat4x8Bit`")
    else:
        need_capability(cx, inst.operands[0], "a dot product of packed scalars", "DotProductInput4x8BitPacked")


@rule(CODE, "OpFDot2MixAcc32VALVE OpFDot2MixAcc16VALVE")
def half_product(cx: Context, inst: Instruction) -> None:
    is_wide = inst.op.name == "OpFDot2MixAcc32VALVE"
    factor = _TWO_HALVES if is_wide else _TWO_HALVES & p.SAME_COMPONENT
    left, right, _ = check_types(cx, inst, p.F32 if is_wide else _FLOAT16, (factor, factor, p.SAME_HERE))
    if left.element is not right.element:
        cx.mismatch(inst.operands[1], f"a second operand with the components of its first, `{left}`")
        return
    way = "BFloat16Acc" if left.element.encoding == BFLOAT16 else f"Float16AccFloat{cx.result_type.width}"
    need_capability(cx, None, f"`{inst.name}` of `{left}`", f"DotProduct{way}VALVE")


p.type_rule(CODE, "OpFDot4MixAcc32VALVE", p.F32, _FOUR_BYTES, _FOUR_BYTES, p.SAME_HERE)
