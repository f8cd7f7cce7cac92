import pytest

from spirv_ls.syntax.scanner import Span
from tests.support import analyse, check, check_fragment, completed, diagnostics_every_way

VARIABLE = "%p_private = OpTypePointer Private %u32\n%private = OpVariable %p_private Private\n"
KERNEL = """
OpCapability Kernel
OpCapability Addresses
OpCapability Linkage
OpMemoryModel Physical64 OpenCL
{}
%void = OpTypeVoid
%u32 = OpTypeInt 32 0
%f32 = OpTypeFloat 32
%p_global = OpTypePointer CrossWorkgroup %u32
%u1 = OpConstant %u32 1
%f1 = OpConstant %f32 1
%counter = OpVariable %p_global CrossWorkgroup %u1
%procedure = OpTypeFunction %void
%external = OpFunction %void None %procedure
OpFunctionEnd
%main = OpFunction %void None %procedure
%entry = OpLabel
%converted = OpConvertFToU %u32 %f1
%sum = OpFAdd %f32 %f1 %f1
%ratio = OpFDiv %f32 %f1 %f1
OpReturn
OpFunctionEnd
"""
IMPORTED = 'OpDecorate %external LinkageAttributes "external" Import\n'


def findings(text, **settings):
    """Each as the word that it is on, its severity, its code and its message."""
    lines = text.split("\n")
    return [
        f"{lines[d.span.line][d.span.column : d.span.end_column]} {d.severity.name.lower()} {d.code}: {d.message}"
        for d in diagnostics_every_way(text, **settings)
    ]


def expect_one(text, start, part="", **settings):
    (found,) = findings(text, **settings)
    assert found.startswith(start) and part in found, found


@pytest.mark.parametrize(
    ("line", "start", "part"),
    [
        ("OpDecorate %pair Block", "%pair error decoration-target", "a struct type"),
        ("OpDecorate %u1 SpecId 0", "%u1 error decoration-target", "specialization constant"),
        ("OpDecorate %record ArrayStride 4", "%record error decoration-target", "an array or pointer type"),
        ("OpDecorate %u32 RelaxedPrecision", "%u32 error decoration-target", "anything but a type"),
        ("OpDecorate %entry Uniform", "%entry error decoration-target", "is a label"),
        ("OpDecorate %main Uniform", "%main error decoration-target", "is a function"),
        ("OpDecorate %u1 NoSignedWrap", "%u1 error decoration-target", "integer addition"),
        ("OpDecorate %u1 Restrict", "%u1 error decoration-target", "a pointer parameter"),
        ("OpDecorate %private NonReadable", "%private error decoration-target", "a storage image"),
        ("OpMemberDecorate %record 0 Binding 0", "Binding error decoration-target", "struct member"),
        ("OpMemberDecorate %record 2 Offset 0", "2 error no-such-member", "has 2 members"),
        ("OpMemberDecorate %pair 0 Offset 0", "%pair error no-such-member", "only a struct"),
        ('OpMemberName %record 2 "z"', "2 error no-such-member", "counted from 0"),
        ("OpDecorate %private UniformId %u2", "UniformId error decoration-form", "use `OpDecorateId`"),
        ("OpDecorateId %private Uniform", "Uniform error decoration-form", "use `OpDecorate`"),
        ("OpDecorateString %private Uniform", "Uniform warning decoration-form", "takes no string"),
        ('OpMemberDecorateString %record 2 UserSemantic "z"', "2 warning no-such-member", "has 2 members"),
        ("OpDecorateId %u2 UniformId %u2", "%u2 error decoration-value", "before `%u2`"),
        ("OpDecorateId %u1 UniformId %u2", "%u2 error decoration-value", "before `%u1`"),
    ],
)
def test_misplaced_decoration(line, start, part):
    expect_one(completed(f"{line}\n{VARIABLE}"), start, part)


@pytest.mark.parametrize(
    "lines",
    [
        "OpDecorate %record Block\nOpMemberDecorate %record 1 NonReadable",
        "OpDecorate %private NonWritable",
        "OpDecorateId %private UniformId %u2",
        'OpDecorateString %private UserSemantic "a"\nOpDecorateString %private UserSemantic "b"',
        "OpDecorate %group RelaxedPrecision\n%group = OpDecorationGroup\nOpGroupMemberDecorate %group %record 0",
    ],
)
def test_sound_decorations(lines):
    check_fragment(f"{lines}\n{VARIABLE}")


def test_private_variable_is_read_only_from_version_1_4():
    text = completed(f"; Version: 1.3\nOpDecorate %private NonWritable\n{VARIABLE}")
    expect_one(text, "%private error decoration-target", "only from SPIR-V 1.4")


def test_repeats_and_conflicts_are_reported_at_the_later_one():
    check_fragment("""
        OpMemberDecorate %record 0 Offset 0
        OpMemberDecorate %record 1 Offset 0
        OpMemberDecorate %record 0 Offset 0
        ;                          ^^^^^^ decoration-repeated: member 0 of `%record`
        OpDecorate %local Restrict
        OpDecorate %local Aliased
        ;                 ^^^^^^^ decoration-conflict: both `Restrict` and `Aliased`
        %local = OpVariable %p_u32 Function
    """)


@pytest.mark.parametrize(
    ("carried", "applying", "start"),
    [
        ("Block", "OpGroupDecorate %group %pair", "%pair error decoration-target"),
        ("Binding 0", "OpGroupDecorate %group %pair", "%pair warning decoration-target"),
        ("NonReadable", "OpGroupDecorate %group %private", "%private error decoration-target"),
        ("Uniform", "OpGroupMemberDecorate %group %record 0", "%record error decoration-target"),
        ("Offset 0", "OpGroupMemberDecorate %group %record 0 %record 5", "5 error no-such-member"),
        ("Uniform", "OpGroupDecorate %group %u1 %u1", "%u1 error decoration-group"),
        ("Uniform", "%other = OpDecorationGroup\nOpGroupDecorate %group %other", "%other error decoration-group"),
        ("Uniform", "OpDecorateId %group UniformId %u2", "%group error decoration-group"),
        ("Uniform", "OpGroupDecorate %group %u1\nOpDecorate %group Block", "%group warning decoration-group"),
        ("Uniform", "OpGroupDecorate %group %u1\nOpDecorate %u1 Uniform", "Uniform warning decoration-repeated"),
    ],
)
def test_group(carried, applying, start):
    expect_one(completed(f"OpDecorate %group {carried}\n%group = OpDecorationGroup\n{applying}\n{VARIABLE}"), start)


def test_transforms_need_the_flags_that_they_build_on():
    check_fragment("""
        OpCapability FloatControls2
        OpExtension "SPV_KHR_float_controls2"
        OpDecorate %a FPFastMathMode AllowTransform|AllowContract|AllowReassoc
        OpDecorate %b FPFastMathMode AllowTransform|AllowReassoc
        ;                            ^^^^^^^^^^^^^^^^^^^^^^^^^^^ decoration-value: `AllowContract`
        %a = OpFAdd %f32 %f0 %f0
        %b = OpFAdd %f32 %f0 %f0
    """)


@pytest.mark.parametrize(
    ("storage", "stored", "body", "part"),
    [
        ("Output", "%f16", "%x = OpFConvert %f16 %f0\nOpStore %out %x\n%y = OpFConvert %f32 %x", None),
        ("Private", "%f16", "%x = OpFConvert %f16 %f0\nOpStore %out %x", "not `Private`"),
        ("Output", "%f32", "%x = OpFConvert %f32 %d0\nOpStore %out %x", "stored as `f16`"),
        ("Output", "%f16", "%x = OpFConvert %f16 %f0\n%y = OpFNegate %f16 %x", "only be stored"),
        ("Output", "%f16", "%x = OpConvertUToF %f16 %u0", "comes from `OpConvertUToF`"),
    ],
)
def test_rounding_in_a_shader(storage, stored, body, part):
    text = completed(
        'OpCapability Float16\nOpCapability StorageInputOutput16\nOpName %x "x"\nOpDecorate %x FPRoundingMode RTE\n'
        f"%f16 = OpTypeFloat 16\n%p = OpTypePointer {storage} {stored}\n%out = OpVariable %p {storage}\n{body}"
    )
    if part is None:
        check(text)
    else:
        expect_one(text, "%x error rounding-mode", part)


@pytest.mark.parametrize(
    ("lines", "start", "part"),
    [
        (IMPORTED + "OpDecorate %sum FPRoundingMode RTP", "%sum error rounding-mode", "a conversion"),
        (IMPORTED + "OpDecorate %ratio FPRoundingMode RTP", "%ratio error rounding-mode", "RoundedDivideSqrtINTEL"),
        ("OpDecorate %converted FPRoundingMode RTP", "%external error linkage", "has no body"),
        (IMPORTED.replace("Import", "Export"), "Export error linkage", "must be `Import`"),
        (IMPORTED + 'OpDecorate %main LinkageAttributes "m" Import', "Import error linkage", "has a body"),
        (IMPORTED + 'OpDecorate %counter LinkageAttributes "c" Import', "%u1 error linkage", "initializer"),
        (
            f'OpEntryPoint Kernel %main "m"\n{IMPORTED}OpDecorate %main LinkageAttributes "m" Export',
            "%main error linkage",
            "is an entry point",
        ),
    ],
)
def test_kernel(lines, start, part):
    expect_one(KERNEL.format(lines), start, part)


def test_half_typed_linkage_gives_no_further_error():
    assert len(findings(KERNEL.format("OpDecorate %external LinkageAttributes"))) == 1


@pytest.mark.parametrize("line", ["OpDecorate %private Coherent", "OpMemberDecorate %record 0 Volatile"])
def test_vulkan_memory_model_has_no_coherence_decorations(line):
    text = completed(f"OpCapability VulkanMemoryModel\n{line}\n{VARIABLE}").replace("GLSL450", "Vulkan")
    expect_one(text, f"{line.split()[-1]} error decoration-unsupported", "on each access")


def test_a_shared_decoration_is_checked_again_when_another_joins_it():
    text = completed("OpDecorate %x NoContraction\n%x = OpFAdd %f32 %f0 %f0")
    module, line = analyse(text, editable=True), text.split("\n").index("OpDecorate %x NoContraction")
    assert module.diagnostics() == []
    module.edit(Span(line, 0, line, 0), "OpDecorate %x NoContraction\n")
    assert [(found.span.line, found.code) for found in module.diagnostics()] == [(line + 1, "decoration-repeated")]
