import pytest
from lsprotocol import types

from tests.server.editor import VALID, running

pytestmark = pytest.mark.asyncio(loop_scope="module")

NEWEST = "; Version: 1.6\n" + VALID  # too new for these tests' targets, and the message names the one in force


async def target(buffer):
    found = [each.message for each in await buffer.diagnostics() if each.code == "version-too-new"]
    return found[0].split("'")[1] if found else None


@pytest.mark.parametrize(
    "settings",
    [
        {"spirv-ls": {"targetEnv": "vulkan1.1", "outDir": "", "path": "x", "trace": {"server": "off"}}},
        {"target-env": "vulkan1.1"},
        {"targetEnv": "vulkan1.1", "python": {"analysis": True}},
    ],
)
async def test_pushed_settings_recheck_open_documents(editor, settings):
    buffer = editor.open(NEWEST)
    assert await target(buffer) is None
    editor.configure(settings)
    assert await target(buffer) == "vulkan1.1"
    editor.configure({})
    assert await target(buffer) is None


async def test_precedence(tmp_path):
    asks = {"workspace": {"configuration": True}}
    async with running(tmp_path, asks, initialization_options={"targetEnv": "spv1.0"}) as editor:
        buffer = editor.open_file(tmp_path / "a.spvasm", NEWEST)
        assert await target(buffer) == "spv1.0"
        editor.set_configuration({"targetEnv": "spv1.1"}, section="spirv-ls")
        editor.configure(None)
        assert await target(buffer) == "spv1.1"
        (tmp_path / "spirv-ls.toml").write_text('target-env = "spv1.2"')
        assert await target(editor.open_file(tmp_path / "deep/b.spvasm", NEWEST)) == "spv1.2"
        commented = "; spirv-ls: target-env=spv1.3\n" + NEWEST
        assert await target(editor.open_file(tmp_path / "c.spvasm", commented)) == "spv1.3"


async def test_settings_are_asked_for_at_the_start(tmp_path):
    async with running(tmp_path, {"workspace": {"configuration": True}}, {"targetEnv": "spv1.1"}) as editor:
        assert await editor.shown() == []
        assert await target(editor.open(NEWEST)) == "spv1.1"


async def test_null_answer_does_not_undo_pushed_settings(tmp_path):
    async with running(tmp_path, {"workspace": {"configuration": True}}) as editor:
        editor.configure({"targetEnv": "spv1.1"})
        assert await editor.shown() == []
        assert await target(editor.open(NEWEST)) == "spv1.1"


async def test_project_file_is_watched(editor, tmp_path):
    buffer = editor.open_file(tmp_path / "a.spvasm", NEWEST)
    assert await target(buffer) is None
    assert [each.method for each in editor.registrations] == [types.WORKSPACE_DID_CHANGE_WATCHED_FILES]
    project = tmp_path / "spirv-ls.toml"
    project.write_text('target-env = "spv1.2"')
    event = types.FileEvent(project.as_uri(), types.FileChangeType.Created)
    editor.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert await target(buffer) == "spv1.2"


async def test_bad_setting_is_told_once_each_time_it_is_made_and_the_others_hold(editor):
    bad = {"targetEnv": "spv1.1", "assembleOnSaev": False}
    for settings, told in [(bad, 1), (bad, 0), ({}, 0), (bad, 1)]:
        editor.configure(settings)
        assert ["'assemble-on-save'" in message for message in await editor.shown()] == [True] * told
    assert await target(editor.open(NEWEST)) == "spv1.1"
