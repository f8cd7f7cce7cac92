"""From an id to its type, and from a function to its callers and callees."""

from __future__ import annotations

from contextlib import suppress

from spirv_ls.analysis.module import Module
from spirv_ls.engine.skeleton import CALLS
from spirv_ls.ide.navigation import id_at
from spirv_ls.ide.reading.places import function_around, mentions_by
from spirv_ls.model.types import Unknown
from spirv_ls.steps import Steps
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement, opcode_name

_CALLEE = 4  # its word in OpFunctionCall

Calls = dict[Statement, list[Span]]  # by the function at the other end: where the callee is named


def type_name(module: Module, name: str) -> str | None:
    """A value's type, or what it points to; a function's type; what a type points to or is made of."""
    facts, definition = module.facts, module.facts.definition(name)
    if definition is None:
        return None
    if opcode_name(definition) == "OpFunction":
        return definition.words[5] if len(definition.words) > 5 else None
    declared = facts.type_named(name)
    found = declared or facts.type_of(name)
    with suppress(Unknown):
        if found is not None and found.is_typed_pointer:
            return found.pointee.name
        if declared is not None and declared.has_elements:
            return declared.element.name
    return found.name if found is not None else definition.result_type


def function_named(module: Module, name: str | None) -> Statement | None:
    return next(
        (found for found in module.index.definitions.get(name or "", ()) if opcode_name(found) == "OpFunction"), None
    )


def function_at(module: Module, line: int, column: int) -> Statement | None:
    """The one whose id is under the cursor, else the one that the cursor is in."""
    source = module.source
    # From the indentation before a function's first word, the statement that is meant starts further on.
    indent = len(source.lines[line]) - len(source.lines[line].lstrip(" \t"))
    statement = source.statement_at(line, max(column, indent))
    return function_named(module, id_at(module, line, column)) or (statement and function_around(module, statement))


def reference_count(module: Module, function: Statement) -> int:
    """As many as finding references lists, without the definition."""
    return len(module.index.mentions.get(function.result or "", ())) - 1


def callers(module: Module, function: Statement) -> Steps[Calls]:
    found: Calls = {}
    for call in mentions_by(module, "OpFunctionCall", function.words[0]):
        if call.words[_CALLEE : _CALLEE + 1] == function.words[:1] and (caller := function_around(module, call)):
            found.setdefault(caller, []).append(module.source.spans(call)[_CALLEE])
        yield
    return found


def callees(module: Module, function: Statement) -> Steps[Calls]:
    found: Calls = {}
    for call in module.index.skeleton.within(CALLS, function):
        if len(call.words) > _CALLEE and (callee := function_named(module, call.words[_CALLEE])):
            found.setdefault(callee, []).append(module.source.spans(call)[_CALLEE])
        yield
    return found
