"""Type declarations, constants, and what an operand may name."""

from tests.rules.choices import cases, check_choice, enabling
from tests.support import check_fragment, completed, diagnostics_every_way

SHADER = """OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
"""


@cases("""
    OpCapability Int16 / %t = OpTypeInt [24;16] 0 => not 24
    %t = OpTypeInt [32 @2;64 1] => signedness is 0
    OpCapability Float16 / %t = OpTypeFloat [8;16] => needs an encoding
    OpCapability Float16 / %t = OpTypeFloat [24;16] => not 24
    %t = OpTypeVector [%v2f32;%f32] 4 => a scalar type
    %t = OpTypeVector %f32 [0;4] => 0 components
    %t = OpTypeMatrix [%f32;%v2f32] 2 => a float vector
    %t = OpTypeMatrix %v2f32 [5;4] => not 5
    %t = OpTypeArray [%void;%f32] %u1 => other than `void`
    %t = OpTypeArray %f32 [%u0;%u1] => `%u0` is 0
    %n = OpConstant %i32 [-1;1] / %t = OpTypeArray %f32 @%n => `%n` is -1
    %t = OpTypeArray %f32 [%f0;%u1] => an integer scalar
    %n = [OpUndef %u32;OpSpecConstant %u32 0] / %t = OpTypeArray %f32 @%n => must be a constant
    %t = OpTypeRuntimeArray [%u0;%u32] => not-a-type: a value
    %t = OpTypeStruct %u32 [%void;%bool] => a member
    %t = OpTypeFunction %void [%void;%u32] => a parameter
    %t = OpTypePointer Function [%procedure;%bool] => is a function type
    %t = OpUndef [%procedure;%bool] => is a function type
    @%t = OpTypeVector %f32 [0x2;4] => duplicate-type: `%v2f32`
    @%t = [OpTypeFunction %void;OpTypeStruct %u32 %v3f32] => duplicate-type: `%procedure`
""")
def test_declarations(text, said):
    check_choice(text, said, "type-declaration")


@cases("""
    OpDecorate %s Block / %s = OpTypeStruct [%floats %u32;%u32 %floats] => must be the last member
    [;OpDecorate %s Block] / %s = OpTypeStruct @%floats => needs the decoration `Block`
    %t = OpTypeArray [%floats;%pair] %u2 => VUID-StandaloneSpirv-OpTypeRuntimeArray-04680
    %e = [OpTypeSampler;OpTypeStruct %u32] / %a = OpTypeArray %e %u2 / %s = OpTypeStruct @%a => an opaque type
""")
def test_vulkan_declarations(text, said):
    prelude = SHADER + "%floats = OpTypeRuntimeArray %f32\n"
    check_choice(text, said, "type-declaration", prelude, target="vulkan1.3")


@cases("""
    %c = OpConstantTrue [%u32;%bool] => a `bool`
    %c = OpUndef [%void;%u32] => to give a value
    %e = [OpTypeSampler;OpTypeStruct] / %s = OpTypeStruct %e / %c = OpConstantNull @%s => because it contains
    %a = [OpTypeRuntimeArray %u32;OpTypeArray %u32 %u2] / %c = OpConstantNull @%a => has no null value
    %s = OpSpecConstant %u32 1 / %c = OpConstantComposite %v2u32 [%s;%u0] %u1 => an `OpSpecConstantComposite`
    %c = OpConstantComposite @%v2u32 %u1 [;%u1] => composite-type: needs 2 components
    %c = OpConstantComposite %record %u1 [%v2;%v3] => composite-type: member 1
    %c = OpSpecConstantOp %u32 IAdd %u1 [%f0;%i0] => arithmetic-type: `%f0` is `f32`
    %c = OpSpecConstantOp [%u32;%f32] CompositeExtract %v2 1 => composite-type: the part that it selects
    %c = OpSpecConstantOp %f32 [FAdd;Select %true] %f0 %f0 => missing-capability: `Kernel`
    OpCapability Int8 / %u8 = OpTypeInt 8 0 / %c = OpConstant %u8 [!0x100;!0xFF] => must be 0
    OpCapability Int8 / %i8 = OpTypeInt 8 1 / %c = OpConstant %i8 [!0x80;!0xFFFFFF80] => its sign bit
    %c = OpConstant %u64 @!1 [;!0] => 2 words long
""")
def test_constants(text, said):
    check_choice(text, said, "constant")


def test_a_variable_is_no_constituent():
    check_fragment("""
        OpCapability Addresses
        %pointer = OpTypePointer Private %u32
        %holder = OpTypeStruct %pointer
        %x = OpVariable %pointer Private
        %c = OpConstantComposite %holder %x
        ;                                ^^ constant: comes from `OpVariable`
    """)


@cases("""
    %a = OpTypeArray %u32 %u2 / %c = OpConstantDataKHR @%a 1 [;2] => needs 2 words
    %a = OpTypeArray [%f32;%u32] %u1 / %c = OpConstantDataKHR @%a 1 => an array of integers
    %c = OpConstantCompositeReplicateEXT %pair [%u0;%f0] => composite-type: to fill
""")
def test_data_and_replicated_constants(text, said):
    prelude = enabling("ConstantDataKHR ReplicatedCompositesEXT", "KHR_constant_data EXT_replicated_composites")
    check_choice(text, said, "constant", prelude)


INTEGER_FUNCTIONS = enabling("IntegerFunctions2INTEL", "INTEL_shader_integer_functions2")


@cases("""
    %r = OpAbsISubINTEL %u32 %u0 [%u32;%u1] => is the type `u32`
    %r = OpAbsISubINTEL %u32 %u0 [%entry;%u1] => is a label
    %r = OpAbsISubINTEL %u32 %u0 [%main;%u1] => is a function
""")
def test_any_operand_is_a_value(text, said):
    check_choice(text, said, "not-a-value", INTEGER_FUNCTIONS)


@cases("""
    %s = OpString "s" / %r = OpAbsISubINTEL %u32 %u0 [%s;%u1] => is an `OpString`
    %none = OpFunctionCall %void %main / %r = OpAbsISubINTEL %u32 %u0 [%none;%u1] => is `void`
""")
def test_what_the_reference_takes_for_a_value_is_a_warning(text, said):
    check_choice(text, said, "not-a-value", INTEGER_FUNCTIONS, severity="WARNING")


def test_deep_and_doubling_types_are_walked_once():
    types = "".join(f"%t{n + 1} = OpTypeArray %t{n} %u2\n" for n in range(3000))
    text = completed(f"%t0 = OpTypeSampler\n{types}%s = OpTypeStruct %t3000 %t3000\n%c = OpConstantNull %s")
    assert [found.code for found in diagnostics_every_way(text)] == ["constant"]


def test_a_node_payload_array_holds_a_type():
    check_fragment("""
        OpCapability ShaderEnqueueAMDX
        OpExtension "SPV_AMDX_shader_enqueue"
        %right = OpTypeNodePayloadArrayAMDX %record
        %wrong = OpTypeNodePayloadArrayAMDX %u0
        ;                                   ^^^ not-a-type
    """)
