"""Loads, stores, copies, pointer comparisons and lifetimes."""

from __future__ import annotations

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.access_paths import origin
from spirv_ls.model.composites import holds, member_numbers, paired_parts, without_array
from spirv_ls.model.decorations import decoration
from spirv_ls.model.facts import Facts
from spirv_ls.model.layout import HANDLES
from spirv_ls.model.pointers import PHYSICAL, held_by
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import expect, expect_result_type, expect_type, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import need_capability
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.wording import quote

CODE = "memory-type"

OPAQUE_RESOURCES = (*HANDLES, "OpTypeAccelerationStructureKHR")

_NOT_VOID = shape("a pointer to something other than `void`", lambda t: t.is_untyped_pointer or not t.pointee.is_void)
_TO_DATA = p.POINTER & _NOT_VOID
_STORABLE = shape("something to store", lambda t: not t.is_void)
_LOCAL = p.TYPED_POINTER & shape("a pointer into `Function`", lambda t: t.storage == "Function")
_READ_ONLY = ("UniformConstant", "Input", "PushConstant", "ShaderRecordBufferKHR")


@rule(CODE, "OpLoad")
def load(cx: Context, inst: Instruction) -> None:
    pointer = expect(cx, inst.operands[0], p.POINTER)
    if pointer.is_typed_pointer and pointer.pointee is not cx.result_type:
        expect_result_type(cx, inst, pointer.pointee, f"{{}}, which {quote(inst.operands[0].text)} points to")
    if holds(cx.facts, cx.result_type, "OpTypeRuntimeArray") and not cx.has_option("before-hlsl-legalization"):
        message = f"`{cx.result_type}` has no fixed size, so it cannot be loaded whole; load its elements"
        cx.error(inst.result_type, message, *cx.defined(inst.result_type), code="runtime-array")


@rule(CODE, "OpStore")
def store(cx: Context, inst: Instruction) -> None:
    target, stored = inst.operands[:2]
    pointer, found = expect(cx, target, _TO_DATA), expect(cx, stored, _STORABLE)
    if pointer.is_untyped_pointer or found is pointer.pointee:
        return
    if not (cx.has_option("relax-struct-store") and _share_layout(cx.facts, found, pointer.pointee)):
        expect_type(cx, stored, pointer.pointee, f"{{}}, which {quote(target.text)} points to")


def _share_layout(facts: Facts, first: Type, second: Type) -> bool:
    """Whether two structs differ in nothing but the declarations of their structs, and agree on any offsets."""
    for left, right in paired_parts(first, second):
        if not left.is_struct or not right.is_struct or left.count != right.count:
            return False
        for member in member_numbers(left):
            offsets = [decoration(facts, side.name, "Offset", member) for side in (left, right)]
            if len({offset.value for offset in offsets if offset}) > 1:
                return False
    return True


@rule("read-only-memory", "OpStore")
def writable(cx: Context, inst: Instruction) -> None:
    target, stored = inst.operands[:2]
    storage = cx.type_of(target).storage
    if storage in _READ_ONLY:
        cx.fail(target, f"{quote(target.text)} points into `{storage}`, which is read-only", *cx.defined(target))
    if not cx.vulkan or storage is None:
        return
    if storage == "Uniform" and (held := held_by(cx.facts, origin(cx.facts, target.text))):
        if block := decoration(cx.facts, without_array(held).name, "Block"):
            message = f"{quote(target.text)} points into a `Uniform` block, which is read-only; use `StorageBuffer`"
            cx.vulkan_error(target, "StandaloneSpirv-Uniform-06925", message, block.related)
    elif holds(cx.facts, cx.type_of(stored), *OPAQUE_RESOURCES) and not cx.has_option("before-hlsl-legalization"):
        message = f"images, samplers and acceleration structures cannot be stored, but {cx.describe(stored)}"
        cx.vulkan_error(stored, "StandaloneSpirv-OpTypeImage-06924", message, *cx.defined(stored))


@rule(CODE, "OpCopyMemory")
def copy_memory(cx: Context, inst: Instruction) -> None:
    target, source = [expect(cx, operand, _TO_DATA) for operand in inst.operands[:2]]
    if target.is_untyped_pointer and source.is_untyped_pointer:
        cx.error(inst.operands[1], f"`{inst.name}` needs one typed pointer to know how much to copy")
    elif target.is_typed_pointer and source.is_typed_pointer and target.pointee is not source.pointee:
        cx.mismatch(inst.operands[1], f"a source that points to `{target.pointee}`, as its target does")


@rule(CODE, "OpCopyMemorySized")
def copy_memory_sized(cx: Context, inst: Instruction) -> None:
    for operand, pattern in zip(inst.operands, (p.POINTER, p.POINTER, p.INT), strict=False):
        with suppress(Unknown):
            expect(cx, operand, pattern)
    size = inst.operands[2]
    value = cx.facts.integer_named(size)
    if value is not None and value <= 0:
        cx.error(size, f"`{inst.name}` needs a size above 0, but {quote(size.text)} is {value}", *cx.defined(size))


@rule(CODE, "OpPtrEqual OpPtrNotEqual OpPtrDiff")
def pointer_comparison(cx: Context, inst: Instruction) -> None:
    is_difference = inst.op.name == "OpPtrDiff"
    left, right = p.check_types(cx, inst, p.INT if is_difference else p.BOOL, (p.POINTER, p.POINTER))
    if is_difference or (left.is_typed_pointer and right.is_typed_pointer):
        expect_type(cx, inst.operands[1], left, "a second pointer like its first, {}")
    elif left.storage != right.storage:
        cx.mismatch(inst.operands[1], f"a second pointer into `{left.storage}`, like its first")
    if left.storage == right.storage == PHYSICAL:
        message = f"`{inst.name}` does not take pointers into `{PHYSICAL}`; convert them with `OpConvertPtrToU`"
        cx.error(inst.operands[0], message, *cx.defined(inst.operands[0]))


@rule(CODE, "OpLifetimeStart OpLifetimeStop")
def lifetime(cx: Context, inst: Instruction) -> None:
    pointer, size = inst.operands
    expect(cx, pointer, _LOCAL)
    if size.number:
        need_capability(cx, size, "a size other than 0", "Addresses")
