import pytest

from spirv_ls.ide.fixes.friendly_names import numbers_matter
from spirv_ls.ide.insertion import Edit, edited_text
from spirv_ls.ide.navigation import references
from spirv_ls.ide.renaming import Refused, checked_name
from tests.library.cases import text_cases
from tests.support import analyse, binary_of

PRESERVING = "; spirv-ls: preserve-numeric-ids\n"


def edits(module, old, typed):
    new = checked_name(module, old, typed)
    return [Edit(span, new) for span, _ in references(module, old)]


def renamed(text, old, typed):
    module = analyse(text)
    return edited_text(module.source.lines, edits(module, old, typed))


def with_all_renamed(text):
    module, made = analyse(text), []
    keeps_numbers = numbers_matter(module)
    for number, old in enumerate(list(module.index.mentions)):
        if old != "%" and not (old[1].isdigit() and keeps_numbers):
            made += edits(module, old, f"renamed_{number}")
    return edited_text(module.source.lines, made)


@pytest.mark.parametrize(
    "template",
    [
        '@ = OpLabel ; %a\nOpName @ "%a"\n%ab = OpPhi %t %v @ %a_ @',
        'OpEntryPoint Vertex %m "é😀\\"\n%a" @',
        "@=OpLabel\nOpBrnch @\nOpUnknown(249, 2) @\n!1 @",
        "OpBranch @\r\n@ = OpLabel\r@ = OpLabel",
    ],
)
@pytest.mark.parametrize("typed", ["new", "%new", " %new "])
def test_every_mention_changes_and_nothing_else(template, typed):
    assert renamed(template.replace("@", "%a"), "%a", typed) == template.replace("@", "%new")


@pytest.mark.parametrize(
    ("old", "typed", "why"),
    [
        *[("%a", typed, "not a valid id") for typed in ("", "%", "a b", "a.b", "é", "%%a", "a;", "a\nOpNop")],
        ("%a", "%7", "already defined"),
        ("%a", "%missing", "already used"),
        ("%a", "%8", "change its number"),
        ("%a", "%0x9", "change its number"),
        ("%7", "%seven", "change its number"),
    ],
)
def test_refusal(old, typed, why):
    with pytest.raises(Refused, match=why):
        renamed(PRESERVING + "%a = OpLabel\n%7 = OpUndef %missing", old, typed)


def test_numbers_are_only_names_unless_they_are_preserved():
    assert renamed("%7 = OpLabel", "%7", "seven") == "%seven = OpLabel"
    assert renamed(PRESERVING + "%a = OpLabel", "%a", "b") == PRESERVING + "%b = OpLabel"


@pytest.mark.parametrize(("name", "every"), [("assembler", 5), ("validator", 60), ("real", 40)])
def test_conformance_texts_keep_their_binaries(name, every):
    for case in text_cases(name)[::every]:
        if binary := binary_of(case["text"]):
            assert binary_of(with_all_renamed(case["text"])) == binary, case["name"]


def test_run_line_that_preserves_numbers_counts_too():
    with pytest.raises(Refused, match="change its number"):
        renamed("; RUN: spirv-as --preserve-numeric-ids %s\n%7 = OpLabel", "%7", "seven")
