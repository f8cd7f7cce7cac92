"""After any edits, also made while checks are pending, everything equals a fresh analysis of the same text."""

from random import Random

import pytest

from benchmarks.modules import many_functions
from spirv_ls.syntax.scanner import Span
from tests.edits import index_of, offsets, place, random_edit, syntax_of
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
TEXTS = {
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
    assert [diagnostic for diagnostic in found if diagnostic.code == "internal-error"] == []


def edit_and_undo(text, seed, rounds):
    """Bursts of edits, mostly undone again: a text that is nearly valid keeps the most rules at work."""
    random, module, undo = Random(seed), analyse(text, editable=True), []
    for _ in range(rounds):
        for _ in range(random.choice([1, 1, 2, 4])):
            lines = module.source.lines
            if undo and random.random() < 0.55:
                start, end, replacement = undo.pop()
                span, is_undo = Span(*place(lines, start), *place(lines, end)), True
            else:
                (span, replacement), is_undo = random_edit(random, lines), False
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


def test_the_starting_texts_are_valid():
    for name in ("varied", "example", "generated"):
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
