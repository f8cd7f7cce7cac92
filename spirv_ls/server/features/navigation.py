"""Requests for definitions, references and highlights."""

from __future__ import annotations

from lsprotocol import types

from spirv_ls.ide import navigation
from spirv_ls.server.documents import Part
from spirv_ls.server.features.source_files import source_location
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.steps import Steps

_Params = types.DefinitionParams | types.ReferenceParams | types.DocumentHighlightParams


def _id_at(ls: Session, params: _Params) -> tuple[Part, str] | None:
    part = ls.part_at(params.text_document.uri, params.position)
    name = navigation.id_at(part.module, *part.positions.place(params.position)) if part else None
    return (part, name) if part and name else None


def definition(ls: Session, params: types.DefinitionParams) -> list[Json] | None:
    if (found := _id_at(ls, params)) is None:
        return source_location(ls, params)
    part, name = found
    return [part.location(span) for span in navigation.definitions(part.module, name)] or None


def references(ls: Session, params: types.ReferenceParams) -> Steps[list[Json] | None]:
    if (found := _id_at(ls, params)) is None:
        return None
    part, name = found
    listed = []
    for span, is_definition in navigation.references(part.module, name):
        if params.context.include_declaration or not is_definition:
            listed.append(part.location(span))
        yield
    return listed


def highlight(ls: Session, params: types.DocumentHighlightParams) -> list[Json] | None:
    if (found := _id_at(ls, params)) is None:
        return None
    part, name = found
    kinds = {True: types.DocumentHighlightKind.Write.value, False: types.DocumentHighlightKind.Read.value}
    return [
        {"range": part.positions.range(span), "kind": kinds[is_definition]}
        for span, is_definition in navigation.highlights(part.module, name, params.position.line - part.first_line)
    ]
