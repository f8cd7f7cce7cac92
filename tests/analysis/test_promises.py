"""Ways in which a rule could silently go wrong, and why it does not."""

import pytest

from spirv_ls.analysis.module import Module
from spirv_ls.checking.context import Rule, RuleBook
from spirv_ls.model.layout import SCALAR
from spirv_ls.rules.framework.registry import rule
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source
from tests.support import analyse, module_with

SUMS = module_with("%a = OpIAdd %u32 %u0 %u0\n%b = OpIAdd %u32 %u0 %u1\n%c = OpIAdd %u32 %a %a")


@pytest.mark.parametrize(
    "is_at_fault",
    [
        lambda inst: inst.operands[0].text != inst.operands[1].text,
        lambda inst: inst.operands[1].text == "%u1",
        lambda inst: inst.statement.result == "%b",
    ],
)
def test_rule_that_looks_at_names_still_fires(is_at_fault):
    def check(cx, inst):
        if is_at_fault(inst):
            cx.error(0, "found")

    rules = RuleBook((), {"OpIAdd": [Rule("test", check)]}, (), ())
    module = Module(Source(SUMS, bundled_grammar()), rules, Configuration(), editable=False)
    assert [module.source.lines[found.span.line].split()[0] for found in module.diagnostics()] == ["%b"]


def test_rule_cannot_reach_the_index():
    assert not hasattr(analyse(SUMS).facts, "index")


@pytest.mark.parametrize(
    ("opcode", "naming"), [("OpIAd", ()), ("OpDecorateStringGOOGLE", ()), ("OpDecorate", ["Ofset"])]
)
def test_misspelt_name_or_alias_in_a_rule_is_refused(opcode, naming):
    with pytest.raises(ValueError, match="main name"):
        rule("test", opcode, naming)(lambda cx, inst: None)


def test_nested_answer_is_current_before_the_checks_have_run():
    text = "OpMemberDecorate %s0 0 Offset 0\n%f32 = OpTypeFloat 32\n%s0 = OpTypeStruct %f32\n"
    text += "".join(f"%s{n + 1} = OpTypeStruct %s{n}\nOpMemberDecorate %s{n + 1} 0 Offset 0\n" for n in range(1500))
    module = analyse(text, editable=True)

    def size():
        return SCALAR.extent(module.facts, module.facts.type_named("%s1500")).size

    assert size() == 4
    for offset in (8, 4):
        module.edit(Span(0, 30, 0, 31), str(offset))
        assert size() == offset + 4
