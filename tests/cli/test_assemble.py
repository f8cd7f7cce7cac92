import os
import sys
from pathlib import Path

import pytest

from tests.binary.support import words
from tests.cli.support import BINARY, INVALID, MISSPELT, VALID, tree, write
from tests.support import binary_of
from tests.tools import reference_binary


@pytest.mark.parametrize(("name", "output"), [("a.spvasm", "a.spv"), ("a.spvasm64", "a.spvasm64.spv"), ("a", "a.spv")])
def test_binary_goes_beside_its_source(cli, name, output):
    write({name: VALID})
    assert cli("as", name) == (0, b"", "")
    assert tree() == {name: VALID.encode(), output: reference_binary(VALID)}


def test_standard_input_and_output(cli):
    assert cli("as", "-", stdin=VALID.encode()) == (0, BINARY, "")
    assert cli("as", "-", "--out-dir", "out", stdin=VALID.encode()).status == 2
    assert tree() == {}


def test_named_output_is_simply_replaced(cli):
    write({"in": VALID, "out.bin": b"old"})
    assert cli("as", "-o", "out.bin", "in").status == 0
    assert tree() == {"in": VALID.encode(), "out.bin": BINARY}


def test_out_dir_mirrors_subfolders_and_goes_on_after_a_failure(cli):
    write({"s/a.spvasm": MISSPELT, "s/b.spvasm": VALID, "s/d/b.spvasm": INVALID})
    done = cli("as", "s", "--out-dir", "out")
    assert (done.status, done.errors.count("error:")) == (1, 1)
    assert {name: data for name, data in tree().items() if name.startswith("out")} == {
        "out/b.spv": BINARY,
        "out/d/b.spv": binary_of(INVALID),
    }


def test_out_dir_of_the_project(cli):
    write({"p/spirv-ls.toml": 'out-dir = "build"', "p/d/a.spvasm": VALID})
    write({"q/spirv-ls.toml": 'out-dir = "../escaped"', "q/a.spvasm": VALID})
    assert cli("as", "p", "q").status == 2
    assert [name for name in tree() if name.endswith(".spv")] == ["p/build/d/a.spv"]


def test_failure_leaves_the_last_binary(cli):
    write({"a.spvasm": MISSPELT, "a.spv": BINARY})
    before = tree()
    assert (cli("as", "a.spvasm").status, cli("as", "a.spvasm", "-o", "a.spv").status) == (1, 1)
    assert tree() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["x/a.spvasm", "y/a.spvasm", "--out-dir", "out"], "would be written by"),
        (["x/a.spvasm", "-o", "x/../x/a.spvasm"], "is an input"),
        (["x", "y", "-o", "out.spv"], "-o takes one input"),
        (["x", "-o", "y"], "cannot write"),
        (["x", "-o", "a.spv", "--out-dir", "out"], "not allowed with"),
    ],
)
def test_clashes_write_nothing(cli, arguments, message):
    write({"x/a.spvasm": VALID, "y/a.spvasm": VALID})
    before = tree()
    done = cli("as", *arguments)
    assert (done.status, tree()) == (2, before)
    assert message in done.errors


def test_foreign_binary_is_kept_and_our_own_is_not(cli):
    write({"a.spvasm": VALID, "a.spv": b"capture"})
    assert "a.spv.orig" in cli("as", "a.spvasm").errors
    write({"a.spvasm": INVALID})
    assert cli("as", "a.spvasm").errors == ""
    write({"a.spv": b"another"})
    cli("as", "a.spvasm")
    assert {name: data for name, data in tree().items() if "orig" in name} == {
        "a.spv.orig": b"capture",
        "a.spv.orig.1": b"another",
    }


@pytest.mark.parametrize("content", [BINARY, b"\0\0\0\0" + BINARY[4:]], ids=["sound", "damaged"])
def test_binary_gets_one_message(cli, content):
    write({"a.spv": content})
    done = cli("as", "a.spv")
    [message] = done.errors.splitlines()
    assert (done.status, list(tree())) == (1, ["a.spv"])
    assert "spirv-ls dis" in message


def test_target_flag_overrides_the_version_comment_and_says_so(cli):
    done = cli("as", "-", "--target-env", "vulkan1.1", stdin=f"; Version: 1.0\n{VALID}".encode())
    assert (done.status, words(done.output)[1]) == (0, 0x00010300)
    assert "version-comment" in done.errors


def test_preserved_ids(cli):
    assert words(cli("as", "-", "--preserve-numeric-ids", stdin=b"%9 = OpTypeVoid").output)[3::3] == [10, 9]


def test_bytes_of_a_string_are_kept(cli):
    write({"a.spvasm": b'OpSourceExtension "\xe9\r\n"'})
    cli("as", "a.spvasm")
    assert Path("a.spv").read_bytes().endswith(b"\xe9\r\n\0")


@pytest.mark.parametrize("text", ["", "\n", "; SPIR-V\n; OpCapability Shader\n"])
@pytest.mark.parametrize("flags", [[], ["-o", "a.spv"]])
def test_text_with_no_instruction_leaves_the_binary_alone(cli, text, flags):
    write({"a.spvasm": text, "a.spv": BINARY})
    done = cli("as", "a.spvasm", *flags)
    assert (done.status, "empty-file" in done.errors, tree()) == (1, True, {"a.spvasm": text.encode(), "a.spv": BINARY})


@pytest.mark.parametrize(
    ("setting", "is_written"),
    [("target-env=vulkan1.O", False), ("preserve-numeric-id", False), ("ignore=nonsense", True)],
)
def test_mistake_in_a_comment_that_could_change_the_binary_writes_none(cli, setting, is_written):
    write({"a.spvasm": f"; spirv-ls: {setting}\n{VALID}"})
    done = cli("as", "a.spvasm")
    assert (done.status == 0, "a.spv" in tree(), "invalid-setting" in done.errors) == (is_written, is_written, True)


@pytest.mark.parametrize(("name", "text"), [("a.spvasm", VALID), ("A.SPVASM", "; to do"), ("a.txt", VALID)])
def test_forgotten_output_name_replaces_no_source(cli, name, text):
    write({name: text, "b.spvasm": VALID})
    before = tree()
    done = cli("as", "-o", name, "b.spvasm")
    assert (done.status, "holds assembly" in done.errors, tree()) == (2, True, before)


def test_named_binary_of_the_same_module_keeps_its_bytes_and_is_new_to_make(cli):
    built = BINARY[:8] + b"\0\0\7\0" + BINARY[12:]
    write({"a.spvasm": VALID, "a.spv": built})
    os.utime("a.spv", (1, 1))
    assert cli("as", "a.spvasm", "-o", "a.spv") == (0, b"", "")
    assert (tree()["a.spv"], Path("a.spv").stat().st_mtime > 1) == (built, True)


def test_patterns_that_the_shell_left_are_expanded(cli):
    write({"s [1]/a.spvasm": VALID, "s [1]/B.SPVASM": VALID, "s [1]/c.txt": VALID})
    assert cli("as", str(Path("s [1]", "?.spv*")), str(Path("s [1]", "*.SPVASM"))).status == 0
    assert sorted(name for name in tree() if name.endswith(".spv")) == ["s [1]/B.spv", "s [1]/a.spv"]
    assert cli("as", "*.none").status == 2


@pytest.mark.skipif(sys.platform not in ("win32", "darwin"), reason="names that differ in case are two files here")
def test_outputs_that_differ_only_in_case_clash(cli):
    write({"p/x.spvasm": VALID, "q/X.spvasm": INVALID})
    assert (cli("as", "p", "q", "--out-dir", "o").status, Path("o").exists()) == (2, False)
