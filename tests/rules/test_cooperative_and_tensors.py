"""Cooperative matrices and vectors, tensors and graphs."""

import pytest

from tests.analysis.test_edits_equal_fresh import edit_and_undo
from tests.rules.choices import cases, check_choice, enabling
from tests.support import check_fragment, completed

COOPERATIVE = (
    enabling(
        "VulkanMemoryModel CooperativeMatrixKHR CooperativeMatrixLayoutsARM CooperativeMatrixReductionsNV "
        "CooperativeMatrixConversionsNV CooperativeMatrixTensorAddressingNV CooperativeMatrixConversionQCOM "
        "TensorAddressingNV CooperativeVectorNV CooperativeVectorTrainingNV",
        "KHR_cooperative_matrix ARM_cooperative_matrix_layouts NV_cooperative_matrix2 NV_tensor_addressing "
        "QCOM_cooperative_matrix_conversion NV_cooperative_vector",
    )
    + """
%u3 = OpConstant %u32 3
%u4 = OpConstant %u32 4
%u8 = OpConstant %u32 8
%blocked = OpConstant %u32 4202
%A = OpTypeCooperativeMatrixKHR %f32 %u3 %u4 %u8 %u0
%B = OpTypeCooperativeMatrixKHR %f32 %u3 %u8 %u4 %u1
%C = OpTypeCooperativeMatrixKHR %f32 %u3 %u4 %u4 %u2
%Wide = OpTypeCooperativeMatrixKHR %f32 %u3 %u4 %u8 %u2
%Two = OpTypeVectorIdEXT %f32 %u2
%Row = OpTypeArray %f32 %u8
%Layout = OpTypeTensorLayoutNV %u2 %u0
%p_shared = OpTypePointer Workgroup %f32
%p_row = OpTypePointer Workgroup %Row
%shared = OpVariable %p_shared Workgroup
%weights = OpVariable %p_row Workgroup
"""
    + "".join(f"%{name.lower()} = OpUndef %{name}\n" for name in ("A", "B", "C", "Wide", "Two", "Row", "Layout"))
)


def check_cooperative(text, said, code, **more):
    check_choice(text, said, code, COOPERATIVE, "Logical Vulkan", **more)


@cases("""
    %t = OpTypeCooperativeMatrixKHR [%bool;%u32] %u3 %u4 %u4 %u0 => type-declaration: an integer or float type
    %t = OpTypeCooperativeMatrixKHR %u32 [%u1;%u3] %u4 %u4 %u0 => type-declaration: `Subgroup` (3)
    %r = OpCooperativeMatrixLengthKHR %u32 [%u32;%A] => what it measures
    %r = OpCooperativeMatrixLoadKHR %A [%weights;%shared] %u0 %u8 => a pointer to a numeric
    %r = OpCooperativeMatrixLoadKHR %A %shared @%u0 [;%u8] => needs a stride
    %r = OpCooperativeMatrixLoadKHR %A %shared %blocked [%u3;%u2] => 1, 2 or 4
    %r = OpCooperativeMatrixLoadKHR %A %shared %blocked [%u4;%u2] => a multiple of 16
    OpCooperativeMatrixStoreKHR %shared [%f0;%a] %u0 %u8 => an `OpTypeCooperativeMatrixKHR`
    %r = OpCooperativeMatrixMulAddKHR %C [%wide;%a] %b %c => `MatrixAKHR`
    %r = OpCooperativeMatrixMulAddKHR %C %a %b [%wide;%c] => the same columns
    %r = OpCooperativeMatrixReduceNV %C %c [Row|2x2 %main;Row %add] => `2x2` alone
    %r = OpCooperativeMatrixReduceNV %C %c Row [%main;%add] => must take two `f32`
    %r = OpCooperativeMatrixReduceNV %C [%wide Column;%wide Row] %add => the same columns
    %r = OpCooperativeMatrixConvertNV %A [%a;%wide] => between an accumulator
    %r = OpCooperativeMatrixTransposeNV %B [%c;%wide] => as many columns
    %r = OpFAdd %C %c [%wide;%c] => arithmetic-type: its result type
    %r = OpSelect [%C %true %c %c;%f32 %true %f0 %f0] => logic-type: a scalar, vector
    %r = OpCompositeExtractCoopMatQCOM [%pair;%Row] %a => an array of 8 `f32`
    %x = OpUndef %pair / %r = OpCompositeConstructCoopMatQCOM %A [%x;%row] => an array of 8 `f32`
    %r = [OpBitCastArrayQCOM %pair @%row;OpExtractSubArrayQCOM %pair %row %u0] => as many bits
""")
def test_matrices(text, said):
    add = """
%binary = OpTypeFunction %f32 %f32 %f32
%add = OpFunction %f32 None %binary
%left = OpFunctionParameter %f32
%right = OpFunctionParameter %f32
%start = OpLabel
OpReturnValue %left
OpFunctionEnd"""
    check_cooperative(text + add, said, "cooperative-matrix")


@cases("""
    %r = OpCooperativeMatrixMulAddKHR [%Other;%C] %a %b %c => `MatrixAccumulatorKHR`
    %r = OpCompositeExtract %f32 %two [2;1] => composite-type: out of range
""")
def test_what_the_reference_tolerates_is_a_warning(text, said):
    other = "%Other = OpTypeCooperativeMatrixKHR %f32 %u3 %u4 %u4 %u0\n"
    check_cooperative(other + text, said, "cooperative-matrix", severity="WARNING")


@cases("""
    %r = OpCooperativeVectorLoadNV %Two [%shared;%weights] %u0 => a pointer to an array
    OpCooperativeVectorStoreNV %weights [%f0;%long0] %two => a 32- or 64-bit integer
    %r = OpCooperativeVectorMatrixMulNV %Two %two %u1 %weights %u0 %u1 [%u4;%u2] %u2 %u0 %true => M must be
    %r = OpCooperativeVectorMatrixMulNV %Two %two %u1 %weights %u0 %u1 %u2 [%u4;%u2] %u0 %true => K must be
    OpCooperativeVectorOuterProductAccumulateNV %weights %u0 %two [%v2;%two] %u0 %u0 => a cooperative vector
    %r = OpBitcast [%v2u32 @%two;%Two %two] => conversion-type: on both sides
""")
def test_vectors(text, said):
    check_cooperative(text, said, "cooperative-vector")


@cases("""
    %t = OpTypeTensorLayoutNV [%u8;%u1] %u0 => type-declaration: 1 to 5 dimensions
    %t = OpTypeTensorLayoutNV %u1 [%u8;%u4] => type-declaration: clamp modes
    %t = OpTypeTensorViewNV %u2 %true %u1 [%u1;%u0] => type-declaration: each of 0 to 1 once
    %r = OpTensorLayoutSliceNV @%Layout %layout %u0 %u1 [;%u0 %u1] => 4 values for 2 dimensions
    %r = OpTensorLayoutSetClampValueNV %Layout %layout [%f0;%u0] => a 32-bit integer
    %r = OpCooperativeMatrixLoadTensorNV %C %shared [%a;%c] %layout None None => its result type
    OpCooperativeMatrixStoreTensorNV %shared %c [%u0;%layout] None None => an `OpTypeTensorLayoutNV`
""")
def test_tensor_addressing(text, said):
    check_cooperative(text, said, "tensor-addressing")


TENSORS = (
    enabling("TensorsARM", "ARM_tensors")
    + """
%One = OpTypeArray %u32 %u1
%Two = OpTypeArray %u32 %u2
%at = OpConstantComposite %One %u2
%square = OpConstantComposite %Two %u2 %u2
%Line = OpTypeTensorARM %f32 %u1 %at
%Plane = OpTypeTensorARM %f32 %u2 %square
%line = OpConstantComposite %Line %f0 %f0
"""
)


@cases("""
    %t = OpTypeTensorARM %u32 [%u0;%u1] => type-declaration: at least 1 dimension
    %t = OpTypeTensorARM %u32 %u1 [%square;%at] => type-declaration: an array of 1 integer
    %s = OpConstantComposite %One [%u0;%u1] / %t = OpTypeTensorARM %u32 %u1 @%s => type-declaration: has a 0
    %c = OpConstantComposite @%Plane %line [;%line] => composite-type: 2 constituents
    %c = OpConstantComposite %Plane %line [%f0;%line] => composite-type: without its first dimension
    %r = OpTensorReadARM [%u32;%pair] %line %at => element type `f32`
    %r = OpTensorReadARM %f32 %line [%square;%at] => one for each dimension
    %r = OpTensorReadARM %f32 %line %at OutOfBoundsValueARM [%u0;%f0] => out of bounds
    OpTensorWriteARM %line %at %f0 [OutOfBoundsValueARM %f0;NontemporalARM] => only for reading
    %r = OpTensorQuerySizeARM %u32 %line [%u1;%u0] => has 1 dimension
""")
def test_tensors(text, said):
    check_choice(text, said, "tensor", TENSORS)


GRAPH = (
    enabling("Shader VulkanMemoryModel TensorsARM GraphARM", "ARM_tensors ARM_graph")
    + """OpMemoryModel Logical Vulkan
%u32 = OpTypeInt 32 0
%u0 = OpConstant %u32 0
%u1 = OpConstant %u32 1
%u2 = OpConstant %u32 2
%T = OpTypeTensorARM %u32 %u1
%Ts = OpTypeArray %T %u2
%p_T = OpTypePointer UniformConstant %T
%p_Ts = OpTypePointer UniformConstant %Ts
%in = OpVariable %p_Ts UniformConstant
%out = OpVariable %p_T UniformConstant
%weights = OpGraphConstantARM %T 1
%bias = OpGraphConstantARM %T 2
%G = OpTypeGraphARM 1 %Ts %T
OpGraphEntryPointARM %g "g" %in %out
%g = OpGraphARM %G
%x = OpGraphInputARM %T %u0 %u0
%y = OpGraphInputARM %T %u0 %u1
OpGraphSetOutputARM %x %u0
OpGraphEndARM
"""
)


@cases("""
    %bias = OpGraphConstantARM %T [1;2] => another graph constant
    %G = OpTypeGraphARM [2;1] %Ts %T => type-declaration: at least 1 output
    OpGraphEntryPointARM @%g "g" %in [;%out] => needs 2 variables
    OpGraphEntryPointARM %g "g" [%out;%in] %out => a variable that holds
    %y = OpGraphInputARM %T [%u1;%u0] %u1 => has 1 input
    %y = OpGraphInputARM %T %u0 [%u2;%u1] => has 2 elements
    %y = OpGraphInputARM %T @%u0 [%u0;%u1] => already reads
    %y = OpGraphInputARM [%Ts;%T] %u0 %u1 => for input 0
    OpGraphSetOutputARM [%u0;%x] %u0 => for output 0
    OpGraphSetOutputARM %x %u0[ @%u0;] => not an array
""")
def test_graphs(text, said):
    start = text.split()[0] + " "
    check_choice("\n".join(text if line.startswith(start) else line for line in GRAPH.split("\n")), said, "graph")


@pytest.mark.parametrize("text", [GRAPH, COOPERATIVE, TENSORS], ids=["graph", "cooperative", "tensors"])
def test_edits_equal_a_fresh_analysis(text):
    edit_and_undo(completed(text), seed=0, rounds=40)


def test_a_fixed_extent_counts_in_a_specialised_shape():
    check_fragment("""
        OpCapability TensorsARM
        OpExtension "SPV_ARM_tensors"
        %extents = OpTypeArray %u32 %u2
        %n = OpSpecConstant %u32 0
        %shape = OpSpecConstantComposite %extents %n %u0
        %tensor = OpTypeTensorARM %f32 %u2 %shape
        ;                                  ^^^^^^ type-declaration: has a 0
    """)


def test_a_shuffle_of_vectors_sized_by_id_is_only_warned_of():
    check_fragment("""
        OpCapability LongVectorEXT
        OpExtension "SPV_EXT_long_vector"
        %by_id = OpTypeVectorIdEXT %f32 %u2
        %zeros = OpConstantNull %by_id
        %r = OpVectorShuffle %by_id %zeros %zeros 0 4
        ;                                           ^ warning composite-type: out of range
    """)
