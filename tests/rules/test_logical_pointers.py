"""What may be done with logical pointers, and what variable pointers may point to."""

import pytest

from tests.support import check_fragment, completed, diagnostics_every_way


def function(name, result, parameter, body):
    return f"""
%{name}_type = OpTypeFunction {result} {parameter}
%{name} = OpFunction {result} None %{name}_type
%{name}_given = OpFunctionParameter {parameter}
%{name}_start = OpLabel
{body}
OpFunctionEnd
"""


def codes(fragment, **settings):
    return [found.code for found in diagnostics_every_way(completed(fragment), **settings)]


def test_logical_pointers_are_not_values_like_any_other():
    check_fragment("""
        %holder = OpTypeStruct %p_u32
        %p_holder = OpTypePointer Function %holder
        %null = OpConstantNull %p_u32
        ;                      ^^^^^^ logical-pointer: only for `StorageBuffer` and `Workgroup`
        %x = OpVariable %p_u32 Function
        %y = OpVariable %p_holder Function
        ;               ^^^^^^^^^ logical-pointer: cannot hold
        %a = OpCopyObject %p_u32 %x
        %b = OpCompositeConstruct %holder %x
        ;                                 ^^ logical-pointer: cannot take
        %c = OpBitcast %p_f32 %x
        ;              ^^^^^^ logical-pointer: cannot give
        %d = OpLoad %f32 %c
        %e = OpLoad %u32 %a
        %unset = OpUndef %p_u32
        %f = OpLoad %u32 %unset
        ;                ^^^^^^ logical-pointer: comes from `OpUndef`
        %g = OpIAdd %u32 %u0 %x
        ;                    ^^ arithmetic-type
    """)


@pytest.mark.parametrize(
    "use",
    [
        "%a = OpSelect %p %true %x %x",
        "%a = OpPtrAccessChain %p %x %u1",
        "%a = OpPtrEqual %bool %x %x",
        "%a = OpConstantNull %p",
        "%pp = OpTypePointer Function %p\n%a = OpVariable %pp Function",
        "%a = OpFunctionCall %p %same %x" + function("same", "%p", "%p", "OpReturnValue %same_given"),
    ],
)
@pytest.mark.parametrize(
    ("capability", "storage", "is_allowed"),
    [
        ("VariablePointers", "Workgroup", True),
        ("VariablePointers", "Private", False),
        ("VariablePointersStorageBuffer", "StorageBuffer", True),
        ("VariablePointersStorageBuffer", "Workgroup", False),
    ],
)
def test_variable_pointers_need_their_capability(use, capability, storage, is_allowed):
    stride = "OpDecorate %p ArrayStride 4" if storage == "StorageBuffer" else ""
    head = f"OpCapability {capability}\n{stride}\n%p = OpTypePointer {storage} %u32\n%x = OpVariable %p {storage}\n"
    assert codes(head + use) == ([] if is_allowed else ["logical-pointer"])


@pytest.mark.parametrize("option", ["relax_logical_pointer", "before_hlsl_legalization"])
def test_options_lift_the_limits(option):
    fragment = "%pp = OpTypePointer Function %p_u32\n%x = OpVariable %pp Function\n%a = OpLoad %p_u32 %x"
    assert codes(fragment) == ["logical-pointer"] * 2
    assert codes(fragment, **{option: True}) == []


@pytest.mark.parametrize(
    ("capability", "storage", "argument", "is_allowed"),
    [
        ("Matrix", "Private", "%x", True),
        ("Matrix", "Private", "%copy", False),
        ("Matrix", "UniformConstant", "%copy", True),
        ("Matrix", "Input", "%x", False),
        ("Matrix", "StorageBuffer", "%x", False),
        ("VariablePointersStorageBuffer", "StorageBuffer", "%copy", True),
        ("VariablePointersStorageBuffer", "Workgroup", "%copy", False),
        ("VariablePointers", "Workgroup", "%copy", True),
    ],
)
def test_pointer_arguments(capability, storage, argument, is_allowed):
    fragment = (
        f"OpCapability {capability}\n%p = OpTypePointer {storage} %u32\n%x = OpVariable %p {storage}\n"
        f"%copy = OpCopyObject %p %x\n%a = OpFunctionCall %void %use {argument}"
    )
    assert codes(fragment + function("use", "%void", "%p", "OpReturn")) == ([] if is_allowed else ["pointer-argument"])


@pytest.mark.parametrize(("decorated", "expected"), [("%record", []), ("%twin", ["pointer-argument"])])
def test_argument_before_legalization_has_its_parameters_decorations(decorated, expected):
    fragment = (
        f"OpMemberDecorate {decorated} 0 NonWritable\n%twin = OpTypeStruct %u32 %v3f32\n"
        "%p = OpTypePointer Function %twin\n%x = OpVariable %p_record Function\n%a = OpFunctionCall %void %use %x"
    )
    assert codes(fragment + function("use", "%void", "%p", "OpReturn"), before_hlsl_legalization=True) == expected


ROUTES = [
    "%a = OpSelect %p %true %part %null",
    "%a = OpCopyObject %p %part\n%b = OpSelect %p %true %null %a",
    "OpStore %slot %part\n%a = OpLoad %p %slot",
    "%a = OpFunctionCall %p %same %part" + function("same", "%p", "%p", "OpReturnValue %same_given"),
]


@pytest.mark.parametrize("route", [*ROUTES, ""])
@pytest.mark.parametrize("indices", ["%u0 %u1 %u1", "%u1 %u1"])
def test_no_variable_pointer_into_a_matrix(route, indices):
    marker = "^^^^^ variable-pointer: into a matrix" if route and indices.startswith("%u0") else ""
    check_fragment(f"""OpCapability VariablePointers
%mixed = OpTypeStruct %m2x3 %v3f32
%p_mixed = OpTypePointer Workgroup %mixed
%p = OpTypePointer Workgroup %f32
%pp = OpTypePointer Function %p
%null = OpConstantNull %p
%x = OpVariable %p_mixed Workgroup
%slot = OpVariable %pp Function
%part = OpAccessChain %p %x {indices}
{marker}
{route}""")


BUFFERS = """
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %list ArrayStride 4
%list = OpTypeRuntimeArray %u32
%block = OpTypeStruct %list
%blocks = OpTypeArray %block %u2
%p = OpTypePointer StorageBuffer %block
%p_blocks = OpTypePointer StorageBuffer %blocks
%x = OpVariable %p StorageBuffer
%y = OpVariable %p StorageBuffer
%many = OpVariable %p_blocks StorageBuffer
"""


def test_variable_pointers_and_buffers():
    check_fragment(f"""OpCapability VariablePointersStorageBuffer{BUFFERS}
%a = OpSelect %p %true %x %x
%b = OpSelect %p %true %a %y
^^ variable-pointer: `%x` or `%y`
%c = OpSelect %p %true %b %b
%d = OpSelect %p_blocks %true %many %many
^^ variable-pointer: an array of blocks
%e = OpArrayLength %u32 %x 0
%f = OpArrayLength %u32 %a 0
;                       ^^ variable-pointer: `%a` is one
""")


def test_long_chain_of_choices():
    chain = "".join(f"%s{n + 1} = OpSelect %p %true %s{n} %x\n" for n in range(3000))
    assert codes(f"OpCapability VariablePointersStorageBuffer{BUFFERS}%s0 = OpCopyObject %p %y\n{chain}") == [
        "variable-pointer"
    ]


def test_pointer_that_is_derived_from_itself_ends_the_search():
    fragment = f"OpCapability VariablePointers{BUFFERS}%a = OpCopyObject %p %a\n%b = OpSelect %p %true %a %b"
    assert "internal-error" not in codes(fragment)
