"""Random instructions and literals give the words that spirv-as gives, or are refused as it refuses them."""

from random import Random

import pytest

from spirv_ls.spec.grammar import SET_FILES, bundled_grammar
from spirv_ls.spec.model import Form
from tests.support import binary_of
from tests.tools import reference_binary

GRAMMAR = bundled_grammar()
TYPES = [
    "OpTypeFloat 16",
    "OpTypeFloat 32",
    "OpTypeFloat 64",
    "OpTypeFloat 16 BFloat16KHR",
    "OpTypeFloat 8 Float8E5M2EXT",
]
TYPES += [f"OpTypeInt {width} {sign}" for width in (1, 8, 16, 32, 33, 64) for sign in (0, 1)]
# spirv-as takes only one bit in a memory operand that is not optional.
OPCODES = sorted(GRAMMAR.opcodes.keys() - {"OpCooperativeMatrixLoadTensorNV", "OpCooperativeMatrixStoreTensorNV"})
SETS = [name + "7" * name.endswith(".") for name in SET_FILES if "DebugBreak" not in name]
HEAD = "".join(f'%set{number} = OpExtInstImport "{name}"\n' for number, name in enumerate(SETS))
HEAD += "%a = OpTypeInt 64 1\n%b = OpUndef %a\n"


def operands(random, slots):
    words = []
    for slot in slots:
        count = random.randint(0, 2 if slot.repeats else 1) if slot.optional else 1
        if not count and not slot.repeats:
            break
        for _ in range(count):
            words += operand(random, slot.kind)
    return words


def operand(random, kind):
    if kind.form is Form.PAIR:
        return operands(random, kind.parts)
    if kind.form in (Form.ENUMERANT, Form.MASK):
        names = random.sample(sorted(kind.enumerants), random.randint(1, 2) if kind.form is Form.MASK else 1)
        chosen = sorted({kind.enumerants[name] for name in names}, key=lambda enumerant: enumerant.value)
        return ["|".join(names), *(word for enumerant in chosen for word in operands(random, enumerant.parameters))]
    if kind.form is Form.SPEC_OPERATION:
        name = random.choice(sorted(GRAMMAR.spec_operations))
        return [name, *operands(random, GRAMMAR.spec_operations[name].slots[1:])]
    choices = {Form.ID: ["%a", "%b", "%7"], Form.STRING: ['""', '"é; \\""', '"four"']}.get(
        kind.form, ["0", "017", "0x2a"]
    )
    return ["1.5" if kind.form is Form.FLOAT else random.choice(choices)]


def instruction(random, name, number):
    op = GRAMMAR.opcodes[name]
    words = [f"%r{number}", "=", name] if op.has_result else [name]
    special = {
        "OpExtInstImport": ['"OpenCL.std"'],
        "OpTypeFloat": ["32"],
        "OpConstant": ["%a", "-5"],
        "OpSpecConstant": ["%a", "5"],
    }
    if name in ("OpExtInst", "OpExtInstWithForwardRefsKHR"):
        which = random.randrange(len(SETS))
        inner, found = random.choice(sorted(GRAMMAR.instruction_set(SETS[which]).instructions.items()))
        return [*words, "%a", f"%set{which}", inner, *operands(random, found.slots)]
    if name == "OpSwitch":
        return [name, "%b", *operands(random, op.slots[1:])]
    return words + (special.get(name) or operands(random, op.slots))


def number(random):
    def digits(alphabet, most):
        return "".join(random.choices(alphabet, k=random.randint(1, most)))

    exponent = random.choice([0, 15, 127, 1023, -14, -126, -1022]) + random.randint(-12, 2)
    sign = random.choice(["", "", "-", "+"])
    return sign + random.choice(
        [
            digits("0123456789", random.choice([2, 5, 20])),
            "0x" + digits("0178f", random.choice([2, 8, 17])),
            f"{digits('0123456789', 3)}.{digits('0123456789', 25)}e{random.randint(-50, 40)}",
            f"0x{digits('01', 2)}.{digits('08f1', 15)}p{exponent}",
        ]
    )


def test_every_opcode_and_alias():
    random = Random(0)
    names = [*OPCODES, *["OpExtInst", "OpDecorate", "OpExecutionMode", "OpCapability"] * 300]
    text = HEAD + "\n".join(" ".join(instruction(random, name, index)) for index, name in enumerate(names))
    expected = reference_binary(text)
    assert expected is not None
    assert binary_of(text) == expected


@pytest.mark.parametrize("seed", range(2))
def test_literals(seed, count=150):
    random = Random(seed)
    for _ in range(count):
        text = f"%t = {random.choice(TYPES)} %c = OpConstant %t {number(random)}"
        assert binary_of(text) == reference_binary(text), text


@pytest.mark.parametrize("seed", range(2))
def test_damaged_instructions(seed, count=150):
    random, names = Random(seed), [*OPCODES, *["OpExtInst", "OpSwitch", "OpDecorate", "OpLoad"] * 100]
    stray = ["!1", "!0x20011", "%b", "=", "7", "-1", "1.5", '"s"', '"', "None", "OpNop", "\n", ";", ",", "%a.b", "\\"]
    for _ in range(count):
        words = [word for index in range(2) for word in instruction(random, random.choice(names), index)]
        for _ in range(random.randint(1, 2)):
            at = random.randrange(len(words) + 1)
            words[at : at + random.randint(0, 1)] = random.sample(stray, random.randint(0, 1))
        text = HEAD + "".join(word + random.choice("    \n") for word in words) + "\n"
        assert binary_of(text) == reference_binary(text), text[len(HEAD) :]
