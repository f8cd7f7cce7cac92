"""The outline, and the search for symbols by name."""

from __future__ import annotations

from enum import Enum, auto
from typing import Final, NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.engine.skeleton import EXITS, LABELS
from spirv_ls.ide.reading import naming, places
from spirv_ls.ide.reading.blocks import Roles
from spirv_ls.ide.reading.page import shortened
from spirv_ls.ide.reading.places import stretch
from spirv_ls.ide.reading.structure import construct_of, functions, sections
from spirv_ls.model.sorts import Sort, sort_of
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.steps import Steps
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement, opcode_name, position_of

_LONGEST: Final = 100
_DEEPEST: Final = 32  # JSON cannot nest without end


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
    """Plain constants are left out: there are many, and their names say all there is to say."""
    source, roles, found = module.source, Roles(module), []
    for title, statements in (yield from sections(module)):
        span = stretch(source, statements[0], statements[-1])
        found.append(Symbol(title, "", Category.SECTION, span, source.spans(statements[0])[0], []))
        for statement in statements:
            if opcode_name(statement) == "OpEntryPoint" and len(statement.words) > 3:
                name = naming.text_in(statement.words[3]) or statement.words[2]
                found[-1].children.append(_symbol(module, statement, name, statement.words[1], Category.ENTRY_POINT))
            elif _category(statement) is not None and not opcode_name(statement).startswith("OpConstant"):
                found[-1].children.append(declared_symbol(module, statement))
            yield
    for function in functions(module):
        found.append(declared_symbol(module, function))
        found[-1].children.extend((yield from _blocks(module, function, roles)))
        yield
    return found


def _blocks(module: Module, function: Statement, roles: Roles) -> Steps[list[Symbol]]:
    """The header of a loop or a selection holds the blocks up to its merge block."""
    source, skeleton = module.source, module.index.skeleton
    merges: dict[Statement | None, Statement] = {}
    for statement in skeleton.within(EXITS, function):
        if construct := construct_of(module, statement):
            merges[places.block_around(module, statement)] = construct[1]
        yield
    blocks: list[Symbol] = []
    open_merges: list[Statement] = []
    for label in skeleton.within(LABELS, function):
        while open_merges and open_merges[-1].position <= label.position:
            open_merges.pop()
        role = ", ".join(map(str, roles.of(label)))
        block = _symbol(module, label, _title(module, label), role, Category.BLOCK)._replace(depth=len(open_merges))
        if label in merges and len(open_merges) < _DEEPEST:
            open_merges.append(min([merges[label], *open_merges[-1:]], key=position_of))
            block = block._replace(span=stretch(source, label, places.last_before(source, open_merges[-1])))
        blocks.append(block)
        yield
    return blocks


def declarations(module: Module) -> Steps[list[Declared]]:
    """Functions, types, constants and globals."""
    found = []
    for statements in (functions(module), *[run.statements for run in (yield from sections(module))]):
        for statement in statements:
            if category := _category(statement):
                name = statement.words[0]
                found.append(Declared(name, naming.debug_name(module, name) or "", category, statement))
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
    name, category = statement.result or "", _category(statement) or Category.FUNCTION
    found = module.facts.type_named(name) or module.facts.type_of(name)
    detail = naming.type_text(module, found) if found is not None and category is not Category.STRUCT else ""
    if category is Category.FUNCTION:
        detail = naming.signature(module, statement)
    return _symbol(module, statement, _title(module, statement), "" if detail == name else detail, category)


def _category(statement: Statement) -> Category | None:
    if opcode_name(statement) in VARIABLES:
        return Category.VARIABLE
    return Category.STRUCT if opcode_name(statement) == "OpTypeStruct" else _BY_SORT.get(sort_of(statement.op))


_BY_SORT: Final = {Sort.TYPE: Category.TYPE, Sort.CONSTANT: Category.CONSTANT, Sort.FUNCTION: Category.FUNCTION}


def _title(module: Module, statement: Statement) -> str:
    name = statement.result or statement.words[0]
    known_as = naming.debug_name(module, name) if naming.is_numeric(name) else None
    return f"{name} {known_as}" if known_as else name


def _symbol(module: Module, statement: Statement, name: str, detail: str, category: Category) -> Symbol:
    last = statement
    if category is Category.FUNCTION:
        last = places.function_end(module, statement)
    elif category is Category.BLOCK:
        last = places.block_end(module, statement)
    span, name_span = stretch(module.source, statement, last), module.source.spans(statement)[0]
    # Editors refuse a whole outline for one blank name.
    name = shortened(name, _LONGEST).strip() or statement.words[0]
    return Symbol(name, shortened(detail, _LONGEST), category, span, name_span, [])
