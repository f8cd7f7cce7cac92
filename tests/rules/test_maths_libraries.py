import pytest

from spirv_ls.spec.grammar import bundled_grammar
from tests.rules.extended_calls import call
from tests.support import check, check_fragment, completed, diagnostics_every_way

GLSL = """
%glsl = OpExtInstImport "GLSL.std.450"
%v4f32 = OpTypeVector %f32 4
%m2x2 = OpTypeMatrix %v2f32 2
%v4 = OpConstantNull %v4f32
%m22 = OpConstantNull %m2x2
%floats = OpTypeStruct %f32 %f32
%mixed = OpTypeStruct %f32 %i32
%float_cell = OpVariable %p_f32 Function
%int_cell = OpVariable %p_u32 Function
"""

KERNEL = """
OpCapability Kernel
OpCapability Addresses
OpCapability Linkage
OpCapability Int8
OpCapability Int64
OpCapability Float16
{extension}
%cl = OpExtInstImport "OpenCL.std"
OpMemoryModel {addressing} OpenCL
%void = OpTypeVoid
%u8 = OpTypeInt 8 0
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%v2u32 = OpTypeVector %u32 2
%v2f32 = OpTypeVector %f32 2
%v3f32 = OpTypeVector %f32 3
%v4f32 = OpTypeVector %f32 4
%p_f16 = OpTypePointer CrossWorkgroup %f16
%p_f32 = OpTypePointer CrossWorkgroup %f32
%p_u32 = OpTypePointer CrossWorkgroup %u32
%p_u8 = OpTypePointer CrossWorkgroup %u8
%p_table = OpTypePointer UniformConstant %f32
%p_text = OpTypePointer UniformConstant %u8
%i = OpUndef %u32
%size = OpUndef %u64
%h = OpUndef %f16
%f = OpUndef %f32
%i2 = OpUndef %v2u32
%f2 = OpUndef %v2f32
%f3 = OpUndef %v3f32
%f4 = OpUndef %v4f32
%halves = OpUndef %p_f16
%floats = OpUndef %p_f32
%ints = OpUndef %p_u32
%bytes = OpUndef %p_u8
%table = OpUndef %p_table
%text = OpUndef %p_text
%procedure = OpTypeFunction %void
%main = OpFunction %void None %procedure
%entry = OpLabel
{call}
OpReturn
OpFunctionEnd
"""


def kernel(line, addressing="Physical64", extension=""):
    return KERNEL.format(call=line, addressing=addressing, extension=extension)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("%f64 Sqrt %d0", "%u32! Sqrt %u0", "`Sqrt` gives a float scalar or vector"),
        ("%f32 Sin %f0", "%f64! Sin %d0", "16- or 32-bit"),
        ("%v2f32 FMax %v2 %v2", "%v2f32 FMax %v2 %f0!", "its result type `vec2<f32>` for `y`, but `%f0` is `f32`"),
        ("%f32 Fma %f0 %f0 %f0", "%f64! Fma %f0 %f0 %f0", "gives the type of its operands, `f32`"),
        ("%u32 SMax %i0 %u0", "%u32 SMax %i0 %long0!", "the width of its result type"),
        ("%u64 FindILsb %long0", "%u64! FindUMsb %long0", "32-bit"),
        ("%f32 Determinant %m22", "%f32 Determinant %m23!", "square"),
        ("%m2x2 MatrixInverse %m22", "%m2x3! MatrixInverse %m23", "square"),
        ("%f32 Modf %f0 %float_cell", "%f32 Modf %f0 %int_cell!", "a pointer to its result type"),
        ("%f32 Frexp %f0 %int_cell", "%f32 Frexp %f0 %float_cell!", "32-bit integers"),
        ("%floats ModfStruct %f0", "%mixed! ModfStruct %f0", "of one type"),
        ("%mixed FrexpStruct %f0", "%mixed FrexpStruct %d0!", "first member"),
        ("%v2f32 Ldexp %v2 %uv2", "%v2f32 Ldexp %v2 %u0!", "dimensions"),
        ("%f32 Length %v3", "%f64 Length %v3!", "components of its result type `f64`"),
        ("%f32 Distance %v3 %v3", "%f32 Distance %v3 %v2!", "as many components as `vec3<f32>`"),
        ("%v3f32 Cross %v3 %v3", "%v2f32! Cross %v2 %v2", "3 components"),
        ("%v3f32 Refract %v3 %v3 %d0", "%v3f32 Refract %v3 %v3 %v3!", "a float scalar for `eta`"),
        ("%u32 PackUnorm4x8 %v4", "%u32 PackHalf2x16 %v4!", "a vector of 2 32-bit floats"),
        ("%v2u32 UnpackDouble2x32 %d0", "%v2f32! UnpackSnorm4x8 %u0", "a vector of 4 32-bit floats"),
    ],
)
def test_glsl(right, wrong, message):
    check_fragment(GLSL + call("%glsl", right))
    check_fragment(GLSL + call("%glsl", wrong, message))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("%f16 native_sin %h", "%u32! half_sin %i", "a float scalar or vector"),
        ("%u32 s_clamp %i %i %i", "%u32 u_clamp %i %size! %i", "its result type `u32` for `minval`"),
        ("%u32 u_mul24 %i %i", "%u64! u_mul24 %size %size", "32-bit"),
        ("%f32 sincos %f %floats", "%f32 sincos %f %table!", "a pointer into `Generic`"),
        ("%f32 remquo %f %f %ints", "%v2f32 remquo %f2 %f2 %ints!", "one for each component"),
        ("%v2u32 ilogb %f2", "%u32 ilogb %f2!", "dimensions"),
        ("%f32 pown %f %i", "%f32 pown %f %size!", "32-bit integers"),
        ("%f32 nan %i", "%f32 nan %size!", "width"),
        ("%u64 u_upsample %i %i", "%u64 s_upsample %i %size!", "half the width"),
        ("%v4f32 cross %f4 %f4", "%v2f32! cross %f2 %f2", "3 or 4 components"),
        ("%f32 distance %f3 %f3", "%f32 distance %f3 %f2!", "the type of its first operand"),
        ("%f32 select %f %f %i", "%f32 select %f %f %f!", "an integer scalar or vector for `c`"),
        ("%v2f32 shuffle %f4 %i2", "%v2f32 shuffle %f3! %i2", "2, 4, 8 or 16 components"),
        ("%v2f32 shuffle2 %f4 %f4 %i2", "%v2f32 shuffle2 %f4 %f2! %i2", "the type of its first operand"),
        ("%v2f32 vloadn %size %table 2", "%v2f32 vloadn %size %table 3!", "loads 3 components"),
        ("%f32 vload_half %size %halves", "%f32 vload_half %i! %halves", "a 64-bit integer"),
        ("%void vstoren %f2 %size %floats", "%void vstoren %f2 %size %ints!", "the component type of its data"),
        ("%void vstore_half_r %f %size %halves RTZ", "%void vstore_half %h! %size %halves", "32- or 64-bit floats"),
        ("%void prefetch %ints %size", "%void prefetch %table! %size", "`CrossWorkgroup`"),
        ("%u32 printf %text %f2 %i", "%u32 printf %table!", "8-bit integers"),
    ],
)
def test_opencl(right, wrong, message):
    check(kernel(call("%cl", right)))
    check(kernel(call("%cl", wrong, message)))


@pytest.mark.parametrize(("name", "imported"), [("GLSL.std.450", "%glsl"), ("OpenCL.std", "%cl")])
def test_every_instruction_refuses_booleans(name, imported):
    for op in bundled_grammar().instruction_set(name).instructions.values():
        operands = [{"IdRef": "%true", "LiteralInteger": "2"}.get(slot.kind.name, "RTE") for slot in op.slots]
        text = f'{imported} = OpExtInstImport "{name}"\n' + call(imported, " ".join(["%bool", op.name, *operands]))
        assert {"extended-type", "version-too-old"} & {d.code for d in diagnostics_every_way(completed(text))}, op.name


def test_offsets_follow_the_addressing_model():
    check(kernel(call("%cl", "%f32 vload_half %i %halves"), "Physical32"))
    logical = diagnostics_every_way(kernel(call("%cl", "%f32 vload_half %i %halves"), "Logical"))
    assert any("needs a physical addressing model" in found.message for found in logical)


def test_an_extension_lets_a_format_be_in_global_memory():
    check(kernel(call("%cl", "%u32 printf %bytes!", "a pointer into `UniformConstant` for")))
    extension = 'OpExtension "SPV_EXT_relaxed_printf_string_address_space"'
    check(kernel(call("%cl", "%u32 printf %bytes"), extension=extension))


def test_arguments_are_values():
    check(kernel(call("%cl", "%u32 printf %text %f32!", "is the type", "not-a-value")))
    amd = '%amd = OpExtInstImport "SPV_AMD_shader_trinary_minmax"\n'
    check_fragment(amd + call("%amd", "%f32 FMin3AMD %f0 %f0 %f32!", "is the type", "not-a-value"))


def test_storage_only_floats_are_refused():
    check_fragment("""
        OpCapability BFloat16TypeKHR
        OpExtension "SPV_KHR_bfloat16"
        %glsl = OpExtInstImport "GLSL.std.450"
        %bf16 = OpTypeFloat 16 BFloat16KHR
        %zero = OpConstantNull %bf16
        %x = OpExtInst %bf16 %glsl FAbs %zero
        ;              ^^^^^ extended-type: does not work on
    """)


def interpolating(row, message="", code="extended-type", model="Fragment"):
    mode = "OpExecutionMode %main OriginUpperLeft" if model == "Fragment" else ""
    return f"""
OpCapability InterpolationFunction
%glsl = OpExtInstImport "GLSL.std.450"
OpEntryPoint {model} %main "main" %input
{mode}
OpDecorate %input Location 0
%p_input = OpTypePointer Input %f32
%input = OpVariable %p_input Input
%local = OpVariable %p_f32 Function
%loaded = OpLoad %f32 %input
%copied = OpLoad %f32 %local
{call("%glsl", row, message, code)}
"""


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("%f32 InterpolateAtSample %input %u0", ""),
        ("%f32 InterpolateAtOffset %input %v2", ""),
        ("%f32 InterpolateAtOffset %input %v3!", "a vector of 2 32-bit floats"),
        ("%f32 InterpolateAtCentroid %local!", "a pointer into `Input`"),
        ("%f32 InterpolateAtCentroid %loaded!", "pointer"),
    ],
)
def test_interpolation(row, message):
    check_fragment(interpolating(row, message))


def test_interpolants_may_be_loaded_before_legalisation():
    check_fragment(interpolating("%f32 InterpolateAtCentroid %loaded"), before_hlsl_legalization=True)
    check_fragment(interpolating("%f32 InterpolateAtCentroid %copied!", "from `Input`"), before_hlsl_legalization=True)


def test_interpolation_is_for_fragments():
    check_fragment(interpolating("%f32 InterpolateAtCentroid! %input", "`Vertex`", "wrong-stage", "Vertex"))
