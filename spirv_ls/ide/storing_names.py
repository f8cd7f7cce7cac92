"""Puts the names of ids into `OpName`, which is all that a binary keeps of them."""

from __future__ import annotations

from spirv_ls.analysis.module import Module
from spirv_ls.ide.insertion import Edit, insert_lines
from spirv_ls.ide.places import operand_span
from spirv_ls.model.names import naming_statement


def storing_names(module: Module, names: list[str]) -> list[Edit]:
    """An id that has an `OpName` gets a new string in its first, which is the one that listings go by."""
    first = {name: found for name in names if (found := naming_statement(module, name))}
    changed = [Edit(operand_span(module.source, found, "Name"), f'"{name[1:]}"') for name, found in first.items()]
    return changed + insert_lines(module, [f'OpName {name} "{name[1:]}"' for name in names if name not in first])
