"""The decorations on an id or a struct member, directly or through a group."""

from __future__ import annotations

from typing import Final, NamedTuple

from spirv_ls.engine.index import DECORATED_WITH, DECORATIONS
from spirv_ls.model.facts import Facts, query
from spirv_ls.spec.model import Form
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Related, Statement, position_of

_UNREADABLE: Final = "?"


class Decoration(NamedTuple):
    instruction: Instruction  # the one that names it
    operand: Operand
    parameters: list[Operand]
    group_use: Statement | None = None  # the one that applies its group

    @property
    def statement(self) -> Statement:
        return self.instruction.statement

    @property
    def applied_by(self) -> Statement:
        return self.group_use or self.statement

    @property
    def name(self) -> str:
        return self.operand.name

    @property
    def value(self) -> int:
        """Its first parameter, as a number."""
        return self.parameters[0].number

    @property
    def related(self) -> Related:
        return Related(self.statement, self.operand.index, f"`{self.operand.text}` is applied here")

    @property
    def at_value(self) -> Related:
        """The place of its first parameter."""
        return Related(self.statement, self.parameters[0].index, f"`{self.operand.text}` is given here")

    @property
    def takes_string(self) -> bool:
        return any(parameter.slot.kind.form is Form.STRING for parameter in self.parameters)


def decoration_in(inst: Instruction, group_use: Statement | None = None) -> Decoration:
    """What an OpDecorate or OpMemberDecorate, or a variant of those, applies."""
    at = 2 if inst.op.name.startswith("OpMember") else 1
    return Decoration(inst, inst.written[at], inst.written[at + 1 :], group_use)


def decorations(facts: Facts, target: str, member: int | None = None) -> dict[str, list[Decoration]]:
    """By main name, each list in the order of the text."""
    return _decorations(facts, target, member) if facts.filed((DECORATIONS, target, member)) else {}


def is_decorated_again(facts: Facts, target: str, member: int | None) -> bool:
    """Whether more than one statement decorates it. This reads none of them."""
    return len(facts.filed((DECORATIONS, target, member))) > 1


def decoration(facts: Facts, target: str, name: str, member: int | None = None) -> Decoration | None:
    found = decorations(facts, target, member).get(name)
    return found[0] if found else None


def block_decoration(facts: Facts, target: str) -> Decoration | None:
    return decoration(facts, target, "Block") or decoration(facts, target, "BufferBlock")


def lacks(facts: Facts, target: str, *names: str, member: int | None = None) -> bool:
    """Whether it surely has none of these. A decoration that is half typed or in raw words could be any."""
    found = decorations(facts, target, member)
    return _UNREADABLE not in found and not any(name in found for name in names)


def decorating(facts: Facts, name: str) -> list[Instruction]:
    """Every sound instruction that names a decoration, in the order of the text. Use it only for rare decorations."""
    found = [match(statement, facts) for statement in sorted(facts.filed((DECORATED_WITH, name)), key=position_of)]
    return [instruction for instruction in found if instruction.complete]


@query
def _decorations(facts: Facts, target: str, member: int | None) -> dict[str, list[Decoration]]:
    found: dict[str, list[Decoration]] = {}
    for statement in sorted(facts.filed((DECORATIONS, target, member)), key=position_of):
        is_group = statement.op is not None and statement.op.name.startswith("OpGroup")
        in_group = facts.filed((DECORATIONS, statement.words[1], None)) if is_group else {statement}
        for naming in sorted(in_group, key=position_of):
            instruction = match(naming, facts)
            if not instruction.complete:
                found[_UNREADABLE] = []
            elif not instruction.op.name.startswith("OpGroup") and naming.position <= statement.position:
                applied = decoration_in(instruction, statement if is_group else None)
                # Consumers ignore a decoration that `OpDecorateString` applies unless it takes a string.
                if not instruction.op.name.endswith("String") or applied.takes_string:
                    found.setdefault(applied.name, []).append(applied)
    return found
