"""Descriptor heaps: arrays and structs of descriptors, whose sizes only the device knows."""

from spirv_ls.checking.context import Context
from spirv_ls.model.access_paths import origin
from spirv_ls.model.composites import member_numbers
from spirv_ls.model.decorations import Decoration, decoration_in, lacks
from spirv_ls.model.layout import HANDLES
from spirv_ls.model.pointers import BUFFERS, held_by
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.annotations.dispatch import decoration_rule
from spirv_ls.rules.annotations.resources import heap_of
from spirv_ls.rules.framework.patterns import expect_result, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.spec.opcodes import UNTYPED_CHAINS, VARIABLES
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import quote

CODE = "descriptor-heap"

_DESCRIPTORS = ("OpTypeImage", "OpTypeSampler", "OpTypeBufferEXT", "OpTypeAccelerationStructureKHR", "OpTypeTensorARM")
_LOADED_FROM = {
    "OpTypeSampler": ("SamplerHeapEXT", "StandaloneSpirv-Result-11336"),
    "OpTypeImage": ("ResourceHeapEXT", "StandaloneSpirv-Result-11337"),
    "OpTypeAccelerationStructureKHR": ("ResourceHeapEXT", "StandaloneSpirv-Result-11339"),
}


@decoration_rule(CODE, "ArrayStrideIdEXT")
def stride_by_id(cx: Context, target: Operand, applied: Decoration) -> None:
    _check_by_id(cx, target, applied)
    if cx.facts.integer_named(applied.parameters[0]) == 0:
        cx.error(applied.at_value, f"a stride cannot be 0, as {quote(applied.parameters[0].text)} is")


@rule(CODE, "OpMemberDecorateIdEXT")
def offset_by_id(cx: Context, inst: Instruction) -> None:
    applied = decoration_in(inst)
    if applied.name == "OffsetIdEXT" and cx.facts.opcode_of(inst.operands[0]) == "OpTypeStruct":
        _check_by_id(cx, inst.operands[0], applied)


def _check_by_id(cx: Context, target: Operand, applied: Decoration) -> None:
    value, found = applied.parameters[0], cx.type_named(target)
    given = cx.type_of(value)
    if not (given.is_int and given.width == 32):
        cx.fail(value, f"`{applied.name}` needs a 32-bit integer, but {cx.describe(value)}", *cx.defined(value))
    if not cx.facts.contains(found, _may_be_descriptor):
        message = f"`{applied.name}` is for types that hold descriptors, and {quote(target.text)} has none: use "
        cx.fail(applied.operand, f"{message}`{applied.name.removesuffix('IdEXT')}`", *cx.defined(target))


def _may_be_descriptor(found: Type) -> bool:
    has_broken_part = not found.parts if found.is_array else len(found.parts) < len(member_numbers(found))
    return found.op in _DESCRIPTORS or found.op in HANDLES or has_broken_part


@rule(CODE, "OpTypeBufferEXT")
def buffer_type(cx: Context, inst: Instruction) -> None:
    storage = inst.operands[0]
    if storage.name not in BUFFERS:
        cx.error(storage, f"a buffer descriptor is for `Uniform` or `StorageBuffer`, not `{storage.text}`")


@rule(CODE, "OpConstantSizeOfEXT")
def descriptor_size(cx: Context, inst: Instruction) -> None:
    operand = inst.operands[0]
    expect_result(cx, inst, shape("a 32-bit or 64-bit integer", lambda t: t.is_int and t.width in (32, 64)))
    if cx.type_named(operand).op not in _DESCRIPTORS:
        wanted = "an image, sampler, buffer, acceleration structure or tensor type"
        cx.error(operand, f"`{inst.name}` measures {wanted}, but {cx.describe(operand)}", *cx.defined(operand))


@rule(CODE, "OpBufferPointerEXT")
def buffer_pointer(cx: Context, inst: Instruction) -> None:
    buffer = inst.operands[0]
    expect_result(cx, inst, shape("a pointer into `Uniform` or `StorageBuffer`", lambda t: t.storage in BUFFERS))
    cx.type_of(buffer)
    base = _base_of(cx, buffer.text)
    heap = heap_of(cx.facts, base) if cx.facts.opcode_of(base) in VARIABLES else None
    if heap is not None and heap.parameters[0].name == "ResourceHeapEXT":
        return
    is_meant_as_heap = cx.target_is("vulkan") and cx.facts.opcode_of(base) == "OpUntypedVariableKHR"
    if is_meant_as_heap and heap is None and held_by(cx.facts, cx.facts.definition(base)) is None:
        return  # its declaration is at fault
    if heap is not None or lacks(cx.facts, base):  # a half-typed decoration may be the `BuiltIn`
        message = f"`{inst.name}` needs a pointer into a `ResourceHeapEXT` variable, but this one comes from "
        cx.error(buffer, message + quote(base), *([heap.related] if heap else cx.defined(buffer)))


@rule(CODE, "OpLoad")
def descriptor_load(cx: Context, inst: Instruction) -> None:
    loaded, pointer = cx.result_type, inst.operands[0]
    if loaded.op not in _LOADED_FROM or not cx.type_of(pointer).is_untyped_pointer:
        return
    base, (wanted, vuid) = _base_of(cx, pointer.text), _LOADED_FROM[loaded.op]
    heap = heap_of(cx.facts, base)
    if heap and heap.parameters[0].name != wanted and lacks(cx.facts, base, "DescriptorSet", "Binding"):
        message = (
            f"an `{loaded.op}` is loaded from the `{wanted}`, but {quote(base)} is the `{heap.parameters[0].text}`"
        )
        cx.vulkan_error(pointer, vuid, message, heap.related)


def _base_of(cx: Context, pointer: str) -> str:
    """The id that a pointer's access chains start from."""
    found = origin(cx.facts, pointer, through=UNTYPED_CHAINS)
    if found is None:
        raise Unknown
    return found.name
