"""What sort of id an operand takes. The grammar only says `IdRef`, so this goes by the operand's name."""

import re
from enum import Enum, auto
from functools import cache

from spirv_ls.spec.model import Opcode, Slot
from spirv_ls.spec.opcodes import makes_constant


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
    Sort.FUNCTION: re.compile(r"Function|.*Func|Entry Point|Invoke"),
    Sort.IMPORT: re.compile(r"Set"),
    Sort.STRING: re.compile(r"File"),
    Sort.OTHER: re.compile(r"Decoration Group|Alias.*|Asm( target)?"),
    # These "types" are numbers that name a kind of something.
    Sort.TYPE: re.compile(r"(?!Slice|Cache|.*Block )(.* )?[Tt]ype\b.*|InOutTypes", re.DOTALL),
}
_BY_OPCODE = {
    "OpLabel": Sort.LABEL,
    "OpFunction": Sort.FUNCTION,
    "OpExtInstImport": Sort.IMPORT,
    "OpString": Sort.STRING,
}


@cache
def sort_of(op: Opcode | None) -> Sort:
    """The sort of an instruction's result."""
    if op is None:
        return Sort.VALUE
    if op.name in _BY_OPCODE:
        return _BY_OPCODE[op.name]
    if makes_constant(op.name):
        return Sort.CONSTANT
    return Sort.VALUE if op.has_type else Sort.TYPE if op.declares_type else Sort.OTHER


def sorts_in(op: Opcode, slot: Slot) -> frozenset[Sort]:
    """The sorts of id that an operand takes."""
    if slot.kind.name == "IdResultType":
        return frozenset({Sort.TYPE})
    name = slot.name.replace("'", "")
    for sort, pattern in _BY_NAME.items():
        if pattern.fullmatch(name):
            return frozenset({sort})
    if op.category in ("Annotation", "Debug"):
        return ANYTHING
    if op.category in ("Type-Declaration", "Constant-Creation") or op.name == "OpExecutionModeId":
        return frozenset({Sort.CONSTANT})
    return VALUES
