import pytest

from tests.rules.stages import check_lines, entry_point, marked
from tests.support import check, completed

SETUP = """
OpCapability GroupNonUniformRotateKHR
OpCapability ShaderClockKHR
OpExtension "SPV_KHR_subgroup_rotate"
OpExtension "SPV_KHR_shader_clock"
%subgroup = OpConstant %u32 3
%invocation = OpConstant %u32 4
%queue_family = OpConstant %u32 5
%shader_call = OpConstant %u32 6
%seven = OpConstant %u32 7
%special = OpSpecConstant %u32 2
%memory_only = OpConstant %u32 0x100
%acquire = OpConstant %u32 0x102
%release = OpConstant %u32 0x104
%two_orders = OpConstant %u32 0x106
%acquire_images = OpConstant %u32 0x802
%sequential = OpConstant %u32 0x110
%available = OpConstant %u32 0x2104
%acquire_available = OpConstant %u32 0x2102
%acquire_visible = OpConstant %u32 0x4102
%acquire_volatile = OpConstant %u32 0x8102
%p_shared = OpTypePointer Workgroup %u32
%p_shared_f32 = OpTypePointer Workgroup %f32
%p_shared_u64 = OpTypePointer Workgroup %u64
%n = OpVariable %p_shared Workgroup
%x = OpVariable %p_shared_f32 Workgroup
%big = OpVariable %p_shared_u64 Workgroup
%local = OpVariable %p_u32 Function
"""
COMPUTE = entry_point("GLCompute", "%n") + SETUP


@pytest.mark.parametrize(
    ("lines", "finding"),
    [
        ("OpControlBarrier %u2 %u0 %sequential", ""),
        ("OpControlBarrier [%f0] %u2 %u0", "scope: a 32-bit integer scalar for a scope"),
        ("OpMemoryBarrier [%seven] %acquire", "scope: is 7, which is not a scope"),
        ("OpMemoryBarrier [%special] %acquire", "scope: must be an `OpConstant`"),
        ("OpMemoryBarrier [%queue_family] %acquire", "missing-capability: `VulkanMemoryModel`"),
        ("OpDecorateId %local UniformId [%seven]", "scope: not a scope"),
        ("%r = OpGroupNonUniformElect %bool [%u2]", "scope: `%u2` is `Workgroup`"),
        ("%r = OpGroupNonUniformRotateKHR %f32 %u2 %f0 %u1", ""),
        ("OpMemoryBarrier %u2 [%two_orders]", "memory-semantics: `Acquire|Release|WorkgroupMemory` (0x106)"),
        ("OpMemoryBarrier %u2 [%long0]", "memory-semantics: 32-bit"),
        ("OpMemoryBarrier %u2 [%available]", "missing-capability: `MakeAvailable`"),
        ("%r = OpAtomicLoad %u32 %n %u2 [%release]", "memory-semantics: cannot have the order `Release`"),
        ("OpAtomicStore %n %u2 [%acquire] %u1", "memory-semantics: cannot have the order `Acquire`"),
        ("%r = OpAtomicCompareExchange %u32 %n %u2 %release %acquire %u1 %u0", ""),
        ("%r = OpAtomicCompareExchange %u32 %n %u2 %release [%release] %u1 %u0", "memory-semantics: cannot release"),
        ("%r = OpAtomicCompareExchange %u32 %n %u2 %u0 [%acquire] %u1 %u0", "memory-semantics: stronger"),
        ("%r = OpAtomicCompareExchange %u32 %n %u2 %u0 %u0 %u1 [%i0]", "atomic-type: for Comparator"),
        ("%r = OpAtomicExchange %f32 %x %u2 %u0 %f0", ""),
        ("%r = OpAtomicIAdd [%f32] %x %u2 %u0 %f0", "atomic-type: an integer scalar"),
        ("%r = OpAtomicIAdd [%i32] %n %u2 %u0 %u1", "atomic-type: `u32`, which `%n` points to"),
        ("%r = OpAtomicLoad %u32 [%u1] %u2 %u0", "atomic-type: a pointer"),
        ("OpAtomicStore %x %u2 %u0 [%u1]", "atomic-type: `f32`, which `%x` points to"),
        ("%r = OpAtomicLoad [%u64] %big %u2 %u0", "missing-capability: `Int64Atomics`"),
        ("%r = OpAtomicLoad %u32 [%local] %u2 %u0", "atomic-storage: points into `Function`"),
        (
            'OpCapability AtomicFloat64AddEXT\nOpExtension "SPV_EXT_shader_atomic_float_add"\n'
            "%r = OpAtomicFAddEXT [%f32] %x %u2 %u0 %f0",
            "missing-capability: `AtomicFloat32AddEXT`",
        ),
        ("%r = OpReadClockKHR %v2u32 %u2", ""),
        ("%r = OpReadClockKHR [%u32] %subgroup", "stage-operand: `u64` or a `vec2<u32>`"),
    ],
)
def test_for_every_target(lines, finding):
    check_lines(SETUP, lines, finding)


@pytest.mark.parametrize(
    ("lines", "finding"),
    [
        ("OpControlBarrier %u2 %u2 %acquire", ""),
        ("OpControlBarrier [%u1] %u2 %acquire", "scope: None-04636"),
        ("OpMemoryBarrier [%u0] %acquire", "scope: None-04638"),
        ("OpMemoryBarrier [%shader_call] %acquire", "wrong-stage: None-04640"),
        ("%r = OpGroupNonUniformRotateKHR %f32 [%u2] %f0 %u1", "scope: None-04642"),
        ("%r = OpReadClockKHR %u64 [%u2]", "scope: OpReadClockKHR-04652"),
        ("OpMemoryBarrier %invocation [%acquire]", "memory-semantics: None-04641"),
        ("OpMemoryBarrier %u2 [%sequential]", "memory-semantics: 10866"),
        ("OpMemoryBarrier %u2 [%u0]", "memory-semantics: 10869"),
        ("OpMemoryBarrier %u2 [%u2]", "memory-semantics: 10870"),
        ("OpAtomicStore %n %u2 [%memory_only] %u1", "memory-semantics: 10871"),
        ("%r = OpAtomicCompareExchange %u32 %n %u2 %acquire [%acquire_images] %u1 %u0", "memory-semantics: 10877"),
    ],
)
def test_for_vulkan(lines, finding):
    check_lines(COMPUTE, lines, finding, target_env="vulkan1.3")
    check_lines(COMPUTE, lines, finding and f"warning {finding}")
    check_lines(COMPUTE, lines.replace("[", "").replace("]", ""), target_env="spv1.6")


@pytest.mark.parametrize(
    ("lines", "finding"),
    [
        ("OpMemoryBarrier %queue_family %available", ""),
        ("OpMemoryBarrier [%u1] %acquire", "missing-capability: `VulkanMemoryModelDeviceScope`"),
        ("%r = OpLoad %u32 %n MakePointerVisible|NonPrivatePointer [%seven]", "scope: not a scope"),
        ("OpMemoryBarrier %u2 [%sequential]", "memory-semantics: with the Vulkan memory model"),
        ("OpMemoryBarrier %u2 [%acquire_available]", "memory-semantics: `MakeAvailable` needs the order"),
        ("OpMemoryBarrier %u2 [%acquire_volatile]", "memory-semantics: only atomics"),
        ("%r = OpAtomicCompareExchange %u32 %n %u2 %acquire [%acquire_visible] %u1 %u0", "memory-semantics: Visible"),
        ("%r = OpAtomicCompareExchange %u32 %n %u2 %acquire_volatile [%u0] %u1 %u0", "memory-semantics: agree"),
    ],
)
def test_with_the_vulkan_memory_model(lines, finding):
    text = completed(f"OpCapability VulkanMemoryModel\n{SETUP}{marked(lines, finding)}")
    check(text.replace("Logical GLSL450", "Logical Vulkan"))


def test_barrier_in_the_wrong_stage_is_one_mistake():
    setup = entry_point("Fragment") + "%acquire = OpConstant %u32 0x102"
    check_lines(setup, "OpControlBarrier [%u2] %u2 %acquire", "wrong-stage: 04682", target_env="vulkan1.3")


@pytest.mark.parametrize(
    ("unequal", "finding"),
    [("%u0", ""), ("[%volatile]", "memory-semantics: agree"), ("[%acquire]", "memory-semantics: stronger")],
)
def test_unequal_semantics_suit_any_specialisation_of_equal(unequal, finding):
    head = 'OpCapability VulkanMemoryModel\nOpCapability CooperativeMatrixNV\nOpExtension "SPV_NV_cooperative_matrix"'
    constants = "%later = OpSpecConstant %u32 0\n%volatile = OpConstant %u32 0x8000"
    line = marked(f"%r = OpAtomicCompareExchange %u32 %n %u2 %later {unequal} %u1 %u0", finding)
    check(completed(f"{head}\n{SETUP}{constants}\n{line}").replace("Logical GLSL450", "Logical Vulkan"))
