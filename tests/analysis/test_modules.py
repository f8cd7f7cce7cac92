from random import Random

import pytest

from spirv_ls.analysis.modules import Modules
from spirv_ls.rules import RULES
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.scanner import split_lines
from spirv_ls.syntax.source import Source
from tests.edits import offsets, random_edit

MODULE = """\
; SPIR-V
; Version: 1.{}
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%u32 = OpTypeInt 32 0
%one = OpConstant {} 1
"""
THREE = "; first\n" + MODULE.format(0, "%u32") + MODULE.format(3, "%u23") + "\n; last\n" + MODULE.format(5, "%u32")


def load(text):
    return Modules(Source(text, bundled_grammar()), RULES, Configuration(), editable=True)


def test_each_module_has_its_own_ids_version_and_diagnostics():
    modules = load(THREE)
    assert modules.starts == [0, 8, 17]
    assert [module.settings.version.minor for module in modules.modules] == [0, 3, 5]
    assert [(found.span.line, found.code) for found in modules.diagnostics()] == [(14, "undefined-id")]


@pytest.mark.parametrize(
    "text",
    [
        MODULE.format(0, "%u32") + "; SPIR-V\n%two = OpConstant %u32 2\n",
        MODULE.format(0, "%u32") + '%s = OpString "\n; SPIR-V\n"\nOpMemoryModel Logical GLSL450',
    ],
)
def test_the_comment_alone_does_not_start_a_module(text):
    assert load(text).starts == [0]


@pytest.mark.parametrize("seed", range(8))
def test_edits_equal_fresh(seed):
    random, text, modules = Random(seed), THREE, load(THREE)
    for _ in range(40):
        lines = split_lines(text) + [""] * (text[-1:] in "\r\n")
        span, replacement = random_edit(random, lines)
        # A string may reach over a module's end only in a fresh reading, which is the worse one.
        replacement = replacement.replace('"', "")
        start, end = offsets(lines, span)
        text = text[:start] + replacement + text[end:]
        modules.edit(span, replacement)
        fresh = load(text)
        assert (modules.text, modules.starts, modules.diagnostics()) == (text, fresh.starts, fresh.diagnostics())
