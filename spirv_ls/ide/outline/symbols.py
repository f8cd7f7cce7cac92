"""The outline, and the search for symbols by name."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide import display
from spirv_ls.ide.block_roles import Roles
from spirv_ls.ide.display import shortened
from spirv_ls.ide.outline.ranges import end_of_construct, sections
from spirv_ls.ide.places import stretch
from spirv_ls.model.functions import Function, functions, statement_above
from spirv_ls.model.names import debug_name, text_in
from spirv_ls.model.sorts import Sort, sort_of
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.steps import Steps
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement, opcode_name, position_of

_LONGEST = 100
_DEEPEST = 32  # JSON cannot nest without end


class Category(Enum):
    SECTION = auto()
    ENTRY_POINT = auto()
    TYPE = auto()
    STRUCT = auto()
    CONSTANT = auto()
    VARIABLE = auto()
    FUNCTION = auto()
    BLOCK = auto()


class Symbol(NamedTuple):
    name: str
    detail: str
    category: Category
    span: Span
    name_span: Span
    children: list[Symbol]  # all that are within it, in the order of the text
    depth: int = 0  # how many of the children before it hold it


class Declared(NamedTuple):
    name: str
    debug_name: str
    category: Category
    statement: Statement


def outline(module: Module) -> Steps[list[Symbol]]:
    """Plain constants are left out: there are many, and their names already give their values."""
    source, roles, found = module.source, Roles(module), []
    for title, statements in (yield from sections(module)):
        span = stretch(source, statements[0], statements[-1])
        found.append(Symbol(title, "", Category.SECTION, span, source.spans(statements[0])[0], []))
        for statement in statements:
            if opcode_name(statement) == "OpEntryPoint" and statement.operand("Name"):
                name = text_in(statement.operand("Name")) or statement.operand("Entry Point")
                model = statement.operand("ExecutionModel")
                found[-1].children.append(_symbol(module, statement, name, model, Category.ENTRY_POINT, statement))
            elif _category(statement) is not None and not opcode_name(statement).startswith("OpConstant"):
                found[-1].children.append(declared_symbol(module, statement))
            yield
    for function in functions(module):
        found.append(declared_symbol(module, function.start))
        found[-1].children.extend((yield from _blocks(module, function, roles)))
        yield
    return found


def _blocks(module: Module, function: Function, roles: Roles) -> Steps[list[Symbol]]:
    """The header of a loop or a selection holds the blocks up to its merge block, as far as they nest in the text."""
    symbols: list[Symbol] = []
    ends: list[Statement] = []  # of the constructs that are open
    for block in function.blocks:
        label = block.label
        while ends and ends[-1].position <= label.position:
            ends.pop()
        depth = len(ends)
        if depth < _DEEPEST and (end := end_of_construct(label, block.merge_block)):
            ends.append(min([end, *ends[-1:]], key=position_of))
        last = statement_above(module, ends[-1]) if len(ends) > depth else block.last
        symbol = _symbol(module, label, _title(module, label), roles.text(block), Category.BLOCK, last)
        symbols.append(symbol._replace(depth=depth))
        yield
    return symbols


def declarations(module: Module) -> Steps[list[Declared]]:
    """Functions, types, constants and globals."""
    found = []
    starts = [function.start for function in functions(module)]
    for statements in (starts, *[run.statements for run in (yield from sections(module))]):
        for statement in statements:
            if category := _category(statement):
                name = statement.name
                found.append(Declared(name, debug_name(module, name) or "", category, statement))
            yield
    return found


def rank(query: str, *names: str) -> int:
    """How well the best of the names matches; 0 if none has the query's letters in order."""
    return max(_likeness(query.removeprefix("%").lower(), name.removeprefix("%").lower()) for name in names)


def _likeness(wanted: str, name: str) -> int:
    if wanted in name:
        return 2 + name.startswith(wanted) + (name == wanted != "")
    letters = iter(name)
    return int(all(letter in letters for letter in wanted))


def declared_symbol(module: Module, statement: Statement) -> Symbol:
    """For a declaration, or the start of a function."""
    name, category = statement.name, _category(statement) or Category.FUNCTION
    found = module.facts.type_named(name) or module.facts.type_of(name)
    detail = display.type_text(module, found) if found is not None and category is not Category.STRUCT else ""
    last = statement
    if category is Category.FUNCTION:
        detail, last = display.function_type_text(module, statement), Function(module, statement).last
    return _symbol(module, statement, _title(module, statement), "" if detail == name else detail, category, last)


def _category(statement: Statement) -> Category | None:
    if opcode_name(statement) in VARIABLES:
        return Category.VARIABLE
    return Category.STRUCT if opcode_name(statement) == "OpTypeStruct" else _BY_SORT.get(sort_of(statement.op))


_BY_SORT = {Sort.TYPE: Category.TYPE, Sort.CONSTANT: Category.CONSTANT, Sort.FUNCTION: Category.FUNCTION}


def _title(module: Module, statement: Statement) -> str:
    name = statement.name
    known_as = debug_name(module, name) if display.is_numeric(name) else None
    return f"{name} {known_as}" if known_as else name


def _symbol(module: Module, first: Statement, name: str, detail: str, category: Category, last: Statement) -> Symbol:
    span, name_span = stretch(module.source, first, last), module.source.spans(first)[0]
    # Editors refuse a whole outline for one blank name.
    name = shortened(name, _LONGEST).strip() or first.words[0]
    return Symbol(name, shortened(detail, _LONGEST), category, span, name_span, [])
