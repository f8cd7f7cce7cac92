"""Requests that help with typing: completion, signature help and formatting."""

from functools import cache

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from spirv_ls.ide.aligning import alignment_edits
from spirv_ls.ide.completion.complete import complete, word_end
from spirv_ls.ide.completion.items import Category
from spirv_ls.ide.formatting import blank_edits
from spirv_ls.ide.signature_help import signature_at
from spirv_ls.model.sorts import Sort
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.steps import Steps
from spirv_ls.syntax.foreign import host_line, other_text_at
from spirv_ls.syntax.scanner import Lines

_KINDS = {
    Category.OPCODE: Kind.Keyword,
    Category.ENUMERANT: Kind.EnumMember,
    Category.MEMBER: Kind.Field,
    Category.SNIPPET: Kind.Snippet,
    Sort.TYPE: Kind.Struct,
    Sort.CONSTANT: Kind.Constant,
    Sort.VALUE: Kind.Variable,
    Sort.LABEL: Kind.Reference,
    Sort.FUNCTION: Kind.Function,
    Sort.IMPORT: Kind.Module,
    Sort.STRING: Kind.Text,
    Sort.OTHER: Kind.Value,
}


def completion(ls: Session, params: types.CompletionParams) -> Json | None:
    part = ls.part_at(params.text_document.uri, params.position)
    if part is None:
        return None
    span, items, is_partial = complete(part.module, *part.positions.place(params.position))
    takes = ls.supported("text_document.completion.completion_item") or types.ClientCompletionItemOptions()
    inserted = part.positions.range(span)
    ranges: Json = {"range": inserted}
    if takes.insert_replace_support and (end := word_end(part.module, span)) > span.end_column:
        ranges = {"insert": inserted, "replace": part.positions.range(span._replace(end_column=end))}
    modes = takes.insert_text_mode_support.value_set if takes.insert_text_mode_support else ()
    # A client that lists no kinds knows only those of the protocol's first version.
    knows_all = ls.supported("text_document.completion.completion_item_kind.value_set")
    kinds = {key: (kind if knows_all or kind <= Kind.Reference else Kind.Value).value for key, kind in _KINDS.items()}
    range_of = cache(part.positions.range)
    listed = []
    for rank, (label, category, detail, snippet, text, edits, key, summary) in enumerate(items):
        edit = {**ranges, "newText": text or label}
        item = {"label": label, "kind": kinds[category], "detail": detail, "sortText": f"{rank:04}", "textEdit": edit}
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


def signature_help(ls: Session, params: types.SignatureHelpParams) -> Json | None:
    part = ls.part_at(params.text_document.uri, params.position)
    found = signature_at(part.module, *part.positions.place(params.position)) if part else None
    if found is None:
        return None
    options = "text_document.signature_help.signature_information"
    takes_offsets = ls.supported(f"{options}.parameter_information.label_offset_support")
    takes_markdown = types.MarkupKind.Markdown in (ls.supported(f"{options}.documentation_format") or ())

    def offset(index: int) -> int:
        return len(found.label[:index].encode("utf-16-le")) // 2

    def documentation(text: str) -> Json | str:
        return {"kind": types.MarkupKind.Markdown.value, "value": text} if takes_markdown else text.replace("`", "")

    def label(start: int, end: int) -> list[int] | str:
        if takes_offsets:
            return [offset(start), offset(end)]
        # The editor finds a parameter by searching the label for this text, so the brackets make it less ambiguous.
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


def format_document(ls: Session, params: types.DocumentFormattingParams) -> Steps[list[Json] | None]:
    """The editor's options, such as the size of a tab, do not apply."""
    return (yield from _format(ls, params.text_document.uri, 0, 2**31))


def format_range(ls: Session, params: types.DocumentRangeFormattingParams) -> Steps[list[Json] | None]:
    start, end = sorted([params.range.start, params.range.end])
    # A selection of whole lines ends at the start of the next.
    stop = end.line + (end.character > 0 or end.line == start.line)
    return (yield from _format(ls, params.text_document.uri, start.line, stop))


def format_on_type(ls: Session, params: types.DocumentOnTypeFormattingParams) -> list[Json] | None:
    part = ls.part_at(params.text_document.uri, params.position)
    if part is None:
        return None
    edits = alignment_edits(part.module.source, part.positions.place(params.position)[0], is_new=params.ch == "\n")
    return part.positions.edits(edits)


def _format(ls: Session, uri: str, start: int, stop: int) -> Steps[list[Json] | None]:
    if uri not in ls.documents:
        return None
    if (line := host_line(Lines(ls.documents[uri].modules.text))) is not None:
        ls.tell(types.MessageType.Warning, f"Not formatted: {other_text_at(line)}")
        return None
    edits = []
    for part in ls.documents[uri].parts:
        within = range(max(start - part.first_line, 0), stop - part.first_line)
        for of_line in blank_edits(part.module.source, within):
            edits += part.positions.edits(of_line)
            yield
    return edits
