import errno
import os
from pathlib import Path

import pytest

from spirv_ls.files.output import write_binary, write_named_binary


@pytest.fixture
def binary(tmp_path):
    return tmp_path / "a.spv"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_identical_copy_is_found_past_a_gap_and_numbers_keep_rising(binary):
    binary.with_name("a.spv.orig.2").write_bytes(b"old")
    for capture, copy in [(b"old", "a.spv.orig.2"), (b"new", "a.spv.orig.3")]:
        binary.write_bytes(capture)
        assert write_binary(binary, b"ours").name == copy
    assert contents(binary.parent) == {"a.spv": b"ours", "a.spv.orig.2": b"old", "a.spv.orig.3": b"new"}


def test_link_to_the_binary_is_no_copy_of_it(binary):
    binary.write_bytes(b"capture")
    binary.with_name("a.spv.orig").symlink_to(binary)
    assert write_binary(binary, b"ours").read_bytes() == b"capture"


def test_capture_that_was_reproduced_is_still_kept_later(binary):
    binary.write_bytes(b"capture")
    assert write_binary(binary, b"capture") is None
    assert write_binary(binary, b"edited").read_bytes() == b"capture"


def test_binary_written_by_name_counts_as_own(binary):
    write_named_binary(binary, b"one")
    assert write_binary(binary, b"two") is None


def test_unchanged_binary_is_newer_than_before(binary):
    write_binary(binary, b"one")
    os.utime(binary, (1, 1))
    write_binary(binary, b"one")
    assert binary.stat().st_mtime > 1


def test_without_a_cache_every_binary_is_kept(binary, monkeypatch):
    binary.with_name("file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(binary.with_name("file")))
    write_binary(binary, b"one")
    assert write_binary(binary, b"two").read_bytes() == b"one"


def test_reader_of_the_old_binary_sees_it_whole_and_the_mode_stays(binary):
    write_binary(binary, b"one")
    binary.chmod(0o640)
    with binary.open("rb") as reader:
        write_binary(binary, b"two")
        assert reader.read() == b"one"
    assert binary.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("failing", [(os, "fsync"), (Path, "replace")])
def test_full_disk_leaves_the_capture_and_no_litter(binary, monkeypatch, failing):
    def fail(*_):
        raise OSError(errno.ENOSPC, "full")

    binary.write_bytes(b"capture")
    monkeypatch.setattr(*failing, fail)
    with pytest.raises(OSError, match="full"):
        write_binary(binary, b"ours")
    assert contents(binary.parent) == {"a.spv": b"capture"}
