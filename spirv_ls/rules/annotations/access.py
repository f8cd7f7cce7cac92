"""Decorations that say how memory is accessed."""

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import without_array
from spirv_ls.model.decorations import Decoration, decorating, decoration_in, lacks
from spirv_ls.model.facts import Facts
from spirv_ls.model.layout_uses import BLOCK_DECORATIONS
from spirv_ls.model.pointers import BUFFERS, held_by
from spirv_ls.model.types import Type
from spirv_ls.rules.annotations.dispatch import decoration_rule
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import a_or_an
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import quote

_REPLACEMENTS = {
    "Coherent": "`MakePointerAvailable`, `MakePointerVisible` or their `Texel` forms",
    "Volatile": "the `Volatile` or `VolatileTexel` operand, or `Volatile` semantics,",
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
