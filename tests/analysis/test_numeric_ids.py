"""Under `preserve-numeric-ids`, all spellings of a number are one id, as they are to the assembler."""

import pytest

import spirv_ls
from spirv_ls.analysis.module import assemble
from spirv_ls.binary.editing import OpenBinary
from spirv_ls.ide.insertion import Edit, edited_text
from spirv_ls.ide.navigation import definitions, id_at, references
from spirv_ls.ide.renaming import Refused, checked_name
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.scanner import Span
from tests.analysis.test_edits_equal_fresh import assert_equals_fresh
from tests.support import analyse, binary_of, check
from tests.tools import reference_complaint

KEEP = "; spirv-ls: preserve-numeric-ids\n"
HEAD = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n"
SPELT = HEAD + "%010 = OpTypeInt 32 0\n%pair = OpTypeStruct %0x8 %8\n%three = OpConstant %0010 3\n"


@pytest.mark.parametrize("is_kept", [True, False])
@pytest.mark.parametrize(
    ("first", "second"),
    [("1", "01"), ("010", "8"), ("010", "10"), ("0xA", "0X0a"), ("09", "9"), ("00", "0"), ("0xffffffff", "0xffffffff")],
)
@pytest.mark.parametrize("line", ["%v = OpTypeVector %{} 2", "%c = OpConstant %{} 1", "%{} = OpTypeBool"])
def test_the_verdict_is_that_of_assembling_and_spirv_val(line, first, second, is_kept):
    text = f"{KEEP * is_kept}{HEAD}%{first} = OpTypeFloat 32\n{line.format(second)}\n"
    binary = binary_of(text)
    assert bool(analyse(text).diagnostics()) == (binary is None or bool(reference_complaint(binary)))


def test_a_diagnostic_covers_the_spelling_and_names_the_number():
    check(f"{KEEP}{HEAD}%2 = OpTypeStruct %0x10\n;                 ^^^^^ undefined-id: `%16` is not defined")


def test_the_setting_is_followed_through_edits_and_configuration():
    module = analyse(SPELT, editable=True)
    apart = module.diagnostics()
    assert [found.code for found in apart] == ["undefined-id"] * 3
    module.edit(Span(0, 0, 0, 0), KEEP)
    assert module.diagnostics() == []
    assert_equals_fresh(module, KEEP + SPELT)
    module.edit(Span(0, 0, 1, 0), "")
    assert_equals_fresh(module, SPELT)
    module.configure(Configuration({"preserve-numeric-ids": True}))
    assert module.diagnostics() == []
    assert assemble(module.source, analyse(SPELT).settings)[0] is None
    module.configure(Configuration())
    assert module.diagnostics() == apart


def test_navigation_and_rename_take_in_every_spelling():
    module = analyse(KEEP + SPELT + "%0x08=OpTypeBool\n")
    assert id_at(module, 5, 22) == id_at(module, 4, 0) == "%8"
    assert definitions(module, "%0x8") == [Span(4, 0, 4, 4), Span(7, 0, 7, 5)]
    edits = [Edit(span, checked_name(module, "%8", "0x8")) for span, _ in references(module, "%8")]
    assert edited_text(module.source.lines, edits) == (
        f"{KEEP}{HEAD}%0x8 = OpTypeInt 32 0\n%pair = OpTypeStruct %0x8 %0x8\n%three = OpConstant %0x8 3\n"
        "%0x8=OpTypeBool\n"
    )
    with pytest.raises(Refused, match="`%8` is already defined"):
        checked_name(module, "%pair", "%00010", keeps_number=True)


def test_the_library_finds_an_id_by_any_spelling():
    assert [use.line for use in spirv_ls.parse(KEEP + SPELT).uses("010")] == [6, 7]


def test_a_listing_gives_no_name_that_spells_another_id():
    binary = binary_of(f'{HEAD}OpName %real "02"\n%real = OpTypeFloat 32\n%nothing = OpConstantNull %real\n')
    listing = spirv_ls.disassemble(binary)
    assert "%2 = OpConstantNull %_02" in listing
    assert spirv_ls.assemble(listing, preserve_numeric_ids=True) == binary


def test_an_opened_binary_is_saved_as_it_was_analysed():
    binary = binary_of(HEAD + "%a = OpTypeBool\n%b = OpConstantNull %a\n%c = OpSpecConstantOp %a LogicalNot %b\n")
    opened = OpenBinary(binary, bundled_grammar())
    assert opened.assemble(opened.text.replace("Not %2", "Not %02"), ids_are_numbers=True) == (binary, [])
    assert "Not %2" in opened.text
