import math
import struct

import pytest

import spirv_ls
from spirv_ls.model.rounding import float_value, nearest_bits
from spirv_ls.spec.numbers import FLOAT_ENCODINGS, IEEE_BY_WIDTH

TYPES = """
%bool = OpTypeBool
%u8 = OpTypeInt 8 0
%i8 = OpTypeInt 8 1
%i16 = OpTypeInt 16 1
%u32 = OpTypeInt 32 0
%i32 = OpTypeInt 32 1
%u64 = OpTypeInt 64 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%v2bool = OpTypeVector %bool 2
%v2u32 = OpTypeVector %u32 2
%true = OpConstantTrue %bool
%false = OpSpecConstantFalse %bool
%one = OpConstant %u32 1
%two = OpSpecConstant %u32 2
%v12 = OpSpecConstantComposite %v2u32 %one %two
%v21 = OpSpecConstantComposite %v2u32 %two %one
%mixed = OpSpecConstantComposite %v2bool %true %false
%list = OpTypeArray %v2u32 %two
%record = OpTypeStruct %f32 %list
%empty = OpConstantNull %record
%undefined = OpUndef %u32
"""


def evaluate(expression):
    """An operand such as `i8:-1` is a constant."""
    words = expression.split()
    constants = [f"%c{n} = OpConstant %{word.replace(':', ' ')}\n" for n, word in enumerate(words) if ":" in word]
    operation = " ".join(f"%c{n}" if ":" in word else word for n, word in enumerate(words))
    return spirv_ls.parse(f"{TYPES}{''.join(constants)}%x = OpSpecConstantOp {operation}").value("x")


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("%u8 IAdd u8:200 u8:100", 44),
        ("%i8 IMul i8:-128 i8:-1", -128),
        ("%u64 ISub u64:0 u64:1", 2**64 - 1),
        ("%u8 SNegate u8:1", 255),
        ("%i8 UDiv i8:-1 i8:2", 127),
        ("%u8 SDiv u8:249 u8:2", 253),
        ("%i32 SRem i32:-7 i32:2", -1),
        ("%i32 SMod i32:-7 i32:2", 1),
        ("%i32 SMod i32:7 i32:-2", -1),
        ("%u8 UMod u8:249 u8:10", 9),
        ("%u32 UDiv %one u32:0", None),
        ("%i8 SDiv i8:-128 i8:-1", None),
        ("%u8 ShiftRightArithmetic u8:128 u32:7", 255),
        ("%i8 ShiftRightLogical i8:-128 u32:7", 1),
        ("%u8 ShiftLeftLogical u8:3 u32:7", 128),
        ("%u8 ShiftLeftLogical u8:1 u32:8", None),
        ("%u8 ShiftRightArithmetic u8:1 i32:-1", None),
        ("%i8 Not i8:0", -1),
        ("%u8 BitwiseXor u8:12 u8:10", 6),
        ("%i32 SConvert u8:255", -1),
        ("%u32 UConvert i8:-1", 255),
        ("%i8 SConvert i32:384", -128),
        ("%bool SLessThan u8:255 u8:0", True),
        ("%bool ULessThan i8:-1 i8:0", False),
        ("%bool IEqual i8:-1 u8:255", True),
        ("%bool LogicalNot %true", False),
        ("%bool LogicalNotEqual %true %false", True),
        ("%f32 FAdd f32:16777216 f32:1", 16777216.0),
        ("%f32 FAdd f32:16777216 f32:3", 16777220.0),
        ("%f16 FMul f16:256 f16:-256", -math.inf),
        ("%f64 FMul f64:1e308 f64:10", math.inf),
        ("%f32 FDiv f32:1 f32:-0", -math.inf),
        ("%f32 FDiv f32:0 f32:0", math.nan),
        ("%f32 FNegate f32:0", -0.0),
        ("%f32 FRem f32:-7 f32:2", -1.0),
        ("%f32 FMod f32:-7 f32:2", 1.0),
        ("%f32 FMod f32:1 f32:0", None),
        ("%f32 FRem f32:0x1p+128 f32:2", math.nan),
        ("%f16 FConvert f64:0.3", 0.300048828125),
        ("%f32 QuantizeToF16 f32:70000", math.inf),
        ("%f32 QuantizeToF16 f32:-1e-6", -0.0),
        ("%f32 ConvertUToF u64:1152921573326323713", 2.0**60 + 2.0**37),
        ("%f32 ConvertSToF u8:255", -1.0),
        ("%f16 ConvertUToF u32:100000", math.inf),
        ("%i8 ConvertFToS f32:-1.9", -1),
        ("%i8 ConvertFToU f32:255.5", -1),
        ("%u8 ConvertFToU f32:256", None),
        ("%u32 Bitcast f32:1", 0x3F800000),
        ("%u64 Bitcast %v12", 0x200000001),
        ("%v2u32 Bitcast u64:0x200000001", (1, 2)),
        ("%v2u32 ISub %v12 %v21", (2**32 - 1, 1)),
        ("%v2bool ULessThan %v12 %v21", (True, False)),
        ("%v2u32 Select %mixed %v12 %v21", (1, 1)),
        ("%v2u32 Select %false %v12 %v21", (2, 1)),
        ("%u32 Select %true %one %undefined", 1),
        ("%v2u32 VectorShuffle %v12 %v21 2 0xFFFFFFFF", (2, None)),
        ("%v2u32 CompositeExtract %empty 1 1", (0, 0)),
        ("%record CompositeInsert %two %empty 1 0 1", (0.0, ((0, 2), (0, 0)))),
        # Mistakes
        ("%u32 CompositeExtract %v12 2", None),
        ("%u32 CompositeExtract %one 0", None),
        ("%u32 IAdd %one %undefined", None),
        ("%u32 IAdd %one %nowhere", None),
        ("%u32 IAdd %one %u32", None),
        ("%u32 IAdd %one %x", None),
        ("%u32 IAdd %one f32:1", None),
        ("%f32 IAdd %one %one", None),
        ("%f32 FAdd %one %one", None),
        ("%v2u32 IAdd %v12 %one", None),
        ("%u32 Bitcast u8:1", None),
        ("%u32 IAdd %one", None),
    ],
)
def test_operations(expression, value):
    assert repr(evaluate(expression)) == repr(value)


def test_overrides():
    module = spirv_ls.parse(
        "OpDecorate %two SpecId 7\nOpDecorate %group SpecId 8\n%group = OpDecorationGroup\n"
        f"OpGroupDecorate %group %false\n{TYPES}%scale = OpSpecConstant %f16 1\n"
        "%same = OpSpecConstantCompositeReplicateEXT %list %v12"
    )
    assert module.value("same", {7: 3}) == ((1, 3),) * 3
    assert module.value("empty", {"%two": 1}) == (0.0, ((0, 0),))
    assert module.value("mixed", {8: True}) == (True, True)
    assert module.value("scale", {"scale": 0.3}) == 0.300048828125
    assert module.value("v12") == (1, 2)
    for spec in ({7: -1}, {7: 1.5}, {7: "3"}, {8: 2}, {"scale": 1e9}):
        with pytest.raises(ValueError, match="cannot hold"):
            module.value("one", spec)
    for spec in ({9: 1}, {"one": 2}, {"tow": 1}):
        with pytest.raises(KeyError):
            module.value("v12", spec)


def test_what_is_no_constant_has_no_value():
    module = spirv_ls.parse(
        TYPES + "%p = OpTypePointer Private %u32\n%null = OpConstantNull %p\n%self = OpTypeStruct %self\n"
        "%cyclic = OpConstantNull %self\n%narrow = OpTypeInt 0 1\n%nothing = OpConstantNull %narrow\n"
    )
    assert [module.value(name) for name in ("u32", "undefined", "null", "nothing", "cyclic")] == [None] * 5


def test_deep_and_huge_values():
    text = TYPES + "%n = OpConstant %u32 60000\n%m = OpConstant %u32 0xFFFFFFFF\n%t0 = OpTypeArray %u32 %n\n"
    text += "".join(f"%t{n + 1} = OpTypeArray %t{n} {'%n' if n < 3 else '%two'}\n" for n in range(3000))
    text += "%deep = OpConstantNull %t3000\n%long = OpTypeArray %u32 %m\n%huge = OpConstantNull %long"
    module = spirv_ls.parse(text)
    value = module.value("deep")
    for _ in range(3001):
        value = value[-1]
    assert (value, module.value("huge")) == (0, None)


@pytest.mark.parametrize("kind", [IEEE_BY_WIDTH[16], *FLOAT_ENCODINGS.values()], ids=str)
def test_every_narrow_float_converts_back(kind):
    for bits in range(0, 1 << kind.width, 7 if kind.width > 8 else 1):
        value = float_value(bits, kind)
        if (str(kind), bits) not in (("e8m0", 0xFF), ("mxint8", 0x80)):  # these have no literal
            assert nearest_bits(value, kind) == bits
        if str(kind) == "f16":
            assert repr(value) == repr(struct.unpack("<e", struct.pack("<H", bits))[0])
