"""Scope operands. One rule finds them in every instruction, so the other rules need not check them."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.environment import memory_model, vulkan_release
from spirv_ls.model.execution_models import ALONG_A_RAY, CONTROL, RAY_TRACING, WITH_WORKGROUPS
from spirv_ls.model.types import Unknown
from spirv_ls.rules.framework.patterns import INT32
from spirv_ls.rules.framework.registry import general_rule
from spirv_ls.rules.framework.reporting import a_or_an, need_capability
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.shared.operands import is_constant, may_take, require
from spirv_ls.rules.shared.reach import not_in_models, only_in_models
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import one_of, quote

CODE = "scope"

_SUBGROUP_ONLY_MODELS = ("Vertex", "TessellationEvaluation", "Geometry", "Fragment", "RayGenerationKHR", *ALONG_A_RAY)
_WORKGROUP_MODELS = (*WITH_WORKGROUPS, *CONTROL)
_VULKAN_MEMORY_SCOPES = ("Device", "QueueFamily", "Workgroup", "ShaderCallKHR", "Subgroup", "Invocation")
_SUBGROUPS_IN_VULKAN_1_0 = ("SubgroupBallotKHR", "SubgroupVoteKHR")


@general_rule(CODE, lambda op: not op.declares_type and may_take(op, lambda kind: kind.name == "IdScope"))
def scopes(cx: Context, inst: Instruction) -> None:
    for operand in inst.written:
        if operand.slot.kind.name == "IdScope" and inst.complete:
            with suppress(Unknown):
                _check(cx, inst, operand)


def _check(cx: Context, inst: Instruction, operand: Operand) -> None:
    name = inst.op.name
    if name == "OpReadClockKHR":
        _check_clock_scope(cx, operand)
    elif name.startswith("OpDecorate"):
        check_execution_scope(cx, inst, operand, *cx.defined(inst.written[0]))
    elif name.startswith(("OpGroupNonUniform", "OpControlBarrier")) and operand.slot.name == "Execution":
        check_execution_scope(cx, inst, operand)
    elif operand.slot.name in ("Execution", "Visibility"):
        with Quirk.UNCHECKED_SCOPE(cx):
            scope_named(cx, operand)
    else:
        check_memory_scope(cx, operand)


def fixed_word(cx: Context, operand: Operand, role: str) -> int | None:
    """The bits of a scope or semantics operand, or None if it is allowed not to be a plain constant."""
    require(cx, operand, INT32, role=role)
    value = cx.facts.integer_named(operand)
    if value is not None:
        return value & 0xFFFFFFFF
    opcode = cx.facts.opcode_of(operand)
    if cx.facts.declares("Shader") and opcode != "OpConstant":
        may_specialise = cx.facts.has_capability("CooperativeMatrixNV")
        if not (may_specialise and is_constant(cx, operand)):
            wanted = "a constant" if may_specialise else "an `OpConstant`"
            message = f"in a shader, {role} must be {wanted}, but {quote(operand.text)} comes from `{opcode}`"
            cx.fail(operand, message, *cx.defined(operand))
    return None


def scope_named(cx: Context, operand: Operand, *related: Related) -> str | None:
    """The name of the scope that an operand gives, if it is fixed. If it gives none, the rule ends."""
    value = fixed_word(cx, operand, "a scope")
    if value is None:
        return None
    known = cx.facts.grammar.kinds["Scope"].by_value
    if value not in known:
        choices = ", ".join(f"{number} `{scope.name}`" for number, scope in known.items())
        message = f"{quote(operand.text)} is {value}, which is not a scope: {choices}"
        cx.fail(operand, message, *cx.defined(operand), *related)
    return known[value].name


def check_execution_scope(cx: Context, inst: Instruction, operand: Operand, *related: Related) -> None:
    scope = scope_named(cx, operand, *related)
    if scope is None:
        return

    def limit(*allowed: str) -> None:
        if scope not in allowed:
            message = f"`{inst.name}` needs the execution scope {one_of(allowed)}, but {_is(operand, scope)}"
            cx.fail(operand, message, *cx.defined(operand), *related)

    is_non_uniform = inst.op.name.startswith("OpGroupNonUniform")
    if is_non_uniform and not cx.target_is("vulkan"):
        limit("Subgroup", *["Workgroup"] * (inst.op.name == "OpGroupNonUniformRotateKHR"))
    if not cx.vulkan:
        return
    if is_non_uniform:
        with cx.under_vulkan("StandaloneSpirv-None-04642"):
            limit("Subgroup")
    with cx.under_vulkan("StandaloneSpirv-None-04636"):
        limit("Workgroup", "Subgroup")
    if inst.op.name == "OpControlBarrier" and scope != "Subgroup":
        with cx.under_vulkan("StandaloneSpirv-OpControlBarrier-04682"):
            not_in_models(cx, operand, f"{a_or_an(scope)} barrier needs a stage with workgroups", _SUBGROUP_ONLY_MODELS)
    if scope == "Workgroup":
        with cx.under_vulkan("StandaloneSpirv-None-04637"):
            only_in_models(cx, operand, "the execution scope `Workgroup`", _WORKGROUP_MODELS)


def check_memory_scope(cx: Context, operand: Operand) -> None:
    scope = scope_named(cx, operand)
    if scope == "QueueFamily":
        need_capability(cx, operand, "the memory scope `QueueFamily`", "VulkanMemoryModel")
    elif scope == "Device" and cx.facts.declares("VulkanMemoryModel"):
        need_capability(cx, operand, "with the Vulkan memory model, the scope `Device`", "VulkanMemoryModelDeviceScope")
    if scope is None or not cx.vulkan:
        return
    if scope not in _VULKAN_MEMORY_SCOPES:
        message = f"a memory scope must be {one_of(_VULKAN_MEMORY_SCOPES)}, but {_is(operand, scope)}"
        cx.vulkan_error(operand, "StandaloneSpirv-None-04638", message, *cx.defined(operand))
    elif scope == "Subgroup" and vulkan_release(cx.facts) == 0:
        with cx.under_vulkan("StandaloneSpirv-SubgroupVoteKHR-07951"):
            need_capability(cx, operand, "in Vulkan 1.0, the memory scope `Subgroup`", *_SUBGROUPS_IN_VULKAN_1_0)
    elif scope == "ShaderCallKHR":
        with cx.under_vulkan("StandaloneSpirv-None-04640"):
            only_in_models(cx, operand, "the memory scope `ShaderCallKHR`", RAY_TRACING)
    elif scope == "Workgroup":
        with cx.under_vulkan("StandaloneSpirv-None-07321"):
            only_in_models(cx, operand, "the memory scope `Workgroup`", _WORKGROUP_MODELS)
        if memory_model(cx.facts) == "GLSL450":
            with cx.under_vulkan("StandaloneSpirv-ExecutionModel-07320"):
                problem = "in tessellation, the memory scope `Workgroup` needs the memory model `Vulkan`"
                not_in_models(cx, operand, problem, ("TessellationControl",))


def _check_clock_scope(cx: Context, operand: Operand) -> None:
    scope = scope_named(cx, operand)
    if scope is None or scope in ("Subgroup", "Device"):
        return
    message = f"a clock has the scope `Subgroup` or `Device`, but {_is(operand, scope)}"
    cx.vulkan_error(operand, "StandaloneSpirv-OpReadClockKHR-04652", message, *cx.defined(operand))
    if cx.target_is("opencl") and scope != "Workgroup":
        message = f"in OpenCL, a clock has the scope `Subgroup`, `Workgroup` or `Device`, but {_is(operand, scope)}"
        cx.error(operand, message, *cx.defined(operand))


def _is(operand: Operand, scope: str) -> str:
    return f"{quote(operand.text)} is `{scope}`"
