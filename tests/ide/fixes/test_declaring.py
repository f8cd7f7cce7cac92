import pytest

from spirv_ls.binary.listing import disassemble
from spirv_ls.ide.insertion import edited_text
from spirv_ls.spec.grammar import bundled_grammar
from tests.ide.fixes.support import all_offers, check_fix, shader, titles
from tests.support import analyse, binary_of


@pytest.mark.parametrize(
    ("use", "added"),
    [
        ("OpUndef %v4float", ["%v4float = OpTypeVector %float 4"]),
        ("OpUndef %mat3v2float", ["%v2float = OpTypeVector %float 2", "%mat3v2float = OpTypeMatrix %v2float 3"]),
        (
            "OpVariable %_ptr_Function_int Function",
            ["%int = OpTypeInt 32 1", "%_ptr_Function_int = OpTypePointer Function %int"],
        ),
        (
            "OpUndef %_arr_float_uint_4",
            ["%uint_4 = OpConstant %uint 4", "%_arr_float_uint_4 = OpTypeArray %float %uint_4"],
        ),
        ("OpCopyObject %uint %uint_1", ["%uint_1 = OpConstant %uint 1"]),
        ("OpBitcast %uint %int_n3", ["%int = OpTypeInt 32 1", "%int_n3 = OpConstant %int -3"]),
        ("OpFNegate %float %float_n0_25", ["%float_n0_25 = OpConstant %float -0.25"]),
        ("OpSelect %uint %true %one %one", ["%bool = OpTypeBool", "%true = OpConstantTrue %bool"]),
        ("OpUndef %v2f32", ["%v2f32 = OpTypeVector %float 2"]),
    ],
)
def test_a_conventional_name_is_declared_with_its_parts(use, added):
    text = shader(declarations="\n".join("+" + line for line in added), body=f"%x = {use}")
    check_fix(f"Declare `{added[-1]}`", text, automatic=False)


def test_a_wide_type_brings_its_capability():
    added = "+%ulong = OpTypeInt 64 0\n+%ulong_5 = OpConstant %ulong 5"
    text = shader(head="+OpCapability Int64", declarations=added, body="%x = OpUConvert %uint %ulong_5")
    check_fix("Declare `%ulong_5 = OpConstant %ulong 5`", text, automatic=False)


def test_a_narrow_type_is_a_choice_of_capability():
    text = shader(head="+OpCapability Float16", declarations="+%half = OpTypeFloat 16", body="%x = OpUndef %half")
    check_fix("Declare `%half = OpTypeFloat 16`", text, automatic=False)


def test_a_type_is_not_declared_twice():
    text = shader(declarations="%vec = OpTypeVector %float 4", body="-%x = OpUndef %v4float\n+%x = OpUndef %vec")
    check_fix("Change to `%vec`", text, automatic=False)


def test_a_declaration_goes_above_its_user_and_brings_up_its_parts():
    declarations = """
        +%int = OpTypeInt 32 1 ; signed
        +%v2int = OpTypeVector %int 2
        %s = OpTypeStruct %float %v2int
        -%int = OpTypeInt 32 1 ; signed
    """
    check_fix("Declare `%v2int = OpTypeVector %int 2`", shader(declarations=declarations), automatic=False)


@pytest.mark.parametrize(
    "use",
    [
        *(
            f"OpUndef %{name}"
            for name in ("v4void", "mat2v2uint", "v5float", "_ptr_Nowhere_int", "_ptr_Function_thing")
        ),
        *(
            f"OpUndef %{name}"
            for name in ("_arr_float_uint_0", "_arr_float_float_2", "uint_7", "_runtimearr_" * 15 + "x")
        ),
        "OpUndef %" + "_arr_" * 19 + "a_" * 50,
        *(
            f"OpCopyObject %uint %{name}"
            for name in ("uint_n1", "uint_4294967296", "uint_1_5", "uint_010", "int", "one_2")
        ),
    ],
)
def test_other_names_are_not_declared(use):
    text = shader(body=f"%x = {use}")
    assert not any(title.startswith("Declare") for title in titles(text))
    assert not any("can be declared" in found.message for found in analyse(text).diagnostics())


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        ("%x = OpNot %uint %uint_3", "; it can be declared as `OpConstant %uint 3`"),
        ("%x = OpUndef %v3float", "; it can be declared as `OpTypeVector %float 3`, or did you mean `%float`?"),
        ("%x = OpUndef %u32", "; did you mean `%uint`?"),
        ("%x = OpNot %uint %uintt", "is not defined"),
        ("%x = OpUndef %onee", "is not defined"),
        ("%x = OpNot %uint %entri", "is not defined"),
        ("OpBranch %onee\n%next = OpLabel", "is not defined"),
        ("%x = OpFunctionCall %void %onee", "is not defined"),
        ("%x = OpFunctionCall %void %mainn", "; did you mean `%main`?"),
        ("%lone = OpTypeBool\n%x = OpNot %uint %lonee", "; did you mean `%one`?"),
        ("OpSwitch %one %entry" + " 1 %entry" * 40 + " 2 %entri\n%next = OpLabel", "; did you mean `%entry`?"),
    ],
)
def test_the_message_offers_only_what_fits(body, ending):
    [message] = [found.message for found in analyse(shader(body=body)).diagnostics() if found.code == "undefined-id"]
    assert message.endswith(ending)


def test_a_misspelt_definition_can_be_renamed():
    text = shader(declarations="-%boll = OpTypeBool\n+%bool = OpTypeBool", body="%x = OpUndef %bool")
    check_fix("Rename `%boll` to `%bool`", text, automatic=False)


def test_a_kernel_has_no_signed_integers():
    text = "OpCapability Kernel\nOpCapability Linkage\nOpMemoryModel Logical OpenCL\n%x = OpUndef %int\n"
    assert titles(text) == []
    assert titles(text.replace("%int", "%uint")) == ["Declare `%uint = OpTypeInt 32 0`"]


def test_a_name_without_its_target_is_a_choice():
    check_fix(
        "Declare `%bool = OpTypeBool`",
        shader(names='OpName %bool "b"', declarations="+%bool = OpTypeBool"),
        automatic=False,
    )


@pytest.mark.parametrize(
    "value", ["3", "-0", "1e+10", "9.99999975e-06", "-1.5e-07", "0x1p+128", "-0x1.8p+128", "0x1p-149"]
)
def test_the_name_of_a_float_gives_its_bits_back(value):
    text = shader(declarations=f"%c = OpConstant %float {value}", body="%x = OpFNegate %float %c")
    listing = disassemble(binary_of(text), bundled_grammar()).text
    declaration = [line for line in listing.splitlines(keepends=True) if "OpConstant" in line][-1]
    module = analyse(listing.replace(declaration, ""))
    [fix] = [offer.fix for title, offer in all_offers(module).items() if title.startswith("Declare")]
    restored = edited_text(module.source.lines, fix.edits)
    assert binary_of(restored) == binary_of(listing)
    assert not analyse(restored).diagnostics()
