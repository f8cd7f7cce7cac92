import pytest

from tests.rules.shaders import expect, stage
from tests.support import check, check_fragment

QUADS = 'OpCapability ComputeDerivativeGroupQuadsKHR; OpExtension "SPV_KHR_compute_shader_derivatives"'
LINEAR = QUADS.replace("Quads", "Linear")
FLOATS = 'OpCapability FloatControls2; OpExtension "SPV_KHR_float_controls2"'
DENORM = "OpCapability DenormPreserve"
SIZE = "OpDecorate %size BuiltIn WorkgroupSize; %size = OpConstantComposite %v3u32 %u1 %u1"
TILES = 'OpCapability TileShadingQCOM; OpExtension "SPV_QCOM_tile_shading"'
MESH = "LocalSize 1 1 1, OutputPoints, OutputPrimitivesEXT 1"
PUSHED = "OpDecorate %s Block; OpMemberDecorate %s 0 Offset 0; %s = OpTypeStruct %f32"


def flags(bits):
    return f"{FLOATS}; %flags = OpConstant %u32 {bits}"


@pytest.mark.parametrize(
    ("model", "modes", "lines", "finding"),
    [
        ("Fragment", "", "", "missing-mode: `OriginUpperLeft` or `OriginLowerLeft`"),
        ("Geometry", "Triangles", "", "missing-mode: `OutputPoints`, `OutputLineStrip` or"),
        ("MeshEXT", MESH, "", "missing-mode: `OutputVertices`"),
        ("GLCompute", "", "", "missing-mode: None-10685"),
        ("GLCompute", "", f"{SIZE} %u1", ""),
        ("Vertex", "LocalSize 1 1 1", "", "mode-target: not `Vertex`"),
        ("Fragment", "OriginLowerLeft", "", "mode-target: OriginLowerLeft-04653"),
        ("Vertex", "", "OpExecutionMode %u1 LocalSize 1 1 1", "mode-target: no `OpEntryPoint` names `%u1`"),
        ("Fragment", "OriginUpperLeft, OriginUpperLeft", "", "mode-conflict: already has"),
        ("TessellationControl", "Quads, Triangles", "", "mode-conflict: both `Quads` and `Triangles`"),
        ("Vertex", "DenormPreserve 32, DenormPreserve 64", DENORM, ""),
        ("Vertex", "DenormPreserve 32, DenormPreserve 0x20", DENORM, "mode-conflict: for `0x20`"),
        ("MeshEXT", f"{MESH}, OutputVertices 0", "", "mode-operand: MeshEXT-07330"),
        ("GLCompute", "", "OpExecutionModeId %main LocalSize 1 1 1", "mode-operand: takes no ids"),
        ("GLCompute", "LocalSizeId %u1 %u1 %x", "%x = OpUndef %u32", "mode-operand: needs constants"),
        ("GLCompute", "LocalSizeId %u1 %u0 %u1", "", "workgroup-size: 1x0x1"),
        ("GLCompute", "LocalSizeId %u1 %x %u1", "%x = OpSpecConstant %u32 0", ""),
        ("GLCompute", "", f"{SIZE} %u0", "workgroup-size: 1x1x0"),
        ("GLCompute", "LocalSize 0 0 0", f"{SIZE} %u1", ""),
        ("GLCompute", "LocalSize 2 2 1, DerivativeGroupQuadsKHR", QUADS, ""),
        ("GLCompute", "LocalSize 4 1 1, DerivativeGroupQuadsKHR", QUADS, "workgroup-size: 10151"),
        ("GLCompute", "LocalSize 3 2 1, DerivativeGroupLinearKHR", LINEAR, "workgroup-size: 10152"),
        ("GLCompute", "TileShadingRateQCOM 2 4 3", TILES, ""),
        ("GLCompute", "TileShadingRateQCOM 2 3 1", TILES, "workgroup-size: powers of 2"),
        ("GLCompute", "LocalSize 1 1 1, TileShadingRateQCOM 2 2 1", TILES, "mode-conflict: 10692"),
        ("Vertex", "FPFastMathDefault %f32 %flags, FPFastMathDefault %f64 %u0", flags(0x70001), ""),
        ("Vertex", "FPFastMathDefault %u32 %u0", FLOATS, "mode-operand: float scalar type"),
        ("Vertex", "FPFastMathDefault %f32 %long0", FLOATS, "mode-operand: 32-bit integer"),
        ("Vertex", "FPFastMathDefault %f32 %flags", flags(0x10), "mode-operand: `Fast`"),
        ("Vertex", "FPFastMathDefault %f32 %flags", flags(0x40000), "mode-operand: `AllowTransform`"),
        ("Vertex", "FPFastMathDefault %f32 %flags", flags(0x100001), "mode-operand: bits 0x100000"),
        (
            "Vertex",
            "FPFastMathDefault %f32 %u0",
            f"{FLOATS}; OpDecorate %sum NoContraction; %sum = OpFAdd %f32 %f0 %f0",
            "mode-conflict: `NoContraction` cannot be used",
        ),
    ],
)
def test_modes(model, modes, lines, finding):
    expect(stage(model, modes=modes, lines=lines), finding, "vulkan1.4")


def test_local_size_id_needs_a_recent_vulkan():
    expect(stage("GLCompute", modes="LocalSizeId %u1 %u1 %u1"), "workgroup-size: `allow-localsizeid`", "vulkan1.2")


@pytest.mark.parametrize(
    ("interface", "target", "finding"),
    [
        ("%a %b", "spv1.4", ""),
        ("%a %b", "spv1.3", "interface-list: `%b` is `Private`"),
        ("%a %a", "spv1.3", ""),
        ("%a %a %b", "spv1.4", "interface-list: only once"),
        ("%a", "spv1.4", "unlisted-variable: `%main` uses `%b`"),
        ("", "spv1.3", "unlisted-variable: `%main` uses `%a`"),
        ("%a %u1", "spv1.4", "interface-list: lists variables"),
    ],
)
def test_interface_list(interface, target, finding):
    expect(stage("Vertex", "Input %f32", "Private %f32").replace("%a %b", interface), finding, target)


def test_a_variable_is_used_through_an_initializer():
    lines = """OpCapability VariablePointers; %p = OpTypePointer Workgroup %f32; %shared = OpVariable %p Workgroup"""
    text = stage("GLCompute", "Private %p", lines=lines).replace("%a_type Private", "%a_type Private %shared")
    expect(text, "unlisted-variable: uses `%shared`", "spv1.6")


def test_limits():
    payloads = stage("TaskEXT", "TaskPayloadWorkgroupEXT %f32", "TaskPayloadWorkgroupEXT %u32")
    expect(payloads, "interface-limit: `%a` is listed already", "spv1.6")
    pushed = stage("Vertex", "PushConstant %s", "PushConstant %s", lines=PUSHED)
    expect(pushed, "interface-limit: OpVariable-06673")
    expect(pushed.replace("%a %b", ""), "interface-limit: OpEntryPoint-06674", "vulkan1.1")


def test_a_misspelt_variable_is_one_mistake():
    check_fragment("""
        OpEntryPoint Vertex %main "main" %totl
        ;                                ^^^^^ undefined-id
        %p_private = OpTypePointer Private %f32
        %total = OpVariable %p_private Private
        OpStore %total %f0
    """)


def test_signatures():
    check_fragment("""
        OpEntryPoint Vertex %u1 "constant"
        ;                   ^^^ entry-point-function: is a function
        OpEntryPoint Vertex %gives "gives"
        ;                   ^^^^^^ entry-point-function: returns `f32`
        OpEntryPoint Vertex %takes "takes"
        ;                   ^^^^^^ entry-point-function: has 1 parameter
        %gives_f32 = OpTypeFunction %f32
        %takes_f32 = OpTypeFunction %void %f32
        %gives = OpFunction %f32 None %gives_f32
        %first = OpLabel
        OpReturnValue %f0
        OpFunctionEnd
        %takes = OpFunction %void None %takes_f32
        %x = OpFunctionParameter %f32
        %second = OpLabel
        OpReturn
        OpFunctionEnd
    """)


def test_opencl_memory_model():
    check(
        """
        OpCapability Kernel
        OpCapability Linkage
        OpMemoryModel Logical OpenCL
        ;             ^^^^^^^ memory-model: `Physical32` or `Physical64`
        """,
        target_env="opencl2.0",
    )


@pytest.mark.parametrize(("size", "finding"), [("65536 65536 1", "workgroup-size: too many"), ("65536 65537 1", "")])
def test_a_workgroup_whose_count_wraps_to_zero(size, finding):
    expect(stage("GLCompute", modes=f"LocalSize {size}"), finding)
