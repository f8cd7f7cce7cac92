"""Ray tracing, ray queries and hit objects. Their operands mean the same wherever the grammar gives them one name."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.entry_points import declared_at, modes
from spirv_ls.model.execution_models import TRACING
from spirv_ls.model.types import Unknown
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import Pattern, declared_by, pointer_to, shape, vector_of
from spirv_ls.rules.framework.registry import general_rule, rule
from spirv_ls.rules.framework.reporting import cited, need_capability
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.shared.operands import require, require_constant, require_variable
from spirv_ls.rules.shared.reach import only_in_models, route
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import quote

_HIT_OBJECTS = ("OpHitObject", "OpReorderThread")
_FAMILIES = ("OpRayQuery", "OpTrace", "OpExecuteCallable", "OpReportIntersection", *_HIT_OBJECTS)

# What Vulkan calls invocation repack instructions.
_REPACKING = (
    "OpTraceRayKHR OpTraceRayMotionNV OpExecuteCallableKHR OpReportIntersectionKHR OpReorderThreadWithHintNV "
    "OpReorderThreadWithHintEXT OpReorderThreadWithHitObjectNV OpReorderThreadWithHitObjectEXT OpHitObjectTraceRayEXT "
    "OpHitObjectTraceRayMotionEXT OpHitObjectReorderExecuteShaderEXT OpHitObjectTraceReorderExecuteEXT "
    "OpHitObjectTraceMotionReorderExecuteEXT"
)

_POINT = vector_of(3, p.F32, "a `vec3<f32>`")


def _array_of(count: int, element: Pattern, shown: str) -> Pattern:
    return shape(
        f"an `array<{shown}, {count}>`",
        lambda t: t.op == "OpTypeArray" and t.count in (count, None) and not element.unmet(t.element, t),
    )


def _by_name(table: dict[str, Pattern]) -> dict[str, Pattern]:
    return {name: pattern for names, pattern in table.items() for name in names.split()}


# The result type, by the property that ends the opcode's name.
_RESULTS = _by_name(
    {
        "Proceed FrontFace CandidateAABBOpaque IsEmpty IsHit IsMiss IsSphereHit IsLSSHit ReportIntersection": p.BOOL,
        "T RayTMin RayTMax CurrentTime SphereRadius LSSHitValue": p.F32,
        "Type RayFlags HitKind InstanceCustomIndex InstanceId GeometryIndex PrimitiveIndex ClusterId": p.INT32,
        "InstanceShaderBindingTableRecordOffset ShaderBindingTableRecordIndex": p.INT32,
        "ObjectRayDirection ObjectRayOrigin WorldRayDirection WorldRayOrigin SpherePosition": _POINT,
        "Barycentrics": vector_of(2, p.F32, "a `vec2<f32>`"),
        "ShaderRecordBufferHandle": vector_of(2, p.INT32, "a vector of two 32-bit integers"),
        "ObjectToWorld WorldToObject": shape(
            "a `mat4x3<f32>`", lambda t: t.is_matrix and t.count == 4 and p.is_vector_of(t.element, 3, p.F32)
        ),
        "TriangleVertexPositions": _array_of(3, _POINT, "vec3<f32>"),
        "LSSPositions": _array_of(2, vector_of(3, p.FLOAT, ""), "vec3<f32>"),
        "LSSRadii": _array_of(2, p.FLOAT, "f32"),
    }
)
# By the operand's name, in lower case and without spaces.
_OPERANDS = _by_name(
    {
        "accel accelerationstructure": declared_by("OpTypeAccelerationStructureKHR"),
        "rayquery": pointer_to("OpTypeRayQueryKHR"),
        "rayflags cullmask sbtoffset sbtstride missindex intersection hint bits": p.INT32,
        "instanceid primitiveid geometryindex payloadid callabledataid sbtrecordindex": p.INT32,
        "hitkind sbtindex sbtrecordoffset sbtrecordstride": p.U32,
        "origin rayorigin direction raydirection": _POINT,
        "tmin raytmin tmax raytmax hit hitt time currenttime": p.F32,
    }
)
_UNSIGNED_IN_HIT_OBJECTS = ("cullmask", "missindex", "sbtoffset", "sbtstride")
_QUERY_SOURCES = ("OpVariable", "OpFunctionParameter", "OpAccessChain", "OpInBoundsAccessChain")
_VARIABLES = {
    "payload": ("RayPayloadKHR", "IncomingRayPayloadKHR"),
    "callabledata": ("CallableDataKHR", "IncomingCallableDataKHR"),
}


@general_rule("ray-operand", lambda op: op.name.startswith(_FAMILIES))
def ray_instruction(cx: Context, inst: Instruction) -> None:
    name = inst.op.name
    if not inst.complete:
        return
    if name.startswith(_HIT_OBJECTS) and name != "OpHitObjectRecordMissMotionNV":
        only_in_models(cx, None, f"`{inst.name}`", ("RayGenerationKHR",) if "Reorder" in name else TRACING)
    if inst.op.has_type and (result := _RESULTS.get(_subject(name))):
        with suppress(Unknown):
            p.expect_result(cx, inst, result)
    for operand in inst.operands:
        with suppress(Unknown), Quirk.RAY_OPERAND(cx, name):
            _check_operand(cx, inst, operand)
    if inst.operands[-1].slot.name == "Hint":
        cx.error(inst.operands[-1], "a hint needs one more operand: how many of its bits count")


@rule("mode-conflict", _REPACKING)
def repacks(cx: Context, inst: Instruction) -> None:
    for entry in cx.entry_points if cx.facts.has_extension("SPV_KHR_maximal_reconvergence") else ():
        for mode in modes(cx.facts, entry.function).get("MaximallyReconvergesKHR", ()):
            message = f"`{inst.name}` may regroup invocations, so {quote(entry.function)} cannot have the mode "
            message += "`MaximallyReconvergesKHR`" + cited(cx, "StandaloneSpirv-MaximallyReconvergesKHR-09565")
            cx.fail(None, message, declared_at(mode), *route(cx, entry))


def _subject(opcode: str) -> str:
    for prefix in ("Op", "RayQuery", "HitObject", "Get", "Intersection"):
        opcode = opcode.removeprefix(prefix)
    return opcode.removesuffix(_vendor(opcode))


def _vendor(opcode: str) -> str:
    return "NV" if opcode.endswith("NV") else opcode[-3:]


def _check_operand(cx: Context, inst: Instruction, operand: Operand) -> None:
    name, role = inst.op.name, operand.slot.name.lower().replace(" ", "")
    vendor, is_hit_object = _vendor(name), name.startswith(_HIT_OBJECTS)
    if role == "hitobject":
        require(cx, operand, pointer_to(f"OpTypeHitObject{vendor}"))
    elif role.startswith("hitobjectattribute"):
        takes_either = name.startswith("OpHitObjectRecordHit")
        require_variable(cx, operand, f"HitObjectAttribute{vendor}", *["HitObjectAttributeEXT"] * takes_either)
    elif name == "OpHitObjectExecuteShaderNV":
        require_variable(cx, operand, "RayPayloadKHR")
    elif (is_hit_object and role in _UNSIGNED_IN_HIT_OBJECTS) or (role, vendor) == ("sbtrecordindex", "NV"):
        require(cx, operand, p.U32)
    elif role in _VARIABLES:
        require_variable(cx, operand, *_VARIABLES[role])
    elif role in _OPERANDS:
        require(cx, operand, _OPERANDS[role])
    if role == "intersection":
        require_constant(cx, operand)
    elif role == "rayquery" and not is_hit_object:
        if (opcode := cx.facts.opcode_of(operand)) not in _QUERY_SOURCES:
            message = f"a ray query must be a variable, a parameter or an element of one, but {quote(operand.text)}"
            cx.error(operand, f"{message} comes from `{opcode}`", *cx.defined(operand))
    elif role == "rayflags" and not is_hit_object and not Quirk.RAY_OPERAND.is_missed(name):
        flag = cx.facts.grammar.kinds["RayFlags"].enumerants["ForceOpacityMicromap2StateEXT"]
        if (cx.facts.integer_named(operand) or 0) & flag.value:
            what = f"`{flag.name}`, which {quote(operand.text)} includes,"
            need_capability(cx, operand, what, *flag.needs.capabilities)
