"""Requests for definitions, references and highlights."""

from __future__ import annotations

from lsprotocol import types

from spirv_ls.ide import navigation
from spirv_ls.server.documents import Document
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session

_Params = types.DefinitionParams | types.ReferenceParams | types.DocumentHighlightParams


def _id_at(ls: Session, params: _Params) -> tuple[Document, str] | None:
    document = ls.documents.get(params.text_document.uri)
    name = navigation.id_at(document.module, *document.positions.place(params.position)) if document else None
    return (document, name) if document and name else None


def definition(ls: Session, params: types.DefinitionParams) -> list[Json] | None:
    if (found := _id_at(ls, params)) is None:
        return None
    document, name = found
    return [document.location(span) for span in navigation.definitions(document.module, name)] or None


def references(ls: Session, params: types.ReferenceParams) -> list[Json] | None:
    if (found := _id_at(ls, params)) is None:
        return None
    document, name = found
    return [
        document.location(span)
        for span, is_definition in navigation.references(document.module, name)
        if params.context.include_declaration or not is_definition
    ]


def highlight(ls: Session, params: types.DocumentHighlightParams) -> list[Json] | None:
    if (found := _id_at(ls, params)) is None:
        return None
    document, name = found
    kinds = {True: types.DocumentHighlightKind.Write.value, False: types.DocumentHighlightKind.Read.value}
    return [
        {"range": document.positions.range(span), "kind": kinds[is_definition]}
        for span, is_definition in navigation.highlights(document.module, name, params.position.line)
    ]
