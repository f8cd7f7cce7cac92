"""Breaks one thing in a real module. "Fix all" must bring the same program back, or leave the fault alone."""

import re
from random import Random

import pytest

from tests.ide.fixes.support import fixed_text
from tests.mutants import corpus_samples, mutate, sample_of
from tests.support import analyse

ENABLING = ("OpCapability", "OpExtension")


def slip(random, text):
    """A text with one word mistyped; and what was changed."""
    module = analyse(text)
    lines = [list(statement.words) for statement in module.source.statements]
    words = random.choice([line for line in lines if line[0] not in ("OpName", "OpMemberName")])
    at = random.choice([at for at, word in enumerate(words) if word[0] != '"' and word != "="])
    word, before = words[at], " ".join(words)
    cut = random.randrange(len(word))
    words[at] = random.choice(
        [
            word.lower(),
            word.lstrip("%").removeprefix("Op"),
            word + ",",
            word + word[-1],
            word[:cut] + word[cut + 1 :],
            word[:cut] + word[cut : cut + 2][::-1] + word[cut + 2 :],
            re.sub("[0-9]", lambda digit: str((int(digit[0]) + 1) % 10), word, count=1),
            word.replace(".", ","),
        ]
    )
    text = f"; Version: {module.settings.version}\n" + "".join(" ".join(line) + "\n" for line in lines)
    return text, f"{before} -> {' '.join(words)}"


def program(text):
    """The global instructions in any order, and those of the functions in theirs.

    Capabilities and extensions are left out: they allow instructions, and change what none of them does.
    """
    declarations, code, is_inside = [], [], False
    for statement in analyse(text).source.statements:
        words = statement.words
        is_inside |= words[2:3] == ("OpFunction",)
        if words[0] == "OpEntryPoint":
            words = (*words[:4], *sorted(set(words[4:])))
        if words[0] not in ENABLING:
            (code if is_inside and words[2:3] != ("OpVariable",) else declarations).append(words)
    return sorted(declarations), code


def wrong_fixes(seed, damage, count):
    """The changes after which "fix all" gave a third program, and how many modules it restored."""
    random, cases = Random(seed), [case for case in corpus_samples() if len(case.get("text") or case["binary"]) < 6000]
    wrong, restored = [], 0
    for _ in range(count):
        sample = sample_of(random.choice(cases))
        broken, change = damage(random, sample.text)
        fixed = fixed_text(broken, target_env=sample.target)
        if fixed != broken:
            if program(fixed) == program(sample.text):
                restored += 1
            elif program(fixed) != program(broken):
                wrong.append((change, broken, fixed))
    return wrong, restored


@pytest.mark.parametrize("damage", [mutate, slip])
def test_a_fault_is_undone_or_left(damage):
    wrong, restored = wrong_fixes(0, damage, 250)
    assert [change for change, _, _ in wrong] == []
    assert restored >= 10
