"""Statements that are alike share the work of their rules, and nothing is missed for it."""

import pytest

from spirv_ls.analysis.module import Module
from spirv_ls.checking.context import Rule, RuleBook
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.source import Source
from tests.analysis.test_edit_cost import replace
from tests.support import analyse, module_with


def runs_of(opcode, text, *asks):
    """For each rule, how often it was given a shape and how often a statement."""
    runs = [[0, 0] for _ in asks]

    def counting(ask, counts):
        def check(cx, inst):
            counts[not inst.is_shape] += 1
            ask(cx, inst)

        return Rule("test", check)

    rules = RuleBook((), {opcode: list(map(counting, asks, runs))}, (), ())
    assert Module(Source(text, bundled_grammar()), rules, Configuration(), editable=False).diagnostics() == []
    return runs


def ask_type(cx, inst):
    return cx.type_of(inst.operands[0])


def ask_constant(cx, inst):
    return cx.facts.integer_named(inst.operands[1])


def ask_place(cx, inst):
    return cx.statement


def test_each_rule_runs_only_as_narrowly_as_its_questions_need():
    text = module_with("".join(f"%a{n} = OpIAdd %u32 %u0 %u{n % 2}\n" for n in range(10)))
    assert runs_of("OpIAdd", text, ask_type, ask_constant) == [[1, 0], [3, 0]]
    assert runs_of("OpIAdd", text, ask_type, ask_place) == [[1, 0], [1, 10]]


@pytest.mark.parametrize(
    ("opcode", "lines"), [("OpLine", "OpLine %file {0} 1\n"), ("OpName", 'OpName %u0 "name {0}"\n')]
)
def test_literals_are_stand_ins_until_a_rule_reads_one(opcode, lines):
    text = module_with(annotations='%file = OpString "a"\n' + "".join(map(lines.format, range(10))))
    runs = runs_of(opcode, text, lambda cx, inst: None, lambda cx, inst: inst.operands[1].encoded)
    assert runs == [[1, 0], [1, 10]]


@pytest.mark.parametrize(
    ("sound", "faulty"),
    [
        ("%a = OpConstant %u32 1", "%b = OpConstant %u32 4294967296"),
        ("%a = OpConstant %u32 1", "%b = OpConstant %u32 %u0"),
        ("%a = OpConstant %f32 1", "%b = OpConstant %f32 1e39"),
        ("%a = OpConstant %u32 1", '%b = OpConstant %u32 "1"'),
    ],
)
def test_a_literal_is_read_although_its_shape_is_sound(sound, faulty):
    module = analyse(module_with(declarations=f"{sound}\n{faulty}"))
    [found] = module.diagnostics()
    assert (module.source.lines[found.span.line], found.code) == (faulty + "\n", "invalid-literal")


def test_a_second_decoration_above_is_noticed_by_the_first():
    module = analyse(module_with("%a = OpFAdd %f32 %f0 %f0", annotations="OpDecorate %a NoContraction"), editable=True)
    assert module.diagnostics() == []
    replace(module, "GLSL450", "GLSL450\nOpDecorate %a NoContraction")
    assert [found.code for found in module.diagnostics()] == ["decoration-repeated"]


def test_statements_with_a_sound_shape_are_not_remembered():
    def remembered(count):
        module = analyse(module_with("".join(f"%a{n} = OpIAdd %u32 %u0 %u1\n" for n in range(count))), editable=True)
        module.check()
        return module.remembered

    assert remembered(10) == remembered(100)
