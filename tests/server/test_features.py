"""Diagnostics, navigation and completion over the wire."""

import pytest
from lsprotocol import types

from tests.server.editor import VALID, corners, replacing, running
from tests.tools import EXAMPLES

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_error_appears_and_goes(editor):
    buffer = editor.open(VALID)
    assert await buffer.diagnostics() == []
    buffer.change(replacing(10, 19, 10, 23, "%oen"))
    [found] = await buffer.diagnostics()
    assert (found.code, found.source, found.severity) == ("undefined-id", "spirv-ls", types.DiagnosticSeverity.Error)
    assert corners(found.range) == (10, 19, 10, 23)
    assert "'%one'" in found.message
    buffer.change(replacing(10, 19, 10, 23, "%one"))
    assert await buffer.diagnostics() == []


async def test_unchanged_diagnostics_are_published_for_each_version(editor):
    buffer = editor.open(VALID)
    for version, changes in enumerate([[replacing(13, 0, 13, 0, "; a")], [replacing(0, 0, 0, 0, "")], []], 1):
        published = await buffer.published()
        assert (published.version, [found for found in published.diagnostics if not found.tags]) == (version, [])
        buffer.change(*changes)
    assert (await buffer.published()).version == 4


async def test_all_errors_come_at_once_and_a_duplicate_points_to_the_first(editor):
    buffer = editor.open(VALID.replace("OpReturn", "%sum = OpNot %u32 %one\n%a = OpNto %u32 %one\nOpReturn"))
    duplicate, misspelt = await buffer.diagnostics()
    assert (duplicate.code, corners(duplicate.range)) == ("duplicate-id", (11, 0, 11, 4))
    assert duplicate.related_information[0].location.uri == buffer.uri
    assert corners(duplicate.related_information[0].location.range) == (10, 0, 10, 4)
    assert corners(misspelt.range) == (12, 5, 12, 10)


@pytest.mark.parametrize(("errors", "last"), [(500, "undefined-id"), (600, "too-many-diagnostics")])
async def test_at_most_500_are_published(editor, errors, last):
    body = "".join(f"%r{n} = OpNot %u32 %missing\n" for n in range(errors))
    found = await editor.open(VALID.replace("OpReturn", body + "OpReturn")).diagnostics()
    assert (len(found), found[-1].code) == (500, last)
    assert errors == 500 or found[-1].message.startswith("101 more")


async def test_closing_clears_diagnostics_and_forgets_the_document(editor):
    buffer = editor.open(VALID + "nonsense")
    assert await buffer.diagnostics()
    editor.close(buffer.uri)
    assert not (await buffer.published()).diagnostics
    buffer.change(replacing(0, 0, 0, 0, " "))
    assert await buffer.definition(10, 20) == []


async def test_each_open_document_gets_its_own_diagnostics(editor):
    long = "".join(f"%r{n} = OpNot %u32 %one\n" for n in range(3000))
    slow = editor.open(VALID.replace("OpReturn", long + "OpReturn"))
    quick = editor.open(VALID.replace("%one %one", "%one %two"))
    slow.change(replacing(10, 19, 10, 23, "%x"), replacing(11, 17, 11, 21, "%y"))
    assert await slow.codes() == ["undefined-id"] * 2
    assert await quick.codes() == ["undefined-id"]


@pytest.mark.parametrize("damage", ["", 'OpName %one "unclosed\n', "%x = = OpWhat\n"])
async def test_navigation(editor, damage):
    buffer = editor.open(VALID + '; %one\nOpName %u32 "%one"\n' + damage.replace("%one", "%u32"))
    definition, uses = (6, 0, 6, 4), [(10, 19, 10, 23), (10, 24, 10, 28)]
    assert await buffer.definition(10, 28) == [definition]
    assert await buffer.references(10, 19) == [definition, *uses]
    assert await buffer.references(6, 2, with_definition=False) == uses
    assert await buffer.highlights(6, 4) == [(definition, "Write"), *((use, "Read") for use in uses)]
    assert await buffer.definition(13, 4) == await buffer.references(14, 15) == await buffer.highlights(0, 3) == []


async def test_every_id_of_the_example_leads_to_its_definition(editor):
    text = (EXAMPLES / "double.spvasm").read_text()
    buffer, lines = editor.open(text), text.split("\n")
    for number, line in enumerate(lines):
        for word in (word for word in line.split() if word[0] == "%"):
            [(found, start, _, end)] = await buffer.definition(number, f"{line} ".index(f"{word} ") + len(word))
            assert lines[found][start : end + 2] == f"{word} ="


async def complete(editor, text):
    buffer, line, column = editor.open_at_cursor(text)
    return await buffer.completions(line, column)


async def test_opcode_snippet(editor):
    item = (await complete(editor, "  OpSto$0"))["OpStore"]
    assert item.insert_text_format == types.InsertTextFormat.Snippet
    assert item.text_edit.new_text == "OpStore ${1:%pointer} ${2:%object}"
    assert corners(item.text_edit.range) == (0, 2, 0, 7)


async def test_completing_inside_a_word_can_replace_it(editor):
    edit = (await complete(editor, "OpStore %p %v Volatile|No$0ne|Aligned 4"))["Nontemporal"].text_edit
    assert (corners(edit.insert), corners(edit.replace)) == ((0, 23, 0, 25), (0, 23, 0, 27))


async def test_client_without_snippets_gets_plain_names(tmp_path):
    async with running(tmp_path) as editor:
        assert editor.served.position_encoding == "utf-16"
        item = (await complete(editor, "OpSto$0"))["OpStore"]
        assert (item.text_edit.new_text, item.insert_text_format) == ("OpStore", None)
        assert corners((await complete(editor, "OpSto$0re"))["OpStore"].text_edit.range) == (0, 0, 0, 5)


@pytest.mark.parametrize(
    ("line", "best", "kind"),
    [
        ("%x = OpIAd$0", "OpIAdd", "Keyword"),
        ("%x = OpNot $0", "%u32", "Struct"),
        ("%x = OpNot %u32 %$0", "%sum", "Variable"),
        ("OpBranch $0", "%entry", "Reference"),
        ("OpDecorate %x BuiltIn Posi$0", "Position", "EnumMember"),
        ('%set = OpExtInstImport "GLSL.std.450"\n%x = OpExtInst %u32 %set UMi$0', "UMin", "Keyword"),
        ("%x = OpFunctionCall %void %main\nOpRet$0", "OpReturn", "Keyword"),
    ],
)
async def test_best_completion(editor, line, best, kind):
    item = next(iter((await complete(editor, VALID.replace("OpReturn", line + "\nOpReturn"))).values()))
    assert (item.label, item.kind) == (best, types.CompletionItemKind[kind])


@pytest.mark.parametrize("text", ["; Op$0", 'OpName %a "Op$0"'])
async def test_no_completion_in_comments_and_strings(editor, text):
    assert await complete(editor, text) == {}
