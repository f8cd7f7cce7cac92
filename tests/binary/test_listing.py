import subprocess

import pytest

from spirv_ls.binary.listing import KEEP_NUMBERS, source_of
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.source import Source
from tests.binary.support import SAMPLE, lines_of, listed, numbered, packed, with_word, words
from tests.edits import syntax_of
from tests.support import binary_of
from tests.tools import program

FLAGS = {
    "--raw-id": {"raw_id": True},
    "--no-header": {"header": False},
    "--no-indent": {"indent": False},
    "--nested-indent": {"nested_indent": True},
    "--reorder-blocks": {"reorder_blocks": True},
    "--offsets": {"offsets": True},
    "--comment": {"comment": True},
    "--color": {"colour": True},
}


def reference_listing(binary, *flags):
    done = subprocess.run([program("spirv-dis"), *flags], input=binary, capture_output=True, check=True)
    return done.stdout.decode().replace("\x1b[0m\x1b[0m", "\x1b[0m")


@pytest.mark.parametrize("flags", [[], *([flag] for flag in FLAGS), list(FLAGS), list(FLAGS)[3:7]], ids=" ".join)
def test_text_is_that_of_the_reference(flags):
    binary = binary_of(SAMPLE)
    listing = listed(binary, **{key: value for flag in flags for key, value in FLAGS[flag].items()})
    assert listing.text == reference_listing(binary, *flags)
    assert listing.diagnostics == []


@pytest.mark.parametrize(
    ("word", "shown"), [(0x0008000B, "Khronos Glslang Reference Front End; 11"), (0xFFFF0001, "Unknown(65535); 1")]
)
def test_generator_is_named(word, shown):
    assert f"; Generator: {shown}\n" in listed(with_word(binary_of(SAMPLE), 2, word)).text


@pytest.mark.parametrize(
    "convert",
    [
        lambda binary: packed(words(binary), ">"),
        lambda binary: ", ".join(f"{word:#010x}" for word in words(binary)).encode(),
        lambda binary: "\n".join(f"{word:#x}," for word in words(binary)).encode(),
        lambda binary: " ".join(f"x{byte:x}" for byte in binary).encode(),
        lambda binary: binary.hex(" ").encode(),
    ],
)
def test_other_byte_order_and_hex_dumps_list_alike(convert):
    binary = binary_of(SAMPLE)
    assert listed(convert(binary)).text == listed(binary).text


@pytest.mark.parametrize(
    ("declaration", "bits", "literal"),
    [
        ("OpTypeInt 16 1", "!0xffffffff", "-1"),
        ("OpTypeInt 64 0", "!0 !1", "4294967296"),
        ("OpTypeFloat 32", "!0x3dcccccd", "0.100000001"),
        ("OpTypeFloat 32", "!0x80000000", "-0"),
        ("OpTypeFloat 32", "!1", "0x1p-149"),
        ("OpTypeFloat 32", "!0x7fc00001", "0x1.800002p+128"),
        ("OpTypeFloat 64", "!0 !0xfff00000", "-0x1p+1024"),
        ("OpTypeFloat 16", "!0x3e00", "0x1.8p+0"),
        ("OpTypeFloat 8 MXInt8EXT", "!0x81", "-0x1.fcp+0"),
        ("OpTypeFloat 8 MXInt8EXT", "!0x80", "!128"),
        ("OpTypeFloat 8 Float8UnsignedE8M0EXT", "!0xff", "!255"),
        ("OpTypeInt 96 0", "!1 !2 !3", "!0x00000001 !0x00000002 !0x00000003"),
    ],
)
def test_constants(declaration, bits, literal):
    binary = binary_of(f"%t = {declaration}\n%c = OpConstant %t {bits}")
    assert lines_of(binary)[1].split(" ", 4)[4] == literal
    assert listed(binary).diagnostics == []


@pytest.mark.parametrize("encoding", ["8 Float8E4M3EXT", "8 Float8E5M2EXT", "8 MXInt8EXT", "8 Float8UnsignedE8M0EXT"])
def test_every_small_float_assembles_back(encoding):
    constants = "".join(f"%c{bits} = OpConstant %t !{bits}\n" for bits in range(256))
    binary = binary_of(f"%t = OpTypeFloat {encoding}\n{constants}")
    assert binary_of(listed(binary).text) == binary


def test_names_are_legal_and_distinct():
    names = ["a", "a", "a_0", "", "é.", "x" * 257, "9"]
    text = "".join(f'OpName %{number} "{name}"\n' for number, name in enumerate(names, 1)) + "OpDecorate %9 Block"
    found = [line.split()[1] for line in lines_of(numbered(text))]
    assert found == ["%a", "%a_0", "%a_0_0", "%_", "%___", "%6", "%9", "%9_0"]


@pytest.mark.parametrize(
    ("text", "line", "code"),
    [
        ("OpCapability !70000", "OpCapability !70000", "unknown-enumerant"),
        ("%1 = OpTypeBool %2 = OpTypePointer !999 %1", "%2 = OpTypePointer !999 %bool", "unknown-enumerant"),
        ('OpEntryPoint !99 %1 "main" %2', 'OpEntryPoint !99 %1 "main" %2', "unknown-enumerant"),
        ("OpStore %1 %2 !0x40000002 4", "OpStore %1 %2 !0x40000002 !4", "unknown-enumerant"),
        ("OpUnknown(9999, 3) %1 500", "OpUnknown(9999, 3) %1 500", "unknown-opcode"),
        ("OpBranch !0", "OpBranch !0", "invalid-id"),
        ("OpBranch !0xffffffff", "OpBranch !0xffffffff", "invalid-id"),
        ("OpUnknown(248, 2) 0", "OpUnknown(248, 2) 0", "invalid-id"),
        ("%1 = OpTypeBool OpUnknown(20, 2) %1", "OpUnknown(20, 2) %bool", "duplicate-id"),
        ("OpUnknown(62, 2) %1", "OpUnknown(62, 2) %1", "missing-operand"),
        ("OpUnknown(253, 2) 7", "OpUnknown(253, 2) 7", "unexpected-word"),
        ("OpExtension !0x64636261", "OpExtension !0x64636261", "invalid-literal"),
        ("%1 = OpExtInstImport !0x61", "%1 = OpExtInstImport !97", "unknown-import"),
        ("%1 = OpTypeInt 16 1 %2 = OpConstant %1 !0xffff", "%2 = OpConstant %short !65535", "invalid-literal"),
        ("%1 = OpTypeBool %2 = OpConstant %1 !1", "%2 = OpConstant %bool !1", "literal-type"),
        ("OpUnknown(22, 4) %1 32 0", "OpUnknown(22, 4) %1 32 0", "literal-type"),
        ("%2 = OpSpecConstantOp %1 !61 %1", "%2 = OpSpecConstantOp %1 !61 %1", "unknown-instruction"),
        ("%2 = OpExtInst %1 !1 !5", "%2 = OpExtInst %1 !1 !5", "not-an-import"),
        ("; Version: 1.0\nOpUnknown(330, 2) 0", "OpUnknown(330, 2) 0", "version-too-old"),
        (
            '%1 = OpExtInstImport "GLSL.std.450" %3 = OpExtInst %2 %1 !999 %2',
            "%3 = OpExtInst %2 %1 !999 %2",
            "unknown-instruction",
        ),
    ],
)
def test_fault_is_listed_reported_and_assembles_back(text, line, code):
    binary = binary_of(text)
    listing = listed(binary)
    assert lines_of(binary)[-1] == line
    [found] = listing.diagnostics
    assert found.code == code
    assert listing.text.split("\n")[found.span.line][found.span.column : found.span.end_column] == line
    assert binary_of(listing.text) == binary


def test_instructions_of_an_unknown_set_are_not_blamed_again():
    binary = binary_of("%1 = OpExtInstImport !0x61\n%2 = OpTypeBool\n%3 = OpExtInst %2 !1 !4 %2")
    assert [found.code for found in listed(binary).diagnostics] == ["unknown-import"]


def test_ids_that_raw_words_may_mean_keep_their_numbers():
    binary = numbered('OpName %7 "x"\nOpName %5 "7"\nOpName %3 "y"\nOpDecorate %3 !9999 7\n%7 = OpTypeBool')
    text = listed(binary).text
    assert KEEP_NUMBERS in text
    assert [line.split()[1] for line in lines_of(binary)[:3]] == ["%7", "%_7", "%y"]
    assert words(binary_of(text))[-3:] == [7, 2 << 16 | 20, 7]


@pytest.mark.parametrize(
    ("ending", "why"),
    [(b"\1\2", "inside a word"), (packed([5 << 16 | 61, 1]), "takes 20 bytes"), (bytes(8), "word count of 0")],
)
def test_broken_off_module_is_listed_up_to_the_break(ending, why):
    whole = binary_of(SAMPLE)
    listing = listed(whole + ending)
    [found] = listing.diagnostics
    assert listing.text == f"{listed(whole).text}; {found.message}\n"
    assert f"at byte {len(whole)} " in found.message
    assert why in found.message


@pytest.mark.parametrize(
    ("index", "value", "code", "line"),
    [(1, 0x00010700, "invalid-header", 1), (1, 0x00010301, "invalid-header", 1), (3, 4, "invalid-bound", 3)],
)
def test_bad_header_word(index, value, code, line):
    listing = listed(with_word(binary_of(SAMPLE), index, value))
    assert [(found.code, found.span.line) for found in listing.diagnostics] == [(code, line)]
    assert listing.text.endswith("OpFunctionEnd\n")


@pytest.mark.parametrize("data", [b"", b"\x03\x02\x23\x07\0\0", b"OpCapability Shader\n", b"0x07230203, zz"])
def test_what_is_no_module_has_no_text(data):
    listing = listed(data)
    assert (listing.text, [found.code for found in listing.diagnostics]) == ("", ["invalid-header"])


def test_lines_inside_strings_count():
    [found] = listed(binary_of('OpSourceExtension "a\nb\rc"\nOpCapability !70000')).diagnostics
    assert found.span.line == 8


def test_comments_cannot_become_code():
    binary = binary_of('OpDecorate %1 UserSemantic "a\nOpNop"\n%1 = OpTypeBool')
    assert binary_of(listed(binary, comment=True).text) == binary


def test_blocks_of_an_unended_function_are_nested_too():
    binary = binary_of(SAMPLE.removesuffix("OpFunctionEnd\n"))
    assert listed(binary_of(SAMPLE), nested_indent=True).text.startswith(listed(binary, nested_indent=True).text)


@pytest.mark.parametrize(
    "extra",
    [
        "",
        'OpSourceExtension "a\nb\r\nc\r"\nOpSourceExtension "a\nb\r\nc\r"\n',
        'OpSourceExtension "; = % \\\\ \x0b é"\n',
        "OpSource !99 1\n",
        "OpUnknown(9999, 2) 7\n",
    ],
)
def test_statements_taken_from_the_binary_are_those_of_its_text(extra):
    listing = listed(binary_of(SAMPLE.replace("OpName %main", extra + "OpName %main")))
    grammar = bundled_grammar()
    assert syntax_of(source_of(listing, grammar)) == syntax_of(Source(listing.text, grammar))
