import pytest

from spirv_ls.model.built_ins import BUILT_INS
from spirv_ls.spec.grammar import bundled_grammar
from tests.rules.shaders import expect, stage
from tests.support import check_fragment

POSITION_BLOCK = "OpDecorate %s Block; OpMemberDecorate %s 0 BuiltIn Position; %s = OpTypeStruct %v4f32"
LAYER_BLOCK = (
    "OpDecorate %s Block; OpMemberDecorate %s 0 BuiltIn Layer; OpMemberDecorate %s 0 PerPrimitiveEXT;"
    "%s = OpTypeStruct %u32; %two = OpTypeArray %s %u2; %four = OpTypeArray %s %u4"
)
AMD = 'OpExtension "SPV_AMD_shader_explicit_vertex_parameter"'


def test_the_table_uses_the_main_names_of_the_grammar():
    kinds = bundled_grammar().kinds
    assert set(BUILT_INS) <= {built_in.name for built_in in kinds["BuiltIn"].by_value.values()}
    models = {model for row in BUILT_INS.values() for model in row.models}
    assert models <= {model.name for model in kinds["ExecutionModel"].by_value.values()}


@pytest.mark.parametrize(
    ("model", "variable", "finding"),
    [
        ("Fragment", "Input %v4f32, BuiltIn FragCoord", ""),
        ("Fragment", "Input %v3f32, BuiltIn FragCoord", "built-in-type: `vec4<f32>`, but `%a` is `vec3<f32>`"),
        ("Fragment", "Output %v4f32, BuiltIn FragCoord", "built-in-storage: VUID-FragCoord-FragCoord-04211"),
        ("Vertex", "Input %v4f32, BuiltIn FragCoord", "built-in-stage: it is for `Fragment`"),
        ("Vertex", "Input %i32, BuiltIn VertexIndex", ""),
        ("Vertex", "Input %u64, BuiltIn VertexIndex", "built-in-type: VertexIndex-04400"),
        ("Vertex", "Input %u32, BuiltIn VertexId", "built-in-stage: use `VertexIndex`"),
        ("Vertex", "Input %v4f32, BuiltIn Position", "built-in-storage: `Output` in `Vertex` entry points"),
        ("Vertex", "Output %two_v4f32, BuiltIn Position", "built-in-type: Position-04321"),
        ("Geometry", "Input %two_v4f32, BuiltIn Position", ""),
        ("Fragment", "Output %quad, BuiltIn ClipDistance", "built-in-storage: ClipDistance-04189"),
        ("Fragment", "Output %f32, BuiltIn FragDepth", "missing-mode: `DepthReplacing` on `%main`"),
        ("TessellationControl", "Output %quad, BuiltIn TessLevelOuter, Patch", ""),
        ("TessellationControl", "Output %quad, BuiltIn TessLevelOuter", "built-in-type: needs `Patch`"),
        ("TessellationControl", "Output %quad, BuiltIn TessLevelInner, Patch", "built-in-type: `array<f32, 2>`"),
        ("TessellationEvaluation", "Output %quad, BuiltIn TessLevelOuter, Patch", "built-in-storage: 04392"),
        ("MissKHR", "Input %f32, BuiltIn RayTmaxKHR", ""),
        ("MissKHR", "Input %u32, BuiltIn HitKindKHR", "built-in-stage: HitKindKHR-04242"),
        ("MeshEXT", "Output %two_u32, BuiltIn Layer, PerPrimitiveEXT", ""),
        ("MeshEXT", "Output %two_u32, BuiltIn Layer", "built-in-type: Layer-07039"),
        ("MeshEXT", "Output %u32, BuiltIn Layer, PerPrimitiveEXT", "built-in-type: Layer-10592"),
        ("MeshEXT", "Output %four_u32, BuiltIn Layer, PerPrimitiveEXT", "built-in-type: array of 2"),
        ("MeshEXT", "Output %two_u32, BuiltIn PrimitivePointIndicesEXT", ""),
        ("MeshEXT", "Output %four_u32, BuiltIn PrimitivePointIndicesEXT", "built-in-type: 07046"),
        ("Vertex", "Output %f32, BuiltIn PointSize, Location 0", "location: is built in"),
    ],
)
def test_variable(model, variable, finding):
    expect(stage(model, variable), finding)


@pytest.mark.parametrize(
    ("model", "variables", "lines", "finding"),
    [
        ("Vertex", ["Output %s"], POSITION_BLOCK, ""),
        ("Vertex", ["Input %s"], POSITION_BLOCK, "built-in-storage: Position-04319"),
        ("Vertex", [], f"{POSITION_BLOCK}; %p = OpTypePointer Function %s", "built-in-storage: not `Function`"),
        ("Vertex", ["Output %s"], POSITION_BLOCK.replace("%v4f32", "%f32"), "built-in-type: member 0 of `%s`"),
        ("Vertex", ["Output %s"], POSITION_BLOCK.partition(";")[2], "built-in-block: must be a `Block`"),
        ("Vertex", [], f"{POSITION_BLOCK} %f32", "built-in-block: member 1 is not one"),
        ("Vertex", [], f"{POSITION_BLOCK}; %outer = OpTypeStruct %s", "built-in-block: member of another struct"),
        ("Vertex", ["Output %s", "Output %s"], POSITION_BLOCK, "built-in-repeated: one `Output` block"),
        ("Vertex", ["Output %s", "Output %v4f32, BuiltIn Position"], POSITION_BLOCK, "built-in-repeated: 09659"),
        ("Geometry", ["Input %two", "Output %s"], f"{POSITION_BLOCK}; %two = OpTypeArray %s %u2", ""),
        ("MeshEXT", ["Output %two"], LAYER_BLOCK, ""),
        ("MeshEXT", ["Output %four"], LAYER_BLOCK, "built-in-type: Layer-10594"),
        ("Vertex", ["Output %u32, BuiltIn Layer"], "OpCapability ShaderLayer", ""),
        ("Vertex", ["Output %u32, BuiltIn Layer"], "OpCapability Geometry", "missing-capability: Layer-04273"),
        ("Fragment", ["Input %v2f32, BuiltIn BaryCoordSmoothAMD"], AMD, ""),
        ("Fragment", ["Input %f32, BuiltIn BaryCoordSmoothAMD"], AMD, "warning built-in-type: 04174"),
        (
            "Fragment",
            ["Input %f32"],
            "OpDecorate %g BuiltIn FragCoord; %g = OpDecorationGroup; OpGroupDecorate %g %a",
            "built-in-type: 04212",
        ),
        (
            "GLCompute",
            [],
            "OpCapability GroupNonUniform; OpMemberDecorate %s 0 BuiltIn SubgroupId; %s = OpTypeStruct %u32",
            "built-in-type: not a member",
        ),
        ("GLCompute", [], "OpDecorate %u1 BuiltIn WorkgroupSize", "built-in-type: WorkgroupSize-04427"),
    ],
)
def test_blocks_and_others(model, variables, lines, finding):
    expect(stage(model, *variables, lines=lines), finding)


def test_an_unused_built_in_is_in_no_stage():
    expect(stage("Vertex", "Input %v4f32, BuiltIn FragCoord", used=False), "")
    expect(stage("Vertex", "Output %f32, BuiltIn Position", used=False), "warning built-in-type: 04321")


def test_plain_spirv_leaves_built_ins_alone():
    expect(stage("Vertex", "Output %f32, BuiltIn FragCoord"), "", "spv1.6")


def test_the_stage_is_found_through_calls_and_is_a_warning_with_no_target():
    check_fragment("""
        OpEntryPoint Vertex %main "main" %facing
        OpDecorate %facing BuiltIn FrontFacing
        %p_bool = OpTypePointer Input %bool
        %facing = OpVariable %p_bool Input
        %call = OpFunctionCall %void %helper
        %helper = OpFunction %void None %procedure
        %start = OpLabel
        %front = OpLoad %bool %facing
        ;                     ^^^^^^^ warning built-in-stage: cannot be used in `Vertex` entry points
        OpReturn
        OpFunctionEnd
    """)


def test_a_per_primitive_array_has_a_fixed_length():
    lines = "%n = OpSpecConstant %u32 2; %flags = OpTypeArray %bool %n"
    expect(
        stage("MeshEXT", "Output %flags, BuiltIn CullPrimitiveEXT, PerPrimitiveEXT", lines=lines),
        "built-in-type: 07036",
    )


@pytest.mark.parametrize(
    ("variable", "finding"),
    [
        ("Output %v4f32, BuiltIn Position", "built-in-stage: Position-04318"),
        ("Output %v4f32, Location 0", "storage-class-stage: an `AnyHitKHR` entry point"),
    ],
)
def test_an_output_in_a_stage_with_none_is_one_mistake(variable, finding):
    expect(stage("AnyHitKHR", variable), finding)


WIDTH = (
    "OpDecorate %size BuiltIn WorkgroupSize; %n = OpSpecConstant %u32 4;"
    "%size = OpSpecConstantComposite %v3u32 %n %n %n;"
    "%width = OpSpecConstantOp %u32 CompositeExtract %size 0; %row = OpTypeArray %f32 %width;"
)


@pytest.mark.parametrize(
    ("variables", "lines"),
    [
        ([], "%r = OpIMul %u32 %width %u2"),
        ([], "%twice = OpSpecConstantOp %u32 IMul %width %u2; %r = OpNot %u32 %twice"),
        ([], "%p_row = OpTypePointer Function %row; %r = OpVariable %p_row Function"),
        (["Private %row"], ""),
    ],
)
def test_what_is_declared_from_a_built_in_has_its_stages(variables, lines):
    expect(stage("Fragment", *variables, lines=WIDTH + lines), "built-in-stage: WorkgroupSize-04425")
    expect(stage("GLCompute", *variables, lines=WIDTH + lines), "")


def test_declarations_alone_put_a_built_in_in_no_stage():
    expect(stage("Fragment", "Private %row", lines=WIDTH, used=False), "")


def test_a_value_of_a_built_in_block_uses_it():
    lines = f"{POSITION_BLOCK}; %null = OpConstantNull %s; %r = OpCompositeExtract %v4f32 %null 0"
    expect(stage("Fragment", lines=lines), "built-in-stage: Position-04318")
