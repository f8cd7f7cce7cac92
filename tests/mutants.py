"""Damages valid modules in small ways, and compares verdicts with spirv-val.

For a long run on the real modules of SPIRV_LS_CORPUS: `python -m tests.mutants --seed 1 --count 10000`.
"""

import argparse
import base64
import json
import lzma
import re
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

from spirv_ls.binary.listing import disassemble
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Severity
from tests.support import analyse, binary_of
from tests.tools import corpus, reference_complaint

_LONGEST = 40_000


class Sample(NamedTuple):
    text: str
    target: str
    options: tuple[str, ...] = ()


class Outcome(NamedTuple):
    text: str
    target: str
    change: str
    ours: str  # the first error; empty if none
    theirs: str

    @property
    def agrees(self):
        return bool(self.ours) == bool(self.theirs) and "spirv-ls failed" not in self.ours


def corpus_samples(name="real"):
    with lzma.open(corpus() / "conformance" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [
            case
            for case in map(json.loads, lines)
            if case["valid"] and len(case.get("text") or case["binary"]) < _LONGEST
        ]


def sample_of(case):
    text = case.get("text") or disassemble(base64.b64decode(case["binary"]), bundled_grammar()).text
    return Sample(text, case["env"], tuple(case.get("flags", ())))


def mutate(random, text):
    """A text with a wrong id, opcode, literal or enumerant, or a lost or moved line; and what was changed."""
    module, grammar = analyse(text), bundled_grammar()
    statements = module.source.statements
    lines = [list(statement.words) for statement in statements]
    at = random.choice(
        [n for n, statement in enumerate(statements) if statement.words[0] not in ("OpName", "OpMemberName")]
    )
    statement, words, before = statements[at], lines[at], " ".join(lines[at])
    operands, kind = match(statement, module.facts).written, random.random()
    if kind < 0.12 or statement.op is None:
        change = f"lost: {' '.join(lines.pop(at))}"
    elif kind < 0.24:
        distance = random.choice([-1, 1, random.randint(-30, 30)])
        lines.insert(max(at + distance, 0), lines.pop(at))
        change = f"moved by {distance}: {before}"
    else:
        if kind < 0.42 or not operands:
            shape = [slot.kind.form for slot in statement.op.slots]
            alike = [
                op
                for op in grammar.by_number.values()
                if op.has_result == statement.op.has_result and [slot.kind.form for slot in op.slots] == shape
            ]
            near = [op for op in alike if op.category == statement.op.category]
            words[statement.opcode_index] = random.choice(random.choice([alike, near, near])).name
        else:
            operand = random.choice(operands)
            words[operand.index] = _other_word(random, operand, statements, at)
        change = f"{before} -> {' '.join(words)}"
    version = f"; Version: {module.settings.version}\n"
    return version + "".join(" ".join(line) + "\n" for line in lines), change


def _other_word(random, operand, statements, at):
    if operand.is_id:
        own = next((found for found in statements if found.result == operand.text), None)
        everything = [found for found in statements if found.result]
        earlier = [found for found in statements[:at] if found.result] or everything
        alike = [found for found in earlier if own and found.op and own.op and found.op.category == own.op.category]
        return random.choice(random.choice([everything, earlier, alike or earlier, alike or earlier])).result
    if operand.enumerants:
        names = [enumerant.name for enumerant in operand.slot.kind.by_value.values()]
        return random.choice(random.choice([names, names[:45]]))
    if operand.text.isdigit():
        return str(random.choice([0, 1, 2, 3, 4, 8, 16, 64, int(operand.text) + 1, int(operand.text) + 4, 0xFFFFFFFF]))
    siblings = [found.words[5] for found in statements if found.words[2:3] == ("OpExtInst",) and operand.index == 5]
    return random.choice(siblings or [operand.text])


def outcomes(random, choose_sample, count):
    """Mutants that do not assemble have no verdict to compare, and are not counted."""
    while count:
        sample = choose_sample()
        text, change = mutate(random, sample.text)
        if (binary := binary_of(text)) is None:
            continue
        count -= 1
        options = {option[2:]: True for option in sample.options}
        found = analyse(text, target_env=sample.target, **options).diagnostics()
        errors = sorted((d for d in found if d.severity is Severity.ERROR), key=lambda d: d.code != "internal-error")
        theirs = reference_complaint(binary, "--target-env", sample.target, *sample.options)
        yield Outcome(text, sample.target, change, errors[0].message if errors else "", " ".join(theirs.split()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--set", default="real", choices=("real", "validator"))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write a mutant of each kind of disagreement here")
    options = parser.parse_args()
    random, cases = Random(options.seed), corpus_samples(options.set)
    kinds, examples, invalid = Counter(), {}, 0
    for outcome in outcomes(random, lambda: sample_of(random.choice(cases)), options.count):
        invalid += bool(outcome.theirs)
        if not outcome.agrees:
            kind = (
                "false" if outcome.ours else "missed",
                re.sub(r"'[^']*'|%\w+|\b\d+\b", "", outcome.ours or outcome.theirs)[:70],
            )
            kinds[kind] += 1
            examples.setdefault(kind, outcome)
    for number, (kind, count) in enumerate(kinds.most_common()):
        outcome = examples[kind]
        print(f"#{number} {count} {kind[0]} ({outcome.target}): {outcome.change[:160]}")
        print("   ", (outcome.ours or outcome.theirs)[:260])
        if options.keep:
            options.keep.mkdir(exist_ok=True)
            (options.keep / f"{number}.spvasm").write_text(f"; spirv-ls: target-env={outcome.target}\n{outcome.text}")
    false = sum(count for kind, count in kinds.items() if kind[0] == "false")
    agreement = 100 - 100 * kinds.total() / options.count
    print(
        f"{agreement:.2f}% of {options.count} agree ({invalid} invalid): {false} false, {kinds.total() - false} missed"
    )


if __name__ == "__main__":
    main()
