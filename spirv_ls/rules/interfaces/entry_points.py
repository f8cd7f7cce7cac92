"""The module's memory model, and its entry points: functions that take nothing, give nothing and are never called."""

from spirv_ls.checking.context import Context
from spirv_ls.model.entry_points import EntryPoint, entry_point, entry_points, entry_points_at
from spirv_ls.model.facts import Facts, query
from spirv_ls.rules.framework.registry import module_rule, rule
from spirv_ls.rules.framework.reporting import cited
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.literals import parse_string
from spirv_ls.syntax.statement import Related, Statement, at_operand
from spirv_ls.syntax.wording import plural, quote

_NV_MESH_MODELS = ("TaskNV", "MeshNV")
_EXT_MESH_MODELS = ("TaskEXT", "MeshEXT")


@module_rule("no-entry-point")
def has_entry_point(cx: Context) -> None:
    facts = cx.facts
    if facts.lacks("OpEntryPoint") and facts.lacks("OpConditionalEntryPointINTEL"):
        models = facts.statements("OpMemoryModel")
        if models and not facts.may_hide("") and not facts.has_capability("Linkage", "GraphARM"):
            message = "the module has no `OpEntryPoint`; add one after this, or `OpCapability Linkage` for a library"
            cx.error(Related(models[0], 0, ""), message)


@rule("entry-point-function", "OpEntryPoint")
def function_type(cx: Context, inst: Instruction) -> None:
    model, target = inst.operands[:2]
    if cx.facts.opcode_of(target) not in (None, "OpFunction"):
        cx.fail(target, f"an entry point is a function, but {cx.describe(target)}", *cx.defined(target))
    function = cx.facts.instruction(target.text)
    if function is None:
        return
    returned = cx.facts.type_named(function.result_type)
    found = cx.facts.type_named(function.operands[1])
    if found is None or found.op != "OpTypeFunction" or returned is not found.part(0):
        return
    name, count = quote(target.text), len(found.operands) - 1
    if not returned.is_void:
        message = f"an entry point returns `void`, but {name} returns `{returned}`"
    elif count and model.name != "Kernel":
        message = f"`{model.text}` entry points take no parameters, but {name} has {plural(count, 'parameter')}"
    else:
        return
    cx.error(target, message + cited(cx, "StandaloneSpirv-None-04633"), *cx.defined(target))


@rule("entry-point-function", "OpFunctionCall")
def not_called(cx: Context, inst: Instruction) -> None:
    callee = inst.operands[0]
    if entries := entry_points_at(cx.facts, callee.text):
        message = f"{quote(callee.text)} is an entry point, so it cannot be called"
        cx.error(callee, message, entries[0].related, *cx.defined(callee))


@rule("entry-point-name", "OpEntryPoint")
def distinct_name(cx: Context, inst: Instruction) -> None:
    model, _, name = inst.operands[:3]
    first = _first_by_name(cx.facts)[model.name, parse_string(name.text)]
    if first is not cx.statement:
        message = f"another `{model.text}` entry point is already named {quote(name.text)}"
        cx.error(name, message, at_operand(first, "Name", "the first is here"))


@query
def _first_by_name(facts: Facts) -> dict[tuple[str, str], Statement]:
    return {(e.model, parse_string(e.statement.operand("Name"))): e.statement for e in reversed(entry_points(facts))}


@rule("entry-point-model", "OpEntryPoint")
def model_suits_the_module(cx: Context, inst: Instruction) -> None:
    model, operand = entry_point(inst).model, inst.operands[0]
    if model in _NV_MESH_MODELS and (other := _first_ext_mesh(cx.facts)):
        message = f"a module cannot have both `{operand.text}` and `{other.model}` entry points"
        cx.vulkan_error(operand, "StandaloneSpirv-MeshEXT-07102", message, other.related)
    if model not in ("Fragment", "GLCompute") and cx.facts.declares("TileShadingQCOM"):
        message = f"the capability `TileShadingQCOM` is for `Fragment` and `GLCompute` only, not `{operand.text}`"
        cx.vulkan_error(operand, "StandaloneSpirv-TileShadingQCOM-10686", message)


@query
def _first_ext_mesh(facts: Facts) -> EntryPoint | None:
    return next((entry for entry in entry_points(facts) if entry.model in _EXT_MESH_MODELS), None)


@rule("memory-model", "OpMemoryModel")
def models(cx: Context, inst: Instruction) -> None:
    addressing, memory = inst.operands
    is_physical = addressing.name in ("Physical32", "Physical64")
    if memory.name != "Vulkan" and cx.facts.declares("VulkanMemoryModel"):
        cx.error(memory, f"the capability `VulkanMemoryModel` needs the memory model `Vulkan`, not `{memory.text}`")
    if cx.target_is("opencl"):
        if not is_physical:
            cx.error(addressing, f"OpenCL needs `Physical32` or `Physical64` addressing, not `{addressing.text}`")
        if memory.name != "OpenCL":
            cx.error(memory, f"OpenCL needs the memory model `OpenCL`, not `{memory.text}`")
    if is_physical:
        message = f"addressing must be `Logical` or `PhysicalStorageBuffer64`, not `{addressing.text}`"
        cx.vulkan_error(addressing, "StandaloneSpirv-None-04635", message)


@rule("memory-model", "OpSamplerImageAddressingModeNV")
def handle_width(cx: Context, inst: Instruction) -> None:
    width = inst.operands[0]
    if width.number not in (32, 64):
        cx.error(width, f"handles of samplers and images are 32 or 64 bits wide, not {width.number}")
