import pytest

from tests.support import check_fragment, completed, diagnostics_every_way


@pytest.mark.parametrize(
    ("fragment", "remedy", "code"),
    [
        ("%u8 = OpTypeInt 8 0", "OpCapability Int8", "missing-capability"),
        ("%f16 = OpTypeFloat 16", "OpCapability StorageUniform16", "missing-capability"),
        ("%f16 = OpTypeFloat 16", 'OpExtension "SPV_AMD_gpu_shader_half_float"', "missing-capability"),
        (
            "%v8 = OpTypeVector %f32 8",
            'OpCapability LongVectorEXT\nOpExtension "SPV_EXT_long_vector"',
            "missing-capability",
        ),
        ("%line = OpTypeImage %f32 1D 0 0 0 1 Unknown", "OpCapability Image1D", "missing-capability"),
        ("OpCapability RayQueryKHR", 'OpExtension "SPV_KHR_ray_query"', "missing-extension"),
        ("; Version: 1.2\nOpCapability MultiView", 'OpExtension "SPV_KHR_multiview"', "missing-extension"),
        (
            '; Version: 1.5\n%notes = OpExtInstImport "NonSemantic.Notes"',
            'OpExtension "SPV_KHR_non_semantic_info"',
            "missing-extension",
        ),
    ],
)
def test_what_is_lacking_can_be_declared(fragment, remedy, code):
    assert [found.code for found in diagnostics_every_way(completed(fragment))] == [code]
    check_fragment(f"{fragment}\n{remedy}")


@pytest.mark.parametrize(
    ("fragment", "right", "wrong", "code"),
    [
        ("OpCapability GroupNonUniform", "1.3", "1.2", "version-too-old"),
        ('OpModuleProcessed "x"', "1.1", "1.0", "version-too-old"),
        ('OpExtension "SPV_EXT_mesh_shader"', "1.4", "1.3", "version-too-old"),
        ("OpDecorate %block BufferBlock\n%block = OpTypeStruct %u32", "1.3", "1.4", "version-too-new"),
    ],
)
def test_versions(fragment, right, wrong, code):
    check_fragment(f"; Version: {right}\n{fragment}")
    assert [found.code for found in diagnostics_every_way(completed(f"; Version: {wrong}\n{fragment}"))] == [code]


def test_cooperative_matrices_in_shaders_need_the_vulkan_memory_model():
    check_fragment("""
        OpCapability CooperativeMatrixKHR
        ;            ^^^^^^^^^^^^^^^^^^^^ missing-capability: `VulkanMemoryModel`
        OpExtension "SPV_KHR_cooperative_matrix"
    """)


def test_vulkan_rounds_only_for_16_bit_storage():
    text = completed("OpDecorate %narrow FPRoundingMode RTE\n%narrow = OpFConvert %f32 %d0")
    for target, expected in (("vulkan1.3", True), ("spv1.6", False)):
        found = diagnostics_every_way(text, target_env=target)
        assert any("`StorageBuffer16BitAccess`" in each.message for each in found) == expected


@pytest.mark.parametrize(
    ("target", "declared", "is_taken"),
    [
        ("vulkan1.3", "Int64", True),
        ("vulkan1.3", "Linkage", False),
        ("vulkan1.0", "Groups", False),
        ("vulkan1.0", 'Groups\nOpExtension "SPV_AMD_shader_ballot"', True),
        ("opengl4.5", "AtomicStorage", True),
        ("opencl1.2", "Int64", True),
        ("opencl2.2embedded", "Int64", False),
        ("opencl1.2", "Pipes", False),
        ("opencl2.1", "Pipes", True),
        ("opencl2.2", "Matrix", False),
        ("opencl1.2", "Image1D", False),
        ("opencl1.2", "ImageBasic\nOpCapability Image1D", True),
        ("opencl1.2", "ImageBasic\nOpCapability ImageReadWrite", False),
        ("opencl1.2", 'BitInstructions\nOpExtension "SPV_KHR_bit_instructions"', True),
    ],
)
def test_targets(target, declared, is_taken):
    found = diagnostics_every_way(f"OpCapability {declared}\nOpMemoryModel Logical Simple", target_env=target)
    assert ("target-capability" not in {each.code for each in found}) == is_taken
