"""Files as people have them give what a clean file gives: in every command, the library and the editor."""

import errno
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

import spirv_ls
from spirv_ls.files import writing
from tests.cli.support import BINARY, INVALID, VALID, found, tree, write
from tests.server.wire import Wire, at, every_request
from tests.support import binary_of
from tests.tools import ROOT, SPIRV_LS, needs_links, posix_only

HEADER = "; Version: 1.3\n"
CLEAN = HEADER + VALID
FIXABLE = CLEAN.replace("%one =", "%f64 = OpTypeFloat 64\n%one =")
FIXED = FIXABLE.replace("Shader\n", "Shader\nOpCapability Float64\n")


def commented(comment):
    return lambda data: data.replace(b"1 1 1\n", b"1 1 1 ; %s\n" % comment)


HABITS = {
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "tabs": lambda data: data.replace(b" %", b"\t%"),
    "no final newline": lambda data: data.rstrip(),
    "astral": commented("é😀\u2028\x85\x0c OpNop".encode()),
    "latin-1": commented(b"gr\xf6\xdfe \xff"),
}
each_habit = pytest.mark.parametrize("habit", HABITS.values(), ids=HABITS)


def text_of(data):
    return data.decode("utf-8", "surrogateescape")


@each_habit
@pytest.mark.parametrize("command", ["check --format json", "as -o -", "defs one", "refs one", "cfg"])
@pytest.mark.parametrize("text", [CLEAN, HEADER + INVALID], ids=["valid", "invalid"])
def test_every_command_gives_the_same(cli, habit, command, text):
    clean, other = (cli(*command.split(), "-", stdin=data) for data in (text.encode(), habit(text.encode())))
    assert (other.status, other.output) == (clean.status, clean.output)
    assert clean.output or clean.errors


@each_habit
def test_fixes_and_formatting_keep_the_habit(cli, habit):
    write({"a.spvasm": habit(FIXABLE.encode())})
    assert (cli("check", "--fix", ".").status, tree()) == (0, {"a.spvasm": habit(FIXED.encode())})
    assert cli("fmt", ".").status == 0
    formatted = tree()["a.spvasm"]
    assert formatted.translate(None, b" \t") == habit(FIXED.encode()).translate(None, b" \t")
    assert b"        %u32 = OpTypeInt 32 0" in formatted


@each_habit
def test_library_gives_the_same(habit):
    assert spirv_ls.assemble(text_of(habit(CLEAN.encode()))) == spirv_ls.assemble(CLEAN)
    assert spirv_ls.parse(text_of(habit(CLEAN.encode()))).version == "1.3"
    assert spirv_ls.check(text_of(habit(FIXABLE.encode()))) == spirv_ls.check(FIXABLE) != []


@each_habit
def test_editor_gives_the_same_for_a_file_and_for_an_unsaved_text(tmp_path, habit):
    source = tmp_path / "ä b.spvasm"
    source.write_bytes(habit(FIXABLE.encode()))

    def answers(uri, text):
        wire.open(uri, text)
        requests = every_request(uri, at(13, 20))
        # These tell of blanks, of the ends of lines, or of other documents.
        for method in ("formatting", "rangeFormatting", "selectionRange", "inlayHint"):
            del requests[f"textDocument/{method}"]
        results = [wire.ask(method, params)["result"] for method, params in requests.items()]
        return repr([wire.diagnostics(uri), results]).replace(uri, "")

    def in_line_ends(shown):
        """The lines that edits add end as the file's do."""
        end = repr(re.search(b"\r\n?|\n", source.read_bytes())[0])[2:-1]
        return re.sub(r"'newText': '[^']*'", lambda edit: edit[0].replace("\\n", end), shown)

    with Wire() as wire:
        clean = answers("untitled:a", FIXABLE)
        wire.close("untitled:a")
        assert answers(source.as_uri(), text_of(source.read_bytes())) == in_line_ends(clean)
        wire.save(source.as_uri())
    assert source.with_suffix(".spv").read_bytes() == binary_of(FIXABLE)


@pytest.mark.parametrize("command", ["check", "check --fix", "as", "fmt", "defs main", "refs main", "cfg"])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (VALID.replace("\n", "\r\n").encode("utf-16"), "UTF-16"),
        (VALID.encode("utf-16-be"), "UTF-16"),
        (VALID.replace("%", "\x1b[34m%").replace(" =", "\x1b[0m =").encode(), "colour codes"),
        (b"#version 450\nlayout(location = 0) out vec4 c;\nvoid main() {\n  c = vec4(1);\n}\n", "shader source"),
    ],
    ids=["powershell", "big-endian", "colour", "glsl"],
)
def test_what_is_not_assembly_gets_one_message_and_is_left_alone(cli, command, data, cause):
    write({"a.spvasm": data})
    done = cli(*command.split(), "a.spvasm")
    said = done.text + done.errors
    assert (done.status, said.count("error:"), cause in said, tree()) == (1, 1, True, {"a.spvasm": data})


def test_library_takes_several_modules():
    first, second = "; SPIR-V\n" + VALID, "; SPIR-V\n" + INVALID
    assert spirv_ls.split(first + second) == [first, second]
    assert [(each.line, each.code) for each in spirv_ls.check(first + second)] == [(28, "undefined-id")]
    for takes_one in (spirv_ls.assemble, spirv_ls.parse):
        with pytest.raises(spirv_ls.SpirvError, match="holds 2 modules"):
            takes_one(first + first)


def test_unusual_names(cli):
    sources = ["ä b/x.spvasm32", "ä b/x.spvasm64", "ä b/-😀.spvasm"]
    write(dict.fromkeys([*sources, "x.asm.frag"], VALID))
    assert cli("as", "ä b", "x.asm.frag").status == 0
    binaries = ["ä b/x.spvasm32.spv", "ä b/x.spvasm64.spv", "ä b/-😀.spv", "x.asm.frag.spv"]
    assert {name: data for name, data in tree().items() if name.endswith(".spv")} == dict.fromkeys(binaries, BINARY)
    assert found(cli, ".") == []


WRITERS = ["as a.spvasm", "as a.spvasm -o a.spv", "dis b.spv --out-dir .", "fmt a.spvasm", "check --fix a.spvasm"]


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("fault", [errno.ENOSPC, errno.EROFS, "Ctrl-C"])
def test_write_that_breaks_off_leaves_everything_as_it_was(cli, monkeypatch, command, fault):
    def fail(*_):
        raise KeyboardInterrupt if fault == "Ctrl-C" else OSError(fault, os.strerror(fault))

    write({"a.spvasm": FIXABLE, "a.spv": b"a capture", "b.spv": BINARY, "b.spvasm": "edited"})
    before = tree()
    monkeypatch.setattr(writing.shutil, "copystat", fail)  # by then the scratch file is there
    if fault == "Ctrl-C":
        with pytest.raises(KeyboardInterrupt):
            cli(*command.split())
    else:
        done = cli(*command.split())
        assert (done.status, done.errors.count("\n"), os.strerror(fault) in done.errors) == (2, 1, True)
    assert tree() == before


@pytest.mark.parametrize("command", WRITERS)
def test_read_only_folder(cli, command):
    write({"a.spvasm": FIXABLE, "b.spv": BINARY})
    before = tree()
    Path().chmod(0o555)
    if os.access(".", os.W_OK):
        pytest.skip("this user can write in any folder")
    done = cli(*command.split())
    Path().chmod(0o755)
    assert (done.status, done.errors.count("\n"), tree()) == (2, 1, before)


@posix_only("needs a named pipe")
@pytest.mark.parametrize("command", ["check", "as", "dis", "fmt"])
def test_ctrl_c_ends_quietly(tmp_path, command):
    os.mkfifo(tmp_path / "pipe")
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    with (
        subprocess.Popen(
            [*SPIRV_LS, command, tmp_path / "pipe"],
            stderr=subprocess.PIPE,
            env=environment,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        ) as running,
        (tmp_path / "pipe").open("wb"),  # this returns once the command is reading
    ):
        running.send_signal(signal.SIGINT)
        assert (running.wait(30), running.stderr.read()) == (130, b"")


@needs_links
@pytest.mark.parametrize("arguments", [[], ["-o", "a.spv"], ["--out-dir", "."]])
def test_linked_output_stays_a_link(cli, arguments):
    write({"a.spvasm": VALID})
    Path("a.spv").symlink_to("built/a.spv")
    assert cli("as", "a.spvasm", *arguments).status == 0
    assert (Path("a.spv").is_symlink(), tree()["built/a.spv"]) == (True, BINARY)
