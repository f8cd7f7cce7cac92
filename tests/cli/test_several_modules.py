from pathlib import Path

import pytest

from tests.analysis.test_modules import THREE
from tests.cli.support import VALID, found, tree, write
from tests.support import binary_of

SOUND = THREE.replace("%u23", "%u32")


def test_check_and_defs_count_lines_from_the_top_of_the_file(cli):
    write({"a.spvasm": THREE})
    assert found(cli, "a.spvasm") == [("a.spvasm", 15, "undefined-id")]
    assert [line.split()[0] for line in cli("defs", "u32", "a.spvasm").text.splitlines()[1:]] == ["7", "14", "23"]


def test_each_module_gets_a_numbered_binary(cli):
    write({"a.spvasm": SOUND})
    assert cli("as", "a.spvasm").status == 0
    assert sorted(tree()) == ["a.1.spv", "a.2.spv", "a.3.spv", "a.spvasm"]
    assert tree()["a.3.spv"] == binary_of(SOUND.partition("; last\n")[2])


def test_nothing_is_written_unless_every_module_assembles(cli):
    write({"a.spvasm": THREE})
    done = cli("as", "a.spvasm")
    assert (done.status, list(tree())) == (1, ["a.spvasm"])
    assert "a.spvasm:15:19" in done.errors


def test_a_numbered_binary_never_replaces_that_of_another_input(cli):
    write({"a.spvasm": SOUND, "a.2.spvasm": VALID})
    assert cli("as", ".").status == 2
    assert {name: data for name, data in tree().items() if name.endswith(".spv")} == {"a.2.spv": binary_of(VALID)}


def test_several_modules_cannot_share_standard_output(cli):
    done = cli("as", "-", "-o", "-", stdin=SOUND.encode())
    assert (done.status, done.output) == (2, b"")


@pytest.mark.parametrize("name", [".", "out.bin"])
def test_only_a_spv_name_can_be_numbered(cli, name):
    done = cli("as", "-", "-o", name, stdin=2 * f"; SPIR-V\n{VALID}".encode())
    assert (done.status, done.errors.count("\n"), "a .spv name" in done.errors) == (2, 1, True)


@pytest.mark.parametrize("flags", [[], ["-o", "a.spv"], ["--out-dir", "."]])
def test_binaries_that_the_source_no_longer_gives_are_removed(cli, flags):
    for count, names in [(1, ["a"]), (3, ["a.1", "a.2", "a.3"]), (2, ["a.1", "a.2"]), (1, ["a"])]:
        write({"a.spvasm": count * f"; SPIR-V\n{VALID}"})
        assert cli("as", "a.spvasm", *flags).status == 0
        assert sorted(tree()) == [*(f"{name}.spv" for name in names), "a.spvasm"]


def test_binaries_of_others_are_not_removed(cli):
    write({"a.spvasm": 3 * f"; SPIR-V\n{VALID}"})
    cli("as", "a.spvasm")
    write({"a.spvasm": VALID, "a.2.spv": b"a capture", "a.4.spvasm": VALID})
    cli("as", "a.4.spvasm")
    cli("as", "a.spvasm", "-o", "a.5.spv")
    cli("as", "a.spvasm")
    assert [name for name in sorted(tree()) if name.endswith(".spv")] == ["a.2.spv", "a.4.spv", "a.5.spv", "a.spv"]


def test_check_skips_a_binary_only_if_its_source_gives_it(cli):
    invalid = VALID.replace("OpIAdd", "OpFAdd")
    write({"a.spvasm": invalid, "m.spvasm": 2 * f"; SPIR-V\n{invalid}", "x.spvasm": VALID, "y.spvasm": VALID})
    cli("as", ".")
    write({"x.spv": binary_of(VALID)[:-6], "y.spv": binary_of(invalid)})
    assert sorted({path for path, _, _ in found(cli, ".")}) == ["a.spvasm", "m.spvasm", "x.spv", "y.spv"]


def test_binary_that_cannot_be_removed_is_told(cli, monkeypatch):
    def unlink(path, missing_ok=False):
        if path.suffix == ".spv":
            raise PermissionError

    write({"a.spvasm": VALID})
    cli("as", "a.spvasm")
    write({"a.spvasm": 2 * f"; SPIR-V\n{VALID}"})
    monkeypatch.setattr(Path, "unlink", unlink)
    done = cli("as", "a.spvasm")
    assert (done.status, "cannot remove a.spv" in done.errors, "a.2.spv" in tree()) == (2, True, True)
