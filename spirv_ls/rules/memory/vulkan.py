"""The storage classes that Vulkan has, tile memory included, and what each may hold there."""

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import holds, is_block, is_runtime_array, members_with, without_array
from spirv_ls.model.decorations import lacks
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.pointers import BUFFERS, IN_OR_OUT, LAID_OUT
from spirv_ls.model.types import Type
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import cited, defined_here
from spirv_ls.rules.memory.access import OPAQUE_RESOURCES
from spirv_ls.rules.memory.variables import storage_and_type, type_operand
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, Remedy, Statement, opcode_name
from spirv_ls.syntax.wording import quote

_FOREIGN = ("CrossWorkgroup", "Generic", "AtomicCounter", "CodeSectionINTEL", "DeviceOnlyALTERA", "HostOnlyALTERA")
_HEAPS = ("UniformConstant", "Image")
_RESOURCES = (*OPAQUE_RESOURCES, "OpTypeTensorARM")
_HOLD_LONG_VECTORS = ("Function", "Private", "Workgroup", "ShaderRecordBufferKHR", *LAID_OUT)
_INVARIANT = "StandaloneSpirv-Invariant-04677"
_RUNTIME_ARRAY = "StandaloneSpirv-OpTypeRuntimeArray-04680"


@rule("variable-type", "OpVariable", naming=["TileImageEXT", "TileAttachmentQCOM"])
def tile_type(cx: Context, inst: Instruction) -> None:
    storage, held = storage_and_type(cx, inst)
    while storage == "TileImageEXT" and held.is_array:
        held = held.element
    dimensionality = held.declaration.operand("Dim").name if held.op == "OpTypeImage" else None
    if storage == "TileImageEXT" and dimensionality != "TileImageDataEXT":
        vuid, wanted = "None-08724", "images of dimensionality `TileImageDataEXT`"
    elif storage != "TileAttachmentQCOM" or dimensionality is None:
        return
    elif dimensionality != "2D":
        vuid, wanted = "OpTypeImage-10693", "a `2D` image"
    # A Vulkan target refuses such an image type itself.
    elif held.declaration.operand("Sampled").number == 0 and not cx.target_is("vulkan"):
        vuid, wanted = "OpTypeImage-10694", "an image whose `Sampled` is 1 or 2"
    else:
        return
    at, message = type_operand(inst), f"a variable in `{storage}` must hold {wanted}, but this one holds `{held}`"
    cx.error(at, message + cited(cx, f"StandaloneSpirv-{vuid}"), *cx.defined(at))


@rule("storage-class", VARIABLES, naming=["TileAttachmentQCOM"])
def tile_attachment(cx: Context, inst: Instruction) -> None:
    storage_and_type(cx, inst)
    facts, name = cx.facts, cx.statement.name
    if lacks(facts, name, "DescriptorSet") or lacks(facts, name, "Binding"):
        message = f"the tile attachment {quote(name)} needs both `DescriptorSet` and `Binding`"
        cx.error(0, message + cited(cx, "StandaloneSpirv-TileAttachmentQCOM-10695"))
    for load in _users(facts, name, "OpLoad"):
        for asking in _users(facts, load.name, "OpImageQuery"):
            message = f"{quote(name)} is a tile attachment, which cannot be queried"
            vuid = cited(cx, "StandaloneSpirv-TileAttachmentQCOM-10697")
            cx.error(Related(asking, asking.opcode_index, ""), message + vuid, defined_here(cx.statement))


def _users(facts: Facts, name: str, family: str) -> list[Statement]:
    return [user for user in facts.users(name) if opcode_name(user).startswith(family)]


@rule("storage-class", "OpTypePointer OpTypeUntypedPointerKHR")
def pointer_storage(cx: Context, inst: Instruction) -> None:
    storage, facts = inst.operands[0], cx.facts
    if cx.findings:
        return
    if inst.op.name == "OpTypePointer":
        if storage.name in _FOREIGN:
            cx.vulkan_error(storage, "StandaloneSpirv-None-04643", f"Vulkan has no storage class `{storage.text}`")
    elif storage.name == "Workgroup":
        if not facts.has_capability("WorkgroupMemoryExplicitLayoutKHR"):
            message = "an untyped pointer into `Workgroup` needs the capability `WorkgroupMemoryExplicitLayoutKHR`"
            cx.vulkan_error(storage, "", message, remedy=Remedy(capabilities=("WorkgroupMemoryExplicitLayoutKHR",)))
    elif storage.name not in LAID_OUT and not (storage.name in _HEAPS and facts.has_capability("DescriptorHeapEXT")):
        message = f"an untyped pointer needs a storage class with an explicit layout, which `{storage.text}` lacks"
        cx.vulkan_error(storage, "StandaloneSpirv-OpTypeUntypedPointerKHR-11417", message)


@rule("variable-type", VARIABLES)
def resource_type(cx: Context, inst: Instruction) -> None:
    if not cx.vulkan:
        return
    storage, held = storage_and_type(cx, inst)
    one = without_array(held)
    if storage == "PushConstant" and not held.is_struct:
        vuid, wanted = "PushConstant-06808", "a struct"
    elif storage in BUFFERS and not one.is_struct:
        vuid, wanted = "Uniform-06807", "a struct or an array of structs"
    elif storage == "UniformConstant" and one.op not in _RESOURCES:
        vuid, wanted = "UniformConstant-04655", "an image, a sampler, another opaque resource or an array of those"
    elif storage not in ("Function", "Private") and _has_cooperative_vector(cx.facts, held):
        vuid, wanted = "", "something other than a cooperative vector"
    elif storage not in _HOLD_LONG_VECTORS and cx.facts.contains(held, _is_long_vector):
        vuid, wanted = "Type-12297", "vectors of at most 4 components"
    elif _is_laid_out(cx.facts, storage, held) and cx.facts.contains(held, _is_specialized_vector):
        vuid, wanted = "Function-12294", "vectors of a size that specialisation cannot change"
    else:
        return
    at = type_operand(inst)
    message = f"a variable in `{storage}` must hold {wanted}, but this one holds `{held}`"
    cx.vulkan_error(at, vuid and f"StandaloneSpirv-{vuid}", message, *cx.defined(at))


def _has_cooperative_vector(facts: Facts, held: Type) -> bool:
    """With `LongVectorEXT`, the same instruction declares an ordinary long vector."""
    return holds(facts, held, "OpTypeVectorIdEXT") and not facts.has_capability("LongVectorEXT")


def _is_long_vector(found: Type) -> bool:
    return found.is_vector and (found.count or 0) > 4


def _is_specialized_vector(found: Type) -> bool:
    return found.is_vector and found.count is None


def _is_laid_out(facts: Facts, storage: str, held: Type) -> bool:
    return storage in (*LAID_OUT, "ShaderRecordBufferKHR") or (storage == "Workgroup" and is_block(facts, held))


@rule("runtime-array", VARIABLES)
def runtime_array(cx: Context, inst: Instruction) -> None:
    if not cx.vulkan:
        return
    storage, held = storage_and_type(cx, inst)
    remedy = None
    if is_runtime_array(held):
        if storage not in ("StorageBuffer", "Uniform", "UniformConstant"):
            message = f"a variable in `{storage}` cannot be a runtime array: only an array of descriptors can"
        elif not cx.facts.has_capability("RuntimeDescriptorArray"):
            message = "a runtime array of descriptors needs the capability `RuntimeDescriptorArray`"
            remedy = Remedy(capabilities=("RuntimeDescriptorArray",))
        else:
            return
    elif not held.is_struct or storage in BUFFERS or not _has_runtime_member(cx.facts, held.name):
        return
    else:
        message = f"`{held}` has a runtime array, so it belongs in a buffer, not in `{storage}`"
    at = type_operand(inst)
    cx.vulkan_error(at, _RUNTIME_ARRAY, message, *cx.defined(at), remedy=remedy)


@query
def _has_runtime_member(facts: Facts, name: str) -> bool:
    struct = facts.type_named(name)
    return struct is not None and any(map(is_runtime_array, struct.parts))


@rule("storage-class", VARIABLES)
def invariant_member(cx: Context, inst: Instruction) -> None:
    storage, held = storage_and_type(cx, inst)
    if storage not in IN_OR_OUT and (found := members_with(cx.facts, held, "Invariant")):
        message = f"`{held}` has an `Invariant` member, so it belongs in `Input` or `Output`, not `{storage}`"
        cx.vulkan_error(inst.operands[0], _INVARIANT, message, next(iter(found.values())).related)


@rule("storage-class", "OpDecorate", naming=["Invariant"])
def invariant_variable(cx: Context, inst: Instruction) -> None:
    target = inst.operands[0]
    if cx.facts.opcode_of(target) in VARIABLES:
        storage = cx.type_of(target).storage
        if storage not in ("Input", "Output", None):
            message = f"`Invariant` is for variables in `Input` or `Output`, but {quote(target.text)} is in `{storage}`"
            cx.vulkan_error(target, _INVARIANT, message, *cx.defined(target))
