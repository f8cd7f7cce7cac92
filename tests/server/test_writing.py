"""Completion's edits, signature help, rename and format over the wire."""

import asyncio
from textwrap import indent

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from spirv_ls.ide.formatting import format_text
from tests.server.editor import PATIENCE, VALID, corners, replacing, running
from tests.server.test_binaries import CAPTURE, ask
from tests.support import binary_of

pytestmark = pytest.mark.asyncio(loop_scope="module")

OPTIONS = types.FormattingOptions(tab_size=4, insert_spaces=False)
TWO = f"; SPIR-V\n{VALID}; SPIR-V\n{VALID}"
RICH = {
    "textDocument": {
        "signatureHelp": {
            "signatureInformation": {
                "documentationFormat": ["markdown"],
                "parameterInformation": {"labelOffsetSupport": True},
            }
        },
        "rename": {"prepareSupport": True},
    },
    "workspace": {"workspaceEdit": {"documentChanges": True}},
}


def applied(text, edits):
    """Columns are in UTF-16."""
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)] + [b""]
    for edit in sorted(edits, key=lambda edit: corners(edit.range))[::-1]:
        line, start, _, end = corners(edit.range)
        lines[line] = lines[line][: 2 * start] + edit.new_text.encode("utf-16-le") + lines[line][2 * end :]
    return b"".join(lines).decode("utf-16-le")


async def signature(editor, text):
    buffer, *place = editor.open_at_cursor(text)
    return await editor.text_document_signature_help_async(types.SignatureHelpParams(buffer.id, types.Position(*place)))


async def rename(buffer, line, column, name):
    params = types.RenameParams(text_document=buffer.id, position=types.Position(line, column), new_name=name)
    return await asyncio.wait_for(buffer.editor.text_document_rename_async(params), PATIENCE)


async def formatting(buffer):
    return await buffer.editor.text_document_formatting_async(types.DocumentFormattingParams(buffer.id, OPTIONS))


async def test_completion_adds_a_capability_to_its_own_module(editor):
    head, _, tail = TWO.rpartition("OpReturn")
    text = f"{head}%x = OpDPdxFi$0 %u32 %one\nOpReturn{tail}"
    buffer, *place = editor.open_at_cursor(text)
    [edit] = (await buffer.completions(*place))["OpDPdxFine"].additional_text_edits
    assert (corners(edit.range), edit.new_text) == ((16, 0, 16, 0), "OpCapability DerivativeControl\n")


async def test_member_is_matched_by_its_name_and_written_as_its_index(editor):
    text = VALID.replace("%void = ", 'OpMemberName %s 1 "count"\n%void = ')
    text = text.replace("%procedure =", "%s = OpTypeStruct %u32 %u32\n%p = OpTypePointer Function %s\n%procedure =")
    text = text.replace("%sum =", "%v = OpVariable %p Function\n%x = OpAccessChain %q %v %cou$0\n%sum =")
    buffer, *place = editor.open_at_cursor(text)
    item = (await buffer.completions(*place))["count"]
    assert (item.filter_text, item.text_edit.new_text, item.detail) == ("%count", "%one", "%one: u32")


async def test_skeleton_for_a_client_without_snippets(tmp_path):
    async with running(tmp_path) as editor:
        item = (await editor.open("  comp").completions(0, 6))["compute"]
        text = applied("  comp", [item.text_edit, *item.additional_text_edits])
        assert (item.insert_text_format, text[:8]) == (None, "; SPIR-V")
        assert await editor.open(text).codes() == []


async def test_construct_is_a_snippet(editor):
    buffer, *place = editor.open_at_cursor(VALID.replace("OpReturn", "swi$0\nOpReturn"))
    item = next(iter((await buffer.completions(*place)).values()))
    assert (item.kind, item.insert_text_format) == (types.CompletionItemKind.Snippet, types.InsertTextFormat.Snippet)
    assert "OpSwitch ${1:%sum} %default ${2:0} %case" in item.text_edit.new_text


async def test_signature_in_plain_text(editor):
    found = await signature(editor, "OpSelectionMerge %a $0")
    parameter = found.signatures[0].parameters[found.active_parameter]
    assert parameter.label == "<Selection control>"
    assert parameter.documentation.endswith("joined by |: None, Flatten or DontFlatten")
    assert await signature(editor, "OpNop $0") is None


async def test_client_that_takes_offsets_markdown_and_versions(tmp_path):
    async with running(tmp_path, RICH) as editor:
        assert editor.served.rename_provider.prepare_provider
        [found] = (await signature(editor, "OpSelectionMerge %a $0")).signatures
        assert found.label[slice(*found.parameters[1].label)] == "Selection control"
        assert "`Flatten`" in found.parameters[1].documentation.value
        [change] = (await rename(editor.open("%a = OpLabel"), 0, 0, "b")).document_changes
        assert (change.text_document.version, change.edits[0].new_text) == (1, "%b")


async def test_prepare_and_rename_after_wide_characters(editor):
    text = 'OpEntryPoint Vertex %m "😀%a" %a\n%a = OpUndef %t ; %a\n'
    buffer = editor.open(text)

    def prepare(*place):
        return editor.text_document_prepare_rename_async(types.PrepareRenameParams(buffer.id, types.Position(*place)))

    prepared = await prepare(0, 31)
    assert (corners(prepared.range), prepared.placeholder) == ((0, 30, 0, 32), "%a")
    assert [await prepare(0, 27), await prepare(0, 2), await prepare(1, 19)] == [None] * 3
    edits = (await rename(buffer, 0, 31, "b")).changes[buffer.uri]
    assert applied(text, edits) == 'OpEntryPoint Vertex %m "😀%a" %b\n%b = OpUndef %t ; %a\n'


async def test_rename_stays_in_its_module_and_refuses_a_taken_name(editor):
    buffer = editor.open(TWO)
    edits = (await rename(buffer, 21, 1, "%unit")).changes[buffer.uri]
    assert applied(TWO, edits) == f"; SPIR-V\n{VALID}; SPIR-V\n{VALID.replace('%one', '%unit')}"
    with pytest.raises(JsonRpcException, match="'%sum' is already defined") as raised:
        await rename(buffer, 21, 1, "sum")
    assert raised.value.code == types.LSPErrorCodes.RequestFailed.value


@pytest.mark.parametrize("old", ["%one", "%longer_than_the_margin"])
@pytest.mark.parametrize("new", ["%a", "%the_first", "%also_longer_than_the_margin"])
@pytest.mark.parametrize("layout", [format_text, lambda text: indent(text, "    ")], ids=["aligned", "flush"])
async def test_rename_keeps_the_layout(editor, old, new, layout):
    text = layout(VALID.replace("%one", old))
    buffer = editor.open(text)
    edits = (await rename(buffer, 6, text.splitlines()[6].index(old), new)).changes[buffer.uri]
    assert applied(text, edits) == layout(VALID.replace("%one", new))


async def test_rename_in_a_binary_and_its_undo_leave_the_file_alone(editor, tmp_path):
    path = tmp_path / "a.spv"
    path.write_bytes(CAPTURE)
    opened = await ask(editor, "openBinary", uri=path.as_uri())
    buffer = editor.open(opened.text, path.as_uri())
    line = next(number for number, text in enumerate(opened.text.split("\n")) if "%uint_1 =" in text)
    renamed = applied(opened.text, (await rename(buffer, line, 8, "unit")).changes[buffer.uri])
    assert "%unit = " in renamed
    for text in (renamed, opened.text):
        buffer.change(replacing(0, 0, 999, 0, text))
        await ask(editor, "saveBinary", uri=buffer.uri, text=text, revision=opened.revision)
        assert path.read_bytes() == CAPTURE


async def test_format_document(editor):
    text = TWO.replace("%void =", 'OpName  %one "😀 \\"  "   ; note\n%void =').replace("\n", "\r\n")
    formatted = applied(text, await formatting(editor.open(text)))
    assert formatted == format_text(text) != text
    assert not await formatting(editor.open(formatted))


async def test_format_of_a_long_text_runs_to_its_end(editor):
    text = "OpNop\n" * 3000
    assert binary_of(formatted := applied(text, await formatting(editor.open(text)))) == binary_of(text)
    assert formatted == format_text(text)


@pytest.mark.parametrize(
    ("selection", "lines"), [((1, 3, 1, 3), [1]), ((1, 0, 3, 0), [1, 2]), ((13, 2, 15, 1), [13, 15])]
)
async def test_format_range(editor, selection, lines):
    params = types.DocumentRangeFormattingParams(editor.open(TWO).id, replacing(*selection, "").range, OPTIONS)
    assert [edit.range.start.line for edit in await editor.text_document_range_formatting_async(params)] == lines


async def test_assembly_among_other_text_is_not_formatted(editor):
    assert not await formatting(editor.open(f"[CsSpirv]\n{TWO}"))
    [message] = await editor.shown()
    assert message.startswith("Warning: Not formatted: line 1 is not SPIR-V assembly")
