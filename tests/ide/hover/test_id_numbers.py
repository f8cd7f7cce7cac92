from random import Random

import pytest

from benchmarks.modules import many_functions
from spirv_ls.binary.container import Container
from spirv_ls.binary.encoder import encode_into
from spirv_ls.ide.hover.id_numbers import Numbering
from spirv_ls.steps import finish
from spirv_ls.syntax.scanner import Span
from tests.ide.support import SHADER
from tests.mutants import corpus_samples, sample_of
from tests.support import analyse, words_of


def encoders_numbers(module):
    return encode_into(Container(0x10600, bound=1), {}, module.source)[1]


def expect_encoders_numbers(module, numbering, names=None):
    expected = encoders_numbers(module)
    assert {name: finish(numbering.number(name)) for name in names or expected} == {
        name: expected[name] for name in names or expected
    }


@pytest.mark.parametrize("text", [SHADER, "%value = OpUndef %later\n%later = OpTypeBool"])
def test_numbers_are_the_encoders(text):
    module = analyse(text)
    expect_encoders_numbers(module, Numbering(module))


def test_numbers_of_real_modules_are_the_encoders():
    for case in Random(1).sample(corpus_samples(), 40):
        module = analyse(sample_of(case).text)
        expect_encoders_numbers(module, Numbering(module))


def test_numbers_follow_edits():
    random, module = Random(2), analyse(many_functions(2000), editable=True)
    numbering = Numbering(module)
    for step in range(25):
        line = random.randrange(60, len(module.source.lines) - 1)
        module.edit(Span(line, 0, line + random.randrange(2), 0), f"%added_{step} = OpUndef %float\n")
        expect_encoders_numbers(module, numbering, random.sample(sorted(module.index.definitions), 3))


def test_preserved_numbers_are_kept_and_stepped_over():
    text = "%a = OpTypeVoid\n%b = OpTypeBool\n%2 = OpTypeSampler"
    numbering = Numbering(analyse(text, preserve_numeric_ids=True))
    numbers = [finish(numbering.number(name)) for name in ("%a", "%b", "%2")]
    assert numbers == words_of(text, preserve_numeric_ids=True)[1::2] == [1, 3, 2]
