import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spirv_ls.ide.fixes.fix_all import fix_all
from spirv_ls.ide.insertion import Edit, edited_text
from spirv_ls.steps import finish
from spirv_ls.syntax.scanner import Span
from tests.ide.fixes.support import all_offers, fixed_text, shader, sides
from tests.ide.fixes.test_result_types import PARTS
from tests.support import analyse
from tests.tools import EXAMPLES

EXAMPLE = (EXAMPLES / "double.spvasm").read_text()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_fixes_that_others_bring_to_light(line_end):
    text = shader(
        head='+OpCapability Float64\n+%glsl = OpExtInstImport "GLSL.std.450"',
        declarations="-%double = TypeFloat 64\n+%double = OpTypeFloat 64\n%double_2 = OpConstant %double 2",
        body="-%x=OpExtinst %double %glsl Sqrt %double_2\n+%x = OpExtInst %double %glsl Sqrt %double_2",
    )
    before, after = [side.rstrip().replace("\n", line_end) for side in sides(text)]
    assert fixed_text(before) == after


def test_only_the_lines_that_change_are_edited_and_only_in_a_copy():
    text = shader(declarations="%long = OpTypeInt 64 1")
    module = analyse(text)
    assert finish(fix_all(module)) == ([Edit(Span(2, 0, 2, 0), "OpCapability Int64\n")], 1)
    assert module.source.text == text


def test_a_result_type_stays_when_its_user_agrees_with_it():
    """Then it is as likely the index that is wrong."""
    text = shader(body="%x = OpAccessChain %p_uint %v %one\nOpStore %x %one", **PARTS)
    assert fixed_text(text) == text


def test_what_a_broken_line_declares_is_not_declared_again():
    text = shader(declarations="-%bool=OpTypeBool\n+%bool = OpTypeBool", body="%x = OpUndef %bool")
    assert fixed_text(sides(text)[0]) == sides(text)[1]


def test_an_interface_stays_if_the_module_may_be_an_older_one():
    text = shader(declarations=PARTS["declarations"], body="%x = OpLoad %s %v", version="")
    assert fixed_text(text) == text


@pytest.mark.parametrize(
    "parts",
    [
        {"body": "%x = OpLoad %uint %v", **PARTS},
        {"declarations": "%uint_1 = OpConstant %uint 1", "body": "%x = OpNot %uint %uint_11"},
        {"declarations": "%boll = OpTypeBool", "body": "%x = OpUndef %bool"},
        {"declarations": "%c = OpConstant %float 1,5"},
        {"declarations": "%v2 = OpTypeVector %later 2\n%later = OpTypeBool"},
        {"body": "OpBranch %next\n%next = OpTypeSampler"},
        {
            "head": '%glsl = OpExtInstImport "GLSL.std.450"',
            "body": "%x = OpExtInst %float %glsl FMa %half_way %half_way",
        },
        {"head": "version = 52"},
        {"declarations": "%long = OpTypeInt 64 1", "body": "// %x = OpNot %uint %one, as before"},
    ],
)
def test_what_has_several_explanations_is_left(parts):
    text = shader(**parts)
    assert analyse(text).error_count()
    assert fixed_text(text) == text


def test_nothing_is_moved_while_another_error_is_left():
    text = shader(declarations='OpName %one "one"\n%long = OpTypeInt 64 1', body="%x = OpNot %uint %nothing")
    assert fixed_text(text) == text.replace("Shader\n", "Shader\nOpCapability Int64\n")


@st.composite
def damaged(draw):
    lines = EXAMPLE.splitlines(keepends=True)
    for _ in range(draw(st.integers(1, 3))):
        line = lines.pop(draw(st.integers(4, len(lines) - 1)))
        cut = draw(st.integers(0, len(line)))
        replacement = draw(
            st.sampled_from(["", line, line, line.lower(), line[:cut] + "\n", line[:cut] + line[cut + 1 :]])
        )
        lines.insert(draw(st.integers(4, len(lines))), replacement)
    return "".join(lines)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(damaged())
def test_any_damage(text):
    module = analyse(text)
    for offer in all_offers(module).values():
        spans = sorted(edit.span for edit in offer.fix.edits)
        assert all(one[2:] <= other[:2] for one, other in pairwise(spans))
        assert edited_text(module.source.lines, offer.fix.edits) != text
    fixed = fixed_text(text)
    assert fixed_text(fixed) == fixed

    def host_sees(source):
        return sorted(re.findall(r"(?:offset|arraystride|descriptorset|binding) \d+", source.text.lower()))

    after = analyse(fixed).source
    assert len(after.statements) >= len(module.source.statements)
    assert host_sees(after) == host_sees(module.source)
