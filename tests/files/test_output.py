import os

import pytest

from spirv_ls.files import records
from spirv_ls.files.output import SourceFile, write_binaries, write_edited_binary, write_listing
from tests.cli.support import BINARY, VALID
from tests.support import binary_of
from tests.tools import needs_links

OTHER = binary_of(VALID.replace("OpIAdd", "OpIMul"))
SPIRV_AS, GLSLANG = 7, 8


@pytest.fixture
def binary(tmp_path):
    return tmp_path / "a.spv"


def made_by(tool, binary):
    return binary[:8] + bytes([0, 0, tool, 0]) + binary[12:]


def assemble(binary, data, source="a.spvasm", text=VALID, is_named=False):
    """The contents of the copies that writing it made."""
    written = write_binaries(binary, [data], SourceFile(binary.with_name(source), text), is_named)
    return [copy.read_bytes() for copy in written.copies]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_identical_copy_is_found_past_a_gap_and_numbers_keep_rising(binary):
    binary.with_name("a.spv.orig.2").write_bytes(b"old")
    for capture in (b"old", b"new"):
        binary.write_bytes(capture)
        assert assemble(binary, BINARY) == [capture]
    assert contents(binary.parent) == {"a.spv": BINARY, "a.spv.orig.2": b"old", "a.spv.orig.3": b"new"}


@needs_links
def test_link_to_the_binary_is_no_copy_of_it(binary):
    binary.write_bytes(b"capture")
    binary.with_name("a.spv.orig").symlink_to(binary)
    assert assemble(binary, BINARY) == [b"capture"]


@pytest.mark.parametrize("tool", [0, SPIRV_AS, GLSLANG])
def test_same_module_is_not_touched_and_only_a_compilers_is_kept_later(binary, tool):
    binary.write_bytes(made_by(tool, BINARY))
    os.utime(binary, (1, 1))
    assert assemble(binary, BINARY) == []
    assert (contents(binary.parent), binary.stat().st_mtime) == ({"a.spv": made_by(tool, BINARY)}, 1)
    assert assemble(binary, OTHER) == [made_by(tool, BINARY)] * (tool == GLSLANG)


def test_binary_that_the_source_was_listed_from_is_kept(binary):
    binary.write_bytes(made_by(SPIRV_AS, BINARY))
    write_listing(binary.with_name("a.spvasm"), VALID)
    assert (assemble(binary, BINARY), assemble(binary, OTHER, text="edited")) == ([], [made_by(SPIRV_AS, BINARY)])


def test_our_module_built_again_for_another_version_needs_no_copy(binary):
    assemble(binary, BINARY)
    binary.write_bytes(made_by(SPIRV_AS, binary_of(VALID, target_env="vulkan1.0")))
    assert assemble(binary, OTHER) == []


def test_binary_written_by_name_counts_as_own_and_is_claimed_by_no_source(binary):
    binary.with_name("other.spvasm").touch()
    assemble(binary, BINARY, "other.spvasm", is_named=True)
    assert assemble(binary, OTHER) == []


def test_binary_belongs_to_its_source_for_as_long_as_that_exists(binary):
    for name in ("a", "a.spvasm"):
        binary.with_name(name).touch()
    assemble(binary, BINARY, "a")
    with pytest.raises(FileExistsError, match="two sources"):
        assemble(binary, OTHER)
    binary.with_name("a").unlink()
    assert (assemble(binary, OTHER), binary.read_bytes()) == ([], OTHER)


def test_no_module_is_written_if_one_would_take_another_sources_place(binary):
    binary.with_name("a.2.spvasm").touch()
    with pytest.raises(FileExistsError, match=r"a\.2\.spvasm"):
        write_binaries(binary, [BINARY, OTHER], SourceFile(binary.with_name("a.spvasm"), VALID))
    assert list(contents(binary.parent)) == ["a.2.spvasm"]


@pytest.mark.parametrize("source_now", [VALID, "changed", None])
def test_edit_keeps_an_assembled_binary_only_if_its_source_is_not_as_it_was(binary, source_now):
    assemble(binary, BINARY)
    if source_now:
        binary.with_name("a.spvasm").write_bytes(source_now.encode())
    assert (write_edited_binary(binary, OTHER) is None) == (source_now == VALID)


def test_suffix_in_capitals(tmp_path):
    (tmp_path / "X.SPV").write_bytes(BINARY)
    write_edited_binary(tmp_path / "X.SPV", OTHER)
    assert contents(tmp_path) == {"X.SPV": OTHER, "X.SPV.orig": BINARY}


def test_without_a_cache_every_binary_is_kept(binary, monkeypatch):
    binary.with_name("file").touch()
    monkeypatch.setattr(records, "_place", lambda _: binary.with_name("file") / "record")
    assemble(binary, BINARY)
    assert assemble(binary, OTHER) == [BINARY]
