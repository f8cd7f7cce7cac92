"""The requests to format a document, a range or a typed line. The editor's options are not read."""

from __future__ import annotations

from lsprotocol import types

from spirv_ls.ide.aligning import alignment_edits
from spirv_ls.ide.formatting import blank_edits
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.steps import Steps
from spirv_ls.syntax.foreign import host_line, other_text_at
from spirv_ls.syntax.scanner import Lines

ON_TYPE = types.DocumentOnTypeFormattingOptions("\n", ["="])


def format_document(ls: Session, params: types.DocumentFormattingParams) -> Steps[list[Json] | None]:
    return (yield from _format(ls, params.text_document.uri, 0, 2**31))


def format_range(ls: Session, params: types.DocumentRangeFormattingParams) -> Steps[list[Json] | None]:
    start, end = sorted([params.range.start, params.range.end])
    # A selection of whole lines ends at the start of the next.
    stop = end.line + (end.character > 0 or end.line == start.line)
    return (yield from _format(ls, params.text_document.uri, start.line, stop))


def format_on_type(ls: Session, params: types.DocumentOnTypeFormattingParams) -> list[Json] | None:
    part = ls.part_at(params.text_document.uri, params.position)
    if part is None:
        return None
    edits = alignment_edits(part.module.source, part.positions.place(params.position)[0], is_new=params.ch == "\n")
    return [{"range": part.positions.range(span), "newText": text} for span, text in edits]


def _format(ls: Session, uri: str, start: int, stop: int) -> Steps[list[Json] | None]:
    if uri not in ls.documents:
        return None
    if (line := host_line(Lines(ls.documents[uri].modules.text))) is not None:
        ls.tell(types.MessageType.Warning, f"Not formatted: {other_text_at(line)}")
        return None
    edits = []
    for part in ls.documents[uri].parts:
        within = range(max(start - part.first_line, 0), stop - part.first_line)
        for of_line in blank_edits(part.module.source, within):
            edits += [{"range": part.positions.range(span), "newText": text} for span, text in of_line]
            yield
    return edits
