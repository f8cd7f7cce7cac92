"""What sort of id an operand takes. The grammar only says `IdRef`, so this goes by the operand's name."""

from __future__ import annotations

import re
from enum import Enum, auto

from spirv_ls.spec.model import Opcode, Slot
from spirv_ls.syntax.statement import Statement


class Sort(Enum):
    TYPE = auto()
    CONSTANT = auto()
    VALUE = auto()
    LABEL = auto()
    FUNCTION = auto()
    IMPORT = auto()
    STRING = auto()
    OTHER = auto()


ANYTHING = frozenset(Sort)
VALUES = frozenset({Sort.VALUE, Sort.CONSTANT})

_BY_NAME = {
    Sort.LABEL: re.compile(r"(.* )?Label|Merge Block|Continue Target|Default|Parent"),
    Sort.FUNCTION: re.compile(r"Function|Entry Point|Invoke"),
    Sort.IMPORT: re.compile(r"Set"),
    Sort.STRING: re.compile(r"File"),
    Sort.TYPE: re.compile(r"(?!Ray Query|Image Channel|Intersection)(.* )?[Tt]ype\b.*", re.DOTALL),
}


def sort_of(definition: Statement) -> Sort:
    op = definition.op
    if op is None:
        return Sort.VALUE
    special = {
        "OpLabel": Sort.LABEL,
        "OpFunction": Sort.FUNCTION,
        "OpExtInstImport": Sort.IMPORT,
        "OpString": Sort.STRING,
    }
    if op.name in special:
        return special[op.name]
    if op.has_type:
        return Sort.CONSTANT if op.name.startswith(("OpConstant", "OpSpecConstant")) else Sort.VALUE
    return Sort.TYPE if op.declares_type else Sort.OTHER


def sorts_for(op: Opcode, slot: Slot, is_debug_info: bool) -> frozenset[Sort]:
    name = slot.name.replace("'", "")
    if slot.kind.name == "IdResultType":
        return frozenset({Sort.TYPE})
    if slot.kind.name in ("IdScope", "IdMemorySemantics"):
        return frozenset({Sort.CONSTANT})
    if is_debug_info or (name.startswith("Target") and op.category in ("Annotation", "Debug")):
        return ANYTHING
    for sort, pattern in _BY_NAME.items():
        if pattern.fullmatch(name):
            return frozenset({sort})
    if op.category == "Annotation":
        return ANYTHING
    if op.category in ("Type-Declaration", "Constant-Creation") or op.name == "OpExecutionModeId":
        return frozenset({Sort.CONSTANT})
    return VALUES
