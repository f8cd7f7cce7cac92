"""Variables that are bound to resources, and the decorations that they need."""

from spirv_ls.checking.context import Context
from spirv_ls.model.built_ins import HEAPS
from spirv_ls.model.decorations import Decoration, decoration, decorations, lacks
from spirv_ls.model.facts import Facts
from spirv_ls.model.variables import variable_named
from spirv_ls.rules.annotations.dispatch import decoration_rule
from spirv_ls.rules.framework.registry import rule
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import one_of, quote

_BOUND = ("Uniform", "StorageBuffer", "UniformConstant")
_STORAGE = {
    **dict.fromkeys(("DescriptorSet", "Binding"), (_BOUND, "StandaloneSpirv-DescriptorSet-06491")),
    "InputAttachmentIndex": (("UniformConstant",), "StandaloneSpirv-InputAttachmentIndex-06678"),
}


def heap_of(facts: Facts, name: str) -> Decoration | None:
    """The built-in that makes a variable the start of a descriptor heap."""
    built_ins = decorations(facts, name).get("BuiltIn", [])
    return next((applied for applied in built_ins if applied.parameters[0].name in HEAPS), None)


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


@rule("descriptor-binding", VARIABLES, naming=_BOUND)
def binding(cx: Context, inst: Instruction) -> None:
    storage = inst.operands[0].name
    if not cx.vulkan:
        return
    name = cx.statement.name
    missing = [f"`{wanted}`" for wanted in ("DescriptorSet", "Binding") if lacks(cx.facts, name, wanted)]
    is_heap = inst.op.name != "OpVariable" and (len(inst.operands) == 1 or heap_of(cx.facts, name))
    if missing and not is_heap and variable_named(cx.facts, name):
        message = f"{quote(name)} is in `{storage}`, so it must be decorated with {' and '.join(missing)}"
        cx.vulkan_error(0, "StandaloneSpirv-UniformConstant-06677", message)


@decoration_rule("decoration-target", "PerVertexKHR")
def per_vertex_target(cx: Context, target: Operand, applied: Decoration) -> None:
    """For targets other than variables, which `interfaces/stage_io.py` checks."""
    found = cx.facts.type_of(target)
    is_input = found is not None and found.storage == "Input"
    if not is_input and cx.facts.opcode_of(target) not in VARIABLES and applied.applied_by is applied.statement:
        message = f"`{applied.operand.text}` decorates an `Input` variable, but {cx.describe(target)}"
        cx.vulkan_error(target, "StandaloneSpirv-PerVertexKHR-06777", message, *cx.defined(target))
