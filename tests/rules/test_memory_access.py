"""Loads, stores, copies, their memory operands, and access chains."""

import pytest

from tests.support import check, check_fragment, completed

UNTYPED = 'OpCapability UntypedPointersKHR\nOpExtension "SPV_KHR_untyped_pointers"\n'


def check_addressed(model, fragment, **settings):
    capability = "Addresses" if model == "Physical64" else "PhysicalStorageBufferAddresses"
    text = completed(fragment).replace("OpMemoryModel Logical", f"OpCapability {capability}\nOpMemoryModel {model}")
    check(text, **settings)


def test_accesses_agree_with_their_pointers():
    check_fragment("""
        %x = OpVariable %p_u32 Function
        %y = OpVariable %p_f32 Function
        %a = OpLoad %u32 %x
        %b = OpLoad %f32 %x
        ;           ^^^^ memory-type: `u32`, which `%x` points to
        %c = OpLoad %u32 %u0
        ;                ^^^ memory-type: a pointer
        OpStore %x %a
        OpStore %x %f0
        ;          ^^^ memory-type: `%f0` is `f32`
        OpCopyMemory %x %x
        OpCopyMemory %x %y
        ;               ^^ memory-type: a source that points to `u32`
    """)


@pytest.mark.parametrize(("offset", "is_allowed"), [(16, True), (32, False)])
def test_relaxed_struct_store_compares_offsets(offset, is_allowed):
    marker = "" if is_allowed else ";          ^^^^^ memory-type"
    fragment = f"""
        OpMemberDecorate %record 1 Offset 16
        OpMemberDecorate %twin 1 Offset {offset}
        %twin = OpTypeStruct %u32 %v3f32
        %zero = OpConstantNull %twin
        %x = OpVariable %p_record Function
        OpStore %x %zero
        {marker}
    """
    check_fragment(fragment, relax_struct_store=True)


@pytest.mark.parametrize("storage", ["Input", "UniformConstant", "PushConstant"])
def test_read_only_storage(storage):
    check_fragment(f"""
        %p = OpTypePointer {storage} %u32
        %x = OpVariable %p {storage}
        OpStore %x %u0
        ;       ^^ read-only-memory: `{storage}`
    """)


@pytest.mark.parametrize(("kind", "marker"), [("Block", "^^^^^ read-only-memory: 06925"), ("BufferBlock", "")])
def test_vulkan_store_is_traced_to_its_block(kind, marker):
    fragment = f"""
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %block {kind}
        OpMemberDecorate %block 0 Offset 0
        OpDecorate %x DescriptorSet 0
        OpDecorate %x Binding 0
        %block = OpTypeStruct %u32
        %blocks = OpTypeArray %block %u2
        %p_blocks = OpTypePointer Uniform %blocks
        %p = OpTypePointer Uniform %u32
        %x = OpVariable %p_blocks Uniform
        %part = OpAccessChain %p %x %u1 %u0
        %copy = OpCopyObject %p %part
        OpStore %copy %u0
        ;       {marker}
    """
    check_fragment(fragment, target_env="vulkan1.1")


def test_assumed_vulkan_warns_of_a_stored_sampler():
    check_fragment("""
        OpEntryPoint Vertex %main "main"
        %sampler = OpTypeSampler
        %p = OpTypePointer Function %sampler
        %x = OpVariable %p Function
        %s = OpUndef %sampler
        OpStore %x %s
        ;          ^^ warning read-only-memory: 06924
    """)


def test_memory_model_flags():
    text = completed("""
        OpCapability VulkanMemoryModel
        %p = OpTypePointer Workgroup %u32
        %x = OpVariable %p Workgroup
        %own = OpVariable %p_u32 Function
        %a = OpLoad %u32 %x MakePointerVisible|NonPrivatePointer %u2
        %b = OpLoad %u32 %x MakePointerAvailable|NonPrivatePointer %u2
        ;                   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ memory-operand: takes `MakePointerVisible`
        OpStore %x %a MakePointerAvailable %u2
        ;             ^^^^^^^^^^^^^^^^^^^^ memory-operand: needs `NonPrivatePointer`
        OpStore %own %a NonPrivatePointer
        ;               ^^^^^^^^^^^^^^^^^ memory-operand: points into `Function`
        OpCopyMemory %x %x MakePointerVisible|NonPrivatePointer %u2
        OpCopyMemory %x %x MakePointerVisible|NonPrivatePointer %u2 None
        ;                  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ memory-operand: takes `MakePointerAvailable`
    """)
    check(text.replace("GLSL450", "Vulkan"))


def test_second_memory_operand_needs_a_version():
    fragment = """
        %x = OpVariable %p_u32 Function
        OpCopyMemory %x %x None Volatile
        ;                       ^^^^^^^^ version-too-old: 1.4
    """
    check_fragment(fragment, target_env="spv1.3")


def test_physical_storage_buffers():
    fragment = """
        %p = OpTypePointer PhysicalStorageBuffer %u64
        %x = OpConvertUToPtr %p %long0
        %a = OpLoad %u64 %x Volatile|Aligned 8
        %b = OpLoad %u64 %x
        ;                ^^ memory-operand: `Aligned`
        OpStore %x %a Aligned 4
        ;                     ^ memory-operand: at least 8
        OpCopyMemory %x %x Aligned 8 Aligned 12
        ;                                    ^^ memory-operand: power of two
        %same = OpPtrEqual %bool %x %x
        ;                        ^^ memory-type: `OpConvertPtrToU`
    """
    check_addressed("PhysicalStorageBuffer64", fragment)


def test_sized_copies_and_lifetimes():
    fragment = """
        %u4 = OpConstant %u32 4
        %x = OpVariable %p_u32 Function
        OpCopyMemorySized %x %x %u4
        OpCopyMemorySized %x %x %u0
        ;                       ^^^ memory-type: above 0
        OpCopyMemorySized %x %x %u2
        ;                       ^^^ storage-only-type: a multiple of 4
        OpCopyMemorySized %x %x %f0
        ;                       ^^^ memory-type: an integer
    """
    check_addressed("Physical64", fragment)
    fragment = """
        OpCapability Kernel
        %p = OpTypePointer Workgroup %u32
        %shared = OpVariable %p Workgroup
        %x = OpVariable %p_u32 Function
        OpLifetimeStart %x 0
        OpLifetimeStop %shared 0
        ;              ^^^^^^^ memory-type: into `Function`
    """
    text = completed(fragment).replace("OpMemoryModel Logical", "OpCapability Addresses\nOpMemoryModel Physical64")
    check(text.replace("%i32 = OpTypeInt 32 1", "").replace("%i0 = OpConstant %i32 0", ""))


def test_access_chains():
    check_fragment("""
        %minus = OpConstant %i32 -1
        %x = OpVariable %p_record Function
        %n = OpIAdd %i32 %minus %i0
        %a = OpAccessChain %p_f32 %x %u1 %n
        %b = OpAccessChain %p_u32 %x %u1 %n
        ;                  ^^^^^^ memory-type: `ptr<Function, f32>`
        %c = OpAccessChain %p_u32 %x %n
        ;                            ^^ memory-type: `OpConstant`
        %d = OpAccessChain %p_u32 %x %u2
        ;                            ^^^ memory-type: out of range
        %e = OpAccessChain %p_u32 %x %u0 %u0
        ;                                ^^^ memory-type: too many
        %f = OpAccessChain %p_f32 %x %u1 %minus
        ;                                ^^^^^^ memory-type: cannot be negative
        %g = OpAccessChain %p_u32 %x %minus
        ;                            ^^^^^^ memory-type: cannot be negative
    """)


def test_physical_pointers_take_negative_indices():
    fragment = """
        %minus = OpConstant %i32 -1
        %x = OpVariable %p_record Function
        %a = OpAccessChain %p_f32 %x %u1 %minus
        %b = OpAccessChain %p_u32 %x %minus
        ;                            ^^^^^^ memory-type: out of range
        %c = OpInBoundsPtrAccessChain %p_f32 %a %f0
        ;                                       ^^^ warning memory-type: an integer
    """
    check_addressed("Physical64", fragment)


BUFFERS = """
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpMemberDecorate %block 1 Offset 4
OpDecorate %list ArrayStride 4
%list = OpTypeRuntimeArray %u32
%block = OpTypeStruct %u32 %list
%blocks = OpTypeArray %block %u2
%p_block = OpTypePointer StorageBuffer %block
%p_blocks = OpTypePointer StorageBuffer %blocks
%p_item = OpTypePointer StorageBuffer %u32
%one = OpVariable %p_block StorageBuffer
%many = OpVariable %p_blocks StorageBuffer
"""


def test_array_length():
    check_fragment(f"""{BUFFERS}
%a = OpArrayLength %u32 %one 1
%b = OpArrayLength %i32 %one 1
;                  ^^^^ memory-type: `u32` or `u64`
%c = OpArrayLength %u32 %one 0
;                            ^ memory-type: is `u32`
%d = OpArrayLength %u32 %many 1
;                       ^^^^^ memory-type: a pointer to a struct
%e = OpLoad %block %one
;           ^^^^^^ runtime-array: no fixed size
""")


def test_untyped_chains():
    check_fragment(f"""{UNTYPED}{BUFFERS}
%any = OpTypeUntypedPointerKHR StorageBuffer
%a = OpUntypedAccessChainKHR %any %blocks %many %u1
%b = OpUntypedAccessChainKHR %any %block %many %u0
;                                 ^^^^^^ memory-type: cannot be reinterpreted
%c = OpUntypedAccessChainKHR %p_item %block %one %u0
;                            ^^^^^^^ memory-type: an untyped pointer
%d = OpUntypedArrayLengthKHR %u32 %block %a 1
%e = OpUntypedArrayLengthKHR %u32 %block %one 1
;                                        ^^^^ memory-type: an untyped pointer
OpCopyMemory %a %a
;               ^^ memory-type: one typed pointer
""")


def test_stepping():
    check_fragment(f"""OpCapability VariablePointers{BUFFERS}
OpDecorate %p_block ArrayStride 8
%a = OpPtrAccessChain %p_item %one %u0 %u0
%b = OpPtrAccessChain %p_item %one %u1 %u0
;                                  ^^^ pointer-arithmetic: must be 0
%c = OpPtrAccessChain %p_item %a %u1
;                             ^^ pointer-arithmetic: `%p_item` has none
""")


def test_raw_access_chains():
    check_fragment(f"""OpCapability RawAccessChainsNV\nOpExtension "SPV_NV_raw_access_chains"{BUFFERS}
%a = OpRawAccessChainNV %p_item %one %u2 %u0 %u0 RobustnessPerElementNV
%b = OpRawAccessChainNV %p_item %one %u0 %u0 %u0 RobustnessPerElementNV
;                                    ^^^ memory-type: other than 0
%c = OpRawAccessChainNV %p_block %one %u2 %u0 %u0
;                       ^^^^^^^^ memory-type: other than an array
%d = OpRawAccessChainNV %p_item %one %u2 %long0 %u0
;                                        ^^^^^^ memory-type: 32-bit
%n = OpLoad %u32 %a
%e = OpRawAccessChainNV %p_item %one %n %u0 %u0
;                                    ^^ memory-type: `OpConstant`
""")
