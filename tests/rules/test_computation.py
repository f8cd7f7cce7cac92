"""Arithmetic, bits, logic, conversions, composites and dot products."""

from tests.rules.choices import cases, check_choice, enabling

SHADER = 'OpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1\n'


@cases("""
    %r = OpFAdd %f32 %f0 [%d0;%f0] => `%d0` is `f64`
    %r = OpFMul [%f64;%f32] %f0 %f0 => the type of its operands
    %r = OpIAdd %u32 %u0 [%long0;%i0] => the width
    %r = OpISub %v2u32 [%u0;%uv2] %uv2 => the dimensions
    %r = OpUDiv %u32 %u0 [%i0;%u1] => its result type `u32`
    %r = OpShiftLeftLogical %u32 %u0 [%uv2;%long0] => the dimensions
    %r = OpBitFieldInsert %u32 %u0 %u0 [%f0;%i0] %u1 => an integer scalar
    %r = OpDot %f32 %v2 [%v3;%v2] => like its first
    %r = OpVectorTimesScalar %v2f32 %v2 [%d0;%f0] => the component type
    %r = OpMatrixTimesVector %v3f32 %m23 [%v3;%v2] => 2 components
    %r = OpVectorTimesMatrix %v2f32 %v3 [%m32;%m23] => a column for each
    %r = OpOuterProduct %m2x3 %v3 [%v3;%v2] => a component for each column
    %two = OpTypeStruct %u32 %u32 / %r = OpIAddCarry [%record;%two] %u0 %u1 => a struct of two
""")
def test_arithmetic(text, said):
    check_choice(text, said, "arithmetic-type")


def test_vulkan_counts_only_32_bit_integers():
    text = "%r = OpBitCount %u32 [%long0;%u1]"
    check_choice(text, "VUID-RuntimeSpirv-None-10824", "arithmetic-type", SHADER, target="vulkan1.3")


@cases("""
    %r = OpAny %bool [%true;%b2] => a `bool` vector
    %r = OpIsNan %bool [%u0;%f0] => a float
    %r = OpFOrdLessThan %bool %f0 [%d0;%f0] => like its first
    %r = OpIEqual %bool %u0 [%long0;%i0] => as wide as its first
    %r = OpLogicalAnd %bool %true [%b2;%true] => its result type
    %r = OpSelect %u32 [%u0;%true] %u0 %u1 => a `bool`
    %r = OpSelect %v3f32 [%b2;%true] %v3 %v3 => the dimensions
    %r = OpSelect %u32 %true %u0 [%i0;%u1] => objects of its result type
""")
def test_logic(text, said):
    check_choice(text, said, "logic-type")


@cases("""
    %r = OpConvertFToU [%i32;%u32] %f0 => unsigned
    %r = OpConvertSToF %f32 [%uv2;%u0] => the dimensions
    %r = OpUConvert %u32 [%i0;%long0] => another width
    %r = OpFConvert %f32 [%f0;%d0] => another width or encoding
    %r = OpQuantizeToF16 [%f64 %d0;%f32 %f0] => `f32`
    %r = OpBitcast %u64 [%v3;%v2] => 64 bits
    %r = OpBitcast %u32 [%true;%f0] => numeric
    %x = OpVariable %p_u32 Function / %r = [@OpConvertPtrToU %u64 %x;OpCopyObject %p_u32 %x] => physical addressing
""")
def test_conversions(text, said):
    check_choice(text, said, "conversion-type", enabling("Addresses"))


@cases("""
    %r = OpConvertUToPtr [%p_u32;%address] %long0 => a pointer into `PhysicalStorageBuffer`
    %r = OpConvertUToPtr %address [%u0;%long0] => VUID-StandaloneSpirv-PhysicalStorageBuffer64-04710
    %r = OpBitcast %address [%v2;%uv2] => 32-bit integers
    %r = OpConvertUToAccelerationStructureKHR %scene [%u0;%uv2] => a `u64` or
""")
def test_addresses(text, said):
    prelude = enabling("PhysicalStorageBufferAddresses RayQueryKHR", "KHR_ray_query") + SHADER
    prelude += "%address = OpTypePointer PhysicalStorageBuffer %u32\n%scene = OpTypeAccelerationStructureKHR\n"
    check_choice(text, said, "conversion-type", prelude, "PhysicalStorageBuffer64 GLSL450", target="vulkan1.3")


@cases("""
    %r = OpCompositeExtract %f32 %m23 1 [3;2] => has 3 components
    %r = OpCompositeExtract %f32 %v2 0 [0;] => one index too many
    %r = OpCompositeInsert %v2f32 [%u0;%f0] %v2 0 => the part that it replaces
    %r = OpCompositeConstruct @%v3f32 %v2 [%v2;%f0] => but has 4
    %r = OpCompositeConstruct %v3f32 %v2 [%u0;%f0] => scalars or vectors
    %r = OpCompositeConstruct %v2f32 [%v2;%f0 %f0] => at least two parts
    %r = OpCompositeConstruct [%v2u32;%v2f32] %f0 %f0 => a composite of its parts
    %r = OpCompositeConstruct %pair %f0 [%d0;%f0] => each element
    %r = OpVectorShuffle %v2f32 %v2 %v3 0xFFFFFFFF [5;4] => have 5 components
    %r = OpVectorShuffle @%v2f32 %v2 %v3 0 [;1] => but has 1
    %r = OpVectorExtractDynamic %f32 %v2 [%f0;%u0] => an integer scalar
    %r = OpTranspose %m3x2 [%m32;%m23] => the transpose
    %r = OpCopyObject %u32 [%i0;%u0] => its result type
    %a = OpTypeArray %f32 [%u1;%u2] / %x = OpUndef %a / %r = OpCopyLogical %pair @%x => the same members and lengths
    %a = OpTypeArray %f32 %u2 / %x = OpUndef [%pair;%a] / %r = OpCopyLogical %pair @%x => is already
""")
def test_composites(text, said):
    check_choice(text, said, "composite-type")


@cases("""
    %r = OpSDot %u32 %uv2 [%u0;%uv2] => the size and width of its first
    %r = OpUDot [%i32;%u32] %uv2 %uv2 => unsigned
    %r = OpSDotAccSat %u32 %uv2 %uv2 [%i0;%u0] => its result type
    %r = OpSUDot %u32 @%u0 %u0 [;PackedVectorFormat4x8Bit] => must end in
    %l2 = OpTypeVector %u64 2 / %x = OpUndef %l2 / %r = OpUDot [%u32;%u64] %x %x => at least the 64 bits
""")
def test_integer_dot_products(text, said):
    check_choice(text, said, "arithmetic-type", enabling("DotProduct DotProductInputAll DotProductInput4x8BitPacked"))


@cases("""
    %r = OpFNegate [%bf16 %x;%f32 %f0] => cannot work on `bf16`
    %r = OpIsNan %bool [%x;%f0] => cannot work on `bf16`
    [;OpCapability BFloat16DotProductKHR] / %r = OpDot @%bf16 %xs %xs => missing-capability: `BFloat16DotProductKHR`
    %r = OpFDot2MixAcc32VALVE %f32 %xs [%v2;%xs] %f0 => arithmetic-type: two 16-bit floats
""")
def test_encoded_floats(text, said):
    prelude = enabling("BFloat16TypeKHR DotProductBFloat16AccVALVE", "KHR_bfloat16 VALVE_mixed_float_dot_product")
    prelude += (
        "%bf16 = OpTypeFloat 16 BFloat16KHR\n%two = OpTypeVector %bf16 2\n%x = OpUndef %bf16\n%xs = OpUndef %two\n"
    )
    check_choice(text, said, "encoded-float", prelude)
