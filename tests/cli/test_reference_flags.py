"""Command lines that were written for spirv-as, spirv-dis and spirv-val."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import spirv_ls
from spirv_ls.cli.arguments import new_parser
from spirv_ls.server.setups import Preferences
from tests.support import binary_of, module_with
from tests.tools import program

TEXT = module_with()  # its widest struct has two members
BINARY = binary_of(TEXT)


@pytest.mark.parametrize(("command", "tool"), [("as", "spirv-as"), ("dis", "spirv-dis"), ("check", "spirv-val")])
def test_every_flag_keeps_its_name(cli, command, tool):
    def flags(text):
        return set(re.findall(r"(?<![\w-])--?[a-z][a-z0-9-]*", text))

    theirs = flags(subprocess.run([program(tool), "--help"], capture_output=True, text=True).stdout)
    assert "--version" in theirs
    assert theirs <= flags(cli(command, "--help").text)


def test_with_no_path_standard_input_is_read(cli):
    assert cli("as", stdin=TEXT.encode()).output == BINARY
    assert cli("dis", "--raw-id", stdin=BINARY) == cli("dis", "--raw-id", "-", stdin=BINARY)
    assert cli("check", "--target-env", "spv1.6", stdin=BINARY).status == 0
    assert cli("check", "--target-env", "spv1.0", stdin=BINARY).status == 1
    assert cli("check").status == 1  # as when a script's list of files is empty
    assert cli("fmt", stdin=TEXT.encode()).status == 2


def test_a_terminal_is_read_only_if_asked_for(monkeypatch, capsys):
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    assert new_parser().parse_args(["check", "--fix", "-"]).paths == ["-"]
    with pytest.raises(SystemExit) as stop:
        new_parser().parse_args(["check", "--fix"])
    said = capsys.readouterr().err
    assert (stop.value.code, said.startswith("usage:"), "give a PATH" in said) == (2, True, True)


def test_the_bound_of_a_binary_is_that_of_its_header(cli):
    def bounded(bound):
        return BINARY[:12] + bound.to_bytes(4, "little") + BINARY[16:]

    assert cli("check", "--max-id-bound", "5000000", stdin=bounded(5_000_000)).status == 0
    assert cli("check", "--max-id-bound", "4999999", stdin=bounded(5_000_000)).status == 1
    assert cli("check", "--max-id-bound=3", stdin=BINARY).text.count("[invalid-bound]") == 1


@pytest.mark.parametrize(("most", "status"), [(2, 0), (1, 1), (0, 1)])
def test_a_limit_can_be_set_in_every_place(cli, most, status):
    option = f"max-struct-members={most}"
    assert cli("check", f"--{option}", stdin=BINARY).status == status
    assert cli("check", stdin=f"; spirv-ls: {option} image-descriptor-layout=32:16\n{TEXT}".encode()).status == status
    assert len(spirv_ls.check(TEXT, options=[option])) == status
    assert f"; spirv-ls: {option}\n" in spirv_ls.Builder(options=[option]).text()
    assert Preferences.of({"maxStructMembers": most, "maxIdBound": None})[:2] == ({"max-struct-members": most}, {})
    Path("spirv-ls.toml").write_text(f'{option}\nimage-descriptor-layout = "32:16"')
    assert cli("check", stdin=BINARY).status == status


@pytest.mark.parametrize(
    "option",
    [
        *(f"max-id-bound={value}" for value in ("", "-1", "1.5", "many", "true", "9" * 5000)),
        *(f"image-descriptor-layout={value}" for value in ("", "32", "0:16", "32:0", "32:16:8")),
    ],
    ids=lambda option: option[:32],
)
def test_a_wrong_value_is_refused(cli, option):
    done = cli("check", f"--{option}", stdin=BINARY)
    assert (done.status, "must be a" in done.errors) == (2, True)
    with pytest.raises(ValueError, match="must be a"):
        spirv_ls.check(TEXT, options=[option])


@pytest.mark.parametrize("value", [True, -1, 1.5, "3"])
def test_a_limit_is_a_whole_number(value):
    assert "must be a whole number" in Preferences.of({"maxIdBound": value}).problems["max-id-bound"]
