"""Semantic tokens: what each id is, which no pattern over the text can tell."""

from collections.abc import Iterator
from functools import cache

from spirv_ls.analysis.module import Module
from spirv_ls.ide.places import statements_on
from spirv_ls.model.sorts import Sort, sort_of
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.scanner import Span

# Themes colour `enumMember` as a constant; not all of them know `variable` with `readonly`.
TYPES = ("type", "struct", "enumMember", "variable", "parameter", "function", "label", "namespace", "string")
MODIFIERS = ("declaration", "readonly", "mutable")
_DECLARATION, _READONLY, _MUTABLE = 1, 2, 4

_BY_OPCODE = {"OpTypeStruct": "struct", "OpFunctionParameter": "parameter"}
_BY_SORT = {
    Sort.TYPE: "type",
    Sort.CONSTANT: "enumMember",
    Sort.LABEL: "label",
    Sort.FUNCTION: "function",
    Sort.IMPORT: "namespace",
    Sort.STRING: "string",
}

Token = tuple[Span, int, int]  # with its place in TYPES, and a bit for each of MODIFIERS


def tokens(module: Module, first_line: int, last_line: int) -> Iterator[list[Token]]:
    """Those of each statement in turn. An id that is not defined has none."""
    source, definitions = module.source, module.index.definitions
    for statement in statements_on(source, first_line, last_line):
        found: list[Token] = []
        for place, (word, span) in enumerate(zip(statement.words, source.spans(statement), strict=True)):
            if word in definitions and first_line <= span.line <= last_line:
                kind, modifiers = _classify(definitions[word][0].op)
                is_declared = place == 0 and word == statement.result
                found.append((span, kind, modifiers | _DECLARATION if is_declared else modifiers))
        yield found


@cache
def _classify(op: Opcode | None) -> tuple[int, int]:
    name, sort = op.name if op is not None else "", sort_of(op)
    kind = _BY_OPCODE.get(name) or _BY_SORT.get(sort, "variable")
    return TYPES.index(kind), _READONLY if sort is Sort.CONSTANT else _MUTABLE if name in VARIABLES else 0
