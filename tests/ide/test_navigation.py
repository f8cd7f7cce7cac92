import pytest

from spirv_ls.ide.navigation import definitions, highlights, id_at, references
from tests.ide.cursor import at_cursor
from tests.support import analyse


def places(occurrences):
    return [(found.span.line, found.span.column) for found in occurrences]


@pytest.mark.parametrize(
    "use",
    [
        "OpDecorate %x Flat",
        'OpEntryPoint Vertex %main "é😀" %x',
        "OpExecutionModeId %main LocalSizeId %a %x %a",
        "%r = OpPhi %t %a %b %x %c",
        "%r = OpPhi %t %a %x",
        "%r = OpExtInst %t %set FMin %a %x",
        "%r = OpImageFetch %t %a %b Lod|Sample %c %x",
        "%r = OpSpecConstantOp %t IAdd %a %x",
        "%r = OpUndef %x",
        "OpSwitch %a %b 1 %x",
        "OpStore %a\n  %x",
        'OpSource GLSL 450 %a "two\nlines" %x',
        "OpNop OpBranch %x",
        "!0x000200F9 %x",
        "OpUnknown(249, 2) %x",
        "%r = OpMisspelt %t %x",
        "%r=OpUndef %x",
        "OpStore %x",
        "OpBranch %x;comment",
    ],
)
@pytest.mark.parametrize("cursor", ["$0%x", "%$0x", "%x$0"])
def test_use_leads_to_definition(use, cursor):
    module, line, column = at_cursor(use.replace("%x", cursor) + "\n%x = OpLabel\n")
    last = use.count("\n") + 1
    assert id_at(module, line, column) == "%x"
    assert definitions(module, "%x") == [(last, 0, last, 2)]
    assert places(references(module, "%x")) == [(line, use.split("\n")[line].index("%x")), (last, 0)]


@pytest.mark.parametrize(
    "line",
    ['OpName %x "%$0x"', "OpNop ; %$0x", "OpBr$0anch %x", "OpBranch %x $0", 'OpName %x "a\n%$0x\n"', "OpBranch %$0"],
)
def test_no_id_at_cursor(line):
    assert id_at(*at_cursor("%x = OpLabel\n" + line)) is None


def test_strings_comments_and_longer_names_are_not_references():
    module = analyse('%x = OpString "%x" ; %x\nOpName %xy "\n%x = OpLabel\n"\nOpLine %x 1 1\n')
    assert places(references(module, "%x")) == [(0, 0), (4, 7)]


@pytest.mark.parametrize("broken", ["%x =", "%x = OpNonsense 1", "%x=OpLabel", "%x OpLabel", '%x = OpString "open'])
def test_broken_line_still_defines(broken):
    assert definitions(analyse(f"OpBranch %x\n{broken}\nOpReturn\n"), "%x") == [(1, 0, 1, 2)]


def test_each_duplicate_is_a_definition():
    assert definitions(analyse("%x = OpLabel\n%x = OpLabel\n"), "%x") == [(0, 0, 0, 2), (1, 0, 1, 2)]


def test_undefined_id_has_references_only():
    module = analyse("OpStore %x %x")
    assert definitions(module, "%x") == []
    assert places(references(module, "%x")) == [(0, 8), (0, 11)]


def test_highlights_of_a_very_common_id_surround_the_cursor():
    module = analyse("OpBranch %x\n" * 3000)
    lines = {found.span.line for found in highlights(module, "%x", 1500)}
    assert set(range(1300, 1700)) <= lines
    assert len(lines) < 1000
