import asyncio
import json

import pytest
from pygls.exceptions import JsonRpcException

from tests.binary.support import packed, with_word, words
from tests.server.editor import PATIENCE, VALID, running
from tests.support import binary_of
from tests.tools import reference_complaint

pytestmark = pytest.mark.asyncio(loop_scope="module")

CAPTURE = packed(words(with_word(with_word(binary_of(VALID), 2, 0x0008000B), 3, 50)), ">")
ADDED = "%twice = OpIAdd %uint %uint_1 %uint_1\nOpReturn"


async def ask(editor, method, **params):
    return await asyncio.wait_for(editor.protocol.send_request_async(f"spirv-ls/{method}", params), PATIENCE)


async def refusal(editor, method, **params):
    with pytest.raises(JsonRpcException) as raised:
        await ask(editor, method, **params)
    return raised.value.code, raised.value.message


@pytest.fixture
def capture(tmp_path):
    path = tmp_path / "a b.spv"
    path.write_bytes(CAPTURE)
    return path


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


async def test_unedited_text_leaves_the_file_alone(editor, capture):
    opened = await ask(editor, "openBinary", uri=capture.as_uri())
    assert "%uint_1 = OpConstant %uint 1" in opened.text
    saved = await ask(editor, "saveBinary", uri=capture.as_uri(), text=opened.text, revision=opened.revision)
    assert (saved.revision, files(capture.parent)) == (opened.revision, {"a b.spv": CAPTURE})


async def test_first_save_keeps_a_copy_and_names_keep_their_numbers(editor, capture):
    uri = capture.as_uri()
    opened = await ask(editor, "openBinary", uri=uri)
    text = opened.text.replace("OpReturn", ADDED)
    saved = await ask(editor, "saveBinary", uri=uri, text=text, revision=opened.revision)
    [message] = await editor.shown()
    assert "a b.spv.orig" in message
    text = text.replace("%twice =", "%earlier = OpUndef %uint\n%twice =")
    await ask(editor, "saveBinary", uri=uri, text=text, revision=saved.revision)

    assert files(capture.parent) == {"a b.spv": capture.read_bytes(), "a b.spv.orig": CAPTURE}
    assert capture.read_bytes()[:12] == CAPTURE[:12]
    assert reference_complaint(capture.read_bytes()) == ""
    again = (await ask(editor, "openBinary", uri=uri)).text
    assert all(part in again for part in ("; Bound: 52", "%51 = OpUndef", "%50 = OpIAdd"))


async def test_edit_of_an_assembled_binary_needs_no_copy_but_is_kept_in_turn(editor, tmp_path):
    source, binary = editor.open_file(tmp_path / "a.spvasm"), tmp_path / "a.spv"
    await source.save()
    opened = await ask(editor, "openBinary", uri=binary.as_uri())
    text = opened.text.replace("OpReturn", ADDED)
    await ask(editor, "saveBinary", uri=binary.as_uri(), text=text, revision=opened.revision)
    edited = binary.read_bytes()
    await source.save()
    assert {name: data for name, data in files(tmp_path).items() if "orig" in name} == {"a.spv.orig": edited}


async def test_save_after_a_restart(editor, capture, tmp_path_factory):
    opened = await ask(editor, "openBinary", uri=capture.as_uri())
    async with running(tmp_path_factory.mktemp("cache")) as restarted:
        text = opened.text.replace("LocalSize 1", "LocalSize 2")
        await ask(restarted, "saveBinary", uri=capture.as_uri(), text=text, revision=opened.revision)
    assert [(old, new) for old, new in zip(CAPTURE, capture.read_bytes(), strict=True) if old != new] == [(1, 2)]


@pytest.mark.parametrize(
    ("on_disk", "edit", "why"), [(CAPTURE[:-4], ADDED, "changed on disk"), (CAPTURE, "OpRetrun", "line 17")], ids=[1, 2]
)
async def test_refused_save_writes_nothing(editor, capture, on_disk, edit, why):
    opened = await ask(editor, "openBinary", uri=capture.as_uri())
    capture.write_bytes(on_disk)
    text = opened.text.replace("OpReturn", edit)
    code, message = await refusal(editor, "saveBinary", uri=capture.as_uri(), text=text, revision=opened.revision)
    assert (code, files(capture.parent)) == (-32803, {"a b.spv": on_disk})
    assert why in message


async def test_what_cannot_be_opened(editor, tmp_path):
    (tmp_path / "text.spv").write_text(VALID)
    for uri, why in [
        ((tmp_path / "text.spv").as_uri(), "not a SPIR-V binary"),
        ((tmp_path / "missing.spv").as_uri(), "Could not read"),
        (tmp_path.as_uri(), "not a plain file"),
        ("untitled:1", "local file"),
        (3, "must be a string"),
    ]:
        assert why in (await refusal(editor, "openBinary", uri=uri))[1]


async def test_damaged_binary_opens_with_a_warning_and_loses_nothing(editor, capture):
    capture.write_bytes(CAPTURE + b"tail!")
    opened = await ask(editor, "openBinary", uri=capture.as_uri())
    assert f"breaks off at byte {len(CAPTURE)}" in (await editor.shown())[0]
    text = opened.text.replace("OpReturn", ADDED)
    await ask(editor, "saveBinary", uri=capture.as_uri(), text=text, revision=opened.revision)
    assert capture.read_bytes().endswith(CAPTURE[-8:] + b"tail!")
    await editor.shown()


@pytest.mark.parametrize("scheme", ["file", "spirv-binary"])
async def test_text_has_the_projects_settings_and_is_not_assembled_on_save(editor, capture, scheme):
    (capture.parent / "spirv-ls.toml").write_text('target-env = "vulkan1.0"')
    uri = capture.as_uri().replace("file", scheme, 1)
    opened = await ask(editor, "openBinary", uri=uri)
    buffer = editor.open(opened.text, uri)
    assert await buffer.codes() == ["version-too-new"]
    await ask(editor, "saveBinary", uri=uri, text=opened.text, revision=opened.revision)
    assert await buffer.save() == ["Warning: Invalid module (1 error) written to a b.spv."]
    assert set(files(capture.parent)) == {"a b.spv", "spirv-ls.toml"}


async def test_grammar_dir_of_the_editor_and_of_a_project(editor, tmp_path):
    grammar = tmp_path / "g" / "spirv.core.grammar.json"
    buffer = editor.open_file(tmp_path / "a.spvasm", VALID.replace("OpReturn", "OpPauseACME\nOpReturn"))
    assert await buffer.codes() == ["unknown-opcode"]
    grammar.parent.mkdir()
    grammar.write_text(json.dumps({"instructions": [{"opname": "OpPauseACME", "opcode": 60000}]}))
    editor.configure({"grammarDir": str(grammar.parent)})
    assert await buffer.codes() == []
    assert await buffer.save() == []
    assert "OpPauseACME" in (await ask(editor, "openBinary", uri=(tmp_path / "a.spv").as_uri())).text

    (tmp_path / "spirv-ls.toml").write_text('grammar-dir = "g"')
    grammar.write_text("{")
    editor.configure({})
    assert await buffer.codes() == ["unknown-opcode"]
    [message] = await editor.shown()
    assert "is not a sound grammar" in message


def changed_bytes(path):
    return [(old, new) for old, new in zip(CAPTURE, path.read_bytes(), strict=True) if old != new]


def with_constant(text, value):
    return text.replace("OpConstant %uint 1", f"OpConstant %uint {value}")


async def test_numbers_hold_through_a_restart_and_other_listings(capture, tmp_path_factory):
    uri, cache = capture.as_uri(), tmp_path_factory.mktemp("cache")
    async with running(cache) as first:
        opened = await ask(first, "openBinary", uri=uri)
        saved = await ask(first, "saveBinary", uri=uri, text=with_constant(opened.text, 7), revision=opened.revision)
    async with running(cache) as second:
        second.open(with_constant(opened.text, 7), uri)
        for _ in range(6):
            assert "%uint_7" in (await ask(second, "listBinary", uri=uri)).text
        await ask(second, "saveBinary", uri=uri, text=with_constant(opened.text, 8), revision=saved.revision)
    assert changed_bytes(capture) == [(1, 8)]


@pytest.mark.parametrize("content", [None, b"", b"text", binary_of(VALID)], ids=["new", "empty", "text", "binary"])
async def test_save_under_another_name_has_the_numbers_of_the_first(editor, capture, content):
    opened, other = await ask(editor, "openBinary", uri=capture.as_uri()), capture.with_name("B.SPV")
    capture.unlink()
    params = {"uri": other.as_uri(), "text": with_constant(opened.text, 7), "revision": opened.revision}
    if content is not None:
        other.write_bytes(content)
        with pytest.raises(JsonRpcException) as raised:
            await ask(editor, "saveBinary", **params)
        assert (raised.value.data, other.read_bytes()) == ({"isConflict": True}, content)
    await ask(editor, "saveBinary", **params, overwrite=True)
    assert changed_bytes(other) == [(1, 7)]
    assert files(other.parent).get("B.SPV.orig") == (content or None)
    await editor.shown()


@pytest.mark.parametrize(
    ("edit", "why"), [("%a = OpNot %uint %uint_\nOpReturn", "1 error"), ("OpReturn ; why", "lost")], ids=[1, 2]
)
async def test_automatic_save_is_silent_and_needs_a_valid_module_with_nothing_to_lose(editor, capture, edit, why):
    uri = capture.as_uri()
    opened = await ask(editor, "openBinary", uri=uri)
    text, params = opened.text.replace("OpReturn", edit), {"uri": uri, "revision": opened.revision}
    editor.open(text, uri)
    assert await ask(editor, "mayAutoSave", **params) is False
    assert why in (await refusal(editor, "saveBinary", **params, text=text, isAutomatic=True))[1]
    assert "no instruction" in (await refusal(editor, "saveBinary", **params, text="", isAutomatic=True))[1]
    assert files(capture.parent) == {"a b.spv": CAPTURE}
    await ask(editor, "saveBinary", **params, text=with_constant(opened.text, 7), isAutomatic=True)
    assert (changed_bytes(capture), await editor.shown()) == ([(1, 7)], [])


async def test_unedited_listing_is_replaced_with_no_copy(editor, capture):
    opened, output = await ask(editor, "openBinary", uri=capture.as_uri()), capture.with_suffix(".spvasm")
    params = {"uri": capture.as_uri(), "output": output.as_uri(), "revision": opened.revision}
    for text in (opened.text, with_constant(opened.text, 7)):
        await ask(editor, "disassemble", **params, text=text)
        assert files(capture.parent) == {"a b.spv": CAPTURE, "a b.spvasm": text.encode()}


async def test_edited_listing_is_kept_when_the_binary_is_disassembled_again(editor, capture):
    opened, output = await ask(editor, "openBinary", uri=capture.as_uri()), capture.with_suffix(".spvasm")
    params, text = {"uri": capture.as_uri(), "output": output.as_uri()}, with_constant(opened.text, 7)
    await ask(editor, "disassemble", **params, text=text, revision=opened.revision)
    await ask(editor, "disassemble", **params)
    assert (output.read_text(), output.with_suffix(".spvasm.orig").read_text()) == (opened.text, text)
    await editor.shown()
