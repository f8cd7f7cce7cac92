import pytest

from spirv_ls.model.layout import Extent, Packing
from spirv_ls.syntax.scanner import Span
from tests.rules.test_decorations import expect_one, findings
from tests.support import analyse, completed, diagnostics_every_way

ENTRY = 'OpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1\n'
BOUND = "OpDecorate %buffer DescriptorSet 0\nOpDecorate %buffer Binding 0\n"
WORKGROUP = 'OpCapability WorkgroupMemoryExplicitLayoutKHR\nOpExtension "SPV_KHR_workgroup_memory_explicit_layout"\n'
UNTYPED = 'OpCapability UntypedPointersKHR\nOpExtension "SPV_KHR_untyped_pointers"\n'
VULKAN = {"target_env": "vulkan1.3"}


def struct(name, members):
    """`members` is such as "%f32 0, %m2x3 16 ColMajor 16": a type, an offset, and perhaps a matrix's layout."""
    lines, types = [], []
    for number, member in enumerate(members.split(",")):
        type_name, *given = member.split()
        types.append(type_name)
        for template, value in zip(("Offset {}", "{}", "MatrixStride {}"), given, strict=False):
            lines.append(f"OpMemberDecorate {name} {number} {template.format(value)}\n")
    return f"{''.join(lines)}{name} = OpTypeStruct {' '.join(types)}\n"


def buffer(members, storage="StorageBuffer", before="", after=""):
    head = {"Workgroup": WORKGROUP, "PushConstant": ""}.get(storage, BOUND)
    return completed(
        f"{ENTRY}{head}OpDecorate %data Block\n{before}\n{struct('%data', members)}"
        f"%pointer = OpTypePointer {storage} %data\n%buffer = OpVariable %pointer {storage}\n{after}"
    )


def stride(value, array="%pair"):
    return f"OpDecorate {array} ArrayStride {value}\n"


@pytest.mark.parametrize(
    ("members", "storage", "before", "start", "part"),
    [
        ("%f32 0, %f64 4", "StorageBuffer", "", "4 error layout-offset", "to 8 bytes: use 8"),
        ("%f32 0, %f32 6", "PushConstant", "", "6 error layout-offset", "use 4"),
        ("%f32 0, %f32 2", "Workgroup", "", "2 error layout-offset", "use 4"),
        ("%f32 8, %v3f32 0", "StorageBuffer", "", "8 error layout-offset", "member 1 takes up bytes 0 to 11: use 12"),
        ("%v2f32 0, %v3f32 8", "StorageBuffer", "", "8 error layout-offset", "16-byte boundary: use 16"),
        ("%f32 0, %pair 4", "Uniform", stride(16), "4 error layout-offset", "std140 layout aligns"),
        ("%pair 0, %f32 20", "Uniform", stride(16), "20 error layout-offset", "bytes 0 to 31: use 32"),
        ("%m2x3 0 RowMajor 8, %f32 20", "StorageBuffer", "", "20 error layout-offset", "use 24"),
        ("%m2x3 0 RowMajor 16, %f32 40", "Uniform", "", "40 warning layout-offset", "bytes 0 to 47: use 48"),
        ("%f32 0, %empty 4", "Uniform", "%empty = OpTypeStruct", "4 warning layout-offset", "use 16"),
        ("%f32 0, %inner 4", "StorageBuffer", struct("%inner", "%v2f32 0"), "4 warning layout-offset", "use 8"),
        ("%pair 0, %f32 32", "Uniform", stride(4), "4 error layout-stride", "multiple of 16: use 16"),
        ("%pair 0, %f32 8", "StorageBuffer", stride(0), "0 error layout-stride", "use 4"),
        ("%pair 0, %f32 8", "StorageBuffer", stride(18), "18 error layout-stride", "use 4"),
        ("%m2x3 0 ColMajor 12", "StorageBuffer", "", "12 error layout-stride", "a column of `mat2x3<f32>`"),
        ("%m2x3 0 RowMajor 8", "Uniform", "", "8 error layout-stride", "a row of `mat2x3<f32>`"),
        ("%f32 0, %u32", "StorageBuffer", "", "%u32 error missing-layout", "member 1 of `%data` needs an `Offset`"),
        ("%f32, %u32", "StorageBuffer", "", "%data error missing-layout", "each member"),
        ("%m2x3 0", "StorageBuffer", "", "%m2x3 error missing-layout", "`MatrixStride`, and `RowMajor` or"),
        ("%pair 0", "Uniform", "", "%pair error missing-layout", "`ArrayStride`: use 16"),
    ],
)
def test_wrong_layout(members, storage, before, start, part):
    expect_one(buffer(members, storage, before), start, part, **VULKAN)


@pytest.mark.parametrize(
    ("text", "option"),
    [
        (buffer("%v2f32 0, %v3f32 8"), "scalar_block_layout"),
        (buffer("%v2f32 0, %v3f32 8", "Workgroup"), "workgroup_scalar_block_layout"),
        (buffer("%pair 0, %f32 8", "Uniform", stride(4)), "uniform_buffer_standard_layout"),
        (buffer("%f32 1"), "skip_block_layout"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_option_allows_a_layout(text, option):
    assert len(findings(text, **VULKAN)) == 1
    assert findings(text, **VULKAN, **{option: True}) == []
    assert findings(text, target_env="spv1.6") == []


def test_vectors_are_relaxed_from_vulkan_1_1():
    text = buffer("%f32 0, %v3f32 4", "PushConstant")
    expect_one(text, "4 error layout-offset", "use 16", target_env="vulkan1.0")
    assert findings(text, target_env="vulkan1.0", relax_block_layout=True) == []
    assert findings(text, target_env="vulkan1.1") == []


def test_with_no_target_only_what_no_device_takes_is_a_warning():
    assert findings(buffer("%v2f32 0, %v3f32 8")) == []
    expect_one(buffer("%f32 0, %f32 2"), "2 warning layout-offset", "Vulkan rejects this")


def test_vector_straddles_in_a_later_element():
    before = struct("%inner", "%f32 0, %v2f32 4") + stride(24, "%two") + "%two = OpTypeArray %inner %u2"
    expect_one(buffer("%two 0", before=before), "4 error layout-offset", "starts 8 bytes past", **VULKAN)


@pytest.mark.parametrize(
    "array", ["%rest = OpTypeRuntimeArray %inner", "%n = OpSpecConstant %u32 4\n%rest = OpTypeArray %inner %n"]
)
def test_packed_elements_of_an_open_array_are_a_warning_on_the_stride(array):
    before = struct("%inner", "%v3f32 0, %f32 12, %f32 16") + stride(20, "%rest") + array
    expect_one(buffer("%rest 0", before=before), "20 warning layout-stride", "use 32", **VULKAN)


def test_array_of_matrices_takes_the_layout_of_its_member():
    before = stride(16, "%two") + "%two = OpTypeArray %m2x3 %u2"
    expect_one(buffer("%two 0 ColMajor 16", before=before), "16 error layout-stride", "use 32", **VULKAN)


def test_runtime_array_lies_last():
    text = buffer("%f32 16, %rest 0", before=stride(4, "%rest") + "%rest = OpTypeRuntimeArray %f32")
    expect_one(text, "0 error layout-offset", "04680", **VULKAN)


def test_shared_struct_is_reported_once_with_its_first_user():
    more = "%pushed = OpTypePointer PushConstant %data\n%constants = OpVariable %pushed PushConstant"
    text = buffer("%f32 0, %f32 2", after=more)
    (found,) = diagnostics_every_way(text, **VULKAN)
    related = [text.split("\n")[span.line].split()[0] for span, _ in found.related]
    assert related == ["%data", "%buffer"]


def test_physical_pointer_counts_once_a_value_has_its_type():
    def module(body):
        text = f"OpCapability PhysicalStorageBufferAddresses\n{ENTRY}{struct('%node', '%f32 2')}"
        text += f"%link = OpTypePointer PhysicalStorageBuffer %node\n{body}"
        return completed(text).replace("Logical", "PhysicalStorageBuffer64")

    assert findings(module(""), **VULKAN) == []
    expect_one(module("%first = OpConvertUToPtr %link %long0"), "2 error layout-offset", **VULKAN)


@pytest.mark.parametrize(
    "access",
    ["%x = OpLoad %view %raw", "OpStore %raw %zero", "%x = OpUntypedAccessChainKHR %untyped %view %raw %u0"],
)
def test_untyped_access_lays_out_its_type(access):
    after = (
        f"{UNTYPED}{struct('%view', '%f32 2')}%zero = OpConstantNull %view\n"
        "%untyped = OpTypeUntypedPointerKHR StorageBuffer\n"
        f"%raw = OpUntypedAccessChainKHR %untyped %data %buffer\n{access}"
    )
    text = buffer("%f32 0", after=after).replace('"main"', '"main" %buffer')
    expect_one(text, "2 error layout-offset", **VULKAN)


@pytest.mark.parametrize(
    ("storage", "is_allowed_in_1_4"), [("Function", True), ("Private", True), ("Workgroup", False)]
)
def test_forbidden_layout_is_reported_once(storage, is_allowed_in_1_4):
    text = completed(
        f"{ENTRY}{stride(4)}%outer = OpTypeStruct %pair\n%p = OpTypePointer {storage} %outer\n"
        f"%a = OpVariable %p {storage}\n%b = OpVariable %p {storage}"
    )
    expect_one(text, "%p error forbidden-layout", "has `ArrayStride`", **VULKAN)
    assert (findings(text, target_env="vulkan1.1spv1.4") == []) == is_allowed_in_1_4
    assert ("`; Version: 1.4`" in findings(text)[0]) == is_allowed_in_1_4


def test_output_members_have_offsets_only_for_transform_feedback():
    text = f"{struct('%s', '%f32 0')}%p = OpTypePointer Output %s\n%out = OpVariable %p Output\n"
    text += 'OpEntryPoint Vertex %main "main" %out\n'
    expect_one(completed(text), "%out error forbidden-layout", target_env="spv1.6")
    assert findings(completed(text + "OpCapability TransformFeedback"), target_env="spv1.6") == []


@pytest.mark.parametrize(
    ("packing", "expected"),
    [(Packing("std140"), Extent(16, 28)), (Packing("std430"), Extent(16, 28)), (Packing("scalar"), Extent(4, 28))],
)
def test_extent(packing, expected):
    facts = analyse(buffer("%f32 0, %v3f32 16")).facts
    assert packing.extent(facts, facts.type_named("%data")) == expected


def test_deep_and_doubling_types_are_walked_once():
    levels = [struct("%t0", "%f32 2")]
    levels += [struct(f"%t{n}", f"%t{n - 1} 0, %t{n - 1} 16") for n in range(1, 1500)]
    found = [each for each in findings(buffer("%t1499 0", before="".join(levels)), **VULKAN) if "layout" in each]
    assert len(found) == 1 and "of `%t0`" in found[0]


def test_edits_give_what_a_fresh_analysis_gives():
    text = buffer("%pair 0, %m2x3 32 ColMajor 16, %f32 64", "Uniform", stride(16))
    module = analyse(text, editable=True, **VULKAN)
    edits = [
        ("ArrayStride 16", "ArrayStride 48"),
        ("OpConstant %u32 2", "OpConstant %u32 1"),
        ("ColMajor", "RowMajor"),
        ("OpDecorate %data Block", "OpDecorate %data Bloc"),
        ("OpDecorate %data Bloc", "OpDecorate %data Block"),
        ("%buffer = OpVariable %pointer Uniform", "%buffer = OpUndef %pointer"),
    ]
    counts = set()
    for old, new in edits:
        module.diagnostics()
        line, column = next((n, row.index(old)) for n, row in enumerate(text.split("\n")) if old in row)
        module.edit(Span(line, column, line, column + len(old)), new)
        text = text.replace(old, new, 1)
        assert module.diagnostics() == diagnostics_every_way(text, **VULKAN)
        counts.add(len(module.diagnostics()))
    assert len(counts) > 1
