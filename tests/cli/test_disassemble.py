from pathlib import Path

import pytest

from tests.binary.support import SAMPLE, listed
from tests.binary.test_listing import FLAGS
from tests.cli.support import BINARY, tree, write
from tests.support import binary_of

LISTING = listed(BINARY).text


@pytest.mark.parametrize("flag", FLAGS)
def test_flags(cli, flag):
    binary = binary_of(SAMPLE)
    assert cli("dis", "-", flag, stdin=binary) == (0, listed(binary, **FLAGS[flag]).text.encode(), "")


def test_later_colour_flag_wins_but_a_file_has_none(cli):
    assert cli("dis", "-", "--color", "--no-color", stdin=BINARY).text == LISTING
    assert "\x1b" in cli("dis", "-", "--no-color", "--color", stdin=BINARY).text
    cli("dis", "-", "--color", "-o", "out", stdin=BINARY)
    assert tree() == {"out": LISTING.encode()}


def test_command_lines_of_renderdoc(cli):
    binary = binary_of('OpSourceExtension "\udce9\r\n"\n' + SAMPLE)
    write({"in.bin": binary, "text.tmp": ""})
    assert cli("dis", "--no-color", "-o", "text.tmp", "in.bin") == (0, b"", "")
    assert cli("as", "-o", "out.bin", "text.tmp") == (0, b"", "")
    assert Path("out.bin").read_bytes() == binary


def test_several_listings_are_headed_by_their_names(cli):
    write({"a.spv": BINARY, "b.spv": BINARY, "b.spvasm": "skipped"})
    assert cli("dis", ".").text == f"; File: a.spv\n{LISTING}; File: b.spv\n{LISTING}"


def test_damaged_binary_is_listed_and_reported(cli):
    done = cli("dis", "-", stdin=BINARY[:-2])
    assert done.status == 1
    assert done.text.startswith(LISTING.removesuffix("OpFunctionEnd\n").rstrip())
    assert f"at byte {len(BINARY) - 4} " in done.errors


def test_flood_of_problems_is_cut_short(cli):
    done = cli("dis", "-", stdin=binary_of("OpCapability !70000\n" * 50))
    assert (done.text.count("!70000"), done.errors.count("error:")) == (50, 20)
    assert "30 more problems" in done.errors


def test_what_is_no_binary_writes_nothing(cli):
    write({"a.spv": "text", "out": "old"})
    done = cli("dis", "a.spv", "-o", "out")
    assert (done.status, tree()["out"]) == (1, b"old")
    assert "not a SPIR-V binary" in done.errors


def test_input_is_not_overwritten(cli):
    write({"a.spv": BINARY})
    assert cli("dis", "a.spv", "-o", "a.spv").status == 2
    assert tree() == {"a.spv": BINARY}


def test_out_dir_replaces_its_own_listing_and_keeps_an_edited_one(cli):
    write({"s/d/a.spv": BINARY})
    assert cli("dis", "s", "--out-dir", "out", "--raw-id") == (0, b"", "")
    assert cli("dis", "s", "--out-dir", "out") == (0, b"", "")
    assert tree() == {"s/d/a.spv": BINARY, "out/d/a.spvasm": LISTING.encode()}
    write({"out/d/a.spvasm": "; edited"})
    assert "a.spvasm.orig" in cli("dis", "s", "--out-dir", "out").errors
    assert (tree()["out/d/a.spvasm"], tree()["out/d/a.spvasm.orig"]) == (LISTING.encode(), b"; edited")


def test_named_output_that_was_edited_is_kept_and_a_listing_of_ours_is_not(cli):
    write({"a.spv": BINARY, "b.spv": binary_of(SAMPLE), "a.spvasm": "; my edits"})
    assert "kept as" in cli("dis", "a.spv", "-o", "a.spvasm").errors
    assert cli("dis", "b.spv", "-o", "a.spvasm") == (0, b"", "")
    assert {path.name: path.read_text() for path in Path().glob("*.orig*")} == {"a.spvasm.orig": "; my edits"}


def test_forgotten_output_name_replaces_no_binary(cli):
    write({"a.spv": BINARY, "b.spv": BINARY})
    assert (cli("dis", "-o", "a.spv", "b.spv").status, Path("a.spv").read_bytes()) == (2, BINARY)


def test_suffix_in_capitals(cli):
    write({"in/X.SPV": BINARY})
    assert cli("dis", "in", "--out-dir", "out").status == 0
    assert Path("out/X.spvasm").read_text() == LISTING
