"""Files as the editors name them."""

import os
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

from spirv_ls.server.uris import path_of
from tests.server.editor import VALID
from tests.server.wire import Wire
from tests.support import binary_of
from tests.tools import posix_only, windows_only


@windows_only("these are its paths")
@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/a%20b/%C3%A4.spvasm", r"C:\a b\ä.spvasm"),
        ("file:///C:/a/b.spvasm", r"C:\a\b.spvasm"),
        ("file:///c:%5Ca%5Cb.spvasm", r"C:\a\b.spvasm"),
        ("file:/c:/a", r"C:\a"),
        ("file://c:/a", r"C:\a"),
        ("file://localhost/c:/a", r"C:\a"),
        ("file:///c%3A", "C:\\"),
        ("spirv-binary:/c%3A/a.spv", r"C:\a.spv"),
        ("file://wsl.localhost/Debian/a", r"\\wsl.localhost\Debian\a"),
        ("file://localhost/c%24/a", r"\\localhost\c$\a"),
        ("spirv-binary://host/share/a.spv", r"\\host\share\a.spv"),
        ("file:////host/share/a", r"\\host\share\a"),
        ("file://%5c%5chost%5cshare%5ca", r"\\host\share\a"),
    ],
)
def test_windows_path(uri, path):
    assert str(path_of(uri)) == path


@posix_only("these are its paths")
@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///a%20b/%C3%A4%23%3F%2520;x", "/a b/ä#?%20;x"),
        ("file://localhost/a", "/a"),
        ("spirv-binary:/a.spv", "/a.spv"),
        ("file:///c%3A/a%5Cb", "/c:/a\\b"),
        ("file:///gr%F6%DFe", os.fsdecode(b"/gr\xf6\xdfe") if os.name == "posix" else None),
    ],
)
def test_posix_path(uri, path):
    assert str(path_of(uri)) == path


@pytest.mark.parametrize("uri", ["untitled:a", "file:", "file:///a%00", ""])
def test_no_path(uri):
    assert path_of(uri) is None


def as_vs_code_sends(path):
    return "file:///" + quote(path.drive.lower() + path.as_posix().removeprefix(path.drive)).lstrip("/")


@pytest.mark.parametrize(
    ("folder_uri", "file_uri"),
    [(as_vs_code_sends, Path.as_uri), (Path.as_uri, as_vs_code_sends)],
    ids=["folder", "file"],
)
def test_file_is_in_its_workspace_however_each_is_spelt(tmp_path, folder_uri, file_uri):
    source = tmp_path / "ä b" / "a.spvasm"
    source.parent.mkdir()
    source.write_text(VALID)
    with Wire(rootUri=folder_uri(tmp_path), initializationOptions={"outDir": "out"}) as wire:
        wire.open(file_uri(source), VALID)
        wire.save(file_uri(source))
        assert wire.diagnostics(file_uri(source)) == []
        found = wire.ask("workspace/symbol", {"query": "main"})["result"]
    assert [each["location"]["uri"] for each in found] == [file_uri(source)]
    assert (tmp_path / "out" / "ä b" / "a.spv").read_bytes() == binary_of(VALID)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere names are Unicode")
def test_save_of_a_file_whose_name_is_not_utf_8(tmp_path):
    source = tmp_path / os.fsdecode(b"gr\xf6\xdfe.spvasm")
    source.write_text(VALID)
    with Wire() as wire:
        wire.open(source.as_uri(), VALID)
        wire.save(source.as_uri())
        wire.settle()
    assert sorted(tmp_path.iterdir()) == [source.with_suffix(".spv"), source]
