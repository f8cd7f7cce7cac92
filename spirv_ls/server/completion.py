"""The completion request."""

from __future__ import annotations

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from spirv_ls.ide.completion import Category, complete
from spirv_ls.ide.slots import Sort
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session

OPTIONS = types.CompletionOptions(trigger_characters=["%", "|"])

_KINDS = {
    Category.OPCODE: Kind.Keyword.value,
    Category.ENUMERANT: Kind.EnumMember.value,
    Sort.TYPE: Kind.Struct.value,
    Sort.CONSTANT: Kind.Constant.value,
    Sort.VALUE: Kind.Variable.value,
    Sort.LABEL: Kind.Reference.value,
    Sort.FUNCTION: Kind.Function.value,
    Sort.IMPORT: Kind.Module.value,
    Sort.STRING: Kind.Text.value,
    Sort.OTHER: Kind.Value.value,
}


def completion(ls: Session, params: types.CompletionParams) -> Json | None:
    document = ls.documents.get(params.text_document.uri)
    if document is None:
        return None
    span, items, is_partial = complete(document.module, *document.positions.place(params.position))
    replaced, takes_snippets = document.positions.range(span), _takes_snippets(ls.client_capabilities)
    listed = []
    for rank, (label, category, detail, snippet) in enumerate(items):
        edit = {"range": replaced, "newText": label}
        item: Json = {
            "label": label,
            "kind": _KINDS[category],
            "detail": detail,
            "sortText": f"{rank:04}",
            "textEdit": edit,
        }
        if snippet and takes_snippets:
            edit["newText"] = snippet
            item |= {"insertTextFormat": types.InsertTextFormat.Snippet.value, "filterText": label}
        listed.append(item)
    return {"isIncomplete": is_partial, "items": listed}


def _takes_snippets(capabilities: types.ClientCapabilities) -> bool:
    completion = capabilities.text_document and capabilities.text_document.completion
    return bool(completion and completion.completion_item and completion.completion_item.snippet_support)
