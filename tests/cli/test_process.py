"""What only a real process shows: terminals, pipes and exit."""

import io
import os
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from spirv_ls import __version__
from spirv_ls.cli import progress
from tests.cli.support import BINARY, INVALID, VALID, write
from tests.support import binary_of
from tests.tools import ROOT, SPIRV_LS

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal or POSIX pipes")


def spawn(*arguments, data=b"", stdout=subprocess.PIPE, **variables):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "TERM": "xterm", "NO_COLOR": "", **variables}
    return subprocess.run([*SPIRV_LS, *arguments], input=data, stdout=stdout, stderr=subprocess.PIPE, env=environment)


def on_terminal(*arguments, **options):
    reader, writer = os.openpty()
    spawn(*arguments, stdout=writer, **options)
    os.close(writer)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(reader, 4096):
            shown += chunk
    os.close(reader)
    return shown


def test_version_and_status():
    assert spawn("--version").stdout.decode().split() == ["spirv-ls", __version__]
    done = spawn("check", "-", data=INVALID.encode())
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, b"1 error in 1 file")


def test_output_encoding_that_lacks_a_character():
    done = spawn("check", "-", data="OpCapability \u4e2d".encode(), PYTHONIOENCODING="ascii")
    assert (done.stderr, b"\\u4e2d" in done.stdout) == (b"", True)


@posix_only
@pytest.mark.parametrize(("command", "data"), [("check", INVALID.encode()), ("dis", BINARY)], ids=["check", "dis"])
def test_colour_on_a_terminal_unless_declined(command, data):
    assert b"\x1b[" in on_terminal(command, "-", data=data)
    plain = on_terminal(command, "-", data=data, NO_COLOR="1")
    assert b"OpIAdd" in plain
    assert b"\x1b" not in plain


@posix_only
def test_terminal_gets_neither_a_binary_nor_a_strings_control_characters():
    assert on_terminal("as", "-", data=VALID.encode()) == b""
    assert b'"\\x1b[2J"' in on_terminal("dis", "-", "--no-color", data=binary_of('OpSourceExtension "\x1b[2J"'))


@posix_only
@pytest.mark.parametrize(("command", "data"), [("check", INVALID.encode()), ("dis", BINARY)], ids=["check", "dis"])
def test_closed_pipe_ends_quietly(command, data):
    reader, writer = os.pipe()
    os.close(reader)
    done = spawn(command, "-", data=data, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
@pytest.mark.parametrize(("closed", "path", "status"), [(0, "-", 1), (1, "-", 0), (2, "missing.spvasm", 2)])
def test_closed_standard_stream(closed, path, status):
    command = ["sh", "-c", f'exec "$@" {closed}>&-', "sh", *SPIRV_LS, "check", path]
    done = subprocess.run(command, input=VALID.encode(), capture_output=True, cwd=ROOT)
    assert (done.returncode, done.stderr) == (status, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_disk_gets_a_message():
    with Path("/dev/full").open("wb") as full:
        done = spawn("dis", "-", data=BINARY, stdout=full)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_bar_is_drawn_on_a_terminal_and_wiped(cli, monkeypatch, is_terminal):
    write({"a.spvasm": VALID, "b.spvasm": VALID})
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "monotonic", count().__next__)
    assert cli("check", ".").status == 0
    drawn = stream.getvalue().split("\r\x1b[K")
    assert drawn[-2:] == (["[##########          ] file 2 of 2", ""] if is_terminal else [""])


@posix_only
def test_pipe_in_a_folder_is_skipped_and_a_broken_link_reported(cli):
    os.mkfifo("pipe.spv")
    Path("link.spv").symlink_to("missing")
    done = cli("check", ".")
    [message] = done.errors.splitlines()
    assert (done.status, "cannot read link.spv" in message) == (2, True)
