"""Requests that explain the text to its reader: hover, inlay hints and semantic tokens."""

from functools import partial
from weakref import WeakKeyDictionary

from lsprotocol import types

from spirv_ls.ide.hover.contents import Surroundings
from spirv_ls.ide.hover.contents import hover as hover_at
from spirv_ls.ide.hover.id_numbers import Numbering
from spirv_ls.ide.inlay_hints import hints
from spirv_ls.ide.semantic_tokens import tokens
from spirv_ls.server.documents import WHOLE_TEXT, Document, Part
from spirv_ls.server.features.source_files import file_finder
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.steps import Result, Steps, finish
from spirv_ls.syntax.scanner import Span

_SCREENFUL = 200  # lines
_numberings: WeakKeyDictionary[Document, Numbering] = WeakKeyDictionary()  # of the module last hovered in each


def hover(ls: Session, params: types.HoverParams) -> Steps[Json | None]:
    part = ls.part_at(params.text_document.uri, params.position)
    if part is None:
        return None
    formats = ls.supported("text_document.hover.content_format") or ()  # the client's favourite first
    kind = next((each for each in formats if isinstance(each, types.MarkupKind)), types.MarkupKind.PlainText)
    around = Surroundings(kind is types.MarkupKind.Markdown, partial(_number, ls, part), file_finder(ls, part.document))
    found = yield from hover_at(part.module, *part.positions.place(params.position), around)
    return found and {"contents": {"kind": kind.value, "value": found.text}, "range": part.positions.range(found.span)}


def _number(ls: Session, part: Part, name: str) -> Steps[int | None]:
    if (opened := ls.binaries.get(part.document.uri)) is not None:
        return opened[1].number_of(part.module.source, name)
    numbering = _numberings.get(part.document)
    if numbering is None or numbering.module is not part.module:
        numbering = _numberings[part.document] = Numbering(part.module)
    return (yield from numbering.number(name))


def inlay_hints(ls: Session, params: types.InlayHintParams) -> Steps[list[Json]]:
    return (yield from _at_once_if_small(_inlay_hints(ls, params), params.range))


def _inlay_hints(ls: Session, params: types.InlayHintParams) -> Steps[list[Json]]:
    listed = []
    for part in ls.parts_of(params.text_document.uri):
        kinds, find_file = part.module.settings.inlay, file_finder(ls, part.document)
        for hint in (yield from hints(part.module, *_lines_in(part, params.range), kinds, find_file)):
            position = part.positions.range(Span(hint.line, hint.column, hint.line, hint.column))["start"]
            kind = {"kind": types.InlayHintKind.Parameter.value} if hint.precedes else {}
            padding = "paddingRight" if hint.precedes else "paddingLeft"
            listed.append({"position": position, "label": hint.text, padding: True, **kind})
            yield
    return listed


def all_tokens(ls: Session, params: types.SemanticTokensParams) -> Steps[Json]:
    return (yield from _encoded(ls.parts_of(params.text_document.uri), WHOLE_TEXT))


def tokens_in_range(ls: Session, params: types.SemanticTokensRangeParams) -> Steps[Json]:
    return (yield from _at_once_if_small(_encoded(ls.parts_of(params.text_document.uri), params.range), params.range))


def _encoded(parts: list[Part], wanted: types.Range) -> Steps[Json]:
    """The protocol gives each token's position relative to the one before it."""
    data: list[int] = []
    last_line = last_column = 0
    for part in parts:
        lines = part.module.source.lines
        for found in tokens(part.module, *_lines_in(part, wanted)):
            for span, kind, modifiers in found:
                line, column, _, end = span
                if not lines[line].isascii():
                    column, end = (edge["character"] for edge in part.positions.range(span).values())
                line += part.first_line
                data += (line - last_line, column - last_column * (line == last_line), end - column, kind, modifiers)
                last_line, last_column = line, column
            yield
    return {"data": data}


def _lines_in(part: Part, wanted: types.Range) -> tuple[int, int]:
    """The first and the last line of a range, as the part counts them. A range that ends at a line's start omits it."""
    last = wanted.end.line - (wanted.end.character == 0 and wanted.end.line > wanted.start.line)
    return wanted.start.line - part.first_line, last - part.first_line


def _at_once_if_small(work: Steps[Result], wanted: types.Range) -> Steps[Result]:
    """Sliced work waits for pending checks, and the lines on the screen should not have to."""
    return finish(work) if wanted.end.line - wanted.start.line <= _SCREENFUL else (yield from work)
