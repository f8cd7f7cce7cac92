"""Edits and positions, in each encoding."""

import random
import re

import pytest
import pytest_asyncio
from lsprotocol import types

from tests.server.editor import corners, replacing, running

pytestmark = pytest.mark.asyncio(loop_scope="module")

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@pytest_asyncio.fixture(scope="module", loop_scope="module", params=CODECS)
async def shared_editor(request, tmp_path_factory):
    capabilities = {"general": {"positionEncodings": ["utf-7", request.param]}}
    async with running(tmp_path_factory.mktemp("cache"), capabilities) as editor:
        assert editor.served.position_encoding == request.param
        assert editor.served.text_document_sync.change == types.TextDocumentSyncKind.Incremental
        yield editor


def position(editor, text, offset):
    codec, unit = CODECS[editor.served.position_encoding]
    *above, line = re.split("\r\n|\r|\n", text[:offset])
    return len(above), len(line.encode(codec)) // unit


async def test_id_after_a_wide_string(editor):
    start = {"utf-8": 36, "utf-16": 33, "utf-32": 32}[editor.served.position_encoding]
    buffer = editor.open('OpEntryPoint Vertex %main "é😀x" %in\n%in = OpLabel\n')
    assert await buffer.references(1, 0) == [(0, start, 0, start + 3), (1, 0, 1, 3)]
    assert await buffer.definition(0, start) == await buffer.definition(0, start + 3) == [(1, 0, 1, 3)]
    assert await buffer.definition(0, start - 1) == []
    buffer.change(replacing(0, start + 1, 0, start + 3, "out"))
    undefined = [corners(found.range) for found in await buffer.diagnostics() if "'%out' is not def" in found.message]
    assert undefined == [(0, start, 0, start + 4)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
async def test_only_the_protocols_line_ends_end_a_line(editor, end):
    buffer = editor.open(f"; a\fb\vc\x85d\u2028e{end}%a = OpLabel{end}OpBranch %b{end}")
    buffer.change(replacing(2, 10, 2, 11, "a"))
    assert await buffer.references(1, 0) == [(1, 0, 1, 2), (2, 9, 2, 11)]


@pytest.mark.parametrize("comment", ["", '"é" '])
async def test_position_past_the_end_means_the_end(editor, comment):
    buffer = editor.open(f"%ab = OpLabel\r\nOpName {comment}%a\r\nOpBranch %a")
    buffer.change(replacing(1, 99, 1, 99, "b"), replacing(99, 0, 99, 5, "b"))
    assert [(line, end - start) for line, start, _, end in await buffer.references(99, 99)] == [(0, 3), (1, 3), (2, 3)]


async def test_changes_apply_in_order_after_a_full_text(editor):
    buffer = editor.open("OpNop\n" * 5)
    whole = types.TextDocumentContentChangeWholeDocument("%a = OpLabel")
    buffer.change(replacing(0, 0, 3, 0, ""), whole, replacing(0, 0, 0, 0, "OpBranch\n"), replacing(0, 8, 0, 8, " %a"))
    assert await buffer.references(1, 1) == [(0, 9, 0, 11), (1, 0, 1, 2)]
    buffer.change(types.TextDocumentContentChangeWholeDocument(""))
    assert await buffer.references(1, 1) == []


async def test_random_edits_leave_the_text_that_the_editor_has(editor):
    pieces = ["é", "😀", '"é😀" ', "\n", "\r\n", "\r", "\f", " ", ";", " %a ", "%a = OpLabel\n", "OpName %b ", ""]
    chance, text = random.Random(1), ""
    buffer = editor.open(text)
    for _ in range(40):
        changes = []
        for _ in range(chance.randint(1, 5)):
            offsets = [at for at in range(len(text) + 1) if text[at - 1 : at + 1] != "\r\n"]
            first = chance.randrange(len(offsets))
            start, end = offsets[first], chance.choice(offsets[first : first + 4])
            new = "".join(chance.choices(pieces, k=2))
            changes.append(replacing(*position(editor, text, start), *position(editor, text, end), new))
            text = text[:start] + new + text[end:]
        buffer.change(*changes)
        edited, fresh = await buffer.diagnostics(), await editor.open(text).diagnostics()
        assert [(found.range, found.message) for found in edited] == [(found.range, found.message) for found in fresh]
    assert edited
