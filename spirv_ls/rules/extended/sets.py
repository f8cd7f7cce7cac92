"""Hands each `OpExtInst` to the rules of the instruction that it names."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from spirv_ls.analysis.context import Context
from spirv_ls.analysis.facts import Facts, query
from spirv_ls.analysis.types import Unknown
from spirv_ls.rules.registry import rule
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.matcher import imported_set, match
from spirv_ls.syntax.statement import Statement

EXTENDED_OPCODES = ("OpExtInst", "OpExtInstWithForwardRefsKHR")
ANY_INSTRUCTION = "*"
OTHER_SETS = "*"

_NAME_WORD = 5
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


class Call(NamedTuple):
    """An extended instruction."""

    name: str
    imported: Import
    set: Operand
    selector: Operand  # the word that names it
    result_type: Operand
    arguments: list[Operand]


Check = Callable[[Context, Call], None]
_checks: dict[tuple[str, str], list[tuple[str, Check]]] = {}


def extended_rule(code: str, families: str, names: str = ANY_INSTRUCTION) -> Callable[[Check], Check]:
    """Run a check on these instructions of these sets, both space-separated."""

    def register(check: Check) -> Check:
        for family in families.split():
            for name in names.split():
                _checks.setdefault((family, name), []).append((code, check))
        return check

    return register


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
    is_call = statement.op is not None and statement.op.name in EXTENDED_OPCODES and len(statement.words) > _NAME_WORD
    return import_named(facts, statement.words[4]) if is_call else None


def made_by(facts: Facts, name: str, *families: str) -> str:
    """The instruction of these sets that defines an id, or else its opcode. Where that is unclear, the rule ends."""
    definition = facts.definition(name)
    if definition is None or definition.op is None:
        raise Unknown
    if definition.op.name not in EXTENDED_OPCODES:
        return definition.op.name
    imported = import_of(facts, definition)
    if imported is None or definition.has_raw_words:
        raise Unknown
    if imported.family not in families:
        return definition.op.name
    word = definition.words[_NAME_WORD]
    if (number := _number(word)) is not None:
        return imported.numbered.get(number, definition.op.name)
    if word not in imported.numbered.values():
        raise Unknown
    return word


def call_named(facts: Facts, name: str) -> Call:
    """The sound extended instruction that defines an id. Where there is none, the rule ends."""
    inst = facts.instruction(name)
    imported = import_of(facts, inst.statement) if inst is not None else None
    if inst is None or imported is None or not (inst := _by_name(facts, inst, imported)).complete:
        raise Unknown
    return _call(inst, imported)


@rule("extended-type", EXTENDED_OPCODES)
def extended_instruction(cx: Context, inst: Instruction) -> None:
    imported = import_named(cx.facts, inst.written[1].text)
    if imported is None:
        return
    inst = _by_name(cx.facts, inst, imported)
    if not inst.complete:
        for finding in inst.findings:
            cx.error(finding.word, finding.message, code=finding.code)
        return
    call = _call(inst, imported)
    checks = _checks.get((imported.family, ANY_INSTRUCTION), []) + _checks.get((imported.family, call.name), [])
    for cx.code, check in checks or _checks[OTHER_SETS, ANY_INSTRUCTION]:
        with suppress(Unknown):
            check(cx, call)


def _call(inst: Instruction, imported: Import) -> Call:
    result_type, set_id, selector, *arguments = inst.written
    return Call(inst.inner.name if inst.inner else selector.text, imported, set_id, selector, result_type, arguments)


def _by_name(facts: Facts, inst: Instruction, imported: Import) -> Instruction:
    """A known instruction that is given by its number is read again as if by its name."""
    name = imported.numbered.get(inst.written[2].number) if inst.inner is None else None
    if name is None:
        return inst
    old = inst.statement
    words = (*old.words[:_NAME_WORD], name, *old.words[_NAME_WORD + 1 :])
    return match(Statement(words, old.op, old.result, old.position), facts)


def _number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) <= 10 else None
