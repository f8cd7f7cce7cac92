import asyncio

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from benchmarks.modules import many_functions
from tests.ide.support import SHADER, place_of
from tests.server.editor import VALID, corners, replacing, running
from tests.support import binary_of
from tests.tools import with_links

pytestmark = pytest.mark.asyncio(loop_scope="module")

EVERYTHING = types.Range(types.Position(0, 0), types.Position(9999, 0))
RICH = {
    "experimental": {"commands": {"commands": ["spirv-ls.showGraph", "spirv-ls.showReferences"]}},
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True, "symbolKind": {"valueSet": [*range(1, 27)]}},
        "foldingRange": {"rangeLimit": 7, "lineFoldingOnly": True},
    },
    "workspace": {"inlayHint": {"refreshSupport": True}},
}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def rich(tmp_path_factory):
    """An editor that takes everything, with a workspace folder."""
    root = tmp_path_factory.mktemp("reading") / "workspace"
    root.mkdir()
    async with running(root.parent / "cache", RICH, root_uri=root.as_uri()) as editor:
        editor.root, editor.refreshed = root, asyncio.Event()
        editor.feature(types.WORKSPACE_INLAY_HINT_REFRESH)(lambda _: editor.refreshed.set())
        yield editor


def at(marked, text=SHADER):
    return types.Position(*place_of(marked, text))


async def hover(buffer, position):
    return await buffer.editor.text_document_hover_async(types.HoverParams(buffer.id, position))


async def hints(buffer):
    return await buffer.editor.text_document_inlay_hint_async(types.InlayHintParams(buffer.id, EVERYTHING))


async def graph(buffer, **params):
    params = {"textDocument": {"uri": buffer.uri}, **params}
    return await buffer.editor.protocol.send_request_async("spirv-ls/controlFlowGraph", params)


async def jump(buffer, position):
    found = await buffer.editor.text_document_definition_async(types.DefinitionParams(buffer.id, position))
    return found and (found[0].uri, found[0].range.start.line)


async def test_hover_is_markdown_only_if_the_client_takes_it(editor, rich):
    plain, marked = [await hover(each.open(SHADER), at("%co$0unt = ")) for each in (editor, rich)]
    assert (plain.contents.kind.value, marked.contents.kind.value) == ("plaintext", "markdown")
    assert "Type: i32" in plain.contents.value and "Type: `i32`" in marked.contents.value
    assert corners(plain.range) == (38, 0, 38, 6)


async def test_hover_in_a_binary_gives_the_binarys_own_number(editor, tmp_path):
    path = tmp_path / "a.spv"
    path.write_bytes(binary_of("%70 = OpTypeBool", preserve_numeric_ids=True))
    opened = await editor.protocol.send_request_async("spirv-ls/openBinary", {"uri": path.as_uri()})
    found = await hover(editor.open(opened.text, path.as_uri()), at("$0%bool", opened.text))
    assert "id 70 in the binary" in found.contents.value
    found = await hover(editor.open(opened.text), at("$0%bool", opened.text))
    assert "assembling would make it id 1" in found.contents.value


async def test_an_opened_binary_has_no_unused_id_hints(editor, tmp_path):
    (tmp_path / "a.spv").write_bytes(binary_of(VALID))
    assert [
        len(await each.diagnostics(hints=True))
        for each in (editor.open(VALID), editor.open(VALID, (tmp_path / "a.spv").as_uri()))
    ] == [1, 0]


async def test_hints_follow_their_switches(rich):
    buffer = rich.open(SHADER)
    found = {hint.label: hint for hint in await hints(buffer)}
    assert found["u.count"].position == at("%p_int %u %2$0") and "base:" not in found
    rich.configure({"spirv-ls": {"inlayMembers": False, "inlayOperands": True}})
    await asyncio.wait_for(rich.refreshed.wait(), 30)
    labels = [hint.label for hint in await hints(buffer)]
    rich.configure({"spirv-ls": {"inlayMembers": True, "inlayOperands": False}})
    assert "base:" in labels and "u.count" not in labels


async def test_the_jump_goes_to_the_file_or_else_the_embedded_source(rich):
    buffer = rich.open_file(rich.root / "jump" / "a.spvasm", SHADER)
    assert await jump(buffer, at("$0OpLine")) == (buffer.uri, 8)
    source = rich.root / "jump" / "a.comp"
    source.write_text("\n\n  count = twice(count);\n")
    assert await jump(buffer, at("$0OpLine")) == (source.as_uri(), 2)
    assert f"[open]({source.as_uri()}#L3)" in (await hover(buffer, at("$0OpLine"))).contents.value


@pytest.mark.parametrize(
    "named", ["../outside.txt", "{outside}", *with_links("link.txt"), "folder", "..\\\\outside.txt", ""]
)
async def test_debug_paths_do_not_lead_out_of_the_workspace(rich, named):
    outside = rich.root.parent / "outside.txt"
    outside.write_text("private\n")
    (rich.root / "inside.txt").write_text("public\n")
    (rich.root / "folder").mkdir(exist_ok=True)
    if named == "link.txt":
        (rich.root / "link.txt").symlink_to(outside)
    named = named.format(outside=outside.as_posix())
    text = f'%a = OpString "{named}"\n%b = OpString "inside.txt"\nOpLine %a 1 1\nOpLine %b 1 1'
    buffer = rich.open_file(rich.root / "paths.spvasm", text)
    assert [hint.label for hint in await hints(buffer)] == ["inside.txt:1  public"]
    assert await jump(buffer, types.Position(2, 0)) is None


async def test_the_outline_is_nested_only_if_the_client_takes_it(editor, rich):
    flat, nested = [
        await each.text_document_document_symbol_async(types.DocumentSymbolParams(each.open(SHADER).id))
        for each in (editor, rich)
    ]
    assert (flat[-1].name, flat[-1].container_name) == ("%start", "%9 twice")
    assert max(symbol.kind for symbol in flat) <= types.SymbolKind.Array
    assert (nested[-1].name, nested[-1].detail, nested[-1].children[0].name) == ("%9 twice", "fn(i32) -> i32", "%start")
    _, loop, done = nested[-2].children
    assert [done.name, *(block.name for block in loop.children)] == ["%done", "%body", "%join", "%next"]


async def test_workspace_symbols_come_from_open_and_closed_files(rich):
    async def search():
        found = await rich.workspace_symbol_async(types.WorkspaceSymbolParams("blur"))
        return [(each.name, each.location.uri.rpartition("/")[2], each.location.range.start.line) for each in found]

    (rich.root / "closed.spvasm").write_text(VALID.replace("%main", "%blur"))
    rich.open_file(rich.root / "open.spvasm", VALID.replace("%one", "%blur_radius"))
    assert await search() == [("%blur", "closed.spvasm", 8), ("%blur_radius", "open.spvasm", 6)]
    (rich.root / "closed.spvasm").write_text(VALID)
    assert await search() == [("%blur_radius", "open.spvasm", 6)]


async def test_folds_keep_to_the_clients_limit(editor, rich):
    every, limited = [
        await each.text_document_folding_range_async(types.FoldingRangeParams(each.open(SHADER).id))
        for each in (editor, rich)
    ]
    assert (len(every), len(limited)) == (10, 7)
    assert [(fold.start_line, fold.end_line, fold.end_character) for fold in limited[-1:]] == [(59, 64, None)]


async def test_selection_ranges(editor):
    params = types.SelectionRangeParams(editor.open(SHADER).id, [at("OpLoad %i$0nt")])
    (found,) = await editor.text_document_selection_range_async(params)
    assert (corners(found.range), corners(found.parent.range)) == ((38, 16, 38, 20), (38, 9, 38, 26))


async def test_type_definition(editor):
    params = types.TypeDefinitionParams(editor.open(SHADER).id, at("%p_int $0%u"))
    (found,) = await editor.text_document_type_definition_async(params)
    assert found.range.start == at("$0%Params = ")


async def test_call_hierarchy(editor):
    params = types.CallHierarchyPrepareParams(editor.open(SHADER).id, at("$0%9 = "))
    (twice,) = await editor.text_document_prepare_call_hierarchy_async(params)
    (caller,) = await editor.call_hierarchy_incoming_calls_async(types.CallHierarchyIncomingCallsParams(twice))
    (callee,) = await editor.call_hierarchy_outgoing_calls_async(types.CallHierarchyOutgoingCallsParams(caller.from_))
    assert (caller.from_.name, len(caller.from_ranges), callee.to) == ("%main", 2, twice)


async def test_a_lens_leads_to_the_graph(rich):
    buffer = rich.open(SHADER)
    lenses = [lens.command for lens in await rich.text_document_code_lens_async(types.CodeLensParams(buffer.id))]
    assert [(lens.title, lens.command) for lens in lenses[2:]] == [
        ("3 references", "spirv-ls.showReferences"),
        ("control-flow graph", "spirv-ls.showGraph"),
    ]
    found = await graph(buffer, position=lenses[3].arguments[1])
    assert (found.function, found.blocks[0].label, found.blocks[0].role) == ("%9", "%start", "entry")


async def test_the_graph_request_by_name_by_default_and_with_bad_parameters(editor):
    buffer = editor.open(SHADER)
    assert (await graph(buffer, function="9")).function == "%9"
    assert await graph(buffer, function="%int") is None
    assert [edge.kind for edge in (await graph(buffer)).edges[:3]] == ["branch", "merge", "continue"]
    for bad in ({"function": 3}, {"position": {"line": -1, "character": 0}}, {"position": "here"}):
        with pytest.raises(JsonRpcException) as refusal:
            await graph(buffer, **bad)
        assert refusal.value.code == types.ErrorCodes.InvalidParams


async def test_tokens_count_columns_as_the_client_does(editor):
    buffer = editor.open('%a = OpString "😀" %b = OpTypeBool\nOpName %b "b"')
    legend = editor.served.semantic_tokens_provider.legend.token_types
    string, kind = legend.index("string"), legend.index("type")
    full = await editor.text_document_semantic_tokens_full_async(types.SemanticTokensParams(buffer.id))
    assert list(full.data) == [0, 0, 2, string, 1, 0, 19, 2, kind, 1, 1, 7, 2, kind, 0]
    second = types.SemanticTokensRangeParams(buffer.id, types.Range(types.Position(1, 0), types.Position(2, 0)))
    assert list((await editor.text_document_semantic_tokens_range_async(second)).data) == [1, 7, 2, kind, 0]


async def test_the_second_module_of_a_file_is_read_by_itself(editor):
    first = "; SPIR-V\n" + VALID
    text = first + "; SPIR-V\n" + SHADER
    buffer = editor.open(text)
    assert "make it id 3" in (await hover(buffer, at("$0%u = ", text))).contents.value
    assert {hint.label: hint.position for hint in await hints(buffer)}["u.count"] == at("%p_int %u %2$0", text)
    found = await graph(buffer, position={"line": at("$0%loop = ", text).line, "character": 0})
    assert found.blocks[1].range.start.line == at("$0%loop = ", text).line


async def test_an_edit_outdates_a_long_request(editor):
    buffer = editor.open(many_functions(10_000))
    answer = editor.protocol.send_request(
        types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensParams(buffer.id)
    )
    buffer.change(replacing(5, 0, 5, 0, " "))
    with pytest.raises(JsonRpcException) as refusal:
        await asyncio.wrap_future(answer)
    assert refusal.value.code == types.LSPErrorCodes.ContentModified


async def test_hover_does_not_wait_for_diagnostics(editor):
    text = many_functions(20_000)
    buffer = editor.open(text)
    assert "assembling would make it id" in (await hover(buffer, at("$0%call_0 = ", text))).contents.value
    assert editor.published[buffer.uri].empty()
