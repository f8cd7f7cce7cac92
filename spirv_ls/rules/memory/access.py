"""Types in variables, loads, stores, copies and pointer arithmetic."""

from __future__ import annotations

from contextlib import suppress

from spirv_ls.analysis.context import Context
from spirv_ls.analysis.types import Type, Unknown
from spirv_ls.rules import patterns as p
from spirv_ls.rules.patterns import expect, expect_result, expect_result_type, expect_type, shape
from spirv_ls.rules.registry import rule
from spirv_ls.rules.values.composites import match_logically, step_into
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import quote

CODE = "memory-type"

_TYPED = shape("an `OpTypePointer`", lambda t: t.is_typed_pointer)
_UNTYPED = shape("an untyped pointer", lambda t: t.is_untyped_pointer)
_TO_DATA = p.POINTER & shape(
    "a pointer to something other than `void`", lambda t: t.is_untyped_pointer or not t.pointee.is_void
)
_LENGTH = shape("`u32` or `u64`", lambda t: t.is_unsigned and t.width in (32, 64))
_READ_ONLY = ("UniformConstant", "Input", "PushConstant")


@rule(CODE, "OpVariable OpUntypedVariableKHR")
def variable(cx: Context, inst: Instruction) -> None:
    storage, *rest = inst.operands
    pointer = expect_result(cx, inst, _TYPED if inst.op.name == "OpVariable" else _UNTYPED)
    if pointer.storage != storage.name:
        message = f"`{inst.name}` needs the storage class of its result type `{pointer}`, not `{storage.text}`"
        cx.error(storage, message, *cx.defined(inst.result_type))
    if rest:
        held = pointer.pointee if pointer.is_typed_pointer else cx.type_named(rest.pop(0))
        for initializer in rest:
            expect_type(cx, initializer, held, "an initializer of the type that it holds, {}")


@rule(CODE, "OpLoad")
def load(cx: Context, inst: Instruction) -> None:
    pointer = expect(cx, inst.operands[0], p.POINTER)
    if pointer.is_typed_pointer:
        expect_result_type(cx, inst, pointer.pointee, f"{{}}, which {quote(inst.operands[0].text)} points to")


@rule(CODE, "OpStore")
def store(cx: Context, inst: Instruction) -> None:
    target, stored = inst.operands[:2]
    pointer = expect(cx, target, _TO_DATA)
    if pointer.storage in _READ_ONLY:
        cx.error(
            target, f"{quote(target.text)} points into `{pointer.storage}`, which is read-only", *cx.defined(target)
        )
    found = expect(cx, stored, shape("something to store", lambda t: not t.is_void))
    if pointer.is_typed_pointer and found is not pointer.pointee:
        is_relaxed = found.is_struct and "relax-struct-store" in cx.facts.settings.options
        if not (is_relaxed and match_logically(found, pointer.pointee)):
            expect_type(cx, stored, pointer.pointee, f"{{}}, which {quote(target.text)} points to")


@rule(CODE, "OpCopyMemory")
def copy_memory(cx: Context, inst: Instruction) -> None:
    target, source = (expect(cx, operand, _TO_DATA) for operand in inst.operands[:2])
    if target.is_untyped_pointer and source.is_untyped_pointer:
        cx.error(inst.operands[1], f"`{inst.name}` needs one typed pointer to know how much to copy")
    elif target.is_typed_pointer and source.is_typed_pointer and target.pointee is not source.pointee:
        cx.mismatch(inst.operands[1], f"a source that points to `{target.pointee}`, as its target does")


@rule(CODE, "OpCopyMemorySized")
def copy_memory_sized(cx: Context, inst: Instruction) -> None:
    for operand, pattern in zip(inst.operands, (p.POINTER, p.POINTER, p.INT), strict=False):
        with suppress(Unknown):
            expect(cx, operand, pattern)


@rule(CODE, "OpAccessChain OpInBoundsAccessChain OpPtrAccessChain OpInBoundsPtrAccessChain")
def access_chain(cx: Context, inst: Instruction) -> None:
    base = expect(cx, inst.operands[0], _TYPED)
    reached = _follow(cx, inst, base.pointee, inst.operands[1:])
    result = cx.result_type
    if not result.is_typed_pointer or result.storage != base.storage or result.pointee is not reached:
        wanted = f"ptr<{base.storage}, {reached}>"
        other = f" (to {quote(reached.name)})" if wanted == str(result) else ""
        cx.mismatch(inst.result_type, f"to give a pointer to what it selects, `{wanted}`{other}")


@rule(CODE, "OpUntypedAccessChainKHR OpUntypedInBoundsAccessChainKHR")
@rule(CODE, "OpUntypedPtrAccessChainKHR OpUntypedInBoundsPtrAccessChainKHR")
def untyped_access_chain(cx: Context, inst: Instruction) -> None:
    base_type, base, *indices = inst.operands
    result, storage = expect_result(cx, inst, _UNTYPED), expect(cx, base, p.POINTER).storage
    if result.storage != storage:
        cx.mismatch(inst.result_type, f"to give a pointer into `{storage}`, like its base")
    if cx.type_named(base_type).is_pointer:
        cx.fail(base_type, f"`{inst.name}` needs the type that its base points to, but {cx.describe(base_type)}")
    _follow(cx, inst, cx.type_named(base_type), indices)


def _follow(cx: Context, inst: Instruction, reached: Type, indices: list[Operand]) -> Type:
    if "PtrAccessChain" in inst.op.name:
        expect(cx, indices[0], p.INT)
        indices = indices[1:]
    for index in indices:
        expect(cx, index, p.INT)
        reached = step_into(cx, reached, index, _member_index(cx, reached, index) if reached.is_struct else None)
    return reached


def _member_index(cx: Context, struct: Type, index: Operand) -> int:
    value = cx.facts.integer_named(index.text)
    if value is not None:
        return value
    if cx.facts.opcode_of(index.text) == "OpConstant":
        raise Unknown
    cx.fail(
        index,
        f"a member of `{struct}` is chosen by an `OpConstant`, and {quote(index.text)} is not one",
        *cx.defined(index),
    )


@rule(CODE, "OpArrayLength OpUntypedArrayLengthKHR")
def array_length(cx: Context, inst: Instruction) -> None:
    expect_result(cx, inst, _LENGTH)
    *_, pointer, member = inst.operands
    if inst.op.name == "OpArrayLength":
        struct = expect(
            cx, pointer, shape("a pointer to a struct", lambda t: t.is_typed_pointer and t.pointee.is_struct)
        ).pointee
    else:
        expect(cx, pointer, p.POINTER)
        struct = cx.type_named(inst.operands[0])
        if not struct.is_struct:
            cx.fail(inst.operands[0], f"`{inst.name}` needs a struct type, but {cx.describe(inst.operands[0])}")
    array = step_into(cx, struct, member, member.number)
    if member.number != len(struct.operands) - 1 or array.op != "OpTypeRuntimeArray":
        message = f"`{inst.name}` measures a runtime array that ends a struct, but member {member.number} of `{struct}`"
        cx.error(member, f"{message} is {'not the last' if array.op == 'OpTypeRuntimeArray' else f'`{array}`'}")


@rule(CODE, "OpPtrEqual OpPtrNotEqual OpPtrDiff")
def pointer_comparison(cx: Context, inst: Instruction) -> None:
    is_difference = inst.op.name == "OpPtrDiff"
    left, right = p.check_signature(cx, inst, p.INT if is_difference else p.BOOL, (p.POINTER, p.POINTER))
    if is_difference or (left.is_typed_pointer and right.is_typed_pointer):
        expect_type(cx, inst.operands[1], left, "a second pointer like its first, {}")
    elif left.storage != right.storage:
        cx.mismatch(inst.operands[1], f"a second pointer into `{left.storage}`, like its first")
