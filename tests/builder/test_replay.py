"""Valid modules of the conformance sets, built again call by call: none may be refused, and none may change."""

from collections import defaultdict

import pytest

from spirv_ls import Builder
from spirv_ls.model.scalars import Scalar, wrapped
from spirv_ls.spec.model import Form
from spirv_ls.spec.numbers import F32
from spirv_ls.spec.sections import Section, section_of
from spirv_ls.syntax.literals import parse_string
from spirv_ls.syntax.matcher import match
from tests.library.cases import text_cases
from tests.support import analyse

EVERY = 8  # of the cases
LATE = (Section.CAPABILITIES, Section.EXTENSIONS, Section.MEMORY_MODEL, Section.ENTRY_POINTS, Section.ANNOTATIONS)


def python_value(operand, instruction, facts, ids):
    form = operand.slot.kind.form
    if form is Form.ID:
        return ids[operand.text]
    if form in (Form.CONSTANT, Form.CASE):
        return wrapped(operand.number, facts.type_of(instruction.statement.words[form is Form.CASE]).number_type).value
    if form is Form.FLOAT:
        return Scalar(operand.number, F32).value
    if form is Form.INTEGER or operand.text.isdigit():
        return operand.number
    if form is Form.STRING:
        return parse_string(operand.text)
    return "|".join(flag.name for flag in operand.enumerants) or operand.text


def meaning(module, rename=str):
    instructions = [match(statement, module.facts) for statement in module.source.statements]
    return {
        (
            found.op.number,
            found.statement.result and rename(found.statement.result),
            tuple(operand.encoded or rename(operand.text) for operand in found.written),
        )
        for found in instructions
    }


def replay(case):
    """The builder, unless the module has what only text can say."""
    module = analyse(case["text"])
    instructions = [match(statement, module.facts) for statement in module.source.statements]
    types = [found.statement.words[2:] for found in instructions if found.op.declares_type]
    if any(found.statement.has_raw_words for found in instructions) or (
        "SPV_VALIDATOR_ignore_type_decl_unique" in case["text"] and len(set(types)) < len(types)
    ):
        return None
    options = [flag[2:] for flag in case.get("flags", ()) if flag.startswith(("--relax", "--before", "--allow"))]
    b = Builder(case["env"], version=str(module.settings.version), options=options)
    ids = defaultdict(b.reserve)
    for found in sorted(instructions, key=lambda found: section_of(found.op) in LATE):
        values = [python_value(operand, found, module.facts, ids) for operand in found.written]
        if found.op.slots and found.op.slots[-1].kind.form is Form.PAIR:
            first = len(found.op.slots) - 1
            values[first:] = zip(values[first::2], values[first + 1 :: 2], strict=True)
        b.emit(found.op.name, *values, **({"result": ids[found.statement.result]} if found.op.has_result else {}))
    assert meaning(analyse(b.text())) == meaning(module, lambda name: str(ids[name]))
    return b


@pytest.mark.parametrize("name", ["validator", "real"])
def test_valid_modules_are_built_unchanged(name):
    cases = [case for case in text_cases(name) if case.get("valid") and len(case["text"]) < 20_000][::EVERY]
    built = 0
    for case in cases:
        try:
            built += replay(case) is not None
        except Exception as error:
            error.add_note(f"in {case['name']}")
            raise
    assert built > 0.95 * len(cases) > 100
