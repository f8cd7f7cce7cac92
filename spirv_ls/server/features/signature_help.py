"""The signature help request."""

from __future__ import annotations

from lsprotocol import types

from spirv_ls.ide.signature_help import signature_at
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session

OPTIONS = types.SignatureHelpOptions(trigger_characters=[" "], retrigger_characters=["|"])


def signature_help(ls: Session, params: types.SignatureHelpParams) -> Json | None:
    part = ls.part_at(params.text_document.uri, params.position)
    found = signature_at(part.module, *part.positions.place(params.position)) if part else None
    if found is None:
        return None
    takes = _signature_capabilities(ls.client_capabilities)
    takes_offsets = takes.parameter_information and takes.parameter_information.label_offset_support
    takes_markdown = types.MarkupKind.Markdown in (takes.documentation_format or ())

    def offset(index: int) -> int:
        return len(found.label[:index].encode("utf-16-le")) // 2

    def documentation(text: str) -> Json | str:
        return {"kind": types.MarkupKind.Markdown.value, "value": text} if takes_markdown else text.replace("`", "")

    def label(start: int, end: int) -> list[int] | str:
        if takes_offsets:
            return [offset(start), offset(end)]
        # The editor searches for the text, and with its brackets that is less often part of another's.
        is_enclosed = found.label[start - 1] + found.label[end : end + 1] in ("<>", "[]")
        return found.label[start - is_enclosed : end + is_enclosed]

    parameters = [
        {"label": label(start, end), "documentation": documentation(description)}
        for start, end, description in found.parameters
    ]
    signature = {"label": found.label, "parameters": parameters}
    if found.summary:
        signature["documentation"] = found.summary
    return {"signatures": [signature], "activeSignature": 0, "activeParameter": found.active}


def _signature_capabilities(capabilities: types.ClientCapabilities) -> types.ClientSignatureInformationOptions:
    signatures = capabilities.text_document.signature_help if capabilities.text_document else None
    return (signatures.signature_information if signatures else None) or types.ClientSignatureInformationOptions()
