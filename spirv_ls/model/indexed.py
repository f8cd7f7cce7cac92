"""A module as the editor features read it."""

from __future__ import annotations

from typing import Protocol

from spirv_ls.engine.index import Index
from spirv_ls.model.facts import Facts
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Statement, position_of


class Indexed(Protocol):
    """Reading the text or the index is not recorded, so an answer holds only until the next edit.

    That is why a rule is given `Facts` alone.
    """

    source: Source
    index: Index
    facts: Facts


def mentions_by(module: Indexed, opcode: str, name: str) -> list[Statement]:
    """The statements with an opcode that mention an id, in the order of the text."""
    index = module.index
    with_opcode, mentions = index.by_opcode.get(opcode, []), index.mentions.get(name)
    if len(with_opcode) < len(mentions):
        return [statement for statement in with_opcode if statement in mentions]
    return sorted((each for each in mentions if each.op and each.op.name == opcode), key=position_of)
