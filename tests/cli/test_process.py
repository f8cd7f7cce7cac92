"""What only a real process shows: terminals, pipes and exit."""

import io
import os
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from spirv_ls import __version__, disassemble
from spirv_ls.cli import progress, streams
from tests.cli.support import BINARY, INVALID, VALID, write
from tests.support import binary_of
from tests.tools import ROOT, SPIRV_LS, posix_only, windows_only

needs_terminal = posix_only("needs a pseudo-terminal")
WIDE = "\u00e4\u4e2d"


def spawn(*arguments, data=b"", stdout=subprocess.PIPE, **variables):
    usual = {"PYTHONPATH": str(ROOT), "TERM": "xterm", "NO_COLOR": "", "PYTHONUNBUFFERED": "", "PYTHONIOENCODING": ""}
    environment = {**os.environ, **usual, **variables}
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


def test_piped_text_is_utf_8_with_line_feeds():
    text = f"OpCapability {WIDE}\n".encode()
    for said in (spawn("check", "-", data=text).stdout, spawn("as", "-", data=text).stderr):
        assert (text in said, b"\r" in said) == (True, False)


def test_pipes_change_no_byte():
    """Windows' text mode would turn 10 into 13 and 10, and stop reading at 26."""
    text = VALID.replace("%u32 1\n", "%u32 0x1a0a0d0a\n").replace('OpName %main "main"', f'OpName %main "{WIDE}\r\n"')
    binary = spawn("as", "-", data=text.encode()).stdout
    assert binary == binary_of(text)
    assert spawn("dis", "-", data=binary).stdout == disassemble(binary).encode()
    for end in (b"\n", b"\r\n"):
        lines = [f"; {WIDE}".encode(), b"               OpNop", b""]
        assert spawn("fmt", "-", data=end.join(map(bytes.lstrip, lines))).stdout == end.join(lines)


def test_annotation_names_a_file_as_git_does(cli):
    write({"shaders/a.spvasm": INVALID})
    assert cli("check", "--format", "github", "shaders").text.startswith("::error file=shaders/a.spvasm,")


def test_null_device_is_no_terminal():
    done = spawn("as", "-", data=VALID.encode(), stdout=subprocess.DEVNULL)
    assert (done.returncode, done.stderr) == (0, b"")


ON_A_CONSOLE = """
import ctypes, io, msvcrt, subprocess, sys
with io.FileIO("CONOUT$", "r+") as console:
    kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(console.fileno()))
    kernel.SetConsoleMode(handle, 3)
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, sys.argv[1]: console}
    subprocess.run(sys.argv[2:], input=b"OpTypo", **streams)
    kernel.GetConsoleMode(handle, ctypes.byref(mode))
    print(mode.value)
"""


@windows_only("other terminals need no switching")
@pytest.mark.parametrize(("stream", "command"), [("stdout", "check"), ("stderr", "as")])
def test_console_is_switched_to_take_escape_codes(stream, command):
    host = [sys.executable, "-c", ON_A_CONSOLE, stream, *SPIRV_LS, command, "-"]
    done = subprocess.run(host, input=b"", capture_output=True, cwd=ROOT, creationflags=subprocess.CREATE_NO_WINDOW)
    assert (done.stdout.strip(), done.stderr) == (b"7", b"")


@windows_only("other terminals have no mode")
@pytest.mark.parametrize(("mode", "is_taken"), [(7, True), (3, False)])
def test_legacy_console_gets_no_escape_codes(monkeypatch, mode, is_taken):
    stream = io.StringIO()
    stream.isatty = lambda: True
    monkeypatch.setenv("TERM", "")
    monkeypatch.setattr(streams, "_console_mode", lambda _: mode)
    assert streams.takes_escapes(stream) == is_taken


@needs_terminal
@pytest.mark.parametrize(("command", "data"), [("check", INVALID.encode()), ("dis", BINARY)], ids=["check", "dis"])
def test_colour_on_a_terminal_unless_declined(command, data):
    assert b"\x1b[" in on_terminal(command, "-", data=data)
    plain = on_terminal(command, "-", data=data, NO_COLOR="1")
    assert b"OpIAdd" in plain
    assert b"\x1b" not in plain


@needs_terminal
def test_terminal_gets_neither_a_binary_nor_a_strings_control_characters():
    assert on_terminal("as", "-", data=VALID.encode()) == b""
    assert b'"\\x1b[2J"' in on_terminal("dis", "-", "--no-color", data=binary_of('OpSourceExtension "\x1b[2J"'))


@pytest.mark.parametrize(
    ("command", "data"), [("check", INVALID.encode()), ("dis", BINARY), ("--help", b"")], ids=["check", "dis", "help"]
)
def test_closed_pipe_ends_quietly(command, data):
    reader, writer = os.pipe()
    os.close(reader)
    done = spawn(command, "-", data=data, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only("needs sh")
@pytest.mark.parametrize(("closed", "path", "status"), [(0, "-", 1), (1, "-", 0), (2, "missing.spvasm", 2)])
def test_closed_standard_stream(closed, path, status):
    command = ["sh", "-c", f'exec "$@" {closed}>&-', "sh", *SPIRV_LS, "check", path]
    done = subprocess.run(command, input=VALID.encode(), capture_output=True, cwd=ROOT)
    assert (done.returncode, done.stderr) == (status, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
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


@posix_only("needs a named pipe")
def test_pipe_in_a_folder_is_skipped_and_a_broken_link_reported(cli):
    os.mkfifo("pipe.spv")
    Path("link.spv").symlink_to("missing")
    done = cli("check", ".")
    [message] = done.errors.splitlines()
    assert (done.status, "cannot read link.spv" in message) == (2, True)
