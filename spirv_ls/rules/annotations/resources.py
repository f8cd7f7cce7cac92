"""Resources: how they are accessed, the variables that are bound to them, and descriptor heaps."""

from spirv_ls.checking.context import Context
from spirv_ls.model.access_paths import origin
from spirv_ls.model.built_ins import HEAPS
from spirv_ls.model.composites import member_numbers, without_array
from spirv_ls.model.decorations import Decoration, decorating, decoration, decoration_in, decorations, lacks
from spirv_ls.model.facts import Facts
from spirv_ls.model.layout import HANDLES
from spirv_ls.model.layout_uses import BLOCK_DECORATIONS
from spirv_ls.model.pointers import BUFFERS, held_by
from spirv_ls.model.types import Type, Unknown
from spirv_ls.model.variables import variable_named
from spirv_ls.rules.annotations.dispatch import decoration_rule
from spirv_ls.rules.framework.patterns import expect_result, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import a_or_an
from spirv_ls.spec.opcodes import UNTYPED_CHAINS, VARIABLES
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import one_of, quote

_HEAP = "descriptor-heap"

_REPLACEMENTS = {
    "Coherent": "`MakePointerAvailable`, `MakePointerVisible` or their `Texel` forms",
    "Volatile": "the `Volatile` or `VolatileTexel` operand, or `Volatile` semantics,",
}
_BOUND = ("Uniform", "StorageBuffer", "UniformConstant")
_STORAGE = {
    **dict.fromkeys(("DescriptorSet", "Binding"), (_BOUND, "StandaloneSpirv-DescriptorSet-06491")),
    "InputAttachmentIndex": (("UniformConstant",), "StandaloneSpirv-InputAttachmentIndex-06678"),
}
_DESCRIPTORS = ("OpTypeImage", "OpTypeSampler", "OpTypeBufferEXT", "OpTypeAccelerationStructureKHR", "OpTypeTensorARM")
_LOADED_FROM = {
    "OpTypeSampler": ("SamplerHeapEXT", "StandaloneSpirv-Result-11336"),
    "OpTypeImage": ("ResourceHeapEXT", "StandaloneSpirv-Result-11337"),
    "OpTypeAccelerationStructureKHR": ("ResourceHeapEXT", "StandaloneSpirv-Result-11339"),
}


@decoration_rule("decoration-target", "NonWritable NonReadable")
def read_or_write_only(cx: Context, target: Operand, applied: Decoration) -> None:
    opcode, pointer, name = cx.facts.opcode_of(target), cx.type_of(target), applied.operand.text
    is_read_only = applied.name == "NonWritable"
    wanted = "a storage image, a tensor, or a block in `Uniform` or `StorageBuffer`"
    if opcode == "OpBufferPointerEXT":
        if is_read_only and pointer.storage == "Uniform":
            message = f"{quote(target.text)} points into `Uniform`, which is read-only without `{name}`"
            cx.error(target, message, *cx.defined(target))
        return
    if opcode == "OpRawAccessChainNV" or not pointer.is_pointer or _is_resource(cx.facts, target.text, pointer):
        return
    if is_read_only and opcode in VARIABLES and pointer.storage in ("Function", "Private"):
        if cx.facts.settings.version >= Version(1, 4):
            return
        wanted = f"{a_or_an(pointer.storage)} variable only from SPIR-V 1.4 on"
    cx.error(target, f"`{name}` decorates {wanted}, but {quote(target.text)} is `{pointer}`", *cx.defined(target))


def _is_resource(facts: Facts, name: str, pointer: Type) -> bool:
    data = pointer.pointee if pointer.is_typed_pointer else held_by(facts, facts.definition(name))
    if data is None:
        return pointer.storage in (*BUFFERS, "UniformConstant")
    held = without_array(data)
    if pointer.storage is not None and pointer.storage in BUFFERS:
        # Vulkan has a rule of its own about the missing decoration.
        is_reported = (facts.settings.target or "").startswith("vulkan")
        return held.is_struct and (is_reported or not lacks(facts, held.name, *BLOCK_DECORATIONS[pointer.storage]))
    is_storage_image = held.op == "OpTypeImage" and held.declaration.operand("Sampled").number == 2
    is_opaque = pointer.storage in ("UniformConstant", "TileAttachmentQCOM")
    return is_opaque and (is_storage_image or held.op == "OpTypeTensorARM")


@rule("decoration-unsupported", "OpMemoryModel")
def replaced_by_the_memory_model(cx: Context, inst: Instruction) -> None:
    model = inst.operands[1]
    if model.name != "Vulkan":
        return
    chosen = Related(cx.statement, model.index, "the memory model is chosen here")
    for name, replacement in _REPLACEMENTS.items():
        for naming in decorating(cx.facts, name):
            if not naming.op.name.endswith("String"):
                target = naming.written[0]
                message = f"the `Vulkan` memory model has no `{name}` decoration: put {replacement} on each access"
                cx.error(decoration_in(naming).related, message, chosen, *cx.defined(target))


def _heap_of(facts: Facts, name: str) -> Decoration | None:
    """The built-in that makes a variable the start of a descriptor heap."""
    built_ins = decorations(facts, name).get("BuiltIn", [])
    return next((applied for applied in built_ins if applied.parameters[0].name in HEAPS), None)


@decoration_rule("descriptor-binding", " ".join(_STORAGE))
def bound_storage(cx: Context, target: Operand, applied: Decoration) -> None:
    storage, (allowed, vuid) = cx.type_of(target).storage, _STORAGE[applied.name]
    if storage is None or storage in allowed or (storage == "TileAttachmentQCOM" and allowed is _BOUND):
        return
    is_reported_with_set = applied.name == "Binding" and decoration(cx.facts, target.text, "DescriptorSet")
    if is_reported_with_set or applied.group_use is not None or variable_named(cx.facts, target.text) is None:
        return
    binding = decoration(cx.facts, target.text, "Binding") if applied.name == "DescriptorSet" else None
    message = f"`{applied.name}` is for {one_of(allowed)} variables, but {quote(target.text)} is in `{storage}`"
    cx.vulkan_error(applied.operand, vuid, message, *cx.defined(target), *([binding.related] if binding else []))


@rule("descriptor-binding", VARIABLES, naming=_BOUND)
def binding(cx: Context, inst: Instruction) -> None:
    if not cx.vulkan:
        return
    name, storage = cx.statement.name, inst.operands[0].name
    missing = [f"`{wanted}`" for wanted in ("DescriptorSet", "Binding") if lacks(cx.facts, name, wanted)]
    is_heap = inst.op.name != "OpVariable" and (len(inst.operands) == 1 or _heap_of(cx.facts, name))
    if missing and not is_heap and variable_named(cx.facts, name):
        message = f"{quote(name)} is in `{storage}`, so it must be decorated with {' and '.join(missing)}"
        cx.vulkan_error(0, "StandaloneSpirv-UniformConstant-06677", message)


@decoration_rule("decoration-target", "PerVertexKHR")
def per_vertex_target(cx: Context, target: Operand, applied: Decoration) -> None:
    """For targets other than variables, which `interfaces/stage_io.py` checks."""
    found = cx.facts.type_of(target)
    is_input = found is not None and found.storage == "Input"
    if not is_input and cx.facts.opcode_of(target) not in VARIABLES and applied.group_use is None:
        message = f"`{applied.operand.text}` decorates an `Input` variable, but {cx.describe(target)}"
        cx.vulkan_error(target, "StandaloneSpirv-PerVertexKHR-06777", message, *cx.defined(target))


@decoration_rule(_HEAP, "ArrayStrideIdEXT")
def stride_by_id(cx: Context, target: Operand, applied: Decoration) -> None:
    _check_by_id(cx, target, applied)
    if cx.facts.integer_named(applied.parameters[0]) == 0:
        cx.error(applied.at_value, f"a stride cannot be 0, as {quote(applied.parameters[0].text)} is")


@rule(_HEAP, "OpMemberDecorateIdEXT")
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


@rule(_HEAP, "OpTypeBufferEXT")
def buffer_type(cx: Context, inst: Instruction) -> None:
    storage = inst.operands[0]
    if storage.name not in BUFFERS:
        cx.error(storage, f"a buffer descriptor is for `Uniform` or `StorageBuffer`, not `{storage.text}`")


@rule(_HEAP, "OpConstantSizeOfEXT")
def descriptor_size(cx: Context, inst: Instruction) -> None:
    operand = inst.operands[0]
    expect_result(cx, inst, shape("a 32-bit or 64-bit integer", lambda t: t.is_int and t.width in (32, 64)))
    if cx.type_named(operand).op not in _DESCRIPTORS:
        wanted = "an image, sampler, buffer, acceleration structure or tensor type"
        cx.error(operand, f"`{inst.name}` measures {wanted}, but {cx.describe(operand)}", *cx.defined(operand))


@rule(_HEAP, "OpBufferPointerEXT")
def buffer_pointer(cx: Context, inst: Instruction) -> None:
    buffer = inst.operands[0]
    expect_result(cx, inst, shape("a pointer into `Uniform` or `StorageBuffer`", lambda t: t.storage in BUFFERS))
    cx.type_of(buffer)
    base = _base_of(cx, buffer.text)
    heap = _heap_of(cx.facts, base) if cx.facts.opcode_of(base) in VARIABLES else None
    if heap is not None and heap.parameters[0].name == "ResourceHeapEXT":
        return
    is_meant_as_heap = cx.target_is("vulkan") and cx.facts.opcode_of(base) == "OpUntypedVariableKHR"
    if is_meant_as_heap and heap is None and held_by(cx.facts, cx.facts.definition(base)) is None:
        return  # its declaration is at fault
    if heap is not None or lacks(cx.facts, base):  # a half-typed decoration may be the `BuiltIn`
        message = f"`{inst.name}` needs a pointer into a `ResourceHeapEXT` variable, but this one comes from "
        cx.error(buffer, message + quote(base), *([heap.related] if heap else cx.defined(buffer)))


@rule(_HEAP, "OpLoad")
def descriptor_load(cx: Context, inst: Instruction) -> None:
    loaded, pointer = cx.result_type, inst.operands[0]
    if loaded.op not in _LOADED_FROM or not cx.type_of(pointer).is_untyped_pointer:
        return
    base, (wanted, vuid) = _base_of(cx, pointer.text), _LOADED_FROM[loaded.op]
    heap = _heap_of(cx.facts, base)
    if heap and heap.parameters[0].name != wanted and lacks(cx.facts, base, "DescriptorSet", "Binding"):
        found = heap.parameters[0].text
        message = f"an `{loaded.op}` is loaded from the `{wanted}`, but {quote(base)} is the `{found}`"
        cx.vulkan_error(pointer, vuid, message, heap.related)


def _base_of(cx: Context, pointer: str) -> str:
    """The id that a pointer's access chains start from."""
    found = origin(cx.facts, pointer, through=UNTYPED_CHAINS)
    if found is None:
        raise Unknown
    return found.name
