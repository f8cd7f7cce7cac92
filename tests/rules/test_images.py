import pytest

from tests.rules.stages import check_lines, entry_point, marked
from tests.support import check, completed, diagnostics_every_way

SETUP = """
OpCapability ImageQuery
OpCapability SparseResidency
OpCapability MinLod
OpCapability ImageGatherExtended
OpCapability InputAttachment
OpCapability Sampled1D
%v4f32 = OpTypeVector %f32 4
%v4u32 = OpTypeVector %u32 4
%sparse = OpTypeStruct %u32 %v4f32
%sampler = OpTypeSampler
%p_texel = OpTypePointer Image %f32
%v4 = OpConstantNull %v4f32
%any_offset = OpUndef %v2u32
%filter = OpUndef %sampler
"""
TEXTURE, STORAGE, CUBE = "%f32 2D 0 0 0 1 Unknown", "%f32 2D 0 0 0 2 R32f", "%f32 Cube 0 0 0 1 Unknown"
LAYERS, SAMPLES = "%f32 2D 0 1 0 1 Unknown", "%f32 2D 0 0 1 1 Unknown"


def with_image(fields):
    """`%i` is such an image, and `%s` the same with a sampler, if it can have one."""
    sampled = "%combined = OpTypeSampledImage %image\n%s = OpUndef %combined\n" * (fields.split()[5] == "1")
    return f"{SETUP}%image = OpTypeImage {fields}\n%i = OpUndef %image\n{sampled}"


@pytest.mark.parametrize(
    ("lines", "finding"),
    [
        ("%t = OpTypeImage [%bool] 2D 0 0 0 1 Unknown", "image-declaration: numeric scalar"),
        ("%t = OpTypeImage %f32 2D [3] 0 0 1 Unknown", "image-declaration: Depth must be `0`, `1` or `2`"),
        ("%t = OpTypeImage %f32 SubpassData 0 0 0 [1] Unknown", "image-declaration: for `SubpassData`"),
        ("%t = OpTypeImage %f32 2D 0 0 [1] 2 R32f", "missing-capability: `StorageImageMultisample`"),
        ("%t = OpTypeSampledImage [%f32]", "image-declaration: needs an `OpTypeImage`"),
        (f"%t = OpTypeImage {STORAGE}\n%c = OpTypeSampledImage [%t]", "image-declaration: a storage image"),
        (
            "OpCapability SampledBuffer\n%t = OpTypeImage %f32 Buffer 0 0 0 1 Unknown\n%c = OpTypeSampledImage [%t]",
            "image-declaration: `; Version: 1.5`",
        ),
    ],
)
def test_declarations(lines, finding):
    check_lines(SETUP, lines, finding)


@pytest.mark.parametrize(
    ("fields", "line", "finding"),
    [
        (TEXTURE, "OpImageSampleImplicitLod %v4f32 %s %v3 MinLod|Bias %f0 %f0", ""),
        (TEXTURE, "OpImageSampleImplicitLod %v4f32 [%i] %v2", "image-type: an `OpTypeSampledImage`"),
        (TEXTURE, "OpImageSampleImplicitLod [%v4u32] %s %v2", "image-type: Sampled Type, `f32`"),
        (LAYERS, "OpImageSampleImplicitLod %v4f32 %s [%v2]", "image-type: at least 3 components"),
        (SAMPLES, "OpImageSampleImplicitLod %v4f32 [%s] %v2", "image-kind: whose MS is `0`"),
        (CUBE, "OpImageSampleProjImplicitLod %v4f32 [%s] %v4", "image-kind: whose Dim"),
        (TEXTURE, "OpImageSampleDrefImplicitLod [%v4f32] %s %v2 %f0", "image-type: an integer or float scalar"),
        (TEXTURE, "OpImageSampleDrefImplicitLod %f32 %s %v2 [%d0]", "image-type: an `f32` for Dref"),
        (TEXTURE, "OpImageSparseSampleImplicitLod %sparse %s %v2", ""),
        (TEXTURE, "OpImageSparseSampleImplicitLod [%v4f32] %s %v2", "image-type: residency code"),
        (TEXTURE, "OpImageSparseSampleDrefImplicitLod [%sparse] %s %v2 %f0", "image-type: member 1"),
        (TEXTURE, "[OpImageSparseSampleProjImplicitLod] %sparse %s %v3", "version-too-old: reserved"),
        (TEXTURE, "OpImageSampleImplicitLod %v4f32 %s %v2 [Lod] %f0", "image-operands: does not go with"),
        (TEXTURE, "OpImageSampleExplicitLod %v4f32 %s %v2 Lod [%u0]", "image-type: an `f32` for `Lod`"),
        (TEXTURE, "OpImageSampleExplicitLod %v4f32 %s %v2 [Lod|Grad] %f0 %v2 %v2", "image-operands: choose one"),
        (TEXTURE, "OpImageSampleExplicitLod %v4f32 %s %v2 ConstOffset|Grad %v2 [%v3] %uv2", "image-type: each axis"),
        (TEXTURE, "OpImageFetch %v4f32 %i %uv2 ConstOffset [%any_offset]", "image-type: must be a constant"),
        (TEXTURE, "OpImageFetch %v4f32 %i %uv2 [Sample] %u0", "image-kind: whose MS is `1`"),
        (TEXTURE, "OpImageFetch %v4f32 %i %uv2 [SignExtend]", "image-operands: gives an integer"),
        (SAMPLES, "[OpImageFetch] %v4f32 %i %uv2", "image-operands: needs the image operand `Sample`"),
        (CUBE, "OpImageFetch %v4f32 [%i] %uv2", "image-kind: a `Cube` image"),
        (CUBE, "OpImageGather %v4f32 %s %v3 %u0 [Offset] %uv2", "image-kind: a `Cube` image"),
        (TEXTURE, "OpImageGather %v4f32 %s %v2 %u0 ConstOffsets [%uv2]", "image-type: an array of 4"),
        (TEXTURE, "OpImageGather %v4f32 %s %v2 [%f0]", "image-type: for Component"),
        (STORAGE, "OpImageRead %f32 %i %uv2", ""),
        (TEXTURE, "OpImageRead %v4f32 [%i] %uv2", "image-kind: whose Sampled"),
        ("%f32 1D 0 0 0 2 R32f", "OpImageRead %f32 [%i] %u0", "missing-capability: `Image1D`"),
        ("%f32 SubpassData 0 0 0 2 Unknown", "OpImageRead %v4f32 %i [%any_offset]", "image-type: (0, 0)"),
        (CUBE, "OpImageQuerySizeLod %v2u32 %i %u0", ""),
        (LAYERS, "OpImageQuerySizeLod [%v2u32] %i %u0", "image-type: 3 components for an arrayed `2D` image"),
        (TEXTURE, "OpImageQuerySize %v2u32 [%i]", "image-kind: use `OpImageQuerySizeLod`"),
        (TEXTURE, "OpImageQuerySamples %u32 [%i]", "image-kind: whose MS is `1`"),
        (TEXTURE, "OpImageQueryLod [%f32] %s %v2", "image-type: two floats"),
        (TEXTURE, "OpImage [%combined] %s", "image-type: the image in `%s`"),
        (TEXTURE, "OpSampledImage %combined %i [%i]", "image-type: an `OpTypeSampler`"),
    ],
)
def test_instructions(fields, line, finding):
    check_lines(with_image(fields), f"%r = {line}", finding, target_env="spv1.6")


@pytest.mark.parametrize(
    ("lines", "finding"),
    [
        ("OpImageWrite %i %uv2 [%u0]", "image-type: Sampled Type, `f32`"),
        ("%r = OpImageTexelPointer %p_texel %variable %uv2 %u0", ""),
        ("%r = OpImageTexelPointer %p_texel %variable %uv2 [%u1]", "image-type: the constant 0"),
        ("%r = OpImageTexelPointer %p_texel %variable [%u0] %u0", "image-type: 2 components"),
        ("%r = OpImageTexelPointer %p_texel [%i] %uv2 %u0", "image-type: a pointer to an `OpTypeImage`"),
    ],
)
def test_storage_images(lines, finding):
    variable = "%p_image = OpTypePointer UniformConstant %image\n%variable = OpVariable %p_image UniformConstant"
    check_lines(with_image(STORAGE) + variable, lines, finding)


@pytest.mark.parametrize(
    ("fields", "lines", "finding"),
    [
        (TEXTURE, "%t = OpTypeImage [%f64] 2D 0 0 0 1 Unknown", "image-declaration: 04656"),
        (TEXTURE, "%t = OpTypeImage %f32 2D 0 0 0 [0] Unknown", "image-declaration: 04657"),
        (TEXTURE, "%t = OpTypeImage %f32 2D 0 0 0 2 [R32ui]", "image-declaration: 04965"),
        ("%u32 2D 0 0 0 2 R32i", "%r = OpImageRead %v4u32 [%i] %uv2", "image-operands: 04965"),
        ("%u32 2D 0 0 0 2 R32i", "%r = OpImageRead %v4u32 %i %uv2 SignExtend", ""),
        (STORAGE, "%r = OpImageRead [%f32] %i %uv2", "image-type: 04780"),
        (STORAGE, "%r = OpImageQueryLevels %u32 [%i]", "image-kind: 04659"),
        ("%f32 2D 0 0 0 2 Unknown", "OpImageWrite [%i] %uv2 %v4", "missing-capability: WriteWithoutFormat"),
        ("%f32 3D 0 0 0 1 Unknown", "%r = OpImageSampleDrefImplicitLod %f32 [%s] %v3 %f0", "image-kind: 04777"),
        (TEXTURE, "%n = OpIAdd %u32 %u0 %u1\n%r = OpImageGather %v4f32 %s %v2 [%n]", "image-type: 04664"),
        (TEXTURE, "%r = OpImageFetch %v4f32 %i %uv2 [Offset] %any_offset", "image-operands: 10213"),
    ],
)
def test_for_vulkan(fields, lines, finding):
    setup = entry_point("Fragment") + with_image(fields)
    check_lines(setup, lines, finding, target_env="vulkan1.3")
    check_lines(setup, lines.replace("[", "").replace("]", ""), target_env="spv1.6")


@pytest.mark.parametrize(
    ("fields", "line", "finding"),
    [
        ("%void 2D 0 0 0 0 Unknown ReadOnly", "%r = OpImageRead %v4f32 %i %at", ""),
        ("%void 2D 1 0 0 0 Unknown ReadOnly", "%r = OpImageRead [%v4f32] %i %at", "image-type: a float scalar"),
        ("%void 2D 0 0 0 0 Unknown WriteOnly", "OpImageWrite %i %at %at [None]", "image-operands: in OpenCL"),
        ("[%f32] 2D 0 0 0 0 Unknown ReadOnly", "", "image-declaration: must be `void`"),
        ("%void 3D 0 [1] 0 0 Unknown ReadOnly", "", "image-declaration: Arrayed must be `0`"),
    ],
)
def test_for_opencl(fields, line, finding):
    text = (
        "OpCapability Kernel\nOpCapability Addresses\nOpCapability ImageBasic\nOpCapability Linkage\n"
        "OpMemoryModel Physical64 OpenCL\n%void = OpTypeVoid\n%f32 = OpTypeFloat 32\n%v4f32 = OpTypeVector %f32 4\n"
        f"%at = OpConstantNull %v4f32\n%image = OpTypeImage {fields}\n%signature = OpTypeFunction %void %image\n"
        f"%f = OpFunction %void None %signature\n%i = OpFunctionParameter %image\n%entry = OpLabel\n{line}\n"
        "OpReturn\nOpFunctionEnd"
    )
    check(marked(text, finding), target_env="opencl2.0")


@pytest.mark.parametrize(
    ("lines", "finding"),
    [
        ("%copy = OpCopyObject %combined %joined", ""),
        ("%box = OpTypeStruct %combined\n%r = OpCompositeConstruct %box [%joined]", "sampled-image-use: pass on"),
        ("OpBranch %next\n%next = OpLabel\n%r = OpImage %image [%joined]", "sampled-image-use: another block"),
    ],
)
def test_where_a_joined_image_may_go(lines, finding):
    check_lines(
        with_image(TEXTURE) + 'OpName %joined "j"\n%joined = OpSampledImage %combined %i %filter', lines, finding
    )


def test_depth_need_not_match_when_joining():
    other = "%other = OpTypeImage %f32 2D {} 1 Unknown\n%o = OpUndef %other\n%r = OpSampledImage %combined {} %filter"
    check_lines(with_image(TEXTURE), other.format("1 0 0", "%o"))
    check_lines(with_image(TEXTURE), other.format("0 1 0", "[%o]"), "image-type: an image like `%image`")


def test_broken_image_type_is_not_blamed_again_at_its_uses():
    text = completed(with_image("%f32 2D 0 2 0 1 Unknown") + "%r = OpImageSampleImplicitLod %v4f32 %s %f0")
    assert [found.code for found in diagnostics_every_way(text)] == ["image-declaration"]


@pytest.mark.parametrize(
    ("line", "finding"),
    [
        ("OpImageSampleWeightedQCOM %v4f32 %plain %v2 %set_aside", ""),
        ("OpImageSampleWeightedQCOM %v4f32 %plain %v2 [%plain]", "image-processing: which `%photo` is not"),
        ("OpImageSampleWeightedQCOM %v4f32 %plain %v2 [%s]", "image-processing: comes from `OpUndef`"),
        ("OpImageSampleImplicitLod %v4f32 [%set_aside] %v2", "image-processing: `%weights` is decorated"),
    ],
)
def test_weights_are_set_aside(line, finding):
    setup = """
OpCapability TextureSampleWeightedQCOM
OpExtension "SPV_QCOM_image_processing"
OpDecorate %weights WeightTextureQCOM
%p_combined = OpTypePointer UniformConstant %combined
%photo = OpVariable %p_combined UniformConstant
%weights = OpVariable %p_combined UniformConstant
%plain = OpLoad %combined %photo
%set_aside = OpLoad %combined %weights"""
    check_lines(with_image(TEXTURE) + setup, f"%r = {line}", finding)
