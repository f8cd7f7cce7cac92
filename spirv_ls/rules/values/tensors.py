"""Arm's tensors: their types and constants, and reading, writing and measuring them."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Type, Unknown, counts_agree
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import Pattern, declared_by, expect, expect_result, expect_type, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.shared.operands import constant_value, refuse_value, require, require_constant, require_type
from spirv_ls.rules.values.declarations import SCALAR
from spirv_ls.rules.values.operands import is_shaped, listed_integers
from spirv_ls.spec.opcodes import COMPOSITE_CONSTANTS
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import plural, quote

CODE = "tensor"

TENSOR = declared_by("OpTypeTensorARM")
_RANKED = TENSOR & shape("a tensor whose type gives its rank", lambda t: len(t.operands) > 1)
_AVAILABLE, _VISIBLE, _OUT_OF_BOUNDS = "MakeElementAvailableARM", "MakeElementVisibleARM", "OutOfBoundsValueARM"


def _one_for_each_dimension(rank: int | None) -> Pattern:
    return shape(
        f"an array of {'integers' if rank is None else plural(rank, 'integer')}, one for each dimension,",
        lambda t: t.op == "OpTypeArray" and t.element.is_int and counts_agree(t.count, rank),
    )


@rule("type-declaration", "OpTypeTensorARM")
def tensor_type(cx: Context, inst: Instruction) -> None:
    element, *sizes = inst.operands
    with suppress(Unknown):
        require_type(cx, inst, element, SCALAR, "its elements")
    rank = constant_value(cx, sizes[0]) if sizes else None
    if rank == 0:
        refuse_value(cx, sizes[0], "a tensor has at least 1 dimension")
        return
    for extents in sizes[1:]:
        require(cx, extents, _one_for_each_dimension(rank))
        require_constant(cx, extents)
        if 0 in (listed_integers(cx.facts, extents.text) or ()):
            message = f"a tensor has at least 1 element in each dimension, but {quote(extents.text)} has a 0"
            cx.error(extents, message, *cx.defined(extents))


def _extents(facts: Facts, tensor: Type) -> list[int | None] | None:
    return listed_integers(facts, tensor.operands[2].text) if is_shaped(tensor) else None


@rule("composite-type", COMPOSITE_CONSTANTS)
def tensor_constant(cx: Context, inst: Instruction) -> None:
    result = cx.result_type
    if result.op != "OpTypeTensorARM" or not is_shaped(result):
        return
    rank, extents, given = result.constant(1), _extents(cx.facts, result), len(inst.operands)
    if extents and not counts_agree(extents[0], given):
        needed = f"{plural(extents[0] or 0, 'constituent')} for the first dimension of `{result}`"
        cx.error(inst.result_type, f"`{inst.name}` needs {needed}, but has {given}")
    for part in inst.operands if rank else ():
        with suppress(Unknown):
            if rank == 1:
                expect_type(cx, part, result.element, f"{{}} for each element of `{result}`")
            elif not _is_slice(cx.facts, cx.type_of(part), result):
                cx.mismatch(part, f"a tensor like `{result}` without its first dimension")


def _is_slice(facts: Facts, part: Type, whole: Type) -> bool:
    if part.op != whole.op or part.element is not whole.element:
        return False
    if len(part.operands) > 1 and not counts_agree(part.constant(1), (whole.constant(1) or 1) - 1):
        return False
    return all(map(counts_agree, _extents(facts, part) or (), (_extents(facts, whole) or [])[1:]))


@rule(CODE, "OpTensorQuerySizeARM")
def size(cx: Context, inst: Instruction) -> None:
    (tensor,), dimension = p.check_types(cx, inst, p.INT, (_RANKED,)), inst.operands[1]
    value, rank = constant_value(cx, dimension), tensor.constant(1)
    if value is not None and rank is not None and not 0 <= value < rank:
        refuse_value(cx, dimension, f"the tensor has {plural(rank, 'dimension')}, counted from 0")


@rule(CODE, "OpTensorReadARM OpTensorWriteARM")
def read_or_write(cx: Context, inst: Instruction) -> None:
    tensor = expect(cx, inst.operands[0], _RANKED)
    element, is_read = tensor.element, inst.op.has_type
    moved = shape(
        f"the tensor's element type `{element}`, or an array of it",
        lambda t: (t.element if t.op == "OpTypeArray" else t) is element,
    )
    with suppress(Unknown):
        expect_result(cx, inst, moved) if is_read else expect(cx, inst.operands[2], moved)
    with suppress(Unknown):
        require(cx, inst.operands[1], _one_for_each_dimension(tensor.constant(1)))
    if rest := inst.operands[2 if is_read else 3 :]:
        _check_flags(cx, inst, rest, element)


def _check_flags(cx: Context, inst: Instruction, operands: list[Operand], element: Type) -> None:
    mask, flags = operands[0], {flag.name for flag in operands[0].enumerants}
    for flag in (_AVAILABLE,) if inst.op.has_type else (_VISIBLE, _OUT_OF_BOUNDS):
        if flag in flags:
            cx.fail(mask, f"`{flag}` is only for {'writing' if inst.op.has_type else 'reading'} a tensor")
    for flag in flags & {_AVAILABLE, _VISIBLE} if "NonPrivateElementARM" not in flags else ():
        cx.error(mask, f"`{flag}` needs `NonPrivateElementARM` as well")
    if _OUT_OF_BOUNDS in flags:
        with Quirk.OUT_OF_BOUNDS_VALUE(cx, cx.type_of(operands[1]), element):
            expect_type(cx, operands[1], element, "the tensor's element type {} for what is out of bounds")
