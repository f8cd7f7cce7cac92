"""The requests to rename an id."""

from __future__ import annotations

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from spirv_ls.ide import navigation
from spirv_ls.ide.aligning import renaming_edit
from spirv_ls.ide.renaming import Refused, checked_name
from spirv_ls.server.edits import workspace_edit
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.steps import Steps


def prepare_rename(ls: Session, params: types.PrepareRenameParams) -> Json | None:
    part = ls.part_at(params.text_document.uri, params.position)
    if part is None:
        return None
    line, column = part.positions.place(params.position)
    name = navigation.id_at(part.module, line, column)
    for span, _ in navigation.highlights(part.module, name, line) if name else ():
        if span.line == line and span.column <= column <= span.end_column:
            return {"range": part.positions.range(span), "placeholder": name}
    return None


def rename(ls: Session, params: types.RenameParams) -> Steps[Json | None]:
    uri = params.text_document.uri
    part = ls.part_at(uri, params.position)
    old = navigation.id_at(part.module, *part.positions.place(params.position)) if part else None
    if part is None or old is None:
        return None
    binary = ls.binaries[uri].binary if uri in ls.binaries else None
    try:
        new = checked_name(part.module, old, params.new_name, keeps_number=binary is not None)
    except Refused as refusal:
        raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed.value) from None
    edits = []
    for mention, _ in navigation.references(part.module, old):
        span, text = renaming_edit(part.module.source, mention, new)
        edits.append({"range": part.positions.range(span), "newText": text})
        yield
    if binary is not None:
        binary.expect_renames(part.module.source, {old: new})
    return workspace_edit(ls, part.document, edits)
