"""After any edits, also made while checks are pending, everything equals a fresh analysis of the same text."""

from random import Random

import pytest

from benchmarks.modules import many_functions
from spirv_ls.syntax.diagnostic import locate
from spirv_ls.syntax.scanner import Span
from tests.edits import block_edits, broken, index_of, offsets, place, random_edit, syntax_of
from tests.support import analyse, completed
from tests.tools import EXAMPLES

VARIED = completed("""
    %set = OpExtInstImport "GLSL.std.450"
    OpEntryPoint Fragment %main "main" %colour
    OpExecutionMode %main OriginUpperLeft
    %file = OpString "a \\"quoted\\" name;
    over lines"
    OpName %sum "sum" ; a "comment"
    OpDecorate %group RelaxedPrecision
    %group = OpDecorationGroup
    OpGroupDecorate %group %sum
    OpDecorate %colour Location 0
    OpMemberDecorate %record 1 RelaxedPrecision
    %p_out = OpTypePointer Output %f32
    %colour = OpVariable %p_out Output
    %takes = OpTypeFunction %f32 %f32
    %local = OpVariable %p_record Function
    OpLine %file 1 2
    %member = OpAccessChain %p_f32 %local %u1 %u2
    OpBranch %head
    %head = OpLabel
    %count = OpPhi %u32 %u0 %entry %sum %next
    OpLoopMerge %done %next None
    OpBranchConditional %true %body %done
    %body = OpLabel
    OpSelectionMerge %joined None
    OpSwitch %count %joined
        1 %first
        2 %second
    %first = OpLabel
    OpBranch %second
    %second = OpLabel
    %called = OpFunctionCall %f32 %helper %f0 OpStore %member %called
    OpBranch %joined
    %joined = OpLabel
    OpBranch %next
    %next = OpLabel
    %sum = OpIAdd %u32 %count %u1
    OpBranch %head
    %done = OpLabel
    %helper = OpFunction %f32 None %takes
    %x = OpFunctionParameter %f32
    %start = OpLabel
    %slope = OpDPdx %f32 %x
    %sine = OpExtInst %f32 %set Sin %slope
    OpStore %colour %sine
    OpReturnValue %sine
    OpFunctionEnd
""")
# Little but shape, so that most edits are to that.
FUNCTIONS = """\
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%void = OpTypeVoid
%bool = OpTypeBool
%procedure = OpTypeFunction %void
%takes = OpTypeFunction %void %bool
%pointer = OpTypePointer Function %bool
%first = OpFunction %void None %procedure
%only = OpLabel
%kept = OpVariable %pointer Function
OpReturn
OpFunctionEnd
%second = OpFunction %void None %takes
%flag = OpFunctionParameter %bool
%top = OpLabel
OpNoLine
%local = OpVariable %pointer Function
%loaded = OpLoad %bool %local
OpSelectionMerge %join None
OpBranchConditional %flag %then %join
%then = OpLabel
%negated = OpLogicalNot %bool %loaded
OpBranch %join
%join = OpLabel
%either = OpPhi %bool %loaded %top %negated %then
OpStore %local %either
%call = OpFunctionCall %void %third
OpReturn
OpFunctionEnd
%third = OpFunction %void None %procedure
%last = OpLabel
%spare = OpVariable %pointer Function
OpReturn
OpFunctionEnd
"""
NUMBERED = """\
; spirv-ls: preserve-numeric-ids
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
OpDecorate %0x9 RelaxedPrecision
%01 = OpTypeInt 32 0
%8 = OpConstant %1 1
%2 = OpTypeFunction %0x1
%3 = OpFunction %1 None %002
%04 = OpLabel
%011 = OpIAdd %01 %010
    %0X8
OpBranch %05
%5 = OpLabel
OpReturnValue %9
OpFunctionEnd
"""
TEXTS = {
    "functions": FUNCTIONS,
    "numbered": NUMBERED,
    "varied": VARIED,
    "crlf": VARIED.replace("\n", "\r\n"),
    "example": (EXAMPLES / "double.spvasm").read_text(),
    "generated": many_functions(100),
    "strings": 'OpSource GLSL 1 %f "a\nb"c"\nd"\nOpName %a "x"\n\nOpName %b "y z" ; "\n%f = OpString ""\n',
    "empty": "",
}


def assert_equals_fresh(module, text):
    assert module.source.text == text
    fresh = analyse(text, editable=True)
    assert module.source.lines == fresh.source.lines
    assert syntax_of(module.source) == syntax_of(fresh.source)
    assert index_of(module) == index_of(fresh)
    found = module.diagnostics()
    assert found == fresh.diagnostics()
    assert module.hints() == fresh.hints()
    # Also what is hidden for now behind another error.
    assert sorted(locate(module.findings(), module.source)) == sorted(locate(fresh.findings(), fresh.source))
    pointed_at = {other.statement for finding in module.findings() for other in (finding, *finding.related)}
    assert not pointed_at.difference(module.source.statements), "no longer in the text"
    assert [diagnostic for diagnostic in found if diagnostic.code == "internal-error"] == []


def edit_and_undo(text, seed, rounds, share_of_blocks=0.0):
    """Bursts of edits, mostly undone again: a text that is nearly valid keeps the most rules at work."""
    random, module, undo = Random(seed), analyse(text, editable=True), []
    for _ in range(rounds):
        for _ in range(random.choice([1, 1, 2, 4])):
            lines, is_undo = module.source.lines, undo and random.random() < 0.55
            if is_undo:
                start, end, replacement = undo.pop()
                edits = [(Span(*place(lines, start), *place(lines, end)), replacement)]
            elif random.random() < share_of_blocks:
                edits = block_edits(random, lines)
            else:
                edits = [random_edit(random, lines)]
            for span, replacement in edits:
                start, end = offsets(lines, span)
                if not is_undo:
                    undo.append((start, start + len(replacement), text[start:end]))
                text = text[:start] + replacement + text[end:]
                module.edit(span, replacement)
                if random.random() < 0.5:
                    module.check(seconds=0)
        assert_equals_fresh(module, text)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", TEXTS)
def test_random_edits(name, seed):
    edit_and_undo(TEXTS[name], seed, rounds=60)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("name", ["functions", "varied"])
def test_blocks_moved_in_a_broken_module(name, seed):
    edit_and_undo(broken(Random(seed), TEXTS[name]), seed, rounds=25, share_of_blocks=0.75)


def test_a_new_first_block_below_a_function_that_is_not_ended():
    text = FUNCTIONS.replace("OpFunctionEnd\n%third", "%third")
    module, line = analyse(text, editable=True), text.split("\n").index("%last = OpLabel")
    assert_equals_fresh(module, text)
    module.edit(Span(line, 0, line, 0), "%new = OpLabel\nOpBranch %last\n")
    assert_equals_fresh(module, text.replace("%last =", "%new = OpLabel\nOpBranch %last\n%last ="))
    module.edit(Span(line, 0, line + 2, 0), "")
    assert_equals_fresh(module, text)


def test_the_starting_texts_are_valid():
    for name in ("functions", "numbered", "varied", "example", "generated"):
        assert analyse(TEXTS[name]).diagnostics() == []


@pytest.mark.parametrize("line", [0, 1, 30])
def test_many_lines_inserted_at_one_place(line):
    text, module = VARIED, analyse(VARIED, editable=True)
    for number in range(300):
        inserted = f"OpNoLine ; {number}\n" * (700 if number == 100 else 1)
        span = Span(line + number // 2, 0, line + number // 2, 0)
        start, _ = offsets(module.source.lines, span)
        text = text[:start] + inserted + text[start:]
        module.edit(span, inserted)
    assert_equals_fresh(module, text)


def test_a_label_repeated_in_an_earlier_function():
    text = FUNCTIONS.replace("OpStore %local %either", "OpStore %local %negated")
    module, line = analyse(text, editable=True), text.split("\n").index("%only = OpLabel")
    assert [found.code for found in module.diagnostics()] == ["not-dominated"]
    module.edit(Span(line, 0, line, 5), "%join")
    assert_equals_fresh(module, text.replace("%only", "%join"))


def test_a_note_follows_a_definition_that_changes_places_with_its_neighbour():
    moved, other = "%negated = OpLogicalNot %bool %loaded\n", "%other = OpLogicalNot %bool %flag\n"
    text = FUNCTIONS.replace("OpStore %local %either", "OpStore %local %negated").replace(moved, moved + other)
    module, line = analyse(text, editable=True), text.splitlines(keepends=True).index(moved)
    assert [found.code for found in module.diagnostics()] == ["not-dominated"]
    module.edit(Span(line, 0, line + 2, 0), other + moved)
    assert_equals_fresh(module, text.replace(moved + other, other + moved))
