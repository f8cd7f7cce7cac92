"""Requests about the id at the cursor: its definition, its type, its references, and renaming it."""

from typing import Any

from lsprotocol import types

from spirv_ls.ide import navigation
from spirv_ls.ide.renaming import Refused, checked_name, renaming_edit
from spirv_ls.server.binaries import failure
from spirv_ls.server.documents import Part
from spirv_ls.server.features.source_files import source_location
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.steps import Steps


def _id_at(ls: Session, params: Any) -> tuple[Part, str] | None:
    part = ls.part_at(params.text_document.uri, params.position)
    name = navigation.id_at(part.module, *part.positions.place(params.position)) if part else None
    return (part, name) if part and name else None


def definition(ls: Session, params: types.DefinitionParams) -> list[Json] | None:
    if (found := _id_at(ls, params)) is None:
        return source_location(ls, params)
    part, name = found
    return [part.location(span) for span in navigation.definitions(part.module, name)] or None


def type_definition(ls: Session, params: types.TypeDefinitionParams) -> list[Json] | None:
    if (found := _id_at(ls, params)) is None:
        return None
    part, name = found
    spans = (
        navigation.definitions(part.module, declared) if (declared := navigation.type_name(part.module, name)) else []
    )
    return [part.location(span) for span in spans] or None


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


def prepare_rename(ls: Session, params: types.PrepareRenameParams) -> Json | None:
    if (found := _id_at(ls, params)) is None:
        return None
    part, name = found
    line, column = part.positions.place(params.position)
    for span, _ in navigation.highlights(part.module, name, line):
        if span.line == line and span.column <= column <= span.end_column:
            return {"range": part.positions.range(span), "placeholder": name}
    return None


def rename(ls: Session, params: types.RenameParams) -> Steps[Json | None]:
    if (found := _id_at(ls, params)) is None:
        return None
    (part, old), uri = found, params.text_document.uri
    binary = ls.binaries[uri].binary if uri in ls.binaries else None
    try:
        new = checked_name(part.module, old, params.new_name, keeps_number=binary is not None)
    except Refused as refusal:
        raise failure(str(refusal)) from None
    edits = []
    for mention, _ in navigation.references(part.module, old):
        edits += part.positions.edits([renaming_edit(part.module.source, mention, new)])
        yield
    if binary is not None:
        binary.expect_renames(part.module.source, {old: new})
    return ls.workspace_edit(part.document, edits)
