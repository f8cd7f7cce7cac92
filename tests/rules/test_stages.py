import pytest

from tests.rules.shaders import expect, stage
from tests.rules.stages import check_lines, entry_point
from tests.support import completed, diagnostics_every_way

MESH = 'OpCapability MeshShadingEXT\nOpExtension "SPV_EXT_mesh_shader"\n'
GEOMETRY = "OpCapability GeometryStreams\n"
INTERLOCK = 'OpCapability FragmentShaderPixelInterlockEXT\nOpExtension "SPV_EXT_fragment_shader_interlock"\n'
EXPECT = 'OpCapability ExpectAssumeKHR\nOpExtension "SPV_KHR_expect_assume"\n'
ABORT = 'OpCapability AbortKHR\nOpExtension "SPV_KHR_abort"\n{}\n%after = OpLabel'
DERIVATIVES = 'OpExtension "SPV_KHR_compute_shader_derivatives"\n'


@pytest.mark.parametrize(
    ("model", "lines", "finding"),
    [
        ("Fragment", "OpKill\n%after = OpLabel", ""),
        ("Vertex", "[OpKill]\n%after = OpLabel", "wrong-stage: the `Vertex` entry point `%main` reaches it"),
        ("Fragment", GEOMETRY + "[OpEmitVertex]", "wrong-stage: only in `Geometry`"),
        ("Geometry", GEOMETRY + "OpEmitStreamVertex %u1", ""),
        ("Geometry", GEOMETRY + "%n = OpUndef %u32\nOpEmitStreamVertex [%n]", "stage-operand: must be a constant"),
        ("Vertex", "%r = [OpDPdx] %f32 %f0", "wrong-stage: takes derivatives"),
        ("Fragment", "%r = OpFwidth %v2f32 [%f0]", "stage-operand: its result type"),
        ("GLCompute", DERIVATIVES + "%r = [OpDPdx] %f32 %f0", "stage-needs-mode: `DerivativeGroupQuadsKHR`"),
        ("GLCompute", "%r = [OpDPdx] %f32 %f0", "warning stage-needs-mode: `DerivativeGroupQuadsKHR`"),
        ("Fragment", INTERLOCK + "[OpBeginInvocationInterlockEXT]", "stage-needs-mode: `PixelInterlockOrderedEXT`"),
        ("Fragment", INTERLOCK + "OpExecutionMode %main PixelInterlockOrderedEXT\nOpEndInvocationInterlockEXT", ""),
        ("MeshEXT", MESH + "OpSetMeshOutputsEXT %u1 %u1", ""),
        ("MeshEXT", MESH + "OpSetMeshOutputsEXT %u1 [%u2]", "mesh-output-count: `OutputPrimitivesEXT` allows 1"),
        ("MeshEXT", MESH + "OpSetMeshOutputsEXT [%i0] %u1", "stage-operand: a `u32` for Vertex Count"),
        ("TaskEXT", MESH + "OpEmitMeshTasksEXT %u1 %u1 %u1 [%u1]\n%after = OpLabel", "stage-operand: a variable in"),
        ("Vertex", EXPECT + "OpAssumeTrueKHR [%b2]", "stage-operand: a `bool`"),
        ("Vertex", EXPECT + "%r = OpExpectKHR [%i32] %u0 %u1", "stage-operand: the type of its operands"),
        ("Vertex", ABORT.format("OpAbortKHR %u32 %u1"), ""),
        ("Vertex", ABORT.format("OpAbortKHR %f32 [%u1]"), "stage-operand: the parts of `f32`"),
        ("Vertex", ABORT.format("OpAbortKHR [%bool] %true"), "stage-operand: laid out in memory"),
    ],
)
def test_stage_instructions(model, lines, finding):
    check_lines(entry_point(model), lines, finding, target_env="spv1.6")


def test_barriers_reached_every_stage_in_version_1_3():
    check_lines(entry_point("Vertex"), "OpControlBarrier %u2 %u2 %u0", target_env="spv1.3")
    check_lines(entry_point("Vertex"), "[OpControlBarrier] %u2 %u2 %u0", "wrong-stage: before", target_env="spv1.2")


def test_limit_follows_calls_and_names_the_entry_point():
    helper = "%helper = OpFunction %void None %procedure\n%start = OpLabel\nOpKill\nOpFunctionEnd"
    assert diagnostics_every_way(completed(entry_point("Vertex") + helper)) == []
    text = completed(f"{entry_point('Vertex')}%r = OpFunctionCall %void %helper\n{helper}")
    (found,) = diagnostics_every_way(text)
    lines = text.split("\n")
    assert lines[found.span.line] == "OpKill"
    assert [lines[span.line].split()[0] for span, _ in found.related] == ["OpEntryPoint", "%helper"]


RAYS = """
OpCapability RayTracingKHR
OpCapability RayQueryKHR
OpCapability ShaderInvocationReorderEXT
OpExtension "SPV_KHR_ray_tracing"
OpExtension "SPV_KHR_ray_query"
OpExtension "SPV_EXT_shader_invocation_reorder"
%micromap = OpConstant %u32 0x400
%scene_type = OpTypeAccelerationStructureKHR
%query_type = OpTypeRayQueryKHR
%hit_type = OpTypeHitObjectEXT
%p_payload = OpTypePointer RayPayloadKHR %u32
%p_query = OpTypePointer Function %query_type
%p_hit = OpTypePointer Function %hit_type
%payload = OpVariable %p_payload RayPayloadKHR
%query = OpVariable %p_query Function
%hit = OpVariable %p_hit Function
%varying = OpUndef %u32
%scene = OpUndef %scene_type
"""


@pytest.mark.parametrize(
    ("line", "finding"),
    [
        ("OpTraceRayKHR %scene %u0 %i0 %u0 %u0 %u0 %v3 %f0 %v3 %f0 %payload", ""),
        ("OpTraceRayKHR %scene %u0 %u0 %u0 %u0 %u0 %v3 %f0 [%v2] %f0 %payload", "ray-operand: for Ray Direction"),
        ("OpTraceRayKHR %scene %u0 %u0 %u0 %u0 %u0 %v3 %f0 %v3 %f0 [%u0]", "ray-operand: a variable in"),
        ("OpExecuteCallableKHR %u0 [%payload]", "ray-operand: `CallableDataKHR`"),
        ("%r = [OpReportIntersectionKHR] %bool %f0 %u0", "wrong-stage: `IntersectionKHR`"),
        ("OpRayQueryInitializeKHR %query %scene [%micromap] %u0 %v3 %f0 %v3 %f0", "missing-capability: Micromap"),
        ("%r = OpRayQueryProceedKHR %bool [%hit]", "ray-operand: `OpTypeRayQueryKHR`"),
        ("%q = OpCopyObject %p_query %query\n%r = OpRayQueryProceedKHR %bool [%q]", "ray-operand: `OpCopyObject`"),
        ("%r = OpRayQueryGetIntersectionObjectToWorldKHR [%m2x3] %query %u1", "ray-operand: `mat4x3<f32>`"),
        ("%r = OpRayQueryGetIntersectionTKHR %f32 %query [%varying]", "ray-operand: must be a constant"),
        ("%r = OpHitObjectGetRayTMaxEXT %f32 %hit", ""),
        ("%r = OpHitObjectIsHitEXT %bool [%query]", "ray-operand: `OpTypeHitObjectEXT`"),
        ("OpHitObjectRecordMissEXT %hit %u0 [%i0] %v3 %f0 %v3 %f0", "ray-operand: a `u32` for Miss Index"),
        ("OpReorderThreadWithHitObjectEXT %hit [%u1]", "ray-operand: how many of its bits"),
    ],
)
def test_rays(line, finding):
    check_lines(entry_point("RayGenerationKHR", "%payload") + RAYS, line, finding, target_env="spv1.6")


def test_only_ray_generation_reorders():
    setup = entry_point("MissKHR") + RAYS
    check_lines(setup, "OpHitObjectRecordEmptyEXT %hit", target_env="spv1.6")
    check_lines(setup, "[OpReorderThreadWithHintEXT] %u1 %u1", "wrong-stage: `RayGenerationKHR`", target_env="spv1.6")


@pytest.mark.parametrize("target", ["vulkan1.3", "spv1.6"])
@pytest.mark.parametrize(
    ("model", "variables", "lines"),
    [
        ("IntersectionKHR", [], "%r = OpReportIntersectionKHR %bool %f0 %u0"),
        ("RayGenerationKHR", ["CallableDataKHR %f32"], "OpExecuteCallableKHR %u0 %a"),
        (
            "RayGenerationKHR",
            [],
            'OpCapability ShaderInvocationReorderNV; OpExtension "SPV_NV_shader_invocation_reorder";'
            "OpReorderThreadWithHintNV %u0 %u1",
        ),
    ],
)
def test_maximal_reconvergence_excludes_repacking(model, variables, lines, target):
    lines += '; OpCapability RayTracingKHR; OpExtension "SPV_KHR_ray_tracing"'
    lines += '; OpExtension "SPV_KHR_maximal_reconvergence"'
    expect(stage(model, *variables, lines=lines), "", target)
    text = stage(model, *variables, lines=lines, modes="MaximallyReconvergesKHR")
    expect(text, "mode-conflict: may regroup invocations", target)
