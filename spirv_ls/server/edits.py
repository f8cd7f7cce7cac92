"""Edits to a document, in the form that the client takes."""

from __future__ import annotations

from spirv_ls.server.documents import Document
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session


def workspace_edit(ls: Session, document: Document, edits: list[Json]) -> Json:
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes:
        # With the version, the editor refuses the edits if the text has moved on.
        versioned = {"uri": document.uri, "version": document.version}
        return {"documentChanges": [{"textDocument": versioned, "edits": edits}]}
    return {"changes": {document.uri: edits}}
