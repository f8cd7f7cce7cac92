"""A short, seeded run of each fuzz target."""

from random import Random

import pytest

from tests.limits.targets import SAMPLES, TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_samples_give_no_fault(name):
    target, random = TARGETS[name], Random(0)
    seeds = [target.from_text(text) for text in SAMPLES]
    for _ in range(150):
        target.run(target.mutate(random, random.choice(seeds), random.choice(seeds)))
