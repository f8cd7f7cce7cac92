"""On slightly damaged modules, spirv-ls and spirv-val agree on which are valid."""

from random import Random

from benchmarks.modules import many_functions
from tests.analysis.test_edits_equal_fresh import VARIED
from tests.mutants import Sample, corpus_samples, outcomes, sample_of
from tests.tools import EXAMPLES


def assert_agreement(found):
    assert [(o.change, o.ours, o.theirs) for o in found if not o.agrees] == []
    assert 0.2 < sum(bool(outcome.theirs) for outcome in found) / len(found) < 0.9


def test_own_modules():
    random = Random(1)
    texts = [VARIED, many_functions(100), (EXAMPLES / "double.spvasm").read_text()]
    samples = [Sample(text, target) for text in texts for target in ("vulkan1.3", "spv1.6")]
    assert_agreement(list(outcomes(random, lambda: random.choice(samples), 300)))


def test_real_modules():
    random, cases = Random(1), corpus_samples()
    assert_agreement(list(outcomes(random, lambda: sample_of(random.choice(cases)), 300)))
