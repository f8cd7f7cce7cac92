import pytest

from tests.rules.shaders import expect, stage

BLOCK = "OpDecorate %s Block; %s = OpTypeStruct %f32 %m2x3"
PLACED = f"{BLOCK}; OpMemberDecorate %s 0 Location 0; OpMemberDecorate %s 1 Location 1"
WIDE = "%wide = OpTypeArray %v3f64 %u2"
PER_VERTEX = 'OpCapability FragmentBarycentricKHR; OpExtension "SPV_KHR_fragment_shader_barycentric"'
MESH_EXT = 'OpCapability MeshShadingEXT; OpExtension "SPV_EXT_mesh_shader"'
MESH_NV = 'OpCapability MeshShadingNV; OpExtension "SPV_NV_mesh_shader"'
BFLOAT = 'OpCapability BFloat16TypeKHR; OpExtension "SPV_KHR_bfloat16"; %bf = OpTypeFloat 16 BFloat16KHR'
ADDRESS = "OpCapability PhysicalStorageBufferAddresses; %address = OpTypePointer PhysicalStorageBuffer %u32"


@pytest.mark.parametrize(
    ("first", "second", "lines", "overlap"),
    [
        ("%f32, Location 0", "Location 0", "", "location 0, component 0"),
        ("%v3f32, Location 0", "Location 0, Component 2", "", "location 0, component 2"),
        ("%v3f32, Location 0", "Location 0, Component 3", "", ""),
        ("%f64, Location 0, Component 2", "Location 0, Component 3", "", "component 3"),
        ("%quad, Location 1", "Location 4", "", "location 4"),
        ("%quad, Location 1", "Location 4, Component 1", "", ""),
        ("%quad, Location 1", "Location 5", "", ""),
        ("%m2x3, Location 0", "Location 1, Component 3", "", "location 1"),
        ("%record, Location 0", "Location 1", "", "location 1"),
        ("%wide, Location 1", "Location 4, Component 1", WIDE, "location 4, component 1"),
        ("%wide, Location 1", "Location 4, Component 2", WIDE, ""),
        ("%s", "Location 2", PLACED, "`%b` overlaps member 1 of `%a`"),
        ("%s", "Location 3", PLACED, ""),
        ("%long, Location 0", "Location 9", "%n = OpConstant %u32 4000000000; %long = OpTypeArray %f32 %n", "9"),
    ],
)
def test_overlap(first, second, lines, overlap):
    text = stage("Vertex", f"Output {first}", f"Output %f32, {second}", lines=lines)
    expect(text, overlap and f"location-overlap: {overlap}")


@pytest.mark.parametrize(
    ("model", "first", "second", "lines"),
    [
        ("Vertex", "Input %f32, Location 0", "Output %f32, Location 0", ""),
        ("Fragment", "Output %f32, Location 0, Index 0", "Output %f32, Location 0, Index 1", ""),
        ("Geometry", "Input %quad, Location 0", "Input %quad, Location 1", ""),
        ("Geometry", "Output %f32, Location 0", "Output %f32, Location 0, Stream 1", "OpCapability GeometryStreams"),
        ("TessellationControl", "Output %quad, Location 0", "Output %f32, Location 0, Patch", ""),
    ],
)
def test_apart(model, first, second, lines):
    expect(stage(model, first, second, lines=lines), "")


def test_an_overlap_that_the_reference_misses_is_a_warning():
    text = stage("Vertex", "Output %grid, Location 0", "Output %f32, Location 1", lines="%grid = OpTypeArray %quad %u2")
    expect(text, "warning location-overlap: location 1")


@pytest.mark.parametrize(
    ("model", "variable", "lines", "finding"),
    [
        ("Vertex", "Output %f32", "", "location: Location-04916"),
        ("Vertex", "Output %record", "", "location: Location-04917"),
        ("Vertex", "Output %s, Location 0", BLOCK, ""),
        ("Vertex", "Output %s", f"{BLOCK}; OpMemberDecorate %s 0 Location 0", "location: member 1 has none"),
        ("Vertex", "Output %s, Location 0", PLACED, "location: Location-04918"),
        ("Vertex", "Private %f32, Location 0", "", "stage-io-decoration: Location-06672"),
        ("Vertex", "Output %f32, Location 0, Component 4", "", "component: 04920"),
        ("Vertex", "Output %v3f32, Location 0, Component 2", "", "component: components 2 to 4"),
        ("Vertex", "Output %f64, Location 0, Component 1", "", "component: 04923"),
        ("Vertex", "Output %v3f64, Location 0, Component 0", "", "component: 07703"),
        ("Vertex", "Output %m2x3, Location 0, Component 0", "", "component: 10583"),
        ("Vertex", "Output %s", f"{PLACED}; OpMemberDecorate %s 0 Component 4", "component: 04920"),
        ("Vertex", "Output %f32, Location 0, Index 0", "", "stage-io-decoration: not `Vertex`"),
        ("Vertex", "Input %f32, Location 0, Flat", "", "stage-io-decoration: Flat-06202"),
        ("Vertex", "Private %f32, Centroid", "", "stage-io-decoration: Flat-04670"),
        ("Fragment", "Output %f32, Location 0, NoPerspective", "", "stage-io-decoration: Flat-06201"),
        ("Fragment", "Input %v2u32, Location 0", "", "stage-io-decoration: must be `Flat`"),
        ("Fragment", "Input %v3f64, Location 0", "", "warning stage-io-decoration: must be `Flat`"),
        ("Fragment", "Input %f32, Location 0, PerVertexKHR", PER_VERTEX, "stage-io-type: Input-06778"),
        ("Vertex", "Input %quad, Location 0, PerVertexKHR", PER_VERTEX, "stage-io-decoration: 06777"),
        ("GLCompute", "Input %quad, Location 0, PerVertexKHR", PER_VERTEX, "warning stage-io-decoration: 06777"),
        ("Fragment", "Output %f32, Location 0, PerPrimitiveEXT", MESH_EXT, "stage-io-decoration: `Input` variables"),
        ("Fragment", "Output %f32, Location 0, PerPrimitiveNV", MESH_NV, "warning stage-io-decoration: `Input`"),
        ("Vertex", "Input %address, Location 0, AliasedPointer", ADDRESS, "stage-io-type: Input-09557"),
        ("MeshEXT", "Output %f32, Location 0", "", "stage-io-type: is an array"),
        ("MeshEXT", "Input %pair, Location 0, PerPrimitiveEXT", "", "stage-io-decoration: `Output` variables"),
    ],
)
def test_variable(model, variable, lines, finding):
    expect(stage(model, variable, lines=lines), finding)


def test_bfloat16_stays_within_a_stage():
    lines = f"OpCapability StorageInputOutput16; {BFLOAT}"
    expect(stage("Vertex", "Input %bf, Location 0", lines=lines), "stage-io-type: OpTypeFloat-10370")
