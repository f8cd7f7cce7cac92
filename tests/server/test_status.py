"""What the editors' status items and commands get from the server."""

import pytest
import pytest_asyncio
from pygls.exceptions import JsonRpcException

from tests.server.editor import VALID, replacing, running
from tests.support import binary_of

pytestmark = pytest.mark.asyncio(loop_scope="module")

COMMENT = "; spirv-ls: target-env=spv1.3\n"
RUN = "; RUN: spirv-val --target-env spv1.2 %t\n"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_editor(tmp_path_factory):
    async with running(tmp_path_factory.getbasetemp() / "cache", {"experimental": {"spirvLsStatus": True}}) as editor:
        editor.statuses = []
        editor.feature("spirv-ls/status")(lambda params: editor.statuses.append(params))
        yield editor


async def ask(editor, method, **params):
    return await editor.protocol.send_request_async(f"spirv-ls/{method}", params)


async def status(buffer):
    assert await buffer.editor.shown() == []
    return [each for each in buffer.editor.statuses if each.uri == buffer.uri][-1]


async def targets(buffer):
    return [(each.line, each.target, each.origin) for each in (await status(buffer)).targets]


async def test_target_and_its_origin_follow_every_place(editor, tmp_path):
    buffer = editor.open_file(tmp_path / "a.spvasm")
    assert await targets(buffer) == [(0, None, None)]
    editor.configure({"targetEnv": "spv1.1"})
    assert await targets(buffer) == [(0, "spv1.1", "settings")]
    (tmp_path / "spirv-ls.toml").write_text('target-env = "spv1.1"')
    await buffer.save()
    assert await targets(buffer) == [(0, "spv1.1", "spirv-ls.toml")]
    assert str(tmp_path / "spirv-ls.toml") in (await status(buffer)).targets[0].explanation
    for line, expected in [
        (RUN, (0, "spv1.2", "RUN line")),
        ("; spirv-ls: target-env=spv9\n", (0, "spv1.2", "RUN line")),
        (COMMENT, (0, "spv1.3", "comment")),
    ]:
        buffer.change(replacing(0, 0, 0, 0, line))
        await buffer.diagnostics()
        assert await targets(buffer) == [expected]


async def test_each_module_has_its_target_and_an_unchanged_status_is_not_sent(editor):
    buffer = editor.open(f"{VALID}; SPIR-V\n{VALID}; SPIR-V\n{COMMENT}{VALID}")
    assert await targets(buffer) == [(0, None, None), (27, "spv1.3", "comment")]
    sent = len(editor.statuses)
    buffer.change(replacing(1, 0, 1, 0, " "))
    await buffer.diagnostics()
    await editor.shown()
    assert len(editor.statuses) == sent


@pytest.mark.parametrize(("opcode", "result"), [("OpIAdd", "written"), ("OpFAdd", "invalid"), ("OpIAd", "failed")])
async def test_result_of_saving_a_source_or_a_binary(editor, tmp_path, opcode, result):
    buffer = editor.open_file(tmp_path / "a.spvasm", VALID.replace("OpIAdd", opcode))
    assert (await status(buffer)).assembly is None
    await buffer.save()
    assert (await status(buffer)).assembly.result == result

    uri = (tmp_path / "b.spv").as_uri()
    (tmp_path / "b.spv").write_bytes(binary_of(VALID))
    opened = await ask(editor, "openBinary", uri=uri)
    text = opened.text.replace("OpIAdd", opcode)
    buffer = editor.open(text, uri)
    try:
        await ask(editor, "saveBinary", uri=uri, text=text, revision=opened.revision)
    except JsonRpcException:
        assert result == "failed"
    await editor.shown()
    assert (await status(buffer)).assembly.result == result


@pytest.mark.parametrize(
    ("header", "target", "expected"),
    [
        ("", "spv1.0", None),
        (COMMENT, "spv1.0", "; spirv-ls: target-env=spv1.0\n"),
        (COMMENT, None, ""),
        ("; spirv-ls: target-env=spv1.3 skip-block-layout\n", None, "; spirv-ls:  skip-block-layout\n"),
        (RUN, "spv1.3", RUN + COMMENT),
    ],
)
async def test_picking_a_target_edits_the_file_only_where_a_setting_would_lose(editor, header, target, expected):
    choices = await ask(editor, "targetChoices", uri=editor.open(header + VALID).uri, line=3)
    assert sum(choice["isCurrent"] for choice in choices) == 1
    [edit] = [choice["edit"] for choice in choices if choice["target"] == target]
    if expected is None:
        assert edit is None
    else:
        lines = (header + VALID).splitlines(keepends=True)
        start, end = [len("".join(lines[: at["line"]])) + at["character"] for at in edit["range"].values()]
        assert header[:start] + edit["newText"] + header[end:] == expected


async def test_assemble_now_ignores_assemble_on_save_and_takes_unsaved_text(editor, tmp_path):
    editor.configure({"assembleOnSave": False})
    buffer, binary = editor.open_file(tmp_path / "a.spvasm"), tmp_path / "a.spv"
    buffer.change(replacing(10, 7, 10, 13, "OpIMul"))
    for is_modified, text in [(False, VALID), (True, VALID.replace("OpIAdd", "OpIMul"))]:
        await ask(editor, "assemble", uri=buffer.uri, isModified=is_modified)
        assert await editor.shown() == [f"Info: Wrote {binary}"]
        assert binary.read_bytes() == binary_of(text)
    assert (tmp_path / "a.spvasm").read_text() == VALID


async def test_assemble_now_needs_a_source_file(editor, tmp_path):
    with pytest.raises(JsonRpcException, match="Save the text as a file first"):
        await ask(editor, "assemble", uri=editor.open(VALID).uri)
    (tmp_path / "a.spv").write_bytes(binary_of(VALID))
    await ask(editor, "assemble", uri=editor.open(VALID, (tmp_path / "a.spv").as_uri()).uri, isModified=True)
    assert await editor.shown() == ["Warning: a.spv is a binary. Save it to write your edits."]
    assert [path.name for path in tmp_path.iterdir()] == ["a.spv"]


async def test_disassembling_keeps_a_source_that_it_replaces(editor, tmp_path):
    binary, output = tmp_path / "a.spv", tmp_path / "a.spvasm"
    binary.write_bytes(binary_of(VALID))
    output.write_text("; mine")
    await ask(editor, "disassemble", uri=binary.as_uri(), output=output.as_uri())
    assert await editor.shown() == ["Info: Kept the old text as a.spvasm.orig. Wrote a.spvasm."]
    assert binary_of(output.read_text()) == binary.read_bytes()
    assert (tmp_path / "a.spvasm.orig").read_text() == "; mine"


@pytest.mark.parametrize(
    ("name", "output", "complaint"),
    [("gone.spv", "b.spvasm", "read gone"), ("text.spv", "b.spvasm", "disassemble text"), ("a.spv", "a.spv", "write")],
)
async def test_disassembling_that_fails_writes_nothing(editor, tmp_path, name, output, complaint):
    files = {"a.spv": binary_of(VALID), "text.spv": VALID.encode()}
    for each, data in files.items():
        (tmp_path / each).write_bytes(data)
    with pytest.raises(JsonRpcException, match=f"Could not {complaint}"):
        await ask(editor, "disassemble", uri=(tmp_path / name).as_uri(), output=(tmp_path / output).as_uri())
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize("is_restarted", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("\n", "\r\n", None),
        ("; Version: 1.6", "; Version: 1.3", None),
        ("; Schema: 0\n", "", None),
        ('"main"', '"ma;in\n; still a string"', None),
        ("Shader", "Shader ; why", "the one on line 6."),
        ("OpType", "; SPIR-V\nOpType", "3 of them, the first on line 10."),
    ],
)
async def test_only_the_users_own_comments_are_lost(editor, tmp_path, is_restarted, old, new, lost):
    uri = (tmp_path / "a.spv").as_uri()
    (tmp_path / "a.spv").write_bytes(binary_of(VALID))
    text = (await ask(editor, "openBinary", uri=uri)).text
    assert old in text
    if is_restarted:
        editor.close(editor.open(text, uri).uri)
    found = await ask(editor, "lostComments", uri=uri, text=text.replace(old, new))
    assert (found and found.message) == (lost and f"A binary cannot store comments. a.spv will not keep {lost}")


async def test_empty_string_clears_an_initial_setting(tmp_path):
    async with running(tmp_path, initialization_options={"targetEnv": "spv1.0"}) as editor:
        buffer = editor.open("; Version: 1.6\n" + VALID)
        assert await buffer.codes() == ["version-too-new"]
        editor.configure({"targetEnv": ""})
        assert await buffer.codes() == []
