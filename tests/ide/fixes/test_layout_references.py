"""Random blocks: the fix and the advice are held to glslang's layout, and the errors to spirv-val's verdict."""

import re
import subprocess
from random import Random

import pytest

from spirv_ls.binary.listing import disassemble
from spirv_ls.ide.fixes.catalogue import fixes_for
from spirv_ls.ide.insertion import edited_text
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.statement import Severity
from tests.support import analyse, binary_of
from tests.tools import program, reference_complaint

PLACING = re.compile(r"(?m)^ *(Op\w*Decorate .* (?:Offset|ArrayStride|MatrixStride)) (\d+)\n")
VECTORS = [f"{prefix}vec{count}" for prefix in ("", "", "d", "f16", "u8") for count in (2, 3, 4)]
MATRICES = [f"{prefix}mat{columns}x{rows}" for prefix in ("", "d", "f16") for columns in "234" for rows in "234"]
HEAD = """\
#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
"""


def random_shader(random, packing):
    structs, text = [], HEAD

    def members(qualifiers):
        for number in range(random.randint(1, 4)):
            kinds = [["float", "float", "double", "float16_t", "uint8_t"], VECTORS, MATRICES, structs or VECTORS]
            lengths = "".join(f"[{random.randint(1, 3)}]" for _ in range(random.choice([0, 0, 0, 1, 1, 2])))
            yield f"{random.choice(qualifiers)} {random.choice(random.choice(kinds))} m{number}{lengths};"

    for name in ("A", "B"):
        text += f"struct {name} {{ {' '.join(members(['']))} }};\n"
        structs.append(name)
    body = " ".join(members(["layout(row_major)", "layout(column_major)"]))
    if packing != "std140":
        body += random.choice(["", f" {random.choice(structs + VECTORS)} rest[];"])
    storage = "uniform" if packing == "std140" else "buffer"
    return f"{text}layout({packing}, binding = 0) {storage} Data {{ {body} }} data;\nvoid main() {{}}\n"


def compiled(random, packing, folder):
    output = folder / "block.spv"
    command = [program("glslang"), "--target-env", "vulkan1.1", "--stdin", "-S", "comp", "-o", output]
    subprocess.run(command, input=random_shader(random, packing).encode(), capture_output=True, check=True)
    return disassemble(output.read_bytes(), bundled_grammar()).text


def layout_of(text):
    return dict(PLACING.findall(text))


def changed(text, place, value):
    return text[: place.start()] + (f"{place[1]} {value}\n" if value is not None else "") + text[place.end() :]


def check_restored(right, broken, **settings):
    """Whichever problem the fix is asked for, and each value that a message advises."""
    module, expected = analyse(broken, **settings), layout_of(right)
    findings = [found for found in module.findings() if "layout" in found.code]
    assert findings
    for finding in findings:
        [fix] = fixes_for(module, finding)
        assert layout_of(edited_text(module.source.lines, fix.edits)) == expected
        words, advised = finding.statement.words, re.search(r": use (\d+)", finding.message)
        if words[0].endswith("Decorate"):
            assert advised[1] == expected[" ".join(words[:-1])]
        elif advised:
            member = re.search(r"member (\d+) of `(%\w+)` needs an? `(\w+)`", finding.message)
            subject = member.expand(r"OpMemberDecorate \2 \1 \3") if member else f"OpDecorate {words[0]} ArrayStride"
            assert advised[1] == expected[subject]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("packing", "settings"),
    [
        *((packing, {"target_env": "vulkan1.1"}) for packing in ("std140", "std430")),
        *((packing, {}) for packing in ("std140", "std430")),
        ("scalar", {"target_env": "vulkan1.3", "scalar_block_layout": True}),
    ],
)
def test_the_layout_is_that_of_glslang(packing, settings, seed, tmp_path):
    random = Random(f"{packing} {settings} {seed}")
    right = compiled(random, packing, tmp_path)
    assert not analyse(right, **settings).diagnostics()
    check_restored(right, PLACING.sub("", right), **settings)
    places = list(PLACING.finditer(right))
    for place in random.sample(places, min(len(places), 3)):
        check_restored(right, changed(right, place, None), **settings)
        misaligned = changed(right, place, int(place[2]) + 1)
        if "uchar" not in right:  # else one more may be right, or make the next member look wrong
            check_restored(right, misaligned, **settings)


@pytest.mark.parametrize("seed", range(20))
def test_an_error_is_what_spirv_val_refuses_and_its_fix_holds(seed, tmp_path):
    """Scalar layout, as HLSL's structured buffers have it, breaks the other rules in every way."""
    random = Random(seed)
    text = compiled(random, random.choice(["scalar", "scalar", "std430", "std140"]), tmp_path)
    for place in random.sample(list(PLACING.finditer(text)), random.randint(0, 1)):
        text = changed(text, place, max(int(place[2]) + random.choice([-8, -4, -2, 4, 8]), 0))
    module = analyse(text, target_env="vulkan1.1")
    has_errors = any(found.severity is Severity.ERROR for found in module.diagnostics())
    assert has_errors == bool(reference_complaint(binary_of(text), "--target-env", "vulkan1.1"))
    for finding in [found for found in module.findings() if "layout" in found.code][:1]:
        [fix] = fixes_for(module, finding)
        fixed = edited_text(module.source.lines, fix.edits)
        assert not analyse(fixed, target_env="vulkan1.1").diagnostics()
        assert reference_complaint(binary_of(fixed), "--target-env", "vulkan1.1") == ""
