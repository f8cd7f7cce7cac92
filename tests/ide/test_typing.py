"""What is typed in full stays as typed, also in an editor that takes the first item on Enter."""

import pytest

from spirv_ls.ide.aligning import alignment_edits
from spirv_ls.ide.completion.complete import complete
from spirv_ls.ide.formatting import format_text
from spirv_ls.ide.insertion import edited_text
from spirv_ls.syntax.scanner import Span
from tests.ide.choosing import chosen, errors, labels
from tests.ide.cursor import split_cursor
from tests.support import analyse, module_with
from tests.tools import EXAMPLES, corpus

EXAMPLE = (EXAMPLES / "double.spvasm").read_text()
LONGER_NAMES = """\
%uint_16 = OpConstant %u32 16
%float_0_5 = OpConstant %f32 0.5
%integer = OpTypeStruct %u32
"""


@pytest.mark.parametrize(
    ("line", "declaration"),
    [
        ("%n = OpIAdd %u32 %u0 %uint_1$0", "%uint_1 = OpConstant %u32 1"),
        ("%n = OpFAdd %f32 %f0 %float_0$0", "%float_0 = OpConstant %f32 0"),
        ("%n = OpUndef %v4float$0", "%v4float = OpTypeVector %f32 4"),
    ],
)
def test_a_name_that_can_be_declared_comes_first_and_is_declared(line, declaration):
    text = chosen(module_with(line, declarations=LONGER_NAMES).replace("%v4f32 = OpTypeVector %f32 4", ""))
    assert line.replace("$0", "\n") in text
    assert declaration in text
    assert errors(text) == []


def test_a_declaration_goes_above_the_one_that_uses_it():
    assert errors(chosen(module_with(declarations="%list = OpTypeArray %f32 %uint_7$0\n%last = OpTypeSampler"))) == []


@pytest.mark.parametrize(
    "body",
    [
        "OpBranch %loop$0\n%loop_end = OpLabel",
        "%x = OpPhi %u32 %uint_$0",
        "%x = OpUndef %int$0",
        "%x = OpFunctionCall %void %mai$0",
    ],
)
def test_a_name_that_may_be_whole_comes_before_longer_ones(body):
    text = module_with(body, declarations=LONGER_NAMES)
    assert len(labels(text)) > 1
    assert chosen(text) == text.replace("$0", "")


def test_the_placeholder_of_an_import_lists_the_sets():
    [item, *_] = complete(analyse("%set = OpExtInstImport", editable=True), 0, 22).items
    assert item.snippet.startswith('OpExtInstImport "${1|GLSL.std.450,NonSemantic.')
    assert chosen("OpCapability Kernel\n%set = OpExtInstI$0").endswith('OpExtInstImport "OpenCL.std"')


@pytest.mark.parametrize("name", ["", "ray-generation", "cooperative-matrix", "debug-info"])
def test_no_word_of_a_real_module_is_led_by_another(name):
    text = (corpus() / f"samples/real/{name}.spvasm").read_text() if name else EXAMPLE
    whole, module = analyse(text).source, analyse("", editable=True)
    end = (0, 0)
    for statement in whole.statements[:600]:
        for number, (word, span) in enumerate(zip(statement.words, whole.spans(statement), strict=True)):
            lines = [*whole.lines[end[0] : span.end_line], whole.lines[span.end_line][: span.end_column]]
            module.edit(Span(*end, *end), "".join(lines)[end[1] :])
            end = span[2:]
            if number >= statement.opcode_index:
                replaced, items, _ = complete(module, *end)
                typed = word[len(word) - (end[1] - replaced.column) :]
                assert [(item.text or item.label).split()[0] for item in items[:1]] in ([], [typed]), statement.words


def after_enter(text):
    plain, line, _ = split_cursor(text)
    source = analyse(plain).source
    return edited_text(source.lines, alignment_edits(source, line, is_new=True))


@pytest.mark.parametrize("indent", ["", " " * 30])
@pytest.mark.parametrize("line", ["%a = OpLabel", "OpNop ; why", "%a_name_too_long_to_fit = OpLabel"])
def test_enter_aligns_the_line_and_starts_the_next_under_the_opcodes(indent, line):
    typed = EXAMPLE.replace("       %work =", f"{indent}{line}\n{indent}$0\n       %work =")
    assert after_enter(typed) == EXAMPLE.replace("       %work =", f"{format_text(line)}\n{' ' * 15}\n       %work =")


@pytest.mark.parametrize("indent", ["", " " * 15])
@pytest.mark.parametrize("typed", ["OpUnde", "OpDPdxFin"])
def test_a_snippet_aligns_its_own_line(indent, typed):
    text = chosen(EXAMPLE.replace("       %work = OpLabel\n", f"       %work = OpLabel\n{indent}%a = {typed}$0\n"))
    assert "%a = Op" in text
    assert format_text(text) == text


def test_a_line_left_empty_keeps_no_blanks():
    assert after_enter(f"{EXAMPLE}{' ' * 15}\n$0") == f"{EXAMPLE}\n{' ' * 15}"


@pytest.mark.parametrize(
    "text",
    [
        "OpCapability Shader\n$0",
        "OpCapability Shader\n%a = OpLabel\n$0",
        "  OpCapability Shader\n  %a = OpLabel\n    OpNop\n    $0",
        "\tOpCapability Shader\n\t%a = OpLabel\n\t$0",
        f"{EXAMPLE}; a comment\n$0",
        f'{EXAMPLE}               OpSourceContinued "a\nOpNop\n$0\n"',
        f'{EXAMPLE}               OpSourceContinued "a\n$0',
        f'{EXAMPLE}               OpSourceContinued "a\n  \n$0"',
    ],
)
def test_other_styles_comments_and_strings_are_left_alone(text):
    assert after_enter(text) == text.replace("$0", "")
