"""From an id to its definitions, references and type, and from a function to its callers and callees."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.engine.index import RAW_MENTIONS, id_in
from spirv_ls.ide.places import operand_span
from spirv_ls.model.functions import Function, function_around, function_named
from spirv_ls.model.indexed import mentions_by
from spirv_ls.model.types import Unknown
from spirv_ls.steps import Steps
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement, first_from, opcode_name, position_of
from spirv_ls.syntax.terminals import ID_START

# Editors ask for highlights whenever the cursor rests, and can show only a screen of them.
_HIGHLIGHT_REACH = 300
Calls = dict[Function, list[Span]]  # by the function at the other end: where the callee is named


class Occurrence(NamedTuple):
    span: Span
    is_definition: bool


def id_at(module: Module, line: int, column: int) -> str | None:
    """The id under the cursor or just before it."""
    statement = module.source.statement_at(line, column)
    if statement is not None:
        for index, span in enumerate(module.source.spans(statement)):
            if span.line == line and span.column <= column <= span.end_column and (name := _id(statement, index)):
                return name
    return None


def definitions(module: Module, name: str) -> list[Span]:
    name = module.source.id_named(name)
    if found := module.index.definitions.get(name):
        return [found.span for found in _occurrences(module, name, found) if found.is_definition]
    raw = sorted(module.index.filed.get((RAW_MENTIONS, name), ()), key=position_of)
    return [found.span for found in _occurrences(module, name, raw[:1])][:1]


def references(module: Module, name: str) -> Iterator[Occurrence]:
    """They are placed as they are taken, which must be before the next edit."""
    name = module.source.id_named(name)
    return _occurrences(module, name, module.index.mentions[name].copy())


def highlights(module: Module, name: str, line: int) -> list[Occurrence]:
    """All references, or where there are very many, those around a line."""
    mentions, statements = module.index.mentions[name], module.source.statements
    if len(mentions) <= 2 * _HIGHLIGHT_REACH:
        return list(references(module, name))
    middle = bisect_left(statements, line, key=module.source.line_of)
    nearby = statements[max(middle - _HIGHLIGHT_REACH, 0) : middle + _HIGHLIGHT_REACH]
    low, high = first_from(mentions, nearby[0].position), first_from(mentions, nearby[-1].position + 1)
    return list(_occurrences(module, name, mentions[low:high]))


def _id(statement: Statement, index: int) -> str | None:
    word = statement.words[index]
    if index == 0 and statement.result is not None:
        return statement.result
    return id_in(word) if word[0] == "%" and len(word) > 1 else None


def _occurrences(module: Module, name: str, statements: Iterable[Statement]) -> Iterator[Occurrence]:
    for statement in statements:
        spans = module.source.spans(statement)
        for index, word in enumerate(statement.words):
            if word == name or (statement.op is None and _id(statement, index) == name):
                span = spans[index]
                if len(word) > len(name) and (written := ID_START.match(module.source.lines[span.line], span.column)):
                    span = span._replace(end_line=span.line, end_column=written.end())
                yield Occurrence(span, index == 0 and statement.result == name)


def type_name(module: Module, name: str) -> str | None:
    """A value's type, or what it points to; a function's type; what a type points to or is made of."""
    facts, definition = module.facts, module.facts.definition(name)
    if definition is None:
        return None
    if opcode_name(definition) == "OpFunction":
        return definition.operand("Function Type") or None
    declared = facts.type_named(name)
    found = declared or facts.type_of(name)
    with suppress(Unknown):
        if found is not None and found.is_typed_pointer:
            return found.pointee.name
        if declared is not None and declared.has_elements:
            return declared.element.name
    return found.name if found is not None else definition.result_type


def function_at(module: Module, line: int, column: int) -> Function | None:
    """The one whose id is under the cursor, else the one that the cursor is in."""
    source = module.source
    # From the indentation before a function's first word, the statement that is meant starts further on.
    indent = len(source.lines[line]) - len(source.lines[line].lstrip(" \t"))
    statement = source.statement_at(line, max(column, indent))
    named = function_named(module, id_at(module, line, column))
    return named or (function_around(module, statement) if statement else None)


def reference_count(module: Module, function: Function) -> int:
    """As many as finding references lists, without the definition."""
    return len(module.index.mentions[function.name]) - 1


def callers(module: Module, function: Function) -> Steps[Calls]:
    found: Calls = {}
    for call in mentions_by(module, "OpFunctionCall", function.name):
        if call.operand("Function") == function.name and (caller := function_around(module, call)):
            found.setdefault(caller, []).append(operand_span(module.source, call, "Function"))
        yield
    return found


def callees(module: Module, function: Function) -> Steps[Calls]:
    found: Calls = {}
    for call in function.calls:
        if callee := function_named(module, call.operand("Function")):
            found.setdefault(callee, []).append(operand_span(module.source, call, "Function"))
        yield
    return found
