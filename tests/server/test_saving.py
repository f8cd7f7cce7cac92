import pytest
from lsprotocol import types

from tests.server.editor import VALID, replacing, running
from tests.support import binary_of
from tests.tools import needs_links, posix_only, reference_binary, reference_complaint, with_links

pytestmark = pytest.mark.asyncio(loop_scope="module")

EDITED = VALID.replace("OpIAdd", "OpIMul")


@pytest.fixture
def binary(tmp_path):
    return tmp_path / "a.spv"


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


async def test_save_quietly_writes_what_the_reference_tools_make_and_accept(editor, source, binary):
    assert await editor.open_file(source).save() == []
    assert files(source.parent) == ["a.spv", "a.spvasm"]
    assert binary.read_bytes() == reference_binary(VALID)
    assert reference_complaint(binary.read_bytes()) == ""


@pytest.mark.parametrize(
    "name", ["two words/é 😀", pytest.param("100%20 #1?;x", marks=posix_only("Windows has no ? in names"))]
)
async def test_unusual_path(editor, tmp_path, name):
    assert await editor.open_file(tmp_path / f"{name}.spvasm").save() == []
    assert (tmp_path / f"{name}.spv").read_bytes() == binary_of(VALID)


async def test_saved_bytes_are_assembled_rather_than_the_editors_text(editor, source, binary):
    text = VALID.replace("%void = ", 'OpName %sum "caf\ufffd\r\n"\n%void = ')
    buffer = editor.open_file(source, text)
    source.write_bytes(b"\xef\xbb\xbf" + text.encode().replace("\ufffd".encode(), b"\xe9"))
    buffer.change(replacing(0, 0, 0, 0, "typed since "))
    await buffer.save()
    assert b"caf\xe9\r\n\0" in binary.read_bytes()


@pytest.mark.parametrize(("text", "line"), [(VALID.replace("OpIAdd", "OpIAd"), 11), ("", 1)])
async def test_broken_text_leaves_the_binary_alone(editor, source, binary, text, line):
    binary.write_bytes(b"last")
    [message] = await editor.open_file(source, text).save()
    assert message.startswith(f"Warning: Not assembled: line {line}: ")
    assert (binary.read_bytes(), files(source.parent)) == (b"last", ["a.spv", "a.spvasm"])


async def test_invalid_module_is_written_with_a_warning(editor, source, binary):
    text = VALID.replace("OpIAdd", "OpFAdd")
    [message] = await editor.open_file(source, text).save()
    assert message.startswith("Warning: Invalid module (")
    assert binary.read_bytes() == binary_of(text)


async def test_own_binary_is_replaced_without_a_copy_even_by_a_later_server(editor, source, binary, tmp_path_factory):
    await editor.open_file(source).save()
    async with running(tmp_path_factory.getbasetemp() / "cache") as later:
        assert await later.open_file(source, EDITED).save() == []
    assert (binary.read_bytes(), files(source.parent)) == (binary_of(EDITED), ["a.spv", "a.spvasm"])


async def test_foreign_binaries_are_kept_numbered_and_once_each(editor, source, binary):
    buffer = editor.open_file(source)
    for capture, copy in [(b"1", "orig"), (b"2", "orig.1"), (b"1", "orig"), (b"3", "orig.2")]:
        binary.write_bytes(capture)
        [message] = await buffer.save()
        assert message == f"Info: Kept the old binary as a.spv.{copy}. Wrote a.spv."
        assert source.with_name(f"a.spv.{copy}").read_bytes() == capture
        assert binary.read_bytes() == binary_of(VALID)
    assert len(files(source.parent)) == 5


@pytest.mark.parametrize("place", ["editor", "project", "comment"])
async def test_turned_off(editor, source, binary, place):
    if place == "editor":
        editor.configure({"assembleOnSave": False})
    if place == "project":
        source.with_name("spirv-ls.toml").write_text("assemble-on-save = false")
    buffer = editor.open_file(source, "; spirv-ls: assemble-on-save=false\n" * (place == "comment") + VALID)
    assert await buffer.save() == []
    source.unlink()
    assert await buffer.save() == []
    assert not binary.exists()


async def test_numeric_ids_are_preserved_on_request(editor, source, binary):
    text = VALID.replace("%sum", "%77")
    editor.configure({"preserveNumericIds": True})
    await editor.open_file(source, text).save()
    assert binary.read_bytes() == reference_binary(text, "--preserve-numeric-ids") != binary_of(text)


async def test_out_dir_of_the_editor_starts_at_the_workspace_folder_and_yields_to_the_projects(editor, tmp_path):
    root = tmp_path / "c# 100%25"
    added = types.WorkspaceFoldersChangeEvent([types.WorkspaceFolder(root.as_uri(), "root")], [])
    editor.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(added))
    editor.configure({"outDir": "../out"})
    buffer = editor.open_file(root / "sub/a.spvasm")
    assert await buffer.save() == []
    assert files(tmp_path / "out") == ["sub/a.spv"]
    (root / "spirv-ls.toml").write_text('out-dir = "build"')
    assert await buffer.save() == []
    assert files(root) == ["build/sub/a.spv", "spirv-ls.toml", "sub/a.spvasm"]


@pytest.mark.parametrize("out_dir", ["../outside", "{outside}", *with_links("link"), "nul\\u0000"])
async def test_project_cannot_write_outside_itself(editor, tmp_path, out_dir):
    root, outside = tmp_path / "project", tmp_path / "outside"
    outside.mkdir()
    buffer = editor.open_file(root / "a.spvasm")
    if out_dir == "link":
        (root / "link").symlink_to(outside)
    (root / "spirv-ls.toml").write_text(f'out-dir = "{out_dir.format(outside=outside.as_posix())}"')
    [message] = await buffer.save()
    assert message.startswith("Error: Could not write a.spv: 'out-dir'")
    assert not list(tmp_path.rglob("*.spv"))


async def test_read_only_binary_is_left_alone(editor, source, binary):
    binary.write_bytes(b"capture")
    binary.chmod(0o444)
    assert await editor.open_file(source).save() == ["Error: Could not write a.spv: it is read-only"]
    assert (binary.read_bytes(), files(source.parent)) == (b"capture", ["a.spv", "a.spvasm"])


async def test_failed_write_is_told_and_the_next_save_works(editor, source, binary):
    buffer = editor.open_file(source)
    binary.mkdir()
    for settings in [{}, {"outDir": "a.spvasm/below"}]:
        editor.configure(settings)
        [message] = await buffer.save()
        assert message.startswith("Error: Could not write a.spv: ")
    binary.rmdir()
    editor.configure({})
    assert await buffer.save() == []
    assert binary.is_file()


async def test_source_that_has_gone_is_told(editor, source):
    buffer = editor.open_file(source)
    await buffer.diagnostics()  # Windows removes no file while the server reads it
    source.unlink()
    [message] = await buffer.save()
    assert "a.spvasm cannot be read" in message


@needs_links
async def test_link_to_a_binary_is_written_through(editor, source, binary):
    real = source.with_name("real.spv")
    real.write_bytes(b"capture")
    binary.symlink_to(real)
    await editor.open_file(source).save()
    assert binary.is_symlink()
    assert (real.read_bytes(), real.with_name("real.spv.orig").read_bytes()) == (binary_of(VALID), b"capture")


@needs_links
async def test_link_to_anything_else_is_refused(editor, source, binary):
    binary.symlink_to(source)
    [message] = await editor.open_file(source).save()
    assert message.startswith("Error: Could not write a.spv: ")
    assert source.read_text() == VALID


@needs_links
async def test_linked_source_gets_its_binary_beside_the_link(editor, source, tmp_path):
    (tmp_path / "real").mkdir()
    source.symlink_to(tmp_path / "real/b.spvasm")
    assert await editor.open_file(source).save() == []
    assert files(tmp_path) == ["a.spv", "a.spvasm", "real/b.spvasm"]


@pytest.mark.parametrize("scheme", ["untitled", "git"])
async def test_document_that_is_no_file_is_checked_but_not_assembled(editor, source, binary, scheme):
    source.write_text(VALID)
    buffer = editor.open(VALID, source.as_uri().replace("file", scheme, 1))
    assert await buffer.save() == await buffer.diagnostics() == []
    assert not binary.exists()
