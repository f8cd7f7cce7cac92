"""Semantic tokens."""

from __future__ import annotations

from lsprotocol import types

from spirv_ls.ide.semantic_tokens import MODIFIERS, TYPES, tokens
from spirv_ls.server.documents import Part
from spirv_ls.server.features.requests import at_once_if_small, lines_in, parts_of
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.steps import Steps

LEGEND = types.SemanticTokensLegend(TYPES, MODIFIERS)
_EVERYTHING = types.Range(types.Position(0, 0), types.Position(2**31 - 1, 0))


def full(ls: Session, params: types.SemanticTokensParams) -> Steps[Json]:
    return (yield from _encoded(parts_of(ls, params.text_document), _EVERYTHING))


def in_range(ls: Session, params: types.SemanticTokensRangeParams) -> Steps[Json]:
    return (yield from at_once_if_small(_encoded(parts_of(ls, params.text_document), params.range), params.range))


def _encoded(parts: list[Part], wanted: types.Range) -> Steps[Json]:
    """Each token is placed from the one before it."""
    data: list[int] = []
    last_line = last_column = 0
    for part in parts:
        lines = part.module.source.lines
        for found in tokens(part.module, *lines_in(part, wanted)):
            for span, kind, modifiers in found:
                line, column, _, end = span
                if not lines[line].isascii():
                    column, end = (edge["character"] for edge in part.positions.range(span).values())
                line += part.first_line
                data += (line - last_line, column - last_column * (line == last_line), end - column, kind, modifiers)
                last_line, last_column = line, column
            yield
    return {"data": data}
