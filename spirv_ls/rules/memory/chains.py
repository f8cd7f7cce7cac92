"""Access chains of every kind, and the length of a runtime array."""

from __future__ import annotations

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model import pointers
from spirv_ls.model.access_paths import CHAINS, origin
from spirv_ls.model.composites import is_block, is_block_array, is_runtime_array
from spirv_ls.model.decorations import decoration, lacks
from spirv_ls.model.pointers import PHYSICAL
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import expect, expect_result, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import defined_here
from spirv_ls.rules.memory.access import CODE
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.shared.operands import selected_type
from spirv_ls.spec.opcodes import TYPED_CHAINS, UNTYPED_CHAINS
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, Remedy
from spirv_ls.syntax.wording import one_of, quote

_STEPPING = "OpPtrAccessChain OpUntypedPtrAccessChainKHR OpUntypedInBoundsPtrAccessChainKHR"
_STEPPING_VUIDS = {"Workgroup": "07651", "StorageBuffer": "07652"}
_LENGTH = shape("`u32` or `u64`", lambda t: t.is_unsigned and t.width in (32, 64))
_TO_STRUCT = shape("a pointer to a struct", lambda t: t.is_typed_pointer and t.pointee.is_struct)
_RAW_STORAGE = ("StorageBuffer", PHYSICAL, "Uniform")
_TO_BUFFER = shape(f"a pointer into {one_of(_RAW_STORAGE)}", lambda t: t.storage in _RAW_STORAGE)
_TO_LEAF = shape(
    "a pointer to something other than an array, a matrix or a struct",
    lambda t: t.pointee.op not in ("OpTypeArray", "OpTypeMatrix", "OpTypeStruct"),
)
_RAW_RESULT = p.TYPED_POINTER & _TO_BUFFER & _TO_LEAF


@rule(CODE, TYPED_CHAINS)
def access_chain(cx: Context, inst: Instruction) -> None:
    base = expect(cx, inst.operands[0], p.TYPED_POINTER)
    _ = base.pointee  # one that is broken or declared too late is reported there, and ends this rule
    reached = _follow(cx, inst)
    result = cx.result_type
    if not result.is_typed_pointer or result.storage != base.storage or result.pointee is not reached:
        wanted = f"ptr<{base.storage}, {reached}>"
        other = f" (to {quote(reached.name)})" if wanted == str(result) else ""
        remedy = Remedy(declaration=f"OpTypePointer {base.storage} {reached.name}")
        cx.mismatch(inst.result_type, f"to give a pointer to what it selects, `{wanted}`{other}", remedy=remedy)


@rule(CODE, UNTYPED_CHAINS)
def untyped_access_chain(cx: Context, inst: Instruction) -> None:
    base_type, base = inst.operands[:2]
    result, pointer = expect_result(cx, inst, p.UNTYPED_POINTER), expect(cx, base, p.POINTER)
    if result.storage != pointer.storage:
        cx.mismatch(inst.result_type, f"to give a pointer into `{pointer.storage}`, like its base")
    viewed = cx.type_named(base_type)
    if viewed.is_pointer:
        cx.fail(base_type, f"`{inst.name}` needs the type that its base points to, but {cx.describe(base_type)}")
    _follow(cx, inst)
    variable = origin(cx.facts, base.text, through=["OpCopyObject"]) if pointer.is_untyped_pointer else None
    actual = pointer.pointee if pointer.is_typed_pointer else pointers.held_by(cx.facts, variable)
    if actual is not None and actual is not viewed and any(is_block_array(cx.facts, t) for t in (actual, viewed)):
        message = f"an array of blocks cannot be reinterpreted: {quote(base.text)} points to {quote(actual.name)}"
        cx.error(base_type, f"{message}, not {quote(viewed.name)}", *cx.defined(base))


def _follow(cx: Context, inst: Instruction) -> Type:
    if inst.op.has_operand("Element"):
        element = inst.operand("Element")
        if not Quirk.ELEMENT_TYPE.is_missed(inst.op.name):
            expect(cx, element, p.INT)
        elif not cx.type_of(element).is_int:
            with Quirk.ELEMENT_TYPE(cx, inst.op.name):
                cx.error(element, f"`{inst.name}` needs an integer scalar, but {cx.describe(element)}")
    return selected_type(cx, inst)


@rule(CODE, "OpConstant")
def negative_index(cx: Context, inst: Instruction) -> None:
    """This starts from the few negative constants, so that a chain's own rule need not ask for each index's value."""
    facts = cx.facts
    if not cx.result_type.is_signed or not pointers.restricts_pointers(facts):
        return
    name, may_be_negative = cx.statement.name, inst.operands[0].number.bit_length() >= cx.result_type.width
    for user in facts.users(name) if may_be_negative and (value := facts.integer_named(name) or 0) < 0 else ():
        if user.op is not None and user.op.name in CHAINS and name in user.operands_from("Indexes"):
            result = facts.type_named(user.result_type or "")
            if result is not None and pointers.is_logical_pointer(result):
                message = f"an index cannot be negative, but {quote(name)} is {value} in {quote(user.name)}"
                at = Related(user, user.words.index(name, user.op.word_of("Indexes")), "")
                cx.error(at, message, defined_here(cx.statement))


@rule("pointer-arithmetic", _STEPPING)
def stepping(cx: Context, inst: Instruction) -> None:
    facts, is_untyped = cx.facts, inst.op.name in UNTYPED_CHAINS
    base, element = inst.operand("Base"), inst.operand("Element")
    pointer = cx.type_of(base)
    if cx.findings or pointer.storage is None:
        return
    stepped = cx.type_named(inst.operand("Base Type")) if is_untyped else pointer.pointee
    if is_block(facts, stepped) and (count := facts.integer_named(element)):
        message = f"blocks are not laid out one after another, so the element must be 0, but it is {count}"
        cx.fail(element, message, *cx.defined(element))
    is_explicit_workgroup = pointer.storage == "Workgroup" and facts.declares("WorkgroupMemoryExplicitLayoutKHR")
    is_laid_out = pointer.storage in pointers.LAID_OUT or is_explicit_workgroup
    if is_laid_out and facts.declares("Shader") and lacks(facts, pointer.name, "ArrayStride", "ArrayStrideIdEXT"):
        message = f"`{inst.name}` steps by the `ArrayStride` of its base's type, but {quote(pointer.name)} has none"
        cx.fail(base, message, defined_here(pointer.declaration.statement), remedy=Remedy(target=pointer.name))
    # Where logical pointers are restricted, this is an error on every target.
    may_step = is_untyped or pointer.storage == PHYSICAL or pointers.may_vary(facts, pointer)
    if not may_step and not pointers.restricts_pointers(facts):
        capability = pointers.VARIABLE_POINTERS.get(pointer.storage)
        why = f"needs the capability `{capability}`" if capability else "is not possible"
        vuid = f"StandaloneSpirv-Base-{_STEPPING_VUIDS.get(pointer.storage, '07650')}"
        cx.vulkan_error(base, vuid, f"stepping a pointer into `{pointer.storage}` {why}")


@rule(CODE, "OpRawAccessChainNV")
def raw_access_chain(cx: Context, inst: Instruction) -> None:
    _, stride, index, offset, *masks = inst.operands
    for operand in (index, offset):
        with suppress(Unknown):
            expect(cx, operand, p.INT32)
    result = expect_result(cx, inst, _RAW_RESULT)
    expect(cx, stride, p.INT)
    if cx.facts.opcode_of(stride) != "OpConstant":
        cx.fail(stride, f"the stride must be an `OpConstant`, and {quote(stride.text)} is not one", *cx.defined(stride))
    robustness = {bit.name for mask in masks for bit in mask.enumerants if bit.value}
    if len(robustness) > 1:
        cx.error(masks[0], "robustness is either per component or per element, not both")
    elif robustness and result.storage == PHYSICAL:
        cx.error(masks[0], f"an access to `{PHYSICAL}` has no known bounds, so it cannot be robust")
    elif "RobustnessPerElementNV" in robustness and cx.facts.integer_named(stride) == 0:
        cx.error(stride, "robustness per element needs a stride other than 0", *cx.defined(stride))


@rule(CODE, "OpArrayLength OpUntypedArrayLengthKHR")
def array_length(cx: Context, inst: Instruction) -> None:
    expect_result(cx, inst, _LENGTH)
    *_, base, member = inst.operands
    if inst.op.name == "OpArrayLength":
        struct = expect(cx, base, _TO_STRUCT).pointee
    else:
        expect(cx, base, p.UNTYPED_POINTER)
        struct = cx.type_named(inst.operands[0])
        if not struct.is_struct:
            cx.fail(inst.operands[0], f"`{inst.name}` needs a struct type, but {cx.describe(inst.operands[0])}")
    array = selected_type(cx, inst)
    if member.number != len(struct.operands) - 1 or not is_runtime_array(array):
        message = f"`{inst.name}` measures a runtime array that ends a struct, but member {member.number} of `{struct}`"
        cx.fail(member, f"{message} is {'not the last' if is_runtime_array(array) else f'`{array}`'}")
    if cx.type_of(base).storage == "Uniform" and (block := decoration(cx.facts, struct.name, "Block")):
        message = "the length of an array in a `Uniform` block cannot be asked for"
        cx.vulkan_error(base, "StandaloneSpirv-OpArrayLength-11805", message, block.related, code="runtime-array")
