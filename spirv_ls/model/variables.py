"""Variables, and the entry points that list or use them."""

from typing import NamedTuple

from spirv_ls.model.composites import built_in_members, part_of
from spirv_ls.model.decorations import Decoration, decoration
from spirv_ls.model.entry_points import EntryPoint, entry_points, entry_points_around
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.pointers import held_by, pointee_of
from spirv_ls.model.types import Type
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.statement import Related, Statement, at_operand
from spirv_ls.syntax.wording import quote


class Variable(NamedTuple):
    name: str
    statement: Statement
    storage: str
    data: Type | None  # what it holds, unless it is untyped

    @property
    def related(self) -> Related:
        return Related(self.statement, 0, f"{quote(self.name)} is declared here")

    @property
    def at_storage(self) -> Related:
        return at_operand(self.statement, "StorageClass", self.related.message)


@query
def variable_named(facts: Facts, name: str) -> Variable | None:
    """The variable, if its declaration is sound and agrees with its pointer type."""
    inst = facts.instruction(name) if facts.opcode_of(name) in VARIABLES else None
    pointer = facts.type_of(name)
    if inst is None or pointer is None or pointer.storage != inst.operand("StorageClass").name:
        return None
    data = pointee_of(facts, pointer) if pointer.is_typed_pointer else held_by(facts, inst.statement)
    return Variable(name, inst.statement, pointer.storage, data)


def built_ins_of(facts: Facts, variable: Variable) -> list[Decoration]:
    """Its own `BuiltIn`, or else those on the members of the block, or of the array of blocks, that it holds."""
    if own := decoration(facts, variable.name, "BuiltIn"):
        return [own]
    block = part_of(variable.data, 0) if variable.data is not None and variable.data.is_array else variable.data
    return list(built_in_members(facts, block).values())


def listed_variables(facts: Facts, entry: EntryPoint) -> list[Variable]:
    """Each sound variable of an interface, once."""
    found = (variable_named(facts, name) for name in dict.fromkeys(operand.text for operand in entry.interface))
    return [variable for variable in found if variable is not None]


def entry_points_listing(facts: Facts, name: str) -> list[EntryPoint]:
    return _listings(facts).get(name, [])


@query
def _listings(facts: Facts) -> dict[str, list[EntryPoint]]:
    found: dict[str, list[EntryPoint]] = {}
    for entry in entry_points(facts):
        for name in {operand.text for operand in entry.interface}:
            found.setdefault(name, []).append(entry)
    return found


def first_use(facts: Facts, name: str, entry: EntryPoint) -> tuple[Related, ...]:
    """Where an entry point first mentions an id. This walks its uses, so ask only in order to report."""
    return _first_use(facts, name, entry.function)


@query
def _first_use(facts: Facts, name: str, start: str) -> tuple[Related, ...]:
    for user in facts.users(name):
        if name in user.words and any(entry.function == start for entry in entry_points_around(facts, user)):
            return (Related(user, user.words.index(name), f"{quote(name)} is used here"),)
    return ()
