import pytest

from tests.rules.stages import check_lines, marked
from tests.support import check

SUBGROUPS = """
OpCapability GroupNonUniformBallot
OpCapability GroupNonUniformClustered
OpCapability GroupNonUniformShuffle
OpCapability GroupNonUniformQuad
OpCapability GroupNonUniformRotateKHR
OpCapability SubgroupVoteKHR
OpExtension "SPV_KHR_subgroup_rotate"
OpExtension "SPV_KHR_subgroup_vote"
%u3 = OpConstant %u32 3
%v4u32 = OpTypeVector %u32 4
%ballot = OpConstantNull %v4u32
%varying = OpUndef %u32
"""


@pytest.mark.parametrize(
    ("line", "finding"),
    [
        ("Ballot %v4u32 %u3 %true", ""),
        ("Ballot [%v2u32] %u3 %true", "a vector of 4 unsigned integers"),
        ("BallotBitExtract %bool %u3 %ballot [%i0]", "unsigned integer scalar for Index"),
        ("BallotBitCount %u32 %u3 Reduce [%u0]", "a vector of 4"),
        ("Shuffle %v2f32 %u3 [%v3] %u1", "its result type `vec2<f32>` for Value"),
        ("Broadcast %f32 %u3 %f0 %varying", ""),
        ("QuadSwap %f32 %u3 %f0 [%varying]", "Direction must be a constant"),
        ("FAdd [%u32] %u3 Reduce %u0", "a float scalar or vector"),
        ("UMin [%i32] %u3 Reduce %i0", "an unsigned integer"),
        ("IAdd %u32 %u3 [ClusteredReduce] %u0", "the size of a cluster"),
        ("IAdd %u32 %u3 ClusteredReduce %u0 [%varying]", "must be a constant"),
        ("RotateKHR %f32 %u3 %f0 %u1 %u2", ""),
        ("RotateKHR %f32 %u3 %f0 %u1 [%u3]", "a power of two"),
    ],
)
def test_subgroups(line, finding):
    check_lines(SUBGROUPS, f"%r = OpGroupNonUniform{line}", finding and f"group-operand: {finding}")


def test_old_versions_broadcast_from_a_fixed_invocation():
    line = "%r = OpGroupNonUniformBroadcast %f32 %u3 %f0 [%varying]"
    check_lines(SUBGROUPS, line, "group-operand: before SPIR-V 1.5", target_env="spv1.4")


def test_what_the_reference_lets_through_is_a_warning():
    check_lines(SUBGROUPS, "%r = OpSubgroupAllKHR %bool [%u1]", "warning group-operand: a `bool` for Predicate")


KERNEL = """OpCapability Kernel
OpCapability Addresses
OpCapability Linkage
OpCapability GenericPointer
OpCapability Groups
OpCapability Pipes
OpCapability DeviceEnqueue
OpCapability NamedBarrier
OpCapability Int64
OpMemoryModel Physical64 OpenCL
%void = OpTypeVoid
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%two = OpConstant %u32 2
%long = OpConstant %u64 2
%event = OpTypeEvent
%barrier = OpTypeNamedBarrier
%reader = OpTypePipe ReadOnly
%p_generic = OpTypePointer Generic %u32
%p_local = OpTypePointer Workgroup %u32
%p_global = OpTypePointer CrossWorkgroup %u32
%none = OpConstantNull %event
%signature = OpTypeFunction %void %reader %p_generic %p_local %p_global
%f = OpFunction %void None %signature
%pipe = OpFunctionParameter %reader
%generic = OpFunctionParameter %p_generic
%local = OpFunctionParameter %p_local
%global = OpFunctionParameter %p_global
%entry = OpLabel
{}
OpReturn
OpFunctionEnd"""


@pytest.mark.parametrize(
    ("line", "finding"),
    [
        ("%r = OpReadPipe %u32 %pipe %generic %two %two", ""),
        ("%r = OpWritePipe %u32 [%pipe] %generic %two %two", "kernel-operand: `WriteOnly`"),
        ("%r = OpReadPipe %u32 %pipe [%local] %two %two", "kernel-operand: a pointer into `Generic`"),
        ("OpGroupCommitReadPipe %two %pipe [%two] %two %two", "kernel-operand: `OpTypeReserveId`"),
        ("%r = OpGroupAsyncCopy %event %two %local %global %long %long %none", ""),
        ("%r = OpGroupAsyncCopy %event %two %local [%local] %long %long %none", "kernel-operand: CrossWorkgroup"),
        ("%r = OpGroupAsyncCopy %event %two %local %global [%two] %long %none", "kernel-operand: 64 bits"),
        ("OpGroupWaitEvents %two %two [%generic]", "kernel-operand: a pointer to an `OpTypeEvent`"),
        ("OpRetainEvent [%none]", "warning kernel-operand: `OpTypeDeviceEvent`"),
        ("%r = OpGroupIAdd %u64 %two Reduce [%two]", "group-operand: its result type `u64`"),
        ("%r = OpNamedBarrierInitialize %barrier [%long]", "stage-operand: 32-bit"),
        ("%r = OpAtomicFlagTestAndSet [%u32] %local %two %two", "atomic-type: a `bool`"),
        ("%scope = OpIAdd %u32 %two %two\nOpControlBarrier %scope %scope %scope", ""),
    ],
)
def test_kernels(line, finding):
    check(marked(KERNEL.format(line), finding))
