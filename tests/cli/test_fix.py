from pathlib import Path

import pytest

from tests.cli.support import INVALID, VALID, found, tree, write
from tests.support import binary_of

WIDE = VALID.replace("%one =", "%long = OpTypeInt 64 1\n%one =")
MENDED = WIDE.replace("Shader\n", "Shader\nOpCapability Int64\n")


def test_a_file_is_fixed_and_then_checked(cli):
    write({"a.spvasm": WIDE, "b.spvasm": VALID})
    done = cli("check", "--fix", ".")
    assert (done.status, done.text, done.errors) == (0, "", "spirv-ls: a.spvasm: made 1 fix\n")
    assert tree() == {"a.spvasm": MENDED.encode(), "b.spvasm": VALID.encode()}


def test_what_is_left_is_reported_at_its_new_line(cli):
    write({"a.spvasm": WIDE.replace("%one %one", "%one %onee")})
    assert found(cli, "--fix", "a.spvasm") == [("a.spvasm", 14, "undefined-id")]


def test_every_other_byte_stays(cli):
    def stored(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode() + b"; \xff\xfe no line end"

    write({"a.spvasm": stored(WIDE)})
    assert cli("check", "--fix", "a.spvasm").status == 0
    assert tree() == {"a.spvasm": stored(MENDED)}


def test_each_module_of_a_file_is_fixed(cli):
    write({"a.spvasm": "; SPIR-V\n".join([WIDE, VALID, WIDE])})
    assert cli("check", "--fix", "a.spvasm").errors == "spirv-ls: a.spvasm: made 2 fixes\n"
    assert tree() == {"a.spvasm": "; SPIR-V\n".join([MENDED, VALID, MENDED]).encode()}


@pytest.mark.parametrize(("name", "content"), [("a.spv", binary_of(WIDE)), ("a.spvasm", INVALID.encode())])
def test_a_binary_or_a_file_without_a_sure_fix_is_not_written(cli, name, content):
    write({name: content})
    before = Path(name).stat()
    assert cli("check", "--fix", name).status == 1
    assert (tree(), Path(name).stat().st_ino) == ({name: content}, before.st_ino)


def test_modules_without_headers_are_not_merged(cli):
    write({"a.spvasm": WIDE + VALID})
    assert cli("check", "--fix", "a.spvasm").status == 1
    assert tree() == {"a.spvasm": (WIDE + VALID).encode()}


def test_an_ignored_code_is_not_fixed(cli):
    files = {"a.spvasm": WIDE.encode(), "spirv-ls.toml": b'ignore = ["missing-capability"]'}
    write(files)
    assert cli("check", "--fix", "a.spvasm").status == 0
    assert tree() == files


def test_a_read_only_file_is_still_checked(cli):
    write({"a.spvasm": WIDE})
    Path("a.spvasm").chmod(0o444)
    done = cli("check", "--fix", "a.spvasm")
    assert (done.status, done.errors) == (2, "spirv-ls: error: cannot fix a.spvasm: it is read-only\n")
    assert "Int64" in done.text
    assert tree() == {"a.spvasm": WIDE.encode()}


def test_standard_input_cannot_be_fixed(cli):
    done = cli("check", "--fix", "-", stdin=WIDE.encode())
    assert (done.status, done.errors) == (2, "spirv-ls: error: cannot fix <stdin>: it is not a plain file\n")
