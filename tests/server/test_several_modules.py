import pytest
from lsprotocol import types

from tests.analysis.test_modules import THREE
from tests.server.editor import VALID, corners, replacing
from tests.support import binary_of

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_each_module_has_its_own_ids(editor):
    buffer = editor.open(THREE)
    [error] = await buffer.diagnostics()
    assert corners(error.range) == (14, 18, 14, 22)
    buffer.change(replacing(0, 0, 0, 0, "; one more line\n"), replacing(15, 18, 15, 22, "%u32"))
    assert await buffer.diagnostics() == []
    assert await buffer.definition(15, 19) == [(14, 0, 14, 4)]
    assert await buffer.references(23, 1) == [(23, 0, 23, 4), (24, 18, 24, 22)]
    assert list(await buffer.completions(24, 19)) == ["%u32"]


async def test_each_module_is_saved_to_a_numbered_binary(editor, tmp_path):
    text = THREE.replace("%u23", "%u32")
    assert await editor.open_file(tmp_path / "a.spvasm", text).save() == []
    assert sorted(path.name for path in tmp_path.glob("*.spv")) == ["a.1.spv", "a.2.spv", "a.3.spv"]
    assert (tmp_path / "a.3.spv").read_bytes() == binary_of(text.partition("; last\n")[2])


async def test_an_unused_id_is_faded(editor):
    [hint] = await editor.open(VALID).diagnostics(hints=True)
    assert (hint.code, corners(hint.range), hint.tags) == (
        "unused-id",
        (10, 0, 10, 4),
        (types.DiagnosticTag.Unnecessary,),
    )
