import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from spirv_ls.binary.listing import Style, disassemble
from spirv_ls.spec.grammar import bundled_grammar
from tests.server.acting import LITERALS, RESOLVING, Acting
from tests.server.editor import VALID, running
from tests.server.test_binaries import ask
from tests.support import binary_of

pytestmark = pytest.mark.asyncio(loop_scope="module")

WIDE = VALID.replace("%one =", "%long = OpTypeInt 64 1\n%one =")
MENDED = WIDE.replace("Shader\n", "Shader\nOpCapability Int64\n")
HEADER = "; SPIR-V\n"
NUMERIC = VALID.replace("%u32", "%7")
FIX_ALL = "Fix all problems that have one right answer"
NAME_IDS = "Give numeric ids friendly names"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def editor(tmp_path_factory):
    async with running(tmp_path_factory.getbasetemp() / "cache", RESOLVING) as running_editor:
        yield running_editor


async def test_a_quick_fix_names_its_diagnostic_and_removes_it(editor):
    document = Acting(editor, WIDE)
    shown = await document.buffer.diagnostics()
    action = (await document.actions("64 1", diagnostics=shown))["Add the capability 'Int64'"]
    assert (action.kind, action.is_preferred, list(action.diagnostics)) == ("quickfix", True, shown)
    await document.take(action)
    assert (document.text, await document.buffer.codes()) == (MENDED, [])


async def test_a_guess_is_not_preferred_and_is_placed_after_wide_characters(editor):
    line = 'OpName %main "\U0001f600" OpName %summ "s"\n'
    document = Acting(editor, VALID.replace("%void =", line + "%void ="))
    action = (await document.actions("OpName"))["Change to '%sum'"]
    assert not action.is_preferred
    await document.take(action)
    assert line.replace("%summ", "%sum") in document.text


async def test_a_fix_goes_into_its_own_module(editor):
    document = Acting(editor, VALID + HEADER + WIDE)
    await document.take((await document.actions("64 1"))["Add the capability 'Int64'"])
    assert document.text == VALID + HEADER + MENDED


async def test_fix_all_covers_every_module_once_it_is_chosen(editor):
    document = Acting(editor, WIDE + HEADER + WIDE)
    [action] = (await document.actions("OpReturn", only=[types.CodeActionKind.SourceFixAll])).values()
    assert (action.title, action.edit) == (FIX_ALL, None)
    await document.take(action)
    assert document.text == MENDED + HEADER + MENDED


async def test_an_action_for_an_older_text_is_refused(editor):
    document = Acting(editor, WIDE)
    action = (await document.actions("64 1"))[FIX_ALL]
    document.apply([((0, 0, 0, 0), "\n")])
    with pytest.raises(JsonRpcException, match="has changed"):
        await document.take(action)


async def test_only_the_kinds_asked_for(editor):
    document = Acting(editor, NUMERIC.replace("%one %one", "%one %onee"))
    printing = "Print '%sum' with debug printf"
    assert list(await document.actions("%sum", only=["refactor"])) == [printing, NAME_IDS]
    assert list(await document.actions("%sum", only=["quickfix"])) == ["Change to '%one'", "Remove '%sum'"]
    assert list(await document.actions("OpReturn")) == []
    assert await document.actions("%sum", only=["refactor"], trigger=types.CodeActionTriggerKind.Automatic) == {}


async def test_friendly_names(editor):
    document = Acting(editor, NUMERIC)
    await document.take((await document.actions("%7"))[NAME_IDS])
    assert document.text == VALID.replace("%u32", "%uint")
    assert binary_of(document.text) == binary_of(NUMERIC)


async def test_ids_of_a_binary_keep_their_numbers_under_friendly_names(editor, tmp_path):
    path = tmp_path / "a.spv"
    path.write_bytes(binary_of(VALID.replace("%sum", "%40"), preserve_numeric_ids=True))
    opened = await ask(editor, "openBinary", uri=path.as_uri())
    document = Acting(editor, opened.text, path.as_uri())
    line = document.place_of("OpTypeVoid")[0]
    document.apply([((line, 0, line, 0), 'OpName %40 "sum"\n')])
    await document.take((await document.actions("%40 ="))[NAME_IDS])
    assert "%sum = OpIAdd" in document.text
    await ask(editor, "saveBinary", uri=path.as_uri(), text=document.text, revision=opened.revision)
    assert "%40 = OpIAdd" in disassemble(path.read_bytes(), bundled_grammar(), Style(raw_id=True)).text


async def test_ids_that_keep_their_numbers_keep_their_names(editor):
    assert NAME_IDS not in await Acting(editor, "; spirv-ls: preserve-numeric-ids\n" + NUMERIC).actions("%7")


async def test_a_client_that_cannot_resolve_gets_the_edits_at_once(tmp_path):
    async with running(tmp_path, {"textDocument": {"codeAction": LITERALS}}) as editor:
        document = Acting(editor, WIDE)
        action = (await document.actions("64 1"))[FIX_ALL]
        assert action.edit.changes
        await document.take(action)
        assert document.text == MENDED


async def test_a_client_that_takes_only_commands_gets_none(tmp_path):
    async with running(tmp_path) as editor:
        assert await Acting(editor, WIDE).actions("64 1") == {}
