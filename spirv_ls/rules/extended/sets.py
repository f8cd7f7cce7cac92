"""Hands each `OpExtInst` to the rules of the instruction that it names."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from spirv_ls.checking.context import Context
from spirv_ls.model.facts import Facts
from spirv_ls.model.imports import Import, import_named, import_of
from spirv_ls.model.types import Unknown
from spirv_ls.rules.framework.registry import rule
from spirv_ls.spec.opcodes import EXTENDED_OPCODES
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Statement

ANY_INSTRUCTION = "*"
OTHER_SETS = "*"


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
    word = imported.called_by(definition)
    if word.isdigit():
        return definition.op.name
    if word not in imported.set.instructions:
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
    selector = inst.written[2]
    inner = imported.set.by_number.get(selector.number) if inst.inner is None else None
    if inner is None:
        return inst
    old = inst.statement
    words = (*old.words[: selector.index], inner.name, *old.words[selector.index + 1 :])
    return match(Statement(words, old.op, old.result, old.position), facts)
