"""Inputs that users of other tools have complained about, each with its right result."""

import re
import struct

import pytest

import spirv_ls
from spirv_ls.syntax.scanner import split_lines
from tests.server.wire import Wire, at
from tests.tools import corpus

# The line, the severity and a pattern for the message of each diagnostic; with the word that it marks, if that matters.
FOREIGN = [(None, "error", "not SPIR-V assembly")]
DIAGNOSTICS = {
    "three-syntax-errors": [
        (2, "error", "did you mean `Shader`"),
        (4, "error", "did you mean `GLSL450`"),
        (5, "error", "did you mean `OpTypeInt`"),
    ],
    "three-validation-errors": [
        (14, "error", "`u32`.*`f32`", "%half"),
        (15, "error", "`f32`.*`u32`", "%two"),
        (16, "error", "`bool`.*`u32`", "%u32"),
    ],
    "source-names-lost": [(15, "error", "`%widht` is not defined; did you mean `%width`")],
    "spec-constant-op-prefix": [(7, "error", "did you mean `IAdd`")],
    "vulkan-only-rule": [(5, "warning", "Vulkan rejects")],
    "version-comment": [],
    "version-comment-near-miss": [(2, "warning", "; Version: 1.0")],
    "ids-renumbered": [],
    "small-floats": [],
    "double-infinity": [],
    "hex-float-no-digits": [(6, "warning", "read as 0")],
    "big-endian-import": [],
    "unknown-enum-value": [(8, "error", "70000")],
    "unknown-import": [(4, "error", "Example.vendor.1")],
    "llvm-stray-label": [(11, "error", "label", "Lhelper_end:")],
    "glslang-listing": FOREIGN,
    "llvm-spirv-text": FOREIGN,
    "slang-inline-style": FOREIGN,
}


def sample(name, folder="reports"):
    return (corpus() / "samples" / folder / f"{name}.spvasm").read_text(encoding="utf-8")


def words_of(binary):
    return struct.unpack(f"<{len(binary) // 4}I", binary)


def hover(name, id):
    text = sample(name)
    line = next(number for number, line in enumerate(split_lines(text)) if line.startswith(f"{id} ="))
    with Wire({}) as wire:
        wire.open("untitled:a", text)
        answer = wire.ask("textDocument/hover", {"textDocument": {"uri": "untitled:a"}, "position": at(line, 1)})
    return answer["result"]["contents"]["value"]


def test_no_sample_is_left_out():
    assert {path.stem for path in (corpus() / "samples" / "reports").iterdir()} == DIAGNOSTICS.keys()


@pytest.mark.parametrize("name", DIAGNOSTICS)
def test_diagnostics(name):
    text = sample(name)
    # This one is about its binary, whose listing starts with a header: in a text, a raw word is taken on trust.
    listed = spirv_ls.check(spirv_ls.assemble(text) if name == "unknown-enum-value" else text)
    for found, (line, severity, pattern, *word) in zip(listed, DIAGNOSTICS[name], strict=True):
        assert (found.line, found.severity) == (line or found.line, severity)
        assert re.search(pattern, found.message)
        assert not word or [split_lines(text)[line - 1][found.column - 1 : found.end_column - 1]] == word


@pytest.mark.parametrize(("target", "severities"), [("vulkan1.3", ["error"]), ("spv1.6", [])])
def test_vulkan_only_rule(target, severities):
    assert [found.severity for found in spirv_ls.check(sample("vulkan-only-rule"), target_env=target)] == severities


@pytest.mark.parametrize("name", ["version-comment", "version-comment-near-miss"])
def test_version(name):
    assert words_of(spirv_ls.assemble(sample(name)))[1] == 0x10000


@pytest.mark.parametrize(("is_preserved", "last_operands"), [(False, (2, 1, 3)), (True, (7, 40, 3))])
def test_numeric_ids(is_preserved, last_operands):
    assert (
        words_of(spirv_ls.assemble(sample("ids-renumbered"), preserve_numeric_ids=is_preserved))[-3:] == last_operands
    )


@pytest.mark.parametrize(("name", "word"), [("small-floats", 0x78), ("hex-float-no-digits", 0)])
def test_stored_constant(name, word):
    assert words_of(spirv_ls.assemble(sample(name)))[-1] == word


@pytest.mark.parametrize(
    ("name", "id", "value"),
    [
        ("small-floats", "%a", "1.5"),
        ("small-floats", "%b", "0.2998"),
        ("small-floats", "%c", "256"),
        ("double-infinity", "%finite", "3.40282"),
        ("double-infinity", "%infinite", "infinity"),
    ],
)
def test_hover_gives_the_stored_value(name, id, value):
    _definition, explained = hover(name, id).split("\n\n", 1)
    assert value in explained
    assert ("infinity" in explained) == (value == "infinity")


def test_big_endian_binary():
    binary = spirv_ls.assemble(sample("big-endian-import"))
    swapped = struct.pack(f">{len(binary) // 4}I", *words_of(binary))
    assert (spirv_ls.check(swapped), spirv_ls.disassemble(swapped)) == ([], spirv_ls.disassemble(binary))


@pytest.mark.parametrize(("name", "unknown"), [("unknown-enum-value", "70000"), ("unknown-import", "Example.vendor.1")])
def test_unknown_part_of_a_binary_is_listed_and_reported(name, unknown):
    # Assembly refuses the unknown set, so a known name of the same length is replaced in the binary.
    stand_in = "NonSemantic.xx.1"
    binary = spirv_ls.assemble(sample(name).replace("Example.vendor.1", stand_in))
    binary = binary.replace(stand_in.encode(), b"Example.vendor.1")
    listing = spirv_ls.disassemble(binary)
    assert ("OpMemoryModel Logical GLSL450" in listing, spirv_ls.assemble(listing)) == (True, binary)
    [found] = spirv_ls.check(binary)
    assert unknown in found.message


def test_rest_is_analysed_after_a_stray_label():
    text = sample("llvm-stray-label").replace("OpTypeFunction %void", "OpTypeFunction %viod")
    assert [found.line for found in spirv_ls.check(text)] == [6, 11]


def test_two_modules_in_one_file():
    text = sample("two-modules", "real")
    first, second = map(spirv_ls.assemble, spirv_ls.split(text))
    assert spirv_ls.check(text) == spirv_ls.check(first) == spirv_ls.check(second) == []
    assert first != second
