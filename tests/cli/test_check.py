import json
import re
from pathlib import Path

import pytest

from tests.binary.support import packed, with_word, words
from tests.cli.support import BINARY, INVALID, VALID, found, write
from tests.support import binary_of
from tests.tools import ROOT, reference_complaint


def test_the_valid_sample_is_valid():
    assert reference_complaint(BINARY, "--target-env", "vulkan1.3") == ""


@pytest.mark.parametrize(
    "content", [VALID, "\ufeff" + VALID.replace("\n", "\r\n"), BINARY, packed(words(BINARY), ">")], ids=range(4)
)
@pytest.mark.parametrize("name", ["a.spvasm", "a.spv", "a.txt", "-"])
def test_valid_module_is_known_by_its_content(cli, name, content):
    write({name: content})
    assert cli("check", name, stdin=Path(name).read_bytes()) == (0, b"", "")


def test_text_report(cli):
    write({"a.spvasm": INVALID})
    done = cli("check", "a.spvasm")
    heading, *rest = done.text.splitlines()
    assert done.status == 1
    assert re.fullmatch(r"a.spvasm:12:25: error: .*did you mean `%one`\? \[undefined-id]", heading)
    assert rest == ["   12 | %sum = OpIAdd %u32 %one %onee", "      |" + " " * 25 + "^^^^^", "1 error in 1 file"]


def test_json_report(cli):
    twice = VALID.replace("OpReturn", "%sum = OpIAdd %u32 %one %one\nOpReturn")
    [item] = json.loads(cli("check", "-", "--format", "json", stdin=twice.encode()).output)
    assert (item["code"], item["line"], item["column"], item["end_column"]) == ("duplicate-id", 13, 1, 5)
    assert (item["path"], item["end_line"], item["severity"]) == ("<stdin>", 13, "error")
    assert "%sum" in item["message"]
    assert [(other["line"], other["column"]) for other in item["related"]] == [(12, 1)]


def test_github_report_escapes_names_and_messages(cli):
    write({"a,b.spvasm": INVALID})
    [line] = cli("check", "a,b.spvasm", "--format", "github").text.splitlines()
    assert line.startswith("::error file=a%2Cb.spvasm,line=12,endLine=12,col=25,endColumn=30,title=undefined-id::")
    assert "`%25onee`" in line


def test_control_characters_do_not_reach_the_terminal(cli):
    assert b"\x1b" not in cli("check", "-", stdin=b"OpCapability \x1b[2J\xff\n").output


def test_warning_alone_is_fine(cli):
    done = cli("check", "-", stdin=f";Version: 1.3\n{VALID}".encode())
    assert (done.status, done.text.splitlines()[-1]) == (0, "1 warning in 1 file")


def test_folder_takes_both_kinds_but_not_what_was_built_or_is_hidden(cli):
    bad = binary_of(INVALID)
    write({"s/a.spvasm": INVALID, "s/a.spv": bad, "s/d/b.spv": bad, "s/.git/c.spv": bad, "s/notes.txt": INVALID})
    write({"s/k.spvasm64": INVALID, "s/k.spvasm64.spv": bad})
    assert [path for path, _, _ in found(cli, "s")] == ["s/a.spvasm", "s/k.spvasm64", "s/d/b.spv"]
    assert [path for path, _, _ in found(cli, "s/a.spv", "s/a.spv")] == ["s/a.spv"]


def test_unreadable_path_does_not_stop_the_others(cli):
    write({"a.spvasm": INVALID})
    done = cli("check", "missing.spvasm", "x" * 5000, "a.spvasm")
    assert (done.status, done.errors.count("cannot read")) == (2, 2)
    assert "undefined-id" in done.text


def test_empty_folder_is_pointed_out(cli):
    done = cli("check", ".")
    assert (done.status, "holds no" in done.errors) == (0, True)


@pytest.mark.parametrize("arguments", [["-", "--target-env", "vulkan13"], ["-", "--format", "xml"], ["-", "--t"]])
def test_wrong_usage(cli, arguments):
    assert cli("check", *arguments).status == 2


def test_flag_beats_comment_beats_project(cli):
    module = f"; Version: 1.5\n{VALID}"
    write({"spirv-ls.toml": 'target-env = "vulkan1.0"', "s/a.spvasm": module})
    write({"s/b.spvasm": f"; spirv-ls: target-env=vulkan1.2\n{module}"})
    assert found(cli, "s") == [("s/a.spvasm", 1, "version-too-new")]
    assert found(cli, "s", "--target-env", "vulkan1.3") == []
    assert len(found(cli, "s", "--target-env", "vulkan1.1")) == 2


def test_broken_project_file_is_reported_once(cli):
    write({"spirv-ls.toml": "target-enw = 1", "a.spvasm": VALID, "b.spvasm": VALID})
    done = cli("check", ".")
    assert (done.status, done.errors.count("did you mean `target-env`")) == (2, 1)


def test_binary_is_reported_against_its_listing(cli):
    write({"a.spv": binary_of(INVALID)})
    [(_, line, code)] = found(cli, "a.spv")
    assert code == "undefined-id"
    assert "OpIAdd" in cli("dis", "a.spv").text.splitlines()[line - 1]


@pytest.mark.parametrize(
    ("binary", "line", "code"),
    [
        (binary_of("OpCapability !70000\n" + VALID), 6, "unknown-enumerant"),
        (binary_of(VALID.replace("%sum = OpIAdd %u32", "OpUnknown(9999, 5) %u32 %sum")), 18, "unknown-opcode"),
        (binary_of(VALID.replace("OpMemory", "%x = OpExtInstImport !97\nOpMemory")), 7, "unknown-import"),
        (binary_of(VALID.replace("%one %one", "%one !0")), 17, "invalid-id"),
        (binary_of(VALID.replace("OpReturn", "%sum = OpIAdd %u32 %one %one\nOpReturn")), 18, "duplicate-id"),
        (BINARY[:-14], 17, "truncated-binary"),
        (BINARY[:20], 1, "truncated-binary"),
        (BINARY[:12], 1, "invalid-header"),
        (b"", 1, "invalid-header"),
        (with_word(BINARY, 0, 0x43425844), 1, "invalid-header"),
        (with_word(BINARY, 1, 0x00010700), 2, "invalid-header"),
        (with_word(BINARY, 3, 2), 4, "invalid-bound"),
        (with_word(BINARY, 3, 0x400000), 4, "invalid-bound"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_fault_in_the_words_gives_one_error(cli, binary, line, code):
    write({"a.spv": binary})
    assert found(cli, "a.spv") == [("a.spv", line, code)]
    assert cli("check", "a.spv").status == 1
    assert reference_complaint(binary)


def test_project_can_ignore_what_the_decoder_finds(cli):
    write({"a.spv": binary_of("OpCapability !70000\n" + VALID), "spirv-ls.toml": 'ignore = ["unknown-enumerant"]'})
    assert cli("check", "a.spv") == (0, b"", "")


def test_pre_commit_hook_takes_the_files_that_a_folder_does(cli):
    pattern = re.search(r"files: (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())[1]
    names = ["a.spvasm", "b.spvasm32", "c.spvasm64", "d.spv", "e.spv.orig", "f.txt"]
    write(dict.fromkeys(names, INVALID))
    assert [name for name in names if re.search(pattern, name)] == [path for path, _, _ in found(cli, ".")]


def test_mistake_in_the_project_file_is_a_diagnostic_on_its_line(cli):
    write({"spirv-ls.toml": "\nout-dri = 'x'", "a.spvasm": VALID, "b.spvasm": VALID})
    [(path, *place)] = found(cli, ".")
    assert (path.endswith("/spirv-ls.toml"), place) == (True, [2, "invalid-setting"])
    assert "spirv-ls.toml:2:1: " in cli("check", ".").errors
