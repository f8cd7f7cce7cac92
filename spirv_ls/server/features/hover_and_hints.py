"""Hover, inlay hints and the way to an id's type."""

from __future__ import annotations

from functools import partial
from weakref import WeakKeyDictionary

from lsprotocol import types

from spirv_ls.ide import navigation
from spirv_ls.ide.hover.contents import Surroundings
from spirv_ls.ide.hover.contents import hover as hover_at
from spirv_ls.ide.hover.id_numbers import Numbering
from spirv_ls.ide.inlay_hints import hints
from spirv_ls.ide.types_and_calls import type_name
from spirv_ls.server.documents import Document, Part
from spirv_ls.server.features.requests import at_once_if_small, lines_in, parts_of, supported
from spirv_ls.server.features.source_files import file_finder
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.steps import Steps
from spirv_ls.syntax.scanner import Span

_numberings: WeakKeyDictionary[Document, Numbering] = WeakKeyDictionary()  # of the module last hovered in each


def hover(ls: Session, params: types.HoverParams) -> Steps[Json | None]:
    part = ls.part_at(params.text_document.uri, params.position)
    if part is None:
        return None
    formats = supported(ls, "text_document.hover.content_format") or ()  # the client's favourite first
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
    return (yield from at_once_if_small(_inlay_hints(ls, params), params.range))


def _inlay_hints(ls: Session, params: types.InlayHintParams) -> Steps[list[Json]]:
    listed = []
    for part in parts_of(ls, params.text_document):
        kinds, find_file = part.module.settings.inlay, file_finder(ls, part.document)
        for hint in (yield from hints(part.module, *lines_in(part, params.range), kinds, find_file)):
            position = part.positions.range(Span(hint.line, hint.column, hint.line, hint.column))["start"]
            kind = {"kind": types.InlayHintKind.Parameter.value} if hint.precedes else {}
            padding = "paddingRight" if hint.precedes else "paddingLeft"
            listed.append({"position": position, "label": hint.text, padding: True, **kind})
            yield
    return listed


def type_definition(ls: Session, params: types.TypeDefinitionParams) -> list[Json] | None:
    part = ls.part_at(params.text_document.uri, params.position)
    name = navigation.id_at(part.module, *part.positions.place(params.position)) if part else None
    if part is None or name is None or (found := type_name(part.module, name)) is None:
        return None
    return [part.location(span) for span in navigation.definitions(part.module, found)] or None
