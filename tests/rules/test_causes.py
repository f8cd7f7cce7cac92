"""One mistake gives one error."""

from spirv_ls.syntax.scanner import Span
from tests.support import analyse, check, check_fragment, completed, diagnostics_every_way

WITHOUT_SHADER = """OpCapability Linkage
OpMemoryModel Logical GLSL450
OpDecorate %s Block
%f32 = OpTypeFloat 32
%v2 = OpTypeVector %f32 2
%m2 = OpTypeMatrix %v2 2
%s = OpTypeStruct %f32
%f64 = OpTypeFloat 64
"""


def lines_with_errors(module):
    return [found.span.line for found in module.diagnostics()]


def test_a_lost_capability_is_told_where_it_is_first_needed():
    assert lines_with_errors(analyse(WITHOUT_SHADER)) == [1, 7]


def test_the_next_need_is_told_once_the_first_is_gone():
    module = analyse(WITHOUT_SHADER, editable=True)
    module.diagnostics()
    module.edit(Span(1, 22, 1, 29), "Vulkan")
    assert lines_with_errors(module) == [1, 2, 7]


def test_a_silenced_finding_hides_no_other():
    text = WITHOUT_SHADER.replace("GLSL450", "GLSL450 ; spirv-ls: ignore=missing-capability")
    assert lines_with_errors(analyse(text)) == [2, 7]


def test_a_capability_that_would_not_be_enough_hides_nothing():
    check("""
        OpCapability Linkage
        OpCapability Kernel
        OpMemoryModel Logical OpenCL
        %f32 = OpTypeFloat 32
        %v8 = OpTypeVector %f32 8
        ;                       ^ missing-capability: `Vector16` or `LongVectorEXT`
        %v16 = OpTypeVector %f32 16
        %v5 = OpTypeVector %f32 5
        ;                       ^ missing-capability: `LongVectorEXT`
    """)


def test_a_lost_extension_is_told_once():
    check_fragment("""
        OpCapability FragmentShaderPixelInterlockEXT
        ;            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ missing-extension: SPV_EXT_fragment_shader_interlock
        OpCapability FragmentShaderSampleInterlockEXT
    """)


def test_users_of_a_value_with_the_wrong_result_type_are_not_blamed():
    check_fragment("""
        %x = OpCompositeExtract %u32 %v2 0
        ;                       ^^^^ composite-type
        %y = OpFMul %f32 %x %f0
        %z = OpFMul %f32 %x %u0
        ;                   ^^^ arithmetic-type
    """)


def test_users_of_a_type_that_is_declared_wrongly_are_not_blamed():
    text = completed("%x = OpFAdd %f64 %d0 %d0\n%y = OpFAdd %f32 %f0 %u0").replace("OpTypeFloat 64", "OpTypeFloat 6")
    assert [found.code for found in diagnostics_every_way(text)] == ["type-declaration", "arithmetic-type"]


def test_a_warning_on_a_word_does_not_hide_an_error_there():
    text = completed("OpCapability SubgroupVoteKHR\n%x = OpSubgroupAllKHR %bool %late\n%late = OpUndef %u32")
    assert "defined-too-late" in [found.code for found in diagnostics_every_way(text)]


def test_a_definition_that_comes_too_late_is_told_at_its_first_use():
    check_fragment("""
        %x = OpFNegate %f32 %late
        ;                   ^^^^^ defined-too-late
        %y = OpFNegate %f32 %late
        %late = OpFNegate %f32 %f0
    """)


def test_an_instruction_in_the_wrong_section_is_not_also_blamed_for_its_operands():
    text = completed("").replace("%void = OpTypeVoid", "%x = OpFNegate %f32 %f0\n%void = OpTypeVoid")
    assert [found.code for found in diagnostics_every_way(text)] == ["section-order"]
