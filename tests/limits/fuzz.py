"""Fuzzes the text pipeline or the decoder with atheris, for as long as you like:

    pip install atheris
    python -m tests.limits.fuzz text FOLDER -max_total_time=900
    python -m tests.limits.fuzz binary FOLDER -max_total_time=900

FOLDER keeps the inputs that reach new code. Seeds are the project's samples, and the conformance cases if
SPIRV_LS_CORPUS is set. Further flags are libFuzzer's; give a failing input in place of FOLDER to run it again.
"""

import os
import sys
from random import Random

import atheris

with atheris.instrument_imports(include=["spirv_ls"], enable_loader_override=False):
    from tests.library.cases import text_cases
    from tests.limits.targets import SAMPLES, TARGETS

LONGEST = 8000


def main():
    target = TARGETS[sys.argv.pop(1)]
    seeds = list(SAMPLES)
    if os.environ.get("SPIRV_LS_CORPUS"):
        cases = (case for name in ("validator", "assembler", "real") for case in text_cases(name))
        seeds += [case["text"] for case in cases if len(case["text"]) < LONGEST]

    def mutate(data, longest, seed):
        random = Random(seed)
        choice = random.random()
        if choice < 0.2 and data:
            return atheris.Mutate(data, longest)
        other = target.from_text(random.choice(seeds))
        return target.mutate(random, data if choice < 0.6 and data else other, other)[:longest]

    flags = [f"-max_len={LONGEST}", "-len_control=0", "-timeout=60"]
    atheris.Setup([sys.argv[0], *flags, *sys.argv[1:]], target.run, custom_mutator=mutate)
    atheris.Fuzz()


main()
