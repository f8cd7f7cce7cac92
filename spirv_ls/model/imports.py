"""The extended instruction sets that a module imports, and which of their instructions a statement calls."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from spirv_ls.model.facts import Facts, query
from spirv_ls.spec.model import ALWAYS, InstructionSet, Needs
from spirv_ls.spec.opcodes import EXTENDED_OPCODES, LINES
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.matcher import imported_set
from spirv_ls.syntax.statement import Statement, opcode_name

NON_SEMANTIC: Final = Needs((), ("SPV_KHR_non_semantic_info",), Version(1, 6), None)
_VERSIONED: Final = (
    r"(?s)(NonSemantic\.(?:(?:Shader|Graph)\.DebugInfo|ClspvReflection)|Arm\.ExperimentalMLOperations)\.(.*)"
)


class Import(NamedTuple):
    set: InstructionSet
    family: str  # the set's name without its version
    version: int | None  # None if its name holds no number

    @property
    def non_semantic(self) -> bool:
        return self.set.non_semantic

    def called_by(self, statement: Statement) -> str:
        """The name of the instruction that a statement gives by name or by number. If it is unknown, as written."""
        word = statement.operand("Instruction")
        number = _number(word)
        return self.set.by_number[number].name if number in self.set.by_number else word


@query
def import_named(facts: Facts, name: str) -> Import | None:
    definition = facts.definition(name)
    is_import = definition is not None and opcode_name(definition) == "OpExtInstImport"
    found = imported_set(definition, facts.grammar) if definition and is_import else None
    if found is None:
        return None
    versioned = re.fullmatch(_VERSIONED, found.name)
    return Import(found, versioned[1], _number(versioned[2])) if versioned else Import(found, found.name, None)


def set_named(facts: Facts, name: str) -> InstructionSet:
    """An empty one if the id imports none."""
    imported = import_named(facts, name)
    return imported.set if imported is not None else InstructionSet("", {})


def imported_sets(facts: Facts) -> list[tuple[str, InstructionSet]]:
    """Each with its id, in the order of the text."""
    statements = facts.statements("OpExtInstImport")
    return [(each.name, found) for each in statements if (found := imported_set(each, facts.grammar))]


def import_of(facts: Facts, statement: Statement) -> Import | None:
    """The set that a statement calls into, if it does."""
    return import_named(facts, statement.operand("Set")) if extended_name(statement) else None


def extended_name(statement: Statement) -> str:
    """The extended instruction that a statement calls, as it is written. Empty for any other statement."""
    return statement.operand("Instruction") if opcode_name(statement) in EXTENDED_OPCODES else ""


def is_debug(facts: Facts, statement: Statement) -> bool:
    """Whether it is debug information, which only describes the code around it."""
    if extended_name(statement).startswith("Debug"):
        return "DebugInfo" in set_named(facts, statement.operand("Set")).name
    return opcode_name(statement) in LINES


def needs_of_set(name: str) -> Needs:
    """What a module must declare to import a set."""
    if name.startswith("SPV_"):
        return Needs((), (name,), None, None)
    return NON_SEMANTIC if name.startswith("NonSemantic.") else ALWAYS


def _number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) <= 10 else None
