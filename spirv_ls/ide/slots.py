"""What sort of id an operand takes. The grammar only says `IdRef`, so this goes by the operand's name."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from spirv_ls.analysis.facts import Facts
from spirv_ls.analysis.types import Type
from spirv_ls.spec.model import Opcode, Slot
from spirv_ls.syntax.instruction import Instruction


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

Preference = Callable[[Type], bool]


class Wanted(NamedTuple):
    sorts: frozenset[Sort]
    prefers: Preference | None = None  # of a value's type, or of a type. A guess, so it ranks and never excludes
    looks_ahead: bool = False  # a value from further down its function will do


_BY_NAME = {
    Sort.LABEL: re.compile(r"(.* )?Label|Merge Block|Continue Target|Default|Parent"),
    Sort.FUNCTION: re.compile(r"Function|.*Func|Entry Point|Invoke"),
    Sort.IMPORT: re.compile(r"Set"),
    Sort.STRING: re.compile(r"File"),
    Sort.OTHER: re.compile(r"Decoration Group|Alias.*|Asm( target)?"),
    # These "types" are numbers that name a kind of something.
    Sort.TYPE: re.compile(r"(?!Slice|Cache|.*Block )(.* )?[Tt]ype\b.*|InOutTypes", re.DOTALL),
}
_DEBUG_NUMBERS = re.compile(r"(Line|Column)( Start| End)?|Flags|Encoding|Language|(DWARF )?Version")
_BY_OPCODE = {
    "OpLabel": Sort.LABEL,
    "OpFunction": Sort.FUNCTION,
    "OpExtInstImport": Sort.IMPORT,
    "OpString": Sort.STRING,
}


def _is_pointer(found: Type) -> bool:
    return found.is_pointer


def _is_integer(found: Type) -> bool:
    return found.is_int


_OPERAND_TYPES: list[tuple[re.Pattern[str], Preference]] = [
    (re.compile(r"Function Type"), lambda found: found.op == "OpTypeFunction"),
    (re.compile(r"Struct(ure)? Type"), lambda found: found.is_struct),
    (re.compile(r"Component Type|Sampled Type"), lambda found: found.is_scalar),
    (re.compile(r"Column Type"), lambda found: found.is_vector),
    (re.compile(r"Pointer( Type)?|Interface|Structure|Target|Source"), _is_pointer),
    (re.compile(r"Condition|Predicate"), lambda found: found.component.is_bool),
    (re.compile(r"Index(es)?|Length|Selector|Element"), _is_integer),
    (re.compile(r"Composite"), lambda found: found.is_composite),
    (re.compile(r"Image( Type)?"), lambda found: found.op == "OpTypeImage"),
    (re.compile(r"Sampled Image"), lambda found: found.op == "OpTypeSampledImage"),
    (re.compile(r"Sampler"), lambda found: found.op == "OpTypeSampler"),
    (re.compile(r"Vector( \d)?"), lambda found: found.is_vector),
    (re.compile(r"(Left|Right)?Matrix"), lambda found: found.is_matrix),
    (re.compile(r"Float Value"), lambda found: found.component.is_float),
    (re.compile(r"(Uns|S)igned Value"), lambda found: found.component.is_int),
]
_RESULT_TYPES: list[tuple[re.Pattern[str], Preference]] = [
    (re.compile(r"Op(Variable|.*AccessChain.*)"), _is_pointer),
    (
        re.compile(r"Op(.*(Equal|Than)|Logical.*|Is[A-Z].*|Any|All|.*Constant(True|False))"),
        lambda found: found.component.is_bool,
    ),
    (re.compile(r"Op(F[A-Z].*|Convert.ToF|.*Times.*|Dot)"), lambda found: found.component.is_float),
    (re.compile(r"Op([ISU][A-Z].*|ConvertFTo.|Not|Bitwise.*|Shift.*)"), lambda found: found.component.is_int),
    (re.compile(r"Op(Spec)?Constant"), lambda found: found.is_number),
    (re.compile(r"Op((Spec)?ConstantComposite|CompositeConstruct)"), lambda found: found.is_composite),
    (re.compile(r"Op(?!Function$|FunctionCall|ExtInst).*"), lambda found: not found.is_void),
]


@cache
def sort_of(op: Opcode | None) -> Sort:
    """The sort of an instruction's result."""
    if op is None:
        return Sort.VALUE
    if op.name in _BY_OPCODE:
        return _BY_OPCODE[op.name]
    if op.name.startswith(("OpConstant", "OpSpecConstant")):
        return Sort.CONSTANT
    return Sort.VALUE if op.has_type else Sort.TYPE if op.declares_type else Sort.OTHER


def wanted_in(slot: Slot, instruction: Instruction, facts: Facts) -> Wanted:
    """What would suit the slot that follows an instruction's last word."""
    op, name = instruction.op, slot.name.replace("'", "")
    if slot.kind.name == "IdResultType":
        return Wanted(frozenset({Sort.TYPE}), _first_match(_RESULT_TYPES, op.name))
    if slot.kind.name in ("IdScope", "IdMemorySemantics"):
        return Wanted(frozenset({Sort.CONSTANT}), _is_integer)
    sorts = _sorts(op, name)
    if op.name.startswith("OpExtInst") and len(instruction.written) > 1:
        result_type = facts.type_named(instruction.result_type.text)
        if result_type is not None and result_type.is_void:  # debug or reflection data, which may name any id
            return (
                Wanted(frozenset({Sort.CONSTANT}), _is_integer) if _DEBUG_NUMBERS.fullmatch(name) else Wanted(ANYTHING)
            )
    if sorts is ANYTHING:
        return Wanted(ANYTHING, looks_ahead=True)
    return Wanted(sorts, _preference(instruction, name, facts), op.name == "OpPhi")


def _sorts(op: Opcode, name: str) -> frozenset[Sort]:
    for sort, pattern in _BY_NAME.items():
        if pattern.fullmatch(name):
            return frozenset({sort})
    if op.category in ("Annotation", "Debug"):
        return ANYTHING
    if op.category in ("Type-Declaration", "Constant-Creation") or op.name == "OpExecutionModeId":
        return frozenset({Sort.CONSTANT})
    return VALUES


def _preference(instruction: Instruction, name: str, facts: Facts) -> Preference | None:
    op, operands = instruction.op, instruction.operands
    if name == "Base" and "AccessChain" in op.name:
        return _is_pointer
    result = facts.type_named(instruction.result_type.text) if op.has_type else None
    if op.name == "OpLoad" and result is not None:
        return lambda found: found.is_untyped_pointer or (found.is_typed_pointer and found.pointee is result)
    first = facts.type_of(operands[0].text) if operands else None
    if op.name == "OpStore" and first is not None and first.is_typed_pointer:
        return lambda found: found is first.pointee
    if named := _first_match(_OPERAND_TYPES, name):
        return named
    if op.category == "Relational_and_Logical" and op.name != "OpSelect":
        return None if first is None else lambda found: found is first
    if result is None or op.category in ("Conversion", "Function", "Image"):
        return None
    if name == "Constituents" and result.has_elements:
        return lambda found: found is result.element
    if name == "Scalar":
        return lambda found: found is result.component
    return lambda found: found is result


def _first_match(table: list[tuple[re.Pattern[str], Preference]], name: str) -> Preference | None:
    return next((preference for pattern, preference in table if pattern.fullmatch(name)), None)
