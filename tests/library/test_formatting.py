import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spirv_ls
from spirv_ls.ide.formatting import blank_edits, format_lines
from spirv_ls.ide.insertion import edited_text
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.header import read_header
from spirv_ls.syntax.scanner import Lines
from spirv_ls.syntax.source import Source
from tests.library.cases import text_cases
from tests.support import binary_of
from tests.tools import EXAMPLES

AT = " " * 15


@pytest.mark.parametrize(
    ("text", "formatted"),
    [
        ("%a   =\tOpTypeInt  32 0  \nOpNop", f"          %a = OpTypeInt 32 0\n{AT}OpNop"),
        ("   %a_rather_long_name = OpLabel\n", "%a_rather_long_name = OpLabel\n"),
        ("OpNop\r\n \nOpNop\r \t\nOpNop\n", f"{AT}OpNop\r\n\n{AT}OpNop\r \t\n{AT}OpNop\n"),
        ('OpName  %a   "x  ; y"  ', f'{AT}OpName %a "x  ; y"'),
        ('OpSourceExtension  "a  \n  \nOpNop  \n"  OpNop\n', f'{AT}OpSourceExtension "a  \n  \nOpNop  \n"  OpNop\n'),
        ("  ; note  \nOpNop ; a  b \n", f"  ; note  \n{AT}OpNop ; a  b \n"),
        ("OpNop;x", f"{AT}OpNop ;x"),
        ("OpNop" + " " * 25 + "; x", f"{AT}OpNop" + " " * 10 + "; x"),
        ("OpNop    ; x\nOpReturn ; y\n", f"{AT}OpNop    ; x\n{AT}OpReturn ; y\n"),
        ("OpUnknown(1,  2)  %a", f"{AT}OpUnknown(1, 2) %a"),
        ("\ufeffOpNop", f"\ufeff{AT}OpNop"),
        ("OpSwitch %a  %b\n   1  %c\n", f"{AT}OpSwitch %a %b\n   1  %c\n"),
        (
            '%a=OpLabel  x\nint  main() {\nOpName  %a "open  \n',
            f'%a=OpLabel  x\nint  main() {{\n{AT}OpName %a "open  \n',
        ),
        ("", ""),
    ],
)
def test_layout(text, formatted):
    assert spirv_ls.format(text) == formatted


@pytest.mark.parametrize("flags", [{}, {"comment": True}, {"offsets": True}])
def test_a_listing_is_already_formatted(flags):
    listing = spirv_ls.disassemble(spirv_ls.assemble((EXAMPLES / "double.spvasm").read_text()), **flags)
    assert spirv_ls.format(listing) == listing


def test_edits_within_a_range():
    text = 'OpSourceExtension "\nOpNop\n"\nOpNop\r\n' + AT + "OpNop\nOpNop\n"
    assert edits_of(text, range(1, 5)) == [((3, 0, 3, 0), AT)]
    assert [edit.span.line for edit in edits_of(text)] == [0, 3, 5]


def test_only_blanks_that_differ_are_edited():
    assert edits_of(f"{AT}OpStore  %a %b \n") == [((0, 22, 0, 24), " "), ((0, 29, 0, 30), "")]


def edits_of(text, within=range(10**9)):
    return [edit for edits in blank_edits(Source(text, bundled_grammar()), within) for edit in edits]


def reading(text):
    """All that the assembler goes by."""
    source = Source(text, bundled_grammar())
    return [(s.words, s.op, s.line_starts) for s in source.statements], read_header(source).version


PIECES = ["%a", " = ", "=", "OpNop", "OpName", '"', "\\", ";", " ", "  ", "\t", "\n", "\n", "\r", "(", ",", "!1", "x"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from([*PIECES, "\0", "\ufeff", "\f", "\nOpNop ", "\n%b = "]), max_size=25).map("".join))
def test_any_text_keeps_its_words_and_settles(text):
    formatted = format_lines(Lines(text))
    assert reading(formatted) == reading(text)
    assert format_lines(Lines(formatted)) == formatted
    assert spirv_ls.format(spirv_ls.format(text)) == spirv_ls.format(text)
    lines = Source(text, bundled_grammar()).lines
    assert edited_text(lines, edits_of(text)) == formatted
    for line in range(len(lines)):
        assert reading(edited_text(lines, edits_of(text, range(line, line + 1)))) == reading(text)
    assert "".join(formatted.replace("\ufeff", "").split()) == "".join(text.replace("\ufeff", "").split())


@pytest.mark.parametrize(("name", "every"), [("assembler", 1), ("validator", 20), ("real", 10)])
def test_conformance_texts_keep_their_binaries(name, every):
    for case in text_cases(name)[::every]:
        formatted = spirv_ls.format(case["text"])
        assert binary_of(formatted) == binary_of(case["text"]), case["name"]
        assert spirv_ls.format(formatted) == formatted, case["name"]
