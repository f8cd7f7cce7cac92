"""Variables, pointer types, and what each storage class is for."""

import pytest

from spirv_ls.syntax.diagnostic import locate
from spirv_ls.syntax.statement import Severity
from tests.support import analyse, check_fragment, completed, diagnostics_every_way, expect_marked

VERTEX = 'OpEntryPoint Vertex %main "main"\n'
UNTYPED = 'OpCapability UntypedPointersKHR\nOpExtension "SPV_KHR_untyped_pointers"\n'
TYPES = """
%list = OpTypeRuntimeArray %u32
%ends_in_list = OpTypeStruct %list
%flags = OpTypeStruct %v2bool
%records = OpTypeArray %record %u2
%sampler = OpTypeSampler
%samplers = OpTypeArray %sampler %u2
%any_samplers = OpTypeRuntimeArray %sampler
"""


def said(fragment, code, **settings):
    """The messages with one code. Others are passed over, so that a test need not decorate each resource."""
    found = diagnostics_every_way(completed(fragment), **settings)
    assert "internal-error" not in [diagnostic.code for diagnostic in found]
    return [diagnostic.message for diagnostic in found if diagnostic.code == code]


def expect_said(messages, part):
    assert [part in message for message in messages] == ([True] if part else []), messages


def variable(storage, held, initializer=""):
    return f"%p = OpTypePointer {storage} {held}\n%x = OpVariable %p {storage} {initializer}\n"


def test_variable_agrees_with_its_type():
    check_fragment("""
        %p = OpTypePointer Private %u32
        %a = OpVariable %p Workgroup
        ;                  ^^^^^^^^^ memory-type: `ptr<Private, u32>`
        %b = OpVariable %u32 Private
        ;               ^^^^ memory-type: `OpTypePointer`
        %q = OpTypePointer Private %u0
        ;                          ^^^ not-a-type
    """)


def test_initializers():
    check_fragment("""
        %a = OpVariable %p_u32 Function %u1
        %b = OpVariable %p_u32 Function %f0
        ;                               ^^^ variable-initializer: `%f0` is `f32`
        %c = OpVariable %p_u32 Function %a
        ;                               ^^ variable-initializer: neither
    """)


@pytest.mark.parametrize(
    ("storage", "value", "part"),
    [
        ("Workgroup", "%u1", "04734"),
        ("Workgroup", "%null", ""),
        ("PushConstant", "%u1", "04651"),
        ("Output", "%u1", ""),
    ],
)
def test_vulkan_initializers(storage, value, part):
    fragment = f"{VERTEX}%null = OpConstantNull %u32\n{variable(storage, '%u32', value)}"
    expect_said(said(fragment, "variable-initializer", target_env="vulkan1.3"), part)
    assert said(fragment, "variable-initializer", target_env="spv1.6") == []


@pytest.mark.parametrize(
    ("annotation", "storage", "held", "part"),
    [
        ("", "Uniform", "%flags", "no layout"),
        ("", "Workgroup", "%flags", ""),
        ("", "Input", "%flags", "only a built-in"),
        ("OpMemberDecorate %flags 0 BuiltIn FrontFacing", "Input", "%flags", ""),
        ("OpDecorate %x BuiltIn FrontFacing", "Input", "%bool", ""),
    ],
)
def test_where_a_bool_is_held(annotation, storage, held, part):
    expect_said(said(annotation + TYPES + variable(storage, held), "variable-type"), part)


@pytest.mark.parametrize(
    ("storage", "held", "code", "part"),
    [
        ("PushConstant", "%record", "variable-type", ""),
        ("PushConstant", "%records", "variable-type", "06808"),
        ("Uniform", "%records", "variable-type", ""),
        ("StorageBuffer", "%u32", "variable-type", "06807"),
        ("UniformConstant", "%samplers", "variable-type", ""),
        ("UniformConstant", "%record", "variable-type", "04655"),
        ("UniformConstant", "%any_samplers", "runtime-array", "`RuntimeDescriptorArray`"),
        ("Private", "%list", "runtime-array", "only an array of descriptors"),
        ("Workgroup", "%ends_in_list", "runtime-array", "belongs in a buffer"),
        ("CrossWorkgroup", "%u32", "storage-class", "04643"),
    ],
)
def test_what_vulkan_lets_a_variable_hold(storage, held, code, part):
    fragment = VERTEX + TYPES + variable(storage, held)
    expect_said(said(fragment, code, target_env="vulkan1.3"), part)
    assert said(fragment, code, target_env="spv1.6") == []


@pytest.mark.parametrize("annotation", ["OpDecorate %x Invariant", "OpMemberDecorate %record 1 Invariant"])
@pytest.mark.parametrize(("storage", "part"), [("Private", "04677"), ("Output", "")])
def test_invariant_is_for_interfaces(annotation, storage, part):
    fragment = f"{VERTEX}{annotation}\n{variable(storage, '%record')}"
    expect_said(said(fragment, "storage-class", target_env="vulkan1.3"), part)


@pytest.mark.parametrize(
    ("storage", "held", "part"),
    [("Input", "%long", "12297"), ("Private", "%long", ""), ("Input", "%open", ""), ("Uniform", "%holder", "12294")],
)
def test_long_vectors(storage, held, part):
    head = """OpCapability LongVectorEXT
        OpExtension "SPV_EXT_long_vector"
        %size = OpSpecConstant %u32 2
        %long = OpTypeVector %f32 5
        %open = OpTypeVectorIdEXT %f32 %size
        %holder = OpTypeStruct %open
    """
    expect_said(said(VERTEX + head + variable(storage, held), "variable-type", target_env="vulkan1.3"), part)


@pytest.mark.parametrize(("element", "code"), [("%bool", "variable-type"), ("%u8", "storage-only-type")])
def test_a_tensor_does_not_hold_its_elements(element, code):
    head = f"OpCapability StorageBuffer8BitAccess\n%u8 = OpTypeInt 8 0\n%tensor = OpTypeTensorARM {element}\n"
    assert said(head + variable("Input", "%tensor"), code) == []


@pytest.mark.parametrize(
    ("storage", "data_type", "code", "part"),
    [
        ("StorageBuffer", "%record", "memory-type", ""),
        ("StorageBuffer", "", "memory-type", "11167"),
        ("Private", "", "memory-type", "needs a data type"),
        ("Private", "%u32", "storage-class", "11417"),
        ("Workgroup", "%u32", "storage-class", "`WorkgroupMemoryExplicitLayoutKHR`"),
    ],
)
def test_untyped_variables(storage, data_type, code, part):
    declarations = f"%p = OpTypeUntypedPointerKHR {storage}\n%x = OpUntypedVariableKHR %p {storage} {data_type}"
    expect_said(said(VERTEX + UNTYPED + declarations, code, target_env="vulkan1.3"), part)


@pytest.mark.parametrize(
    ("announced", "declaration", "part"),
    [
        ("PhysicalStorageBuffer", "OpTypePointer PhysicalStorageBuffer %record", ""),
        ("PhysicalStorageBuffer", "OpTypePointer PhysicalStorageBuffer %u32", "to a struct"),
        ("PhysicalStorageBuffer", "OpTypePointer Private %record", "points into `Private`"),
        ("PhysicalStorageBuffer", "OpTypeSampler", "announces an `OpTypePointer`"),
        ("Private", "OpTypePointer Private %record", "04711"),
    ],
)
def test_forward_pointers(announced, declaration, part):
    fragment = f"{VERTEX}OpTypeForwardPointer %p {announced}\n%p = {declaration}"
    expect_said(said(fragment, "forward-pointer", target_env="vulkan1.3"), part)


@pytest.mark.parametrize(
    ("storage", "dimensionality", "code", "part"),
    [
        ("TileImageEXT", "TileImageDataEXT", "variable-type", ""),
        ("TileImageEXT", "2D", "variable-type", "`TileImageDataEXT`"),
        ("TileAttachmentQCOM", "3D", "variable-type", "`2D`"),
        ("TileAttachmentQCOM", "2D", "storage-class", "`Binding`"),
    ],
)
def test_tile_memory(storage, dimensionality, code, part):
    image = f"%image = OpTypeImage %f32 {dimensionality} 0 0 0 2 Unknown\n"
    expect_said(said(image + variable(storage, "%image"), code), part)


@pytest.mark.parametrize(
    ("model", "storage", "use", "part"),
    [
        ("MissKHR", "RayPayloadKHR", "%a = OpLoad %u32 %x", ""),
        ("AnyHitKHR", "RayPayloadKHR", "%a = OpLoad %u32 %x", "cannot use `%x`"),
        ("AnyHitKHR", "RayPayloadKHR", "%a = OpCopyObject %p %x", "cannot use `%x`"),
        ("AnyHitKHR", "RayPayloadKHR", "%a = OpUndef %p", "cannot use `%p`"),
        ("AnyHitKHR", "RayPayloadKHR", "", ""),
        ("AnyHitKHR", "HitAttributeKHR", "%a = OpLoad %u32 %x", ""),
        ("AnyHitKHR", "HitAttributeKHR", "OpStore %x %u0", "cannot write"),
        ("IntersectionKHR", "HitAttributeKHR", "OpStore %x %u0", ""),
        ("GLCompute", "Output", "OpStore %x %u0", "04644"),
        ("MeshEXT", "Output", "OpStore %x %u0", ""),
        ("MeshEXT", "Output", "%a = OpLoad %u32 %x", "cannot read"),
        ("Fragment", "Workgroup", "OpStore %x %u0", "04645"),
    ],
)
def test_storage_classes_follow_calls_to_the_entry_point(model, storage, use, part):
    fragment = (
        f'OpEntryPoint {model} %main "main" %x\n{variable(storage, "%u32")}%done = OpFunctionCall %void %helper\n'
        f"%helper = OpFunction %void None %procedure\n%start = OpLabel\n{use}\nOpReturn\nOpFunctionEnd"
    )
    expect_said(said(fragment, "storage-class-stage", target_env="vulkan1.3"), part)


def check_every_finding(fragment):
    """Also those that one cause keeps from being shown."""

    def located(text):
        module = analyse(text)
        return locate([found for found in module.findings() if found.severity is Severity.ERROR], module.source)

    expect_marked(completed(fragment), located)


def test_small_types_are_only_moved():
    check_every_finding("""
        OpCapability StorageInputOutput16
        %f16 = OpTypeFloat 16
        %holder = OpTypeStruct %f16
        %half = OpConstant %f16 0.5
        ;                  ^^^^ storage-only-type: `Float16`
        %p = OpTypePointer Output %f16
        %p_holder = OpTypePointer Output %holder
        %p_own = OpTypePointer Private %f16
        %x = OpVariable %p_holder Output
        %own = OpVariable %p_own Private
        ;                 ^^^^^^ storage-only-type: in `Private`
        %part = OpAccessChain %p %x %u0
        %a = OpLoad %f16 %part
        %b = OpCopyObject %f16 %a
        %c = OpFConvert %f32 %b
        OpStore %part %b
        %d = OpFMul %f16 %a %b
        ;                ^^ storage-only-type: in `OpFMul`
        %e = OpConvertUToF %f16 %u0
        ;                  ^^^^ storage-only-type: making `f16`
        %f = OpLoad %holder %x
        ;           ^^^^^^^ storage-only-type: a whole
        %g = OpFAdd %f32 %f0 %a
        ;                    ^^ arithmetic-type
    """)


@pytest.mark.parametrize(
    ("capability", "kind", "storage", "part"),
    [
        ("StorageBuffer8BitAccess", "Block", "StorageBuffer", ""),
        ("StorageBuffer8BitAccess", "BufferBlock", "Uniform", ""),
        ("StorageBuffer8BitAccess", "Block", "Uniform", "`UniformAndStorageBuffer8BitAccess` or `Int8`"),
        ("StoragePushConstant8", "Block", "PushConstant", ""),
        ("StoragePushConstant8", "Block", "Input", "`Int8`"),
        ("Int8", "Block", "Input", ""),
    ],
)
def test_small_types_need_the_capability_of_their_storage(capability, kind, storage, part):
    head = f"OpCapability {capability}\nOpDecorate %block {kind}\n%u8 = OpTypeInt 8 0\n%block = OpTypeStruct %u8\n"
    expect_said(said(head + variable(storage, "%block"), "storage-only-type"), part)
