"""Puts the names of ids into `OpName`, which is all that a binary keeps of them."""

from __future__ import annotations

from spirv_ls.analysis.module import Module
from spirv_ls.ide.insertion import Edit, insert_lines
from spirv_ls.syntax.statement import position_of


def storing_names(module: Module, names: list[str]) -> list[Edit]:
    """An id that has an `OpName` gets a new string in its first, which is the one that listings go by."""
    naming = sorted(module.index.by_opcode.get("OpName", ()), key=position_of, reverse=True)
    first = {statement.words[1]: statement for statement in naming if len(statement.words) == 3}
    changed = [Edit(module.source.spans(first[name])[2], f'"{name[1:]}"') for name in names if name in first]
    return changed + insert_lines(module, [f'OpName {name} "{name[1:]}"' for name in names if name not in first])
