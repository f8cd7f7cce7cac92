"""Which instructions are made once, however often they are asked for."""

from __future__ import annotations

from enum import Enum, auto
from functools import cache
from typing import Final

from spirv_ls.spec.model import Opcode
from spirv_ls.spec.sections import Section, section_of

_REPEATABLE_TYPES: Final = frozenset(
    {"OpTypeArray", "OpTypeRuntimeArray", "OpTypeNodePayloadArrayAMDX", "OpTypePointer", "OpTypeUntypedPointerKHR"}
)
_SAID_ONCE: Final = (Section.CAPABILITIES, Section.EXTENSIONS, Section.MEMORY_MODEL, Section.NAMES, Section.ANNOTATIONS)


class Sharing(Enum):
    NEVER = auto()
    UNLESS_DECORATED = auto()
    ALWAYS = auto()  # a second one would be invalid, or would say nothing new


@cache
def sharing_of(op: Opcode) -> Sharing:
    if op.name in ("OpTypeStruct", "OpDecorationGroup", "OpConstantPipeStorage") or "Continued" in op.name:
        return Sharing.NEVER
    if op.name in _REPEATABLE_TYPES or op.name.startswith("OpConstant") or op.name in ("OpString", "OpExtInstImport"):
        return Sharing.UNLESS_DECORATED
    return Sharing.ALWAYS if op.name.startswith("OpType") or section_of(op) in _SAID_ONCE else Sharing.NEVER


def decorated_by(op: Opcode, operands: list[str]) -> list[str]:
    """The ids that an instruction decorates as a whole."""
    return operands[:1] if op.name.startswith("OpDecorate") else operands[1:] if op.name == "OpGroupDecorate" else []
