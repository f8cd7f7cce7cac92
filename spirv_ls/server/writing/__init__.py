"""Requests that help to write: signature help, rename and format."""

from lsprotocol import types

from spirv_ls.server.routes import Route
from spirv_ls.server.writing import formatting, renaming, signatures

ROUTES: list[Route] = [
    (types.TEXT_DOCUMENT_SIGNATURE_HELP, signatures.signature_help, signatures.OPTIONS),
    (types.TEXT_DOCUMENT_PREPARE_RENAME, renaming.prepare_rename, None),
    (types.TEXT_DOCUMENT_RENAME, renaming.rename, None),
    (types.TEXT_DOCUMENT_FORMATTING, formatting.format_document, None),
    (types.TEXT_DOCUMENT_RANGE_FORMATTING, formatting.format_range, None),
    (types.TEXT_DOCUMENT_ON_TYPE_FORMATTING, formatting.format_on_type, formatting.ON_TYPE),
]
