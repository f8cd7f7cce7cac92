import os
from pathlib import Path

from tests.cli.support import BINARY, tree, write
from tests.tools import needs_links

AT = b" " * 15
LOOSE, TIDY = b"OpNop\n", AT + b"OpNop\n"


def test_folder_is_formatted_in_place(cli):
    write({"a.spvasm": LOOSE, "sub/b.spvasm64": LOOSE, "c.txt": LOOSE, "d.spv": BINARY})
    assert cli("fmt", ".") == (0, b"", "")
    assert tree() == {"a.spvasm": TIDY, "sub/b.spvasm64": TIDY, "c.txt": LOOSE, "d.spv": BINARY}


def test_check_names_files_and_changes_none(cli):
    write({"a.spvasm": LOOSE, "b.spvasm": TIDY})
    assert cli("fmt", "--check", ".") == (1, b"a.spvasm is not formatted\n", "")
    assert cli("fmt", "--check", "b.spvasm") == (0, b"", "")
    assert cli("fmt", "--check", "-", stdin=LOOSE) == (1, b"<stdin> is not formatted\n", "")
    assert tree() == {"a.spvasm": LOOSE, "b.spvasm": TIDY}


def test_mark_stray_bytes_and_line_ends_are_kept(cli):
    lines = [b'OpSourceExtension "\xff\r\n" ; \xe9\r\n', b"OpNop\r", b"OpNop"]
    done = cli("fmt", "-", stdin=b"\xef\xbb\xbf" + b"".join(lines))
    assert done == (0, b"\xef\xbb\xbf" + b"".join(AT + line for line in lines), "")


def test_formatted_file_is_not_written(cli):
    write({"a.spvasm": TIDY})
    os.utime("a.spvasm", (0, 0))
    cli("fmt", "a.spvasm")
    assert Path("a.spvasm").stat().st_mtime == 0


@needs_links
def test_link_and_mode_are_kept(cli):
    write({"a.spvasm": LOOSE})
    Path("a.spvasm").chmod(0o640)
    Path("link.spvasm").symlink_to("a.spvasm")
    cli("fmt", "link.spvasm")
    assert Path("link.spvasm").is_symlink()
    assert (Path("a.spvasm").read_bytes(), Path("a.spvasm").stat().st_mode & 0o777) == (TIDY, 0o640)


def test_what_cannot_be_formatted_is_left_and_stops_no_other(cli):
    left = {"a.spvasm": BINARY, "b.spvasm": "OpNop\n".encode("utf-16"), "c.spvasm": LOOSE}
    write(left | {"d.spvasm": LOOSE})
    Path("c.spvasm").chmod(0o444)
    done = cli("fmt", ".")
    assert (done.status, done.errors.count("error:")) == (2, 3)
    assert tree() == left | {"d.spvasm": TIDY}


def test_long_embedded_source_is_still_assembly(cli):
    source = 'OpSource GLSL 450 %file "' + "void main() { x = y; }\n" * 1000 + '"\n'
    done = cli("fmt", "-", stdin=source.encode())
    assert (done.status, done.text) == (0, " " * 15 + source)
