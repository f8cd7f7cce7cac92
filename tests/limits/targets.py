"""What the fuzzers run, and mutations that keep enough of a module's structure to get past the parser."""

import re
import zlib
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from spirv_ls.analysis.module import binary_diagnostics
from spirv_ls.analysis.modules import Modules, assemble_parts
from spirv_ls.binary.editing import OpenBinary
from spirv_ls.binary.listing import Style, disassemble
from spirv_ls.files.sources import decode
from spirv_ls.rules import RULES
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.source import Source
from tests.analysis.test_edits_equal_fresh import TEXTS, edit_and_undo
from tests.binary.support import SAMPLE, packed, words
from tests.edits import PIECES
from tests.support import analyse, binary_of

SAMPLES = [SAMPLE, TEXTS["varied"], TEXTS["example"], TEXTS["generated"]]
ENVIRONMENTS = [{}, {}, *({"target-env": name} for name in ("vulkan1.0", "vulkan1.3", "spv1.3", "opencl2.0"))]
NUMBERS = [0, 1, 2, 3, 4, 7, 8, 16, 32, 64, 255, 65535, 2**31 - 1, 2**31, 2**32 - 1]
LITERALS = [*map(str, NUMBERS), "-1", "1e999", "0x1p-2000", "0x", "nan", "18446744073709551615", '""', "!1", "%0"]
OPCODES = sorted(bundled_grammar().opcodes)


def assert_no_fault(diagnostics):
    assert [found.message for found in diagnostics if found.code == "internal-error"] == []


def run_text(data):
    text, seed = decode(data), zlib.crc32(data)
    configuration = Configuration(ENVIRONMENTS[seed % len(ENVIRONMENTS)])
    modules = Modules(Source(text, bundled_grammar()), RULES, configuration, editable=False)
    assert_no_fault(modules.diagnostics())
    assemble_parts(modules.parts, configuration)
    if seed % 5 == 0:
        edit_and_undo(text, seed, rounds=2)


def mutate_text(random, data, other):
    parts = re.split(r"(\s+)", decode(data))
    for _ in range(random.choice([1, 1, 2, 4])):
        at, choice = random.randrange(0, len(parts), 2), random.random()
        if choice < 0.55:
            parts[at] = random.choice([word for word in parts if word[:1] == parts[at][:1]])
        elif choice < 0.7:
            parts[at] = random.choice(OPCODES if parts[at].startswith("Op") else LITERALS)
        elif choice < 0.8:
            parts[at] = random.choice(["", parts[at] + random.choice(PIECES), f"{parts[at]} {parts[at]}"])
        else:
            lines = "".join(parts).split("\n")
            at = random.randrange(len(lines))
            lines[at : at + random.randrange(2)] = [random.choice(random.choice([lines, decode(other).split("\n")]))]
            parts = re.split(r"(\s+)", "\n".join(lines))
    return encoded("".join(parts))


def run_binary(data):
    random = Random(data)
    disassemble(data, bundled_grammar(), Style(*(random.random() < 0.5 for _ in Style._fields)))
    listing = disassemble(data, bundled_grammar())
    if listing.decoded is not None:
        assert_no_fault(binary_diagnostics(listing, analyse(listing.text)))
        opened = OpenBinary(data, bundled_grammar())
        assert opened.assemble(opened.text)[0] == data


def mutate_binary(random, data, other):
    values, others = words(data[: len(data) & ~3]) or [0], words(other)
    for _ in range(random.choice([1, 1, 2, 4])):
        at, start = random.randrange(len(values)), random.randrange(len(others))
        opcode = bundled_grammar().opcodes[random.choice(OPCODES)].number
        values[at : at + 1] = random.choice(
            [
                [random.choice(values)],
                [random.choice(NUMBERS)],
                [random.randrange(40)],
                [values[at] ^ 1 << random.randrange(32)],
                [values[at] & 0xFFFF0000 | opcode],
                others[start : start + random.randint(1, 12)],
            ]
        )
    return packed(values)


def encoded(text):
    return text.encode("utf-8", "surrogateescape")


class Target(NamedTuple):
    run: Callable
    mutate: Callable
    from_text: Callable


TARGETS = {
    "text": Target(run_text, mutate_text, encoded),
    "binary": Target(run_binary, mutate_binary, lambda text: binary_of(text) or binary_of(SAMPLE)),
}
