"""The completion request."""

from __future__ import annotations

from functools import cache

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from spirv_ls.ide.completion.complete import complete, word_end
from spirv_ls.ide.completion.items import Category
from spirv_ls.model.sorts import Sort
from spirv_ls.server.features.requests import supported
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session

OPTIONS = types.CompletionOptions(trigger_characters=["%", "|", '"'])

_KINDS = {
    Category.OPCODE: Kind.Keyword.value,
    Category.ENUMERANT: Kind.EnumMember.value,
    Category.MEMBER: Kind.Field.value,
    Category.SNIPPET: Kind.Snippet.value,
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
    part = ls.part_at(params.text_document.uri, params.position)
    if part is None:
        return None
    span, items, is_partial = complete(part.module, *part.positions.place(params.position))
    takes = _item_capabilities(ls.client_capabilities)
    inserted = part.positions.range(span)
    ranges: Json = {"range": inserted}
    if takes.insert_replace_support and (end := word_end(part.module, span)) > span.end_column:
        ranges = {"insert": inserted, "replace": part.positions.range(span._replace(end_column=end))}
    modes = takes.insert_text_mode_support.value_set if takes.insert_text_mode_support else ()
    # A client that lists no kinds knows only the first ones.
    knows_all_kinds = supported(ls, "text_document.completion.completion_item_kind.value_set")
    kinds = {
        key: kind if knows_all_kinds or kind <= Kind.Reference else Kind.Value.value for key, kind in _KINDS.items()
    }
    range_of = cache(part.positions.range)
    listed = []
    for rank, (label, category, detail, snippet, text, edits, key, summary) in enumerate(items):
        edit = {**ranges, "newText": text or label}
        item: Json = {
            "label": label,
            "kind": kinds[category],
            "detail": detail,
            "sortText": f"{rank:04}",
            "textEdit": edit,
        }
        # A snippet that adds nothing would still count as a change, and use up the Enter that follows a whole word.
        if snippet and snippet != label and takes.snippet_support:
            edit["newText"] = snippet
            item["insertTextFormat"] = types.InsertTextFormat.Snippet.value
        if edit["newText"] != label:
            item["filterText"] = key or label
        if summary:
            item["documentation"] = summary
        if edits:
            item["additionalTextEdits"] = [{"range": range_of(each.span), "newText": each.text} for each in edits]
            if takes.label_details_support:  # VS Code shows `detail` only on the chosen item
                item["labelDetails"] = {"description": detail}
        if category is Category.SNIPPET and types.InsertTextMode.AsIs in modes:
            item["insertTextMode"] = types.InsertTextMode.AsIs.value
        listed.append(item)
    return {"isIncomplete": is_partial, "items": listed}


def _item_capabilities(capabilities: types.ClientCapabilities) -> types.ClientCompletionItemOptions:
    completion = capabilities.text_document.completion if capabilities.text_document else None
    return (completion.completion_item if completion else None) or types.ClientCompletionItemOptions()
