"""Symbols, folds and selections."""

import json
from collections.abc import Collection

from lsprotocol import types
from lsprotocol.types import SymbolKind as Kind

from spirv_ls.ide.outline.ranges import folds, selections
from spirv_ls.ide.outline.symbols import Category, Symbol, outline
from spirv_ls.server.documents import Part
from spirv_ls.server.jobs import Written
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.steps import Steps

_MOST_SELECTIONS = 100  # each holds the next, and JSON cannot nest without end
# Each has a second kind for clients that know only those of the protocol's first version.
_KINDS = {
    Category.SECTION: (Kind.Namespace, Kind.Namespace),
    Category.ENTRY_POINT: (Kind.Interface, Kind.Interface),
    Category.TYPE: (Kind.TypeParameter, Kind.Class),
    Category.STRUCT: (Kind.Struct, Kind.Class),
    Category.CONSTANT: (Kind.Constant, Kind.Constant),
    Category.VARIABLE: (Kind.Variable, Kind.Variable),
    Category.FUNCTION: (Kind.Function, Kind.Function),
    Category.BLOCK: (Kind.Key, Kind.Field),
}
# "Fold all comments" then puts the debug information away.
_FOLD_KINDS = {"section": "region", "debug": "comment", "string": "comment"}
_FOLD_PRIORITY = ("section", "function", "string", "construct", "debug")


def document_symbols(ls: Session, params: types.DocumentSymbolParams) -> Steps[Written]:
    is_nested = ls.supported("text_document.document_symbol.hierarchical_document_symbol_support")
    kinds = symbol_kinds(ls.supported("text_document.document_symbol.symbol_kind.value_set"))
    listed: list[str] = []
    for part in ls.parts_of(params.text_document.uri):
        for symbol in (yield from outline(part.module)):
            texts, depth = [], -2
            for each in (symbol, *symbol.children):
                kind, container = kinds[each.category], None if each is symbol else symbol.name
                if is_nested:  # a symbol's JSON stays open until a symbol comes that is not inside it
                    closed, depth = depth, -1 if each is symbol else each.depth
                    closing = "]}" * (closed - depth + 1)
                    opening = json.dumps(described(part, each, kind)).removesuffix("}") + ',"children":['
                    texts.append(f"{closing},{opening}" if closing else opening)
                else:
                    listed.append(json.dumps(_flat(part, each, kind, container)))
                yield
            if is_nested:
                listed.append("".join(texts) + "]}" * (depth + 2))
            symbol.children.clear()  # freeing the whole outline at once would delay an edit
    return Written(f"[{','.join(listed)}]")


def described(part: Part, symbol: Symbol, kind: int) -> Json:
    ranges = {"range": part.positions.range(symbol.span), "selectionRange": part.positions.range(symbol.name_span)}
    return {"name": symbol.name, "detail": symbol.detail, "kind": kind, **ranges}


def _flat(part: Part, symbol: Symbol, kind: int, container: str | None) -> Json:
    found = {"name": symbol.name, "kind": kind, "location": part.location(symbol.span)}
    return found | {"containerName": container} if container else found


def symbol_kinds(known: Collection[int] | None) -> dict[Category, int]:
    return {category: (best if best in (known or ()) else old).value for category, (best, old) in _KINDS.items()}


def folding_ranges(ls: Session, params: types.FoldingRangeParams) -> Steps[list[Json]]:
    """Always of whole lines. Past the client's limit, the least useful kinds are dropped first."""
    by_kind: dict[str, list[Json]] = {kind: [] for kind in _FOLD_PRIORITY}
    for part in ls.parts_of(params.text_document.uri):
        for first, last, kind in (yield from folds(part.module)):
            named = {"kind": _FOLD_KINDS[kind]} if kind in _FOLD_KINDS else {}
            by_kind[kind].append({"startLine": part.first_line + first, "endLine": part.first_line + last, **named})
            yield
    listed = [fold for found in by_kind.values() for fold in found]
    most = ls.supported("text_document.folding_range.range_limit")
    return sorted(listed[:most], key=lambda fold: fold["startLine"])


def selection_ranges(ls: Session, params: types.SelectionRangeParams) -> Steps[list[Json] | None]:
    listed = []
    for position in params.positions:
        part = ls.part_at(params.text_document.uri, position)
        if part is None:
            return None
        spans = yield from selections(part.module, *part.positions.place(position))
        chain: Json = {}
        for span in (spans[:-2][:_MOST_SELECTIONS] + spans[-2:])[::-1]:
            chain = {"range": part.positions.range(span), **({"parent": chain} if chain else {})}
        listed.append(chain)
    return listed
