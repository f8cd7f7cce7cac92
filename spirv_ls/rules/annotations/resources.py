"""Variables that are bound to resources, and the decorations that they need."""

from __future__ import annotations

from spirv_ls.analysis.context import Context
from spirv_ls.analysis.decorations import Decoration, decoration, decorations, lacks
from spirv_ls.analysis.facts import Facts
from spirv_ls.rules.annotations.dispatch import VARIABLES, decoration_rule
from spirv_ls.rules.interfaces.variables import Variable, declared, variable_named
from spirv_ls.rules.registry import rule
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import one_of, quote

_BOUND = ("Uniform", "StorageBuffer", "UniformConstant")
_HEAPS = ("ResourceHeapEXT", "SamplerHeapEXT")
_STORAGE = {
    **dict.fromkeys(("DescriptorSet", "Binding"), (_BOUND, "StandaloneSpirv-DescriptorSet-06491")),
    "InputAttachmentIndex": (("UniformConstant",), "StandaloneSpirv-InputAttachmentIndex-06678"),
}
BLOCK_DECORATIONS = {
    "Uniform": ("Block", "BufferBlock"),
    "StorageBuffer": ("Block",),
    "PushConstant": ("Block",),
}


def type_word(variable: Variable) -> int:
    """The word of its declaration that says what it holds."""
    return 3 if variable.statement.words[2] == "OpVariable" else 5


def heap_of(facts: Facts, name: str) -> Decoration | None:
    """The built-in that makes a variable the start of a descriptor heap."""
    built_ins = decorations(facts, name).get("BuiltIn", [])
    return next((applied for applied in built_ins if applied.parameters[0].name in _HEAPS), None)


@decoration_rule("descriptor-binding", " ".join(_STORAGE))
def bound_storage(cx: Context, target: Operand, applied: Decoration) -> None:
    storage, (allowed, vuid) = cx.type_of(target).storage, _STORAGE[applied.name]
    if storage is None or storage in allowed or (storage == "TileAttachmentQCOM" and allowed is _BOUND):
        return
    is_told = applied.name == "Binding" and decoration(cx.facts, target.text, "DescriptorSet")
    if is_told or applied.applied_by is not applied.statement or variable_named(cx.facts, target.text) is None:
        return
    binding = decoration(cx.facts, target.text, "Binding") if applied.name == "DescriptorSet" else None
    message = f"`{applied.name}` is for {one_of(allowed)} variables, but {quote(target.text)} is in `{storage}`"
    cx.vulkan_error(applied.operand, vuid, message, *cx.defined(target), *([binding.related] if binding else []))


@rule("descriptor-binding", " ".join(VARIABLES))
def binding(cx: Context, inst: Instruction) -> None:
    storage = inst.operands[0].name
    if storage not in _BOUND or not cx.vulkan:
        return
    name = cx.statement.words[0]
    missing = [f"`{wanted}`" for wanted in ("DescriptorSet", "Binding") if lacks(cx.facts, name, wanted)]
    is_heap = inst.op.name != "OpVariable" and (len(inst.operands) == 1 or heap_of(cx.facts, name))
    if missing and not is_heap and variable_named(cx.facts, name):
        message = f"{quote(name)} is in `{storage}`, so it must be decorated with {' and '.join(missing)}"
        cx.vulkan_error(0, "StandaloneSpirv-UniformConstant-06677", message)


@rule("block-decoration", " ".join(VARIABLES))
def buffer_is_a_block(cx: Context, inst: Instruction) -> None:
    storage = inst.operands[0].name
    variable = variable_named(cx.facts, cx.statement.words[0]) if storage in BLOCK_DECORATIONS and cx.vulkan else None
    if variable is None or variable.data is None:
        return
    struct = variable.data.element if variable.data.is_array and storage != "PushConstant" else variable.data
    if not struct.is_struct:
        return
    wanted = BLOCK_DECORATIONS[storage]
    vuid = f"StandaloneSpirv-{'Uniform-06676' if storage == 'Uniform' else 'PushConstant-06675'}"
    if storage != "Uniform" and (older := decoration(cx.facts, struct.name, "BufferBlock")):
        message = f"`BufferBlock` is only for `Uniform`: in `{storage}`, {quote(struct.name)} must be a `Block`"
        cx.vulkan_error(type_word(variable), vuid, message, older.related, declared(struct))
    elif lacks(cx.facts, struct.name, *wanted):
        message = f"{quote(struct.name)} is the type of a `{storage}` variable, so it must be decorated with "
        cx.vulkan_error(type_word(variable), vuid, message + one_of(wanted), declared(struct))
