import struct

import pytest

from tests.support import analyse, binary_of, words_of


def constant(declaration, literal):
    words = words_of(f"%t = {declaration}\n%c = OpConstant %t {literal}")
    return None if words is None else words[(words[0] >> 16) + 3 :]


def header(text, **settings):
    return struct.unpack("<5I", binary_of(text, **settings)[:20])


@pytest.mark.parametrize(
    ("width_and_sign", "literal", "words"),
    [
        ("32 0", "010", [8]),
        ("32 0", "08", None),
        ("32 0", "-0", None),
        ("32 0", "4294967296", None),
        ("32 0", "9" * 5000, None),
        ("32 0", "0" * 5000 + "7", [7]),
        ("32 0", "١", None),  # noqa: RUF001
        ("16 1", "0xffff", [0xFFFFFFFF]),
        ("16 1", "+0xffff", None),
        ("16 1", "-32768", [0xFFFF8000]),
        ("16 0", "0xffff", [0xFFFF]),
        ("48 1", "-2", [0xFFFFFFFE, 0xFFFFFFFF]),
        ("64 0", "0x123456789", [0x23456789, 1]),
        ("65 0", "0", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_integers(width_and_sign, literal, words):
    assert constant(f"OpTypeInt {width_and_sign}", literal) == words


@pytest.mark.parametrize(
    ("kind", "literal", "words"),
    [
        ("32", "-0", [0x80000000]),
        ("32", "1.00000005960464477539062500001", [0x3F800001]),
        ("32", "1.000000059604644775390625", [0x3F800000]),
        ("32", "1e39", None),
        ("32", "1e-46", [0]),
        ("32", "0x1.fffffffp0", [0x3FFFFFFF]),
        ("32", "0x1.8p+128", [0x7FC00000]),
        ("32", "0x1p+999999999999999", [0x7F800000]),
        ("32", "0x1p-999999999999999", [0]),
        ("32", "inf", None),
        ("32", "1.0f", None),
        ("64", "0x1p+128", [0, 0x47F00000]),
        ("16", "0.3", [0x34CC]),
        ("16", "65535", [0x7BFF]),
        ("16", "65536", None),
        ("16 BFloat16KHR", "1.5", [0x3FC0]),
        ("8 Float8UnsignedE8M0EXT", "0.5", [0x7E]),
        ("8 MXInt8EXT", "-1", [0xC0]),
        # On purpose unlike spirv-as, which stores the largest value for these, and shrinks the last.
        ("8 Float8E4M3EXT", "256", [0x78]),
        ("4 Float4E2M1EXT", "4", [6]),
        ("8 Float8E4M3EXT", "0x1p9", None),
    ],
)
def test_floats(kind, literal, words):
    assert constant(f"OpTypeFloat {kind}", literal) == words


@pytest.mark.parametrize(
    ("word", "stored"),
    [
        ('""', b""),
        ('"abcd"', b"abcd"),
        (r'"\n\"\\"', b'n"\\'),
        ('"a""b"', b'a""b'),
        ('"a\r\n;b"', b"a\r\n;b"),
        ('"é\udcff"', b"\xc3\xa9\xff"),
    ],
    ids=ascii,
)
def test_strings(word, stored):
    assert binary_of(f"OpSourceExtension {word}\n")[24:] == stored.ljust(len(stored) // 4 * 4 + 4, b"\0")


def test_ids_are_numbered_as_they_appear_in_the_binary():
    assert words_of('%5 = OpUndef %9\nOpName %5 ""') == [0x30001, 1, 2, 0x30005, 2, 0]


def test_preserved_ids_keep_their_value_and_names_fill_the_gaps():
    text = "%a = OpTypeVoid %b = OpTypeBool %010 = OpTypeInt 32 0 %1 = OpConstant %0x8 5"
    assert words_of(text, preserve_numeric_ids=True) == [0x20013, 2, 0x20014, 3, 0x40015, 8, 32, 0, 0x4002B, 8, 1, 5]
    assert header(text, preserve_numeric_ids=True)[3] == 9
    assert binary_of("%4294967295 = OpTypeVoid", preserve_numeric_ids=True) is None


def test_mask_parameters_follow_in_the_order_of_the_bits():
    assert words_of("OpLoopMerge %m %c PeelCount|MinIterations 3 4")[3:] == [0x90, 3, 4]


def test_switch_cases_take_the_selector_s_width():
    assert words_of("%t = OpTypeInt 64 1 %s = OpUndef %t OpSwitch %s %d -1 %l")[-3:] == [0xFFFFFFFF, 0xFFFFFFFF, 4]


def test_raw_words_join_an_instruction_only_if_it_can_take_them():
    assert words_of("OpNop !5 %a") == [0x10000, 5, 1]
    assert words_of("OpStore %a %b !1") == [0x4003E, 1, 2, 1]


def test_unknown_instruction_counts_words():
    assert words_of('OpUnknown(4, 2) "abcd"') == [0x30004, 0x64636261, 0]


@pytest.mark.parametrize("suffix", ["100", "102", "future"])
def test_debug_info_of_any_version(suffix):
    text = f'%s = OpExtInstImport "NonSemantic.Shader.DebugInfo.{suffix}" %x = OpExtInst %v %s DebugNoLine'
    assert words_of(text)[-1] == 104


@pytest.mark.parametrize(
    ("text", "settings", "minor"),
    [
        ("OpNop", {}, 6),
        ("; Version: 1.2\nOpNop", {}, 2),
        ("OpNop\n; Version: 1.2", {}, 6),
        (";version:1.1\nOpNop", {}, 1),
        (";version:1.1\n; Version: 1.4\nOpNop", {}, 4),
        ("; Version: 1.7\nOpNop", {}, 6),
        ("OpNop", {"target_env": "vulkan1.1"}, 3),
        ("; Version: 1.0\nOpNop", {"target_env": "vulkan1.1"}, 0),
        ("; RUN: spirv-as --target-env spv1.4 %s\nOpNop", {}, 4),
        ("; RUN: spirv-as --target-env spv1.0 %s\n; Version: 1.1\nOpNop", {}, 0),
        ("; Version: 1.1\n; RUN: spirv-as %s \\\n; RUN:   --target-env=vulkan1.1 -o %t\nOpNop", {}, 3),
        ("; Version: 1.1\n; RUN: spirv-as %s -o - | spirv-val --target-env vulkan1.1\nOpNop", {}, 1),
        ("; Version: 1.1\n; RUN: spirv-as %s -o %t\n; RUN: spirv-opt --target-env=spv1.4 %t\nOpNop", {}, 1),
        ("; RUN: spirv-val --target-env spv1.5 %t\n; RUN: spirv-as --target-env spv1.2 %s\nOpNop", {}, 2),
        ("\ufeff; spirv-ls: target-env=vulkan1.2\rOpNop", {}, 5),
    ],
)
def test_version_word(text, settings, minor):
    assert header(text, **settings) == (0x07230203, 0x10000 | minor << 8, 0, 1, 0)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "OpNop ; \0\nOpNop",
        "%t = OpTypeVoid %t = OpTypeBool",
        "; Version: 1.3\n%a = OpCopyLogical %t %b",
        'OpName %a "' + "x" * 262140 + '"',
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_refused(text):
    assert binary_of(text) is None


def test_an_invalid_module_assembles():
    text = "%a = OpUndef %nowhere %a = OpUndef %nowhere"
    assert analyse(text).error_count() > 0
    assert words_of(text) == [0x30001, 1, 2] * 2
