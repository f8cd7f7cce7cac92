"""NVIDIA's tensor layouts and views, and the loads and stores of cooperative matrices through them."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Type, Unknown, counts_agree
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import check_types, declared_by, expect, shape, type_rule
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.shared.operands import by_role, function_type_of, refuse_value, require, require_roles
from spirv_ls.rules.values.cooperative_matrices import KHR_MATRIX, SHARED_POINTER, moved_type
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import plural, quote

CODE = "tensor-addressing"

_MOST_DIMENSIONS = 5
_LAYOUT = declared_by("OpTypeTensorLayoutNV")
_VIEW = declared_by("OpTypeTensorViewNV")
# How many operands each opcode takes for each dimension; 0 where the grammar fixes their number.
_SETTERS = {
    "OpTensorLayoutSetDimensionNV": 1,
    "OpTensorLayoutSetStrideNV": 1,
    "OpTensorLayoutSetBlockSizeNV": 1,
    "OpTensorLayoutSliceNV": 2,
    "OpTensorLayoutSetClampValueNV": 0,
    "OpTensorViewSetDimensionNV": 1,
    "OpTensorViewSetStrideNV": 1,
    "OpTensorViewSetClipNV": 0,
}

type_rule(CODE, "OpCreateTensorLayoutNV", _LAYOUT)
type_rule(CODE, "OpCreateTensorViewNV", _VIEW)


def _word(cx: Context, operand: Operand) -> int | None:
    require(cx, operand, p.INT32)
    return cx.facts.integer_named(operand)


def _dimensions(cx: Context, operand: Operand) -> int | None:
    count = _word(cx, operand)
    if count is not None and not 1 <= count <= _MOST_DIMENSIONS:
        refuse_value(cx, operand, f"a tensor has 1 to {_MOST_DIMENSIONS} dimensions")
        raise Unknown
    return count


@rule("type-declaration", "OpTypeTensorLayoutNV")
def layout_type(cx: Context, inst: Instruction) -> None:
    dimensions, clamping = inst.operands
    with suppress(Unknown):
        _dimensions(cx, dimensions)
    known = cx.facts.grammar.kinds["TensorClampMode"].by_value
    if _word(cx, clamping) not in (None, *known):
        refuse_value(cx, clamping, f"the clamp modes are 0 to {max(known)}")


@rule("type-declaration", "OpTypeTensorViewNV")
def view_type(cx: Context, inst: Instruction) -> None:
    dimensions, has_dimensions, *order = inst.operands
    with suppress(Unknown):
        require(cx, has_dimensions, p.BOOL)
    if not counts_agree(count := _dimensions(cx, dimensions), len(order)):
        cx.fail(dimensions, f"the view has {plural(count or 0, 'dimension')}, but its permutation lists {len(order)}")
    left = set(range(len(order)))
    for operand in order:
        if (value := _word(cx, operand)) in left:
            left.remove(value)
        elif value is not None:
            refuse_value(cx, operand, f"the permutation must list each of 0 to {len(order) - 1} once")


@rule(CODE, _SETTERS)
def setter(cx: Context, inst: Instruction) -> None:
    kind, given = _LAYOUT if "Layout" in inst.op.name else _VIEW, len(inst.operands) - 1
    check_types(cx, inst, kind, (p.SAME_HERE, *[p.INT32] * given))
    dimensions = cx.result_type.constant(0) or 0
    if (wanted := dimensions * _SETTERS[inst.op.name]) and given != wanted and 0 < dimensions <= _MOST_DIMENSIONS:
        needed = f"{plural(wanted, 'value')} for {plural(dimensions, 'dimension')}"
        cx.error(inst.result_type, f"`{inst.name}` needs {needed}, but has {given}", *cx.defined(inst.result_type))


@rule(CODE, "OpCooperativeMatrixLoadTensorNV OpCooperativeMatrixStoreTensorNV")
def load_or_store(cx: Context, inst: Instruction) -> None:
    require_roles(cx, inst, {"Pointer": SHARED_POINTER, "TensorLayout": _LAYOUT})
    named, matrix = by_role(inst), moved_type(cx, inst, KHR_MATRIX)
    p.expect_type(cx, named["Object"], matrix, "an object of its result type {}")
    mask = named["Tensor Addressing Operands"]
    flags = [flag.name for flag in mask.enumerants if flag.parameters]
    parameters = dict(zip(flags, inst.operands[inst.operands.index(mask) + 1 :], strict=True))
    if view := parameters.get("TensorView"):
        expect(cx, view, _VIEW)
    if decoder := parameters.get("DecodeFunc"):
        if not inst.op.has_type:
            cx.fail(mask, "only a load can have a `DecodeFunc`")
        _check_decoder(cx, inst, decoder, matrix, expect(cx, named["TensorLayout"], _LAYOUT).constant(0))


def _check_decoder(cx: Context, inst: Instruction, decoder: Operand, matrix: Type, dimensions: int | None) -> None:
    found = function_type_of(cx, inst, decoder)
    coordinates = shape(
        f"take an array of {dimensions or 'the'} 32-bit coordinates second and third",
        lambda t: t.op == "OpTypeArray" and not p.INT32.unmet(t.element, t) and counts_agree(t.count, dimensions),
    )
    patterns = (
        shape(f"return `{matrix.component}`, the matrix's component", lambda t: t is matrix.component),
        shape("take a pointer into `PhysicalStorageBuffer` first", lambda t: t.storage == "PhysicalStorageBuffer"),
        coordinates,
        coordinates,
    )
    for place, pattern in enumerate(patterns):
        if place >= len(found.operands) or pattern.unmet(found.part(place), found):
            cx.fail(decoder, f"the decoder {quote(decoder.text)} must {pattern.wanted}", *cx.defined(decoder))
