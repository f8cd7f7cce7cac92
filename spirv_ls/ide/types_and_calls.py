"""From an id to its type, and from a function to its callers and callees."""

from contextlib import suppress

from spirv_ls.analysis.module import Module
from spirv_ls.ide.navigation import id_at
from spirv_ls.ide.places import operand_span
from spirv_ls.model.functions import Function, function_around, function_named
from spirv_ls.model.indexed import mentions_by
from spirv_ls.model.types import Unknown
from spirv_ls.steps import Steps
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import opcode_name

Calls = dict[Function, list[Span]]  # by the function at the other end: where the callee is named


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
