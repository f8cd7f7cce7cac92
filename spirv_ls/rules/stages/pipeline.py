"""Derivatives, barriers, primitives, meshes and the other small instructions that belong to certain stages."""

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import match_logically
from spirv_ls.model.entry_points import modes
from spirv_ls.model.types import Type
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import check_types, declared_by, lanes, type_rule
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.shared.operands import constant_value, require_variable, should_take, takes
from spirv_ls.rules.shared.reach import need_derivatives, need_mode, only_in_models, reaching, route
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import quote

CODE = "stage-operand"

_INTERLOCKS = "OpBeginInvocationInterlockEXT OpEndInvocationInterlockEXT"
_INTERLOCK_MODES = tuple(
    f"{unit}Interlock{order}EXT" for unit in ("Pixel", "Sample", "ShadingRate") for order in ("Ordered", "Unordered")
)
_OPCODES_OF_MODELS = {
    "Fragment": f"OpKill OpTerminateInvocation OpDemoteToHelperInvocation OpIsHelperInvocationEXT {_INTERLOCKS} "
    "OpColorAttachmentReadEXT OpDepthAttachmentReadEXT OpStencilAttachmentReadEXT",
    "Geometry": "OpEmitVertex OpEndPrimitive OpEmitStreamVertex OpEndStreamPrimitive",
    "GLCompute Kernel": "OpControlBarrierArriveINTEL OpControlBarrierWaitINTEL",
    "TaskEXT": "OpEmitMeshTasksEXT",
    "MeshEXT": "OpSetMeshOutputsEXT",
    "AnyHitKHR": "OpIgnoreIntersectionKHR OpTerminateRayKHR",
    "IntersectionKHR": "OpReportIntersectionKHR",
    "RayGenerationKHR ClosestHitKHR MissKHR": "OpTraceRayKHR",
    "RayGenerationKHR ClosestHitKHR MissKHR CallableKHR": "OpExecuteCallableKHR",
}
_MODELS = {opcode: models.split() for models, opcodes in _OPCODES_OF_MODELS.items() for opcode in opcodes.split()}
_EARLY_BARRIER_MODELS = ("GLCompute", "Kernel", "TessellationControl", "TaskNV", "MeshNV")

_HALVES_TOO = lanes("an `f16` or `f32` scalar or vector", lambda t: t.is_float and t.width in (16, 32))
_EXPECTABLE = lanes("an integer or `bool` scalar or vector", lambda t: t.is_int or t.is_bool)
_NAMED_BARRIER = declared_by("OpTypeNamedBarrier")

takes(CODE, "OpIsHelperInvocationEXT", p.BOOL)
takes(CODE, "OpReadClockKHR", p.BITS64)
takes(CODE, "OpAssumeTrueKHR", None, p.BOOL)
type_rule(CODE, "OpExpectKHR", _EXPECTABLE, p.SAME, p.SAME)
takes(CODE, "OpNamedBarrierInitialize", _NAMED_BARRIER, p.INT32)
takes(CODE, "OpMemoryNamedBarrier", None, _NAMED_BARRIER)
takes(CODE, "OpEmitMeshTasksEXT OpSetMeshOutputsEXT", None, p.U32, p.U32, p.U32)
should_take(CODE, "OpWritePackedPrimitiveIndices4x8NV", None, p.INT32, p.INT32)


@rule("wrong-stage", _MODELS)
def stage(cx: Context, inst: Instruction) -> None:
    only_in_models(cx, None, f"`{inst.name}`", _MODELS[inst.op.name])


@rule("stage-needs-mode", _INTERLOCKS)
def interlock(cx: Context, inst: Instruction) -> None:
    need_mode(cx, None, f"`{inst.name}`", ("Fragment",), _INTERLOCK_MODES)


@rule("wrong-stage", "OpControlBarrier")
def early_barrier(cx: Context, inst: Instruction) -> None:
    if cx.facts.settings.version < Version(1, 3):
        only_in_models(cx, None, f"before SPIR-V 1.3, `{inst.name}`", _EARLY_BARRIER_MODELS)


@rule(CODE, "OpDPdx OpDPdy OpFwidth OpDPdxFine OpDPdyFine OpFwidthFine OpDPdxCoarse OpDPdyCoarse OpFwidthCoarse")
def derivative(cx: Context, inst: Instruction) -> None:
    need_derivatives(cx, inst, f"`{inst.name}`")
    takes_halves = cx.facts.has_extension("SPV_AMD_gpu_shader_half_float")
    check_types(cx, inst, _HALVES_TOO if takes_halves else p.FLOATS32, (p.SAME,))


@rule(CODE, "OpEmitStreamVertex OpEndStreamPrimitive")
def stream(cx: Context, inst: Instruction) -> None:
    constant_value(cx, inst.operands[0])


@rule(CODE, "OpEmitMeshTasksEXT")
def task_payload(cx: Context, inst: Instruction) -> None:
    for payload in inst.operands[3:]:
        require_variable(cx, payload, "TaskPayloadWorkgroupEXT")


@rule("mesh-output-count", "OpSetMeshOutputsEXT")
def mesh_outputs(cx: Context, inst: Instruction) -> None:
    for entry in reaching(cx, ("MeshEXT",)):
        for operand, mode in zip(inst.operands, ("OutputVertices", "OutputPrimitivesEXT"), strict=True):
            count = cx.facts.integer_named(operand)
            for declared in modes(cx.facts, entry.function).get(mode, ()):
                limit = declared.written[2]
                if count is not None and not limit.is_id and count > limit.number:
                    message = f"{quote(operand.text)} is {count}, but `{mode}` allows {limit.number} at most"
                    related = Related(declared.statement, limit.index, "the limit is set here")
                    cx.error(operand, message, related, *route(cx, entry))


def _is_abstract(found: Type) -> bool:
    return not (found.is_number or found.is_composite or found.storage == "PhysicalStorageBuffer")


@rule(CODE, "OpAbortKHR")
def abort(cx: Context, inst: Instruction) -> None:
    layout, message = inst.operands
    wanted = cx.type_named(layout)
    if cx.facts.contains(wanted, _is_abstract):
        cx.fail(layout, f"`{inst.name}` needs a type that can be laid out in memory, but {cx.describe(layout)}")
    if not match_logically(cx.type_of(message), wanted):
        cx.mismatch(message, f"a message with the parts of `{wanted}`", wanted)
