"""Cooperative vectors: loads and stores, products with a matrix in memory, and the sums that train a network."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Unknown, counts_agree
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import expect_result, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.shared.operands import by_role, refuse_value, require, require_constant, require_roles
from spirv_ls.rules.values.cooperative_matrices import SHARED_POINTER, moved_type
from spirv_ls.rules.values.operands import ID_VECTOR
from spirv_ls.syntax.instruction import Instruction

CODE = "cooperative-vector"

_VECTOR = shape("a cooperative vector", lambda t: t.op == ID_VECTOR)
_PRODUCT = _VECTOR & shape(
    "a vector of 32-bit integers or of 16- or 32-bit floats",
    lambda t: t.element.width == 32 or (t.element.is_float and t.element.width == 16),
)
_BUFFER = SHARED_POINTER & shape(
    "a pointer to an array of numeric scalars or vectors",
    lambda t: t.is_typed_pointer and t.pointee.is_array and not p.NUMBERS.unmet(t.pointee.element, t),
)
_OFFSET = shape("a 32- or 64-bit integer scalar", lambda t: t.is_int and t.width in (32, 64))
_ROLES = {
    **dict.fromkeys(("Pointer", "Matrix", "Bias"), _BUFFER),
    **dict.fromkeys(("Offset", "MatrixOffset", "BiasOffset"), _OFFSET),
    **dict.fromkeys(("A", "B", "V"), _VECTOR),
}
_INTERPRETATIONS = ("InputInterpretation", "MatrixInterpretation", "BiasInterpretation")
_CONSTANTS = (*_INTERPRETATIONS, "M", "K", "MemoryLayout", "Transpose")
_PACKED = ("SignedInt8PackedNV", "UnsignedInt8PackedNV")
_PRODUCTS = "OpCooperativeVectorMatrixMulNV OpCooperativeVectorMatrixMulAddNV"
_OUTER_PRODUCT = "OpCooperativeVectorOuterProductAccumulateNV"
_MOVES = "OpCooperativeVectorLoadNV OpCooperativeVectorStoreNV"


@rule(CODE, f"{_MOVES} {_PRODUCTS} {_OUTER_PRODUCT} OpCooperativeVectorReduceSumAccumulateNV")
def operands(cx: Context, inst: Instruction) -> None:
    require_roles(cx, inst, _ROLES)
    for operand in inst.operands:
        with suppress(Unknown):
            if operand.slot.name == "MatrixStride":
                with Quirk.PRODUCT_STRIDE(cx, inst.op.name):
                    require(cx, operand, p.INT32)
            elif operand.slot.name in _CONSTANTS:
                require(cx, operand, p.BOOL if operand.slot.name == "Transpose" else p.INT32)
                with Quirk.PRODUCT_CONSTANT(cx, inst.op.name):
                    require_constant(cx, operand)


@rule(CODE, _MOVES)
def load_or_store(cx: Context, inst: Instruction) -> None:
    moved_type(cx, inst, _VECTOR)


@rule(CODE, _PRODUCTS)
def product(cx: Context, inst: Instruction) -> None:
    facts, named = cx.facts, by_role(inst)
    result = expect_result(cx, inst, _PRODUCT)
    if not counts_agree(facts.integer_named(named["M"]), result.count):
        refuse_value(cx, named["M"], f"M must be the {result.count} components of the result type")
    with Quirk.PRODUCT_INPUT(cx):
        p.expect(cx, named["Input"], _VECTOR)
    found, interpretation = cx.type_of(named["Input"]), facts.integer_named(named["InputInterpretation"])
    known = facts.grammar.kinds["ComponentType"].enumerants
    is_plain = interpretation is not None and all(interpretation != known[name].value for name in _PACKED)
    if is_plain and found.op == ID_VECTOR and not counts_agree(facts.integer_named(named["K"]), found.count):
        refuse_value(cx, named["K"], f"K must be the {found.count} components of the input")


@rule(CODE, _OUTER_PRODUCT)
def outer_product(cx: Context, inst: Instruction) -> None:
    named = by_role(inst)
    left, right = cx.type_of(named["A"]), cx.type_of(named["B"])
    if left.is_vector and left.component is not right.component:
        cx.mismatch(named["B"], f"a second vector with the components of its first, `{left}`")
