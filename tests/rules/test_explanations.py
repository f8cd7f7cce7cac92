import re

import pytest

from spirv_ls.rules.explanations import explanations
from tests.support import analyse, binary_of, completed
from tests.tools import ROOT, reference_complaint

each_explanation = pytest.mark.parametrize("explanation", explanations(), ids=lambda found: found.code)


def test_every_section_is_well_formed_and_has_its_own_code():
    written = [
        code for path in ROOT.glob("spirv_ls/rules/*/*.md") for code in re.findall("(?m)^## (.*)", path.read_text())
    ]
    assert sorted(written) == sorted({found.code for found in explanations()})


@each_explanation
def test_wrong_example_gives_its_code_alone(explanation):
    assert {found.code for found in analyse(completed(explanation.wrong)).diagnostics()} == {explanation.code}


@each_explanation
def test_right_example_is_clean(explanation):
    assert analyse(completed(explanation.right)).diagnostics() == []


@each_explanation
def test_right_example_is_valid_for_the_reference(explanation):
    text = completed(explanation.right)
    settings = analyse(text).settings
    flags = ["--target-env", settings.target or "spv1.6", *(f"--{option}" for option in settings.options)]
    assert reference_complaint(binary_of(text), *flags) == ""
