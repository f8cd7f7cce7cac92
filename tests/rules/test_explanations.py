import ast
import re
from runpy import run_path

import pytest

from spirv_ls.explanations import by_code, explanations
from spirv_ls.settings import KEYS
from tests.support import analyse, binary_of, completed
from tests.tools import ROOT, reference_complaint

WITH_EXAMPLES = [found for found in explanations() if found.wrong]
each_explanation = pytest.mark.parametrize("explanation", WITH_EXAMPLES, ids=lambda found: found.code)


def test_every_section_is_well_formed_and_has_its_own_code():
    written = [
        code for path in ROOT.glob("spirv_ls/rules/*/*.md") for code in re.findall("(?m)^## (.*)", path.read_text())
    ]
    assert sorted(written) == sorted({found.code for found in explanations()})
    assert [found.code for found in explanations() if "```" in found.text] == []


def test_every_code_in_the_source_is_explained():
    """Codes reach a diagnostic by many ways, so every string of their shape counts unless it is known as another."""
    strings = {
        node.value
        for path in ROOT.glob("spirv_ls/**/*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    shaped = {text for text in strings if re.fullmatch(r"(?!utf-|spv-|spirv-)[a-z]+(-[a-z0-9]+)+", text)}
    assert shaped - {*KEYS, "built-in"} - by_code().keys() == set()
    assert by_code().keys() - strings == set()


def codes(fragment, explanation):
    """Hints count only for the code that is a hint, and only on the fragment's own lines."""
    module = analyse(completed(fragment))
    hints = [hint for hint in module.hints() if hint.code == explanation.code]
    own = [hint for hint in hints if module.source.lines[hint.span.line] in fragment.splitlines(keepends=True)]
    return {found.code for found in module.diagnostics() + own}


@each_explanation
def test_wrong_example_gives_its_code_alone(explanation):
    assert codes(explanation.wrong, explanation) == {explanation.code}


@each_explanation
def test_right_example_is_clean(explanation):
    assert codes(explanation.right, explanation) == set()


@each_explanation
def test_right_example_is_valid_for_the_reference(explanation):
    text = completed(explanation.right)
    settings = analyse(text).settings
    flags = ["--target-env", settings.target or "spv1.6", *(f"--{option}" for option in settings.options)]
    assert reference_complaint(binary_of(text), *flags) == ""


def test_generated_reference_is_current():
    generated = run_path(ROOT / "scripts" / "generate_rule_docs.py")["rule_docs"]()
    assert generated == (ROOT / "docs" / "rules.md").read_text(encoding="utf-8"), "run scripts/generate_rule_docs.py"
