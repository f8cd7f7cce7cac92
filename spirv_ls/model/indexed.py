"""A module as the editor features read it."""

from typing import Protocol

from spirv_ls.engine.index import Index
from spirv_ls.model.facts import Facts
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Statement, first_from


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
    listed, mentions = index.by_opcode.get(opcode), index.mentions[name]
    if not listed:
        return []
    among_them = mentions[first_from(mentions, listed[0].position) : first_from(mentions, listed[-1].position + 1)]
    fewer = min(listed, among_them, key=len)
    return [each for each in fewer if each.op and each.op.name == opcode and name in each.words]
