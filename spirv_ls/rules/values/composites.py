"""Types in instructions that build composites and take them apart."""

from __future__ import annotations

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import match_logically
from spirv_ls.model.types import Type, Unknown, counts_agree
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import Pattern, expect, expect_result, expect_result_type, expect_type, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.shared.operands import part_name, selected_type
from spirv_ls.rules.values.operands import ID_VECTOR, is_shaped
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import plural, quote

CODE = "composite-type"

_UNDEFINED_COMPONENT = 0xFFFFFFFF
_COMPOSITE = shape("a composite", lambda t: t.is_composite and (t.op != "OpTypeTensorARM" or is_shaped(t)))
_VECTOR_OF_RESULT = Pattern("a vector of its result type `{}`", lambda found, r: found.is_vector and found.element is r)
_VECTOR_LIKE_RESULT = p.VECTOR & p.SAME_COMPONENT
_TRANSPOSED = Pattern(
    "the transpose of its result type `{}`",
    lambda found, r: counts_agree(found.count, r.element.count) and counts_agree(found.element.count, r.count),
)

p.type_rule(CODE, "OpVectorExtractDynamic", shape("a scalar", lambda t: not t.is_composite), _VECTOR_OF_RESULT, p.INT)
p.type_rule(CODE, "OpVectorInsertDynamic", p.VECTOR, p.SAME_HERE, p.COMPONENT, p.INT)
p.type_rule(CODE, "OpCopyObject", shape("a value", lambda t: not t.is_void), p.SAME_HERE)
p.type_rule(CODE, "OpTranspose", p.FLOAT_MATRIX, p.FLOAT_MATRIX & p.SAME_COMPONENT & _TRANSPOSED)


def _selected(cx: Context, inst: Instruction) -> Type:
    if inst.operands[-1].is_id:
        cx.fail(None, f"`{inst.name}` needs at least one index")
    return selected_type(cx, inst)


@rule(CODE, "OpCompositeExtract")
def extract(cx: Context, inst: Instruction) -> None:
    expect(cx, inst.operands[0], _COMPOSITE)
    expect_result_type(cx, inst, _selected(cx, inst), "the part that it selects, {}")


@rule(CODE, "OpCompositeInsert")
def insert(cx: Context, inst: Instruction) -> None:
    part, composite = inst.operands[:2]
    found = expect(cx, composite, _COMPOSITE)
    expect_result_type(cx, inst, found, "the type of its composite, {}")
    expect_type(cx, part, _selected(cx, inst), "an object like the part that it replaces, {}")


@rule(CODE, "OpCompositeConstruct OpConstantComposite OpSpecConstantComposite")
def construct(cx: Context, inst: Instruction) -> None:
    result, parts = expect_result(cx, inst, _COMPOSITE), inst.operands
    if result.op == "OpTypeRuntimeArray":
        with Quirk.RUNTIME_ARRAY_VALUE(cx, inst.op.name):
            cx.error(inst.result_type, f"`{inst.name}` cannot build `{result}`, which has no fixed length")
        return
    if result.op == "OpTypeTensorARM":
        if inst.op.name == "OpCompositeConstruct":
            cx.error(inst.result_type, f"`{inst.name}` cannot build a tensor")
        return
    if result.is_vector and inst.op.name == "OpCompositeConstruct":
        _concatenate(cx, inst, result)
        return
    count = 1 if result.is_cooperative_matrix else result.count
    may_continue = count is not None and len(parts) < count and cx.facts.has_capability("LongCompositesINTEL")
    if not counts_agree(count, len(parts)) and not may_continue:
        _wrong_count(cx, inst, result, len(parts))
        return
    unfit = []
    for number, part in enumerate(parts):
        with suppress(Unknown):
            wanted = result.part(number if result.is_struct else 0)
            if cx.type_of(part) is not wanted:
                role = f"member {number}" if result.is_struct else f"each {part_name(result)}"
                unfit.append((part, f"`{wanted}` for {role} of `{result}`", wanted))
    if unfit:
        with Quirk.CONSTITUENT_TYPE(cx, inst.op.name, count):
            _report_unfit(cx, inst, unfit)


def _report_unfit(cx: Context, inst: Instruction, unfit: list[tuple[Operand, str, Type]]) -> None:
    """If none of several constituents fits, the result type is reported instead of them all."""
    if len(unfit) == len(inst.operands) > 1:
        cx.mismatch(inst.result_type, f"to give a composite of its parts, which start with `{cx.type_of(unfit[0][0])}`")
        return
    for part, role, wanted in unfit:
        cx.mismatch(part, role, wanted)


def _concatenate(cx: Context, inst: Instruction, result: Type) -> None:
    counts, unfit = [], []
    for part in inst.operands:
        with suppress(Unknown):
            found = cx.type_of(part)
            is_spread = found.is_vector and (found.op != ID_VECTOR or cx.facts.has_capability("LongVectorEXT"))
            if (found.element if is_spread else found) is result.element:
                counts.append(found.count)
            else:
                unfit.append((part, f"`{result.element}` scalars or vectors to build `{result}`", result.element))
    _report_unfit(cx, inst, unfit)
    total = sum(count or 0 for count in counts)
    if len(counts) == len(inst.operands) and None not in counts and not counts_agree(result.count, total):
        _wrong_count(cx, inst, result, total)
    elif len(counts) == len(inst.operands) == 1 and not _may_be_short(cx, result):
        cx.error(inst.operands[0], f"`{inst.name}` builds a vector from at least two parts; use `OpCopyObject`")


def _may_be_short(cx: Context, vector: Type) -> bool:
    return vector.op != "OpTypeVector" or cx.facts.has_capability("LongVectorEXT", "VectorAnyINTEL")


def _wrong_count(cx: Context, inst: Instruction, result: Type, given: int) -> None:
    if all(cx.facts.is_defined(part) for part in inst.operands):
        count = plural(result.count or 1, part_name(result))
        cx.error(inst.result_type, f"`{inst.name}` needs {count} for `{result}`, but has {given}")


@rule(CODE, "OpCompositeConstructReplicateEXT OpConstantCompositeReplicateEXT OpSpecConstantCompositeReplicateEXT")
def replicate(cx: Context, inst: Instruction) -> None:
    result = expect_result(cx, inst, _COMPOSITE)
    if result.op == "OpTypeRuntimeArray" and inst.op.name == "OpCompositeConstructReplicateEXT":
        cx.mismatch(inst.result_type, "to give a composite of a fixed size")
    for number in range(len(result.operands) if result.is_struct else 1):
        expect_type(cx, inst.operands[0], result.part(number), f"{{}} to fill `{result}`")


@rule(CODE, "OpVectorShuffle")
def shuffle(cx: Context, inst: Instruction) -> None:
    first, second = p.check_types(cx, inst, p.VECTOR, (_VECTOR_LIKE_RESULT, _VECTOR_LIKE_RESULT))
    selectors = inst.operands[2:]
    if not counts_agree(cx.result_type.count, len(selectors)):
        indices = plural(cx.result_type.count or 0, "index")
        cx.error(inst.result_type, f"`{inst.name}` needs {indices} for `{cx.result_type}`, but has {len(selectors)}")
    if first.count is not None and second.count is not None:
        available = first.count + second.count
        with Quirk.INDEX_RANGE(cx, first, second):
            for selector in selectors:
                if available <= selector.number != _UNDEFINED_COMPONENT:
                    message = f"index {selector.number} is out of range: the two vectors have {available} components"
                    cx.error(selector, message)


@rule(CODE, "OpCopyLogical")
def copy_logical(cx: Context, inst: Instruction) -> None:
    operand = inst.operands[0]
    result, found = cx.result_type, cx.type_of(operand)
    if found is result:
        cx.error(operand, f"`{inst.name}` changes the type, but {quote(operand.text)} is already `{result}`")
    elif not match_logically(found, result):
        cx.mismatch(operand, f"an operand with the same members and lengths as its result type `{result}`", result)
