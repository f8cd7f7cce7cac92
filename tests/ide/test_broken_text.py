"""No feature raises, whatever the text, and what editors insist on always holds."""

from itertools import pairwise
from random import Random

import pytest

from spirv_ls.ide import navigation
from spirv_ls.ide.control_flow_graph import default_function, graph_of, graphviz
from spirv_ls.ide.inlay_hints import hints
from spirv_ls.ide.navigation import id_at
from spirv_ls.ide.outline.ranges import folds, selections
from spirv_ls.ide.outline.symbols import declarations, outline
from spirv_ls.ide.semantic_tokens import tokens
from spirv_ls.model.functions import functions
from spirv_ls.settings import INLAY_HINTS
from spirv_ls.steps import finish
from tests.edits import random_edit
from tests.ide.support import SHADER, hover_in, no_file
from tests.ide.test_inlay_hints import DEBUG_INFO, NESTED
from tests.support import analyse


def holds(outer, inner):
    return outer[:2] <= inner[:2] <= inner[2:] <= outer[2:]


def read_everything(module, lines):
    count = len(module.source.lines)
    assert all(hint.text for hint in finish(hints(module, 0, count, INLAY_HINTS, no_file)))
    spans = [span for found in tokens(module, 0, count) for span, _, _ in found]
    assert all(span.line == span.end_line for span in spans)
    assert all(before[2:] <= after[:2] for before, after in pairwise(spans))
    for symbol in finish(outline(module)):
        assert all(each.name.strip() and holds(each.span, each.name_span) for each in (symbol, *symbol.children))
        assert all(holds(symbol.span, child.span) for child in symbol.children)
    found = finish(folds(module))
    assert all(a.first_line < b.first_line for a, b in pairwise(found))
    assert not any(a.first_line < b.first_line <= a.last_line < b.last_line for a in found for b in found)
    finish(declarations(module))
    default_function(module)
    for function in functions(module):
        graphviz(finish(graph_of(module, function)))
        finish(navigation.callers(module, function))
        finish(navigation.callees(module, function))
    for line in lines:
        text = module.source.lines[line].rstrip("\r\n")
        for column in [0, *(at + 1 for at, letter in enumerate(text) if letter == " ")]:
            hover_in(module, line, column, is_markdown=True)
            assert all(holds(outer, inner) for inner, outer in pairwise(finish(selections(module, line, column))))
            navigation.function_at(module, line, column)
            navigation.type_name(module, id_at(module, line, column) or "%")


@pytest.mark.parametrize("seed", range(12))
def test_random_edits(seed):
    random = Random(seed)
    module = analyse((SHADER, DEBUG_INFO, NESTED)[seed % 3], editable=True)
    for _ in range(25):
        span, text = random_edit(random, module.source.lines)
        module.edit(span, text)
        count = len(module.source.lines)
        read_everything(module, [min(span.line, count - 1), random.randrange(count)])


def test_each_line_cut_short_at_each_word():
    lines = SHADER.split("\n")
    for number, line in enumerate(lines):
        for cut in [at for at, letter in enumerate(line) if letter == " "]:
            read_everything(analyse("\n".join([*lines[:number], line[:cut], *lines[number + 1 :]])), [number])
