import pytest

from tests.rules.shaders import expect, stage
from tests.rules.test_decorations import expect_one, findings
from tests.rules.test_layout import BOUND, ENTRY, UNTYPED, VULKAN, WORKGROUP, buffer, stride, struct
from tests.support import completed

HEAPS = f"""{UNTYPED}OpCapability DescriptorHeapEXT
OpExtension "SPV_EXT_descriptor_heap"
OpEntryPoint GLCompute %main "main" %resources %samplers
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %resources BuiltIn ResourceHeapEXT
OpDecorate %samplers BuiltIn SamplerHeapEXT
OpDecorateId %buffers ArrayStrideIdEXT %size
OpMemberDecorate %slot 0 Offset 0
OpMemberDecorateIdEXT %slot 1 OffsetIdEXT %size
%sampler = OpTypeSampler
%descriptor = OpTypeBufferEXT StorageBuffer
%size = OpConstantSizeOfEXT %u32 %descriptor
%buffers = OpTypeRuntimeArray %descriptor
%slot = OpTypeStruct %sampler %u32
%in_heap = OpTypeUntypedPointerKHR UniformConstant
%in_buffer = OpTypeUntypedPointerKHR StorageBuffer
%resources = OpUntypedVariableKHR %in_heap UniformConstant
%samplers = OpUntypedVariableKHR %in_heap UniformConstant
%chosen = OpUntypedAccessChainKHR %in_heap %buffers %resources %u1
%bytes = OpBufferPointerEXT %in_buffer %chosen
%filter = OpLoad %sampler %samplers
"""


@pytest.mark.parametrize(
    ("storage", "old", "new", "start", "part"),
    [
        ("Uniform", "OpDecorate %buffer Binding 0", "", "%buffer error descriptor-binding", "with `Binding`"),
        ("StorageBuffer", BOUND, "", "%buffer error descriptor-binding", "`DescriptorSet` and `Binding`"),
        ("PushConstant", "%data Block\n", "%data Block\n" + BOUND, "DescriptorSet error descriptor-binding", "06491"),
        ("Uniform", "OpDecorate %data Block", "", "%pointer error block-decoration", "`Block` or `BufferBlock`"),
        ("PushConstant", "OpDecorate %data Block", "", "%pointer error block-decoration", "with `Block`"),
        ("StorageBuffer", "%data Block", "%data BufferBlock", "%pointer error block-decoration", "only for `Uniform`"),
        (
            "Uniform",
            "%data Block",
            "%data Block\nOpDecorate %data GLSLShared",
            "GLSLShared error decoration-unsupported",
            "OpenGL",
        ),
    ],
)
def test_vulkan_resource(storage, old, new, start, part):
    text = buffer("%f32 0", storage)
    assert findings(text, target_env="vulkan1.1") == []
    expect_one(text.replace(old, new), start, part, target_env="vulkan1.1")
    assert findings(text.replace(old, new), target_env="spv1.3") == []


def test_buffer_block_is_no_resource_in_storage_buffer():
    text = buffer("%f32 0", before="OpDecorate %buffer NonWritable")
    assert findings(text, target_env="spv1.3") == []
    expect_one(text.replace("%data Block", "%data BufferBlock"), "%buffer error decoration-target", target_env="spv1.3")


def test_missing_block_is_reported_once_for_a_struct():
    text = buffer("%f32 0", after=BOUND.replace("%buffer", "%other") + "%other = OpVariable %pointer StorageBuffer")
    expect_one(text.replace("OpDecorate %data Block", ""), "%pointer error block-decoration", **VULKAN)


def test_blocks_do_not_nest_at_any_depth():
    text = "OpDecorate %record Block\nOpDecorate %outer Block\n%row = OpTypeArray %record %u2\n"
    text += "%middle = OpTypeStruct %row\n%outer = OpTypeStruct %f32 %middle"
    expect_one(completed(text), "%middle error block-decoration", "member 1")


def test_array_of_blocks_has_no_stride():
    text = f"{ENTRY}{BOUND}OpDecorate %data Block\n{struct('%data', '%f32 0')}%row = OpTypeArray %data %u2\n"
    text += "%p = OpTypePointer Uniform %row\n%buffer = OpVariable %p Uniform\n"
    assert findings(completed(text), **VULKAN) == []
    expect_one(completed(text + stride(16, "%row")), "ArrayStride error forbidden-layout", **VULKAN)


@pytest.mark.parametrize(
    ("head", "second", "aliased", "part"),
    [
        (WORKGROUP, "%data", "%a %b", None),
        (WORKGROUP, "%data", "%a", "`%b` must be `Aliased`"),
        (WORKGROUP, "%u32", "", "`%b` must hold a `Block`"),
        (WORKGROUP + UNTYPED, "%u32", "", None),
        ("", "%data", "%a %b", "only with the capability"),
    ],
)
def test_workgroup_blocks(head, second, aliased, part):
    text = completed(
        head
        + ENTRY.replace('"main"', '"main" %a %b')
        + "".join(f"OpDecorate {name} Aliased\n" for name in aliased.split())
        + f"OpDecorate %data Block\n{struct('%data', '%f32 0')}"
        + f"%p = OpTypePointer Workgroup %data\n%q = OpTypePointer Workgroup {second}\n"
        + "%a = OpVariable %p Workgroup\n%b = OpVariable %q Workgroup"
    )
    found = findings(text, target_env="spv1.6")
    assert [" error block-decoration" in each and part in each for each in found] == ([True] if part else [])


def test_sound_heaps():
    assert findings(completed(HEAPS), **VULKAN) == []


@pytest.mark.parametrize(
    ("old", "new", "start", "part"),
    [
        ("ArrayStrideIdEXT %size", "ArrayStrideIdEXT %u0", "%u0", "cannot be 0"),
        ("OffsetIdEXT %size", "OffsetIdEXT %f0", "%f0", "32-bit integer"),
        ("OpTypeStruct %sampler", "OpTypeStruct %f32", "OffsetIdEXT", "use `Offset`"),
        ("OpTypeBufferEXT StorageBuffer", "OpTypeBufferEXT Private", "Private", "buffer descriptor"),
        ("SizeOfEXT %u32 %descriptor", "SizeOfEXT %u32 %f32", "%f32", "measures an image"),
        ("PointerEXT %in_buffer", "PointerEXT %in_heap", "%in_heap", "`Uniform` or `StorageBuffer`"),
        ("%buffers %resources", "%buffers %samplers", "%chosen", "comes from `%samplers`"),
        ("OpLoad %sampler %samplers", "OpLoad %sampler %resources", "%resources", "11336"),
    ],
)
def test_wrong_heap(old, new, start, part):
    expect_one(completed(HEAPS.replace(old, new)), f"{start} error descriptor-heap", part, **VULKAN)


def test_a_missing_block_is_told_once_however_many_variables_hold_it():
    lines = "OpDecorate %r ArrayStride 4; OpMemberDecorate %s 0 Offset 0; %r = OpTypeRuntimeArray %u32"
    variables = [f"StorageBuffer %s, DescriptorSet 0, Binding {number}" for number in range(2)]
    expect(stage("GLCompute", *variables, lines=f"{lines}; %s = OpTypeStruct %r"), "type-declaration: `Block`")


@pytest.mark.parametrize(
    ("bytes_apart", "finding"), [(0xFFFFFFFF, "warning layout-stride"), (0xFFFFFFFD, "layout-stride")]
)
def test_the_largest_stride_passes_the_reference(bytes_apart, finding):
    lines = f"OpDecorate %s Block; OpDecorate %r ArrayStride {bytes_apart}; OpMemberDecorate %s 0 Offset 0"
    types = "%r = OpTypeRuntimeArray %u32; %s = OpTypeStruct %r"
    expect(stage("GLCompute", "StorageBuffer %s, DescriptorSet 0, Binding 0", lines=f"{lines}; {types}"), finding)
