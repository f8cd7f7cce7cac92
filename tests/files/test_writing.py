import errno
import os
from pathlib import Path

import pytest

from spirv_ls.files.writing import keep_copy, replace
from tests.files.test_output import contents
from tests.tools import posix_only, windows_only


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.spv").write_bytes(b"what was there")
    return tmp_path / "a.spv"


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def test_file_that_another_program_reads_is_still_written(path):
    with path.open("rb") as reader:
        replace(path, b"new")
        assert reader.read() == (b"new" if os.name == "nt" else b"what was there")
    assert contents(path.parent) == {"a.spv": b"new"}


@windows_only("only Windows can deny others the right to write")
def test_file_that_another_program_has_locked_is_named_as_that(path):
    import _winapi

    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 1, 0, _winapi.OPEN_EXISTING, 0, 0)
    with pytest.raises(PermissionError, match="another program has it open"):
        replace(path, b"new")
    _winapi.CloseHandle(handle)
    assert contents(path.parent) == {"a.spv": b"what was there"}


@posix_only("Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_file_and_its_copy_keep_the_mode_and_the_owner(path, mode):
    path.chmod(mode)
    if os.geteuid() == 0:
        os.chown(path, 1234, 5678)
    before = path.stat()
    copy = keep_copy(path, path.read_bytes())
    replace(path, b"new")
    for after in (path.stat(), copy.stat()):
        assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)


def test_hard_links_hold(path):
    path.with_name("twin").hardlink_to(path)
    replace(path, b"new")
    assert contents(path.parent) == {"a.spv": b"new", "twin": b"new"}


def test_write_in_place_that_breaks_off_leaves_a_copy(path, monkeypatch):
    path.with_name("twin").hardlink_to(path)
    keep_copy(path, path.read_bytes())
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    with pytest.raises(OSError, match=r"kept as a\.spv\.orig"):
        replace(path, b"new")
    assert contents(path.parent)["a.spv.orig"] == b"what was there"


@pytest.mark.parametrize("function", [(os, "fsync"), (Path, "replace")])
def test_full_disk_leaves_no_litter(path, monkeypatch, function):
    monkeypatch.setattr(*function, failing(errno.ENOSPC))
    with pytest.raises(OSError, match="space"):
        keep_copy(path, b"what was there")
    assert contents(path.parent) == {"a.spv": b"what was there"}


def test_scratch_file_of_a_killed_run_goes_with_the_next_write_and_that_of_a_live_one_stays(path):
    for name in (".spirv-ls-0a.tmp", ".spirv-ls-0b.tmp", ".spirv-ls-notes.tmp"):
        path.with_name(name).touch()
        if "0b" not in name:
            os.utime(path.with_name(name), (1, 1))
    replace(path, b"new")
    assert sorted(contents(path.parent)) == [".spirv-ls-0b.tmp", ".spirv-ls-notes.tmp", "a.spv"]
