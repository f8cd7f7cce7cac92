"""The extended sets that a module imports, and which of their instructions a statement calls."""

from __future__ import annotations

import re
from typing import NamedTuple

from spirv_ls.model.facts import Facts, query
from spirv_ls.spec.opcodes import EXTENDED_OPCODES
from spirv_ls.syntax.matcher import imported_set
from spirv_ls.syntax.statement import Statement

NAME_WORD = 5
_VERSIONED = re.compile(
    r"(NonSemantic\.(?:Shader\.DebugInfo|Graph\.DebugInfo|ClspvReflection)|Arm\.ExperimentalMLOperations)\.(.*)",
    re.DOTALL,
)


class Import(NamedTuple):
    family: str  # the set's name without its version
    version: int | None  # None if its name holds no number
    numbered: dict[int, str]

    @property
    def non_semantic(self) -> bool:
        return self.family.startswith("NonSemantic.")

    def instruction(self, word: str) -> str:
        """The name of the instruction that a word gives, by name or by number."""
        number = _number(word)
        return word if number is None else self.numbered.get(number, word)


@query
def import_named(facts: Facts, name: str) -> Import | None:
    definition = facts.definition(name)
    is_import = definition is not None and facts.opcode_of(name) == "OpExtInstImport"
    found = imported_set(definition, facts.grammar) if definition and is_import else None
    if found is None:
        return None
    numbered = {op.number: op.name for op in found.instructions.values()}
    if versioned := _VERSIONED.fullmatch(found.name):
        return Import(versioned[1], _number(versioned[2]), numbered)
    return Import(found.name, None, numbered)


def import_of(facts: Facts, statement: Statement) -> Import | None:
    """The set that a statement calls into, if it does."""
    is_call = statement.op is not None and statement.op.name in EXTENDED_OPCODES and len(statement.words) > NAME_WORD
    return import_named(facts, statement.words[4]) if is_call else None


def _number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) <= 10 else None
