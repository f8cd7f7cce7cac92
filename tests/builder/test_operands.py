import math
import struct
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spirv_ls import Builder, SpirvError, assemble
from spirv_ls.spec.grammar import bundled_grammar
from tests.builder.support import expect_valid, finish, in_function, last_words, library, lines, refusal
from tests.tools import reference_binary

FLOATS = {16: "e", 32: "f", 64: "d"}


def stored(value, *declaration, opcode="OpTypeFloat"):
    b = Builder()
    b.OpConstant(b.emit(opcode, *declaration), value)
    assert assemble(b.text()) == b.binary()
    words = last_words(b, 2)
    return words[0] | words[1] << 32 if declaration[0] > 32 else words[1]


@given(st.sampled_from([16, 32, 64]), st.floats(allow_nan=False) | st.floats(-70000, 70000) | st.floats(-1e-4, 1e-4))
def test_floats_round_as_struct_does(width, value):
    try:
        expected = int.from_bytes(struct.pack("<" + FLOATS[width], value), "little")
    except OverflowError:
        with pytest.raises(SpirvError, match="cannot hold"):
            stored(value, width)
    else:
        assert stored(value, width) == expected


@pytest.mark.parametrize(
    ("value", "declaration", "bits"),
    [
        (0.3, [16], 0x34CD),  # the text `0.3` is cut down to 0x34cc
        (65519.0, [16], 0x7BFF),
        (2049, [16], 0x6800),
        (2051, [16], 0x6802),
        (-0.0, [16], 0x8000),
        (-1e-30, [16], 0x8000),
        (math.inf, [16], 0x7C00),
        (math.nan, [16], 0x7E00),
        (-math.inf, [32], 0xFF800000),
        (-math.nan, [32], 0xFFC00000),
        (1 + 2**-24, [32], 0x3F800000),
        (2**60 + 2**36 + 1, [32], 0x5D800001),  # through a double, it would be a tie
        (Fraction(1, 3), [64], 0x3FD5555555555555),
        (5e-324, [64], 1),
        (struct.unpack("<d", struct.pack("<Q", 0x7FF8000000000123))[0], [64], 0x7FF8000000000123),
        (1.99999, [16, "BFloat16KHR"], 0x4000),
        (256, [8, "Float8E4M3EXT"], 0x78),
        (460, [8, "Float8E4M3EXT"], 0x7E),
        (math.nan, [8, "Float8E4M3EXT"], 0x7F),
        (5.1, [4, "Float4E2M1EXT"], 0x7),
        (3.9, [8, "Float8UnsignedE8M0EXT"], 129),
        (-0.51, [8, "MXInt8EXT"], 0xDF),
    ],
)
def test_float_bits(value, declaration, bits):
    assert stored(value, *declaration) == bits


@pytest.mark.parametrize(
    ("value", "declaration"),
    [
        (65520.0, [16]),
        (10**400, [64]),
        (480, [8, "Float8E4M3EXT"]),
        (math.inf, [8, "Float8E4M3EXT"]),
        (math.nan, [4, "Float4E2M1EXT"]),
        (0, [8, "Float8UnsignedE8M0EXT"]),
    ],
)
def test_floats_out_of_range(value, declaration):
    with pytest.raises(SpirvError, match="cannot hold"):
        stored(value, *declaration)


@pytest.mark.parametrize(
    ("value", "width", "signed", "bits"),
    [
        (-1, 16, True, 0xFFFFFFFF),
        (65535, 16, False, 0xFFFF),
        (-(2**63), 64, True, 2**63),
        (2**64 - 1, 64, 0, 2**64 - 1),
    ],
)
def test_integer_bits(value, width, signed, bits):
    assert stored(value, width, signed, opcode="OpTypeInt") == bits


@pytest.mark.parametrize("text", ["", 'a "b" \\n\\', "two\r\nlines\r; OpNop\n", "%x", "héllo 🙂", "!1", "None"])
def test_strings_are_kept(text):
    b = Builder()
    string = b.OpString(text)
    assert b.module().definition(string).operands == (text,)
    assert reference_binary(b.text()) == assemble(b.text()) == b.binary()


WRONG = {
    "missing-operand": [lambda b, t: b.OpIAdd(t.u32, t.one), lambda b, t: b.OpDecorate(t.one, "Location")],
    "unexpected-word": [
        lambda b, t: b.OpIAdd(t.u32, t.one, t.one, t.one),
        lambda b, t: b.OpNop("OpNop"),
        lambda b, t: b.OpString("a\0b"),
    ],
    "invalid-id": [lambda b, t: b.OpIAdd(t.u32, t.one, 1), lambda b, t: b.OpIAdd(t.u32, t.one, str(t.one))],
    "unknown-enumerant": [
        lambda b, t: b.OpTypePointer("Functon", t.u32),
        lambda b, t: b.OpTypePointer(7, t.u32),
        lambda b, t: b.OpCapability("!1"),
        lambda b, t: b.OpCapability("Shader Kernel"),
        lambda b, t: b.OpCapability("Shader|Kernel"),
        lambda b, t: b.OpCapability(""),
        lambda b, t: b.OpTypeStruct(t.u32, name="S", Block=True, members=[{"name": "x", "Ofset": 0}]),
        lambda b, t: b.OpControlBarrier("Workgroup", "Subgroup", "Aquire"),
    ],
    "invalid-literal": [
        lambda b, t: b.OpConstant(t.u32, -1),
        lambda b, t: b.OpConstant(t.u32, 2**32),
        lambda b, t: b.OpConstant(t.u32, 10**5000),
        lambda b, t: b.OpConstant(t.u32, 1.0),
        lambda b, t: b.OpConstant(t.u32, "1"),
        lambda b, t: b.OpConstant(t.u32, Fraction(10**400, 3)),
        lambda b, t: b.OpTypeInt(32.0, 0),
        lambda b, t: b.OpString("half a pair: \ud800"),
        lambda b, t: b.OpString(1),
        lambda b, t: b.OpIAdd(t.u32, t.one, t.one, name="sum", Location=-1),
        lambda b, t: b.OpSwitch(t.one, t.entry, (-1, t.entry)),
    ],
    "invalid-operand": [
        lambda b, t: b.OpIAdd(t.u32, None, t.one),
        lambda b, t: b.OpCompositeConstruct(t.u32, [t.one]),
        lambda b, t: b.OpPhi(t.u32, t.one, t.entry),
        lambda b, t: b.OpImageFetch(t.u32, t.one, t.one, "ConstOffset|Lod", t.one, t.one),
        lambda b, t: b.OpTypeBool(name=3),
        lambda b, t: b.OpTypeStruct(t.u32, members=["x"]),
        lambda b, t: b.OpLabel(result="%x"),
    ],
    "foreign-id": [
        lambda b, t: b.OpIAdd(t.u32, t.one, library()[1].one),
        lambda b, t: b.OpLabel(result=Builder().reserve()),
    ],
    "instruction-too-long": [lambda b, t: b.OpString("x" * 300_000)],
    "literal-type": [lambda b, t: b.OpConstant(t.bool, True)],
    "unknown-import": [lambda b, t: b.OpExtInstImport("GLSL.std.45")],
    "unknown-opcode": [lambda b, t: b.emit("OpIAd")],
    "duplicate-id": [lambda b, t: b.OpLabel(result=t.entry)],
    "unexpected-result": [lambda b, t: b.OpReturn(name="x")],
    "no-such-member": [lambda b, t: b.OpTypeStruct(t.u32, members=[{}, {}])],
    "arithmetic-type": [lambda b, t: b.OpFMul(t.f32, t.half, t.one, name="sum")],
    "not-a-type": [lambda b, t: b.OpIAdd(t.one, t.one, t.one)],
    "not-a-value": [lambda b, t: b.OpIAdd(t.u32, t.u32, t.one)],
    "call-type": [lambda b, t: b.OpReturnValue(t.one), lambda b, t: b.OpFunctionCall(t.void, t.main, t.one)],
}


@pytest.mark.parametrize(("code", "call"), [(code, call) for code, calls in WRONG.items() for call in calls])
def test_a_wrong_call_raises_and_leaves_no_trace(code, call):
    (b, t), (untouched, u) = in_function(), in_function()
    assert refusal(b, lambda: call(b, t)).diagnostics[0].code == code
    for builder, ids in ((b, t), (untouched, u)):
        builder.OpIAdd(ids.u32, builder.OpIAdd(ids.u32, ids.one, ids.one, name="sum"), builder.OpConstant(ids.u32, 2))
        builder.OpTypeStruct(ids.u32, name="S")
        finish(builder)
    assert b.text() == untouched.text()


def test_an_error_names_the_operand():
    b, t = in_function()
    error = refusal(b, lambda: b.OpFMul(t.f32, t.half, t.one))
    message, shown = str(error).split("\n  in: ")
    assert "`%u32_1` is `u32`" in message
    assert shown[error.diagnostics[0].column - 1 : error.diagnostics[0].end_column - 1] == "%u32_1"


def test_a_refused_definition_leaves_the_id_reserved():
    b, t = in_function()
    total = b.reserve("total")
    refusal(b, lambda: b.OpFAdd(t.u32, t.one, t.one, result=total))
    b.OpFAdd(t.f32, b.OpFAdd(t.f32, t.half, t.half, result=total), t.half)
    finish(b)
    expect_valid(b)


def test_wrong_types_can_be_asked_for():
    b, t = in_function(check_types=False)
    b.OpFMul(t.f32, t.half, t.one)
    refusal(b, lambda: b.OpFMul(t.f32, t.half))
    finish(b)
    (found,) = b.diagnostics()
    assert found.code == "arithmetic-type"
    assert "OpFMul" in b.text().splitlines()[found.line - 1]


def test_misspelt_methods_get_a_suggestion():
    b, _ = library()
    glsl = b.OpExtInstImport("GLSL.std.450")
    for owner, name, meant in ((b, "OpIAd", "OpIAdd"), (b.spec, "IAdd", "OpIAdd"), (glsl, "Sqr", "Sqrt")):
        with pytest.raises(AttributeError, match=f"did you mean `{meant}`"):
            getattr(owner, name)
        assert meant in dir(owner)


def test_scopes_and_semantics_by_name():
    b, _ = in_function()
    b.OpControlBarrier("Workgroup", "Workgroup", "AcquireRelease|WorkgroupMemory")
    finish(b)
    assert "OpControlBarrier %u32_2 %u32_2 %u32_264" in lines(b)
    expect_valid(b)


def test_switch_cases_take_the_width_of_the_selector():
    b, _ = in_function()
    b.OpCapability("Int64")
    done = b.reserve("done")
    b.OpSelectionMerge(done, "None")
    b.OpSwitch(b.OpConstant(b.OpTypeInt(64, 1), 0), done, (-(2**40), done), (1, done))
    b.OpLabel(result=done)
    finish(b)
    assert b.module().instructions("OpSwitch")[0].operands[2:] == (-(2**40), "%done", 1, "%done")
    expect_valid(b)


@pytest.mark.parametrize("arguments", [{"target_env": "vulkan9"}, {"version": "1.7"}, {"options": ["scalar-layout"]}])
def test_wrong_settings(arguments):
    with pytest.raises(ValueError, match="is not a"):
        Builder(**arguments)


@settings(max_examples=400)
@given(st.data())
def test_any_call_is_refused_whole_or_assembles(data):
    b, t = in_function()
    glsl = b.OpExtInstImport("GLSL.std.450")
    operands = st.sampled_from(
        [*vars(t).values(), t.u32, t.f32, glsl, 0, 32, -1, 0.5, "None", "Function", "Sqrt", "x y"]
    )
    opcodes = st.sampled_from([name for name, op in bundled_grammar().opcodes.items() if op.number < 260])
    for _ in range(10):
        before = b.text()
        opcode = data.draw(opcodes)
        count = len(bundled_grammar().opcodes[opcode].slots) + data.draw(st.sampled_from([0, 0, 0, -1, 1]))
        try:
            b.emit(opcode, *[data.draw(operands) for _ in range(count)])
        except SpirvError:
            assert b.text() == before
    assert assemble(b.text()) == b.binary()
    assert "internal-error" not in [found.code for found in b.diagnostics()]
