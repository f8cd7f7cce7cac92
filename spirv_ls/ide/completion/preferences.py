"""Which ids would suit an operand best."""

import re
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from spirv_ls.ide.results import parameter_types
from spirv_ls.model.composites import part_of
from spirv_ls.model.facts import Facts
from spirv_ls.model.pointers import pointee_of
from spirv_ls.model.sorts import ANYTHING, VALUES, Sort, sorts_in
from spirv_ls.model.types import Type
from spirv_ls.spec.model import Slot
from spirv_ls.syntax.instruction import Instruction

Preference = Callable[[Type], bool]
_Table = dict[str, Preference]  # by a regular expression for a name; the first that matches counts


class Wanted(NamedTuple):
    sorts: frozenset[Sort]
    prefers: Preference | None = None  # a test of the type. It is a guess, so it only ranks the candidates
    looks_ahead: bool = False  # a value from further down its function will do
    first: tuple[str, ...] = ()  # ids that are known to suit, however far away
    parent: str = ""  # the block from whose end an OpPhi takes the value


_is_pointer: Preference = attrgetter("is_pointer")
_is_integer: Preference = attrgetter("is_int")
_INTEGER_CONSTANT = Wanted(frozenset({Sort.CONSTANT}), _is_integer)
_DEBUG_NUMBERS = re.compile(r"(Line|Column)( Start| End)?|Flags|Encoding|Language|(DWARF )?Version")


_OPERAND_TYPES: _Table = {
    r"Function Type": lambda found: found.op == "OpTypeFunction",
    r"Struct(ure)? Type": lambda found: found.is_struct,
    r"Component Type|Sampled Type": lambda found: found.is_scalar,
    r"Column Type": lambda found: found.is_vector,
    r"Pointer( Type)?|Interface|Structure|Target|Source": _is_pointer,
    r"Condition|Predicate": lambda found: found.component.is_bool,
    r"Index(es)?|Length|Selector|Element": _is_integer,
    r"Composite": lambda found: found.is_composite,
    r"Image( Type)?": lambda found: found.op == "OpTypeImage",
    r"Sampled Image": lambda found: found.op == "OpTypeSampledImage",
    r"Sampler": lambda found: found.op == "OpTypeSampler",
    r"Vector( \d)?": lambda found: found.is_vector,
    r"(Left|Right)?Matrix": lambda found: found.is_matrix,
    r"Float Value": lambda found: found.component.is_float,
    r"(Uns|S)igned Value": lambda found: found.component.is_int,
}
_COMPARED_TYPES: _Table = {
    r"OpLogical.*": lambda found: found.component.is_bool,
    r"Op[ISU][A-Z].*": lambda found: found.component.is_int,
    r".*": lambda found: found.component.is_float,
}
_CONVERTED_TYPES: _Table = {
    r"OpConvertPtrToU": _is_pointer,
    r"OpConvertUToPtr": _is_integer,
    r"OpDot": lambda found: found.is_vector,
}
_READ_ONLY = ("Input", "UniformConstant", "PushConstant")
_LIKE_RESULT = {
    ("OpCompositeInsert", "Composite"),
    ("OpVectorTimesScalar", "Vector"),
    ("OpMatrixTimesScalar", "Matrix"),
    ("OpVectorInsertDynamic", "Vector"),
}
_RESULT_TYPES: _Table = {
    r"Op(Variable|.*AccessChain.*)": _is_pointer,
    r"Op(.*(Equal|Than)|Logical.*|Is[A-Z].*|Any|All|.*Constant(True|False))": lambda found: found.component.is_bool,
    r"Op(F[A-Z].*|Convert.ToF|.*Times.*|Dot)": lambda found: found.component.is_float,
    r"Op([ISU][A-Z].*|ConvertFTo.|Not|Bitwise.*|Shift.*)": lambda found: found.component.is_int,
    r"Op(Spec)?Constant": lambda found: found.is_number,
    r"Op((Spec)?ConstantComposite|CompositeConstruct)": lambda found: found.is_composite,
    r"Op(?!Function$|FunctionCall|ExtInst).*": lambda found: not found.is_void,
}


def wanted_in(slot: Slot, instruction: Instruction, facts: Facts, later: Sequence[str]) -> Wanted:
    """What would suit the slot that follows an instruction's last word, with the `later` words after it."""
    op, name = instruction.op, slot.name.replace("'", "")
    if slot.kind.name == "IdResultType":
        fits = _first_match(_RESULT_TYPES, op.name)
        return Wanted(frozenset({Sort.TYPE}), fits, first=_types_of(facts, later[:4]) if fits else ())
    if slot.kind.name in ("IdScope", "IdMemorySemantics"):
        return _INTEGER_CONSTANT
    sorts = sorts_in(op, slot)
    if op.name.startswith("OpExtInst") and len(instruction.written) > 1:
        result_type = facts.type_named(instruction.result_type.text)
        if result_type is not None and result_type.is_void:  # debug or reflection data, which may name any id
            return _INTEGER_CONSTANT if _DEBUG_NUMBERS.fullmatch(name) else Wanted(ANYTHING)
    if sorts is ANYTHING:
        return Wanted(ANYTHING, looks_ahead=True)
    if op.name == "OpPhi":
        parent = later[0] if later and sorts is VALUES else ""
        return Wanted(sorts, _preference(instruction, name, facts), looks_ahead=True, parent=parent)
    return Wanted(sorts, _preference(instruction, name, facts), looks_ahead=op.category == "Mode-Setting")


def _types_of(facts: Facts, operands: Sequence[str]) -> tuple[str, ...]:
    """Most instructions give the type that they take."""
    return tuple(found.name for found in map(facts.type_of, operands) if found is not None)


def _preference(instruction: Instruction, name: str, facts: Facts) -> Preference | None:
    op, operands = instruction.op, instruction.operands
    result = facts.type_named(instruction.result_type.text) if op.has_type else None
    first = facts.type_of(operands[0].text) if operands else None
    if exact := _exact_type(instruction, name, facts, result, first):
        return lambda found: found is exact
    if op.name == "OpLoad" and result is not None:
        return lambda found: found.is_untyped_pointer or (found.is_typed_pointer and found.pointee is result)
    if name == "Base" and "AccessChain" in op.name:
        return lambda found: found.is_untyped_pointer or _can_lead_to(found, result, "Ptr" in op.name)
    if op.name == "OpStore" and not operands:
        return lambda found: found.is_pointer and found.storage not in _READ_ONLY
    if op.name == "OpCompositeExtract" and result is not None:
        return lambda found: found.is_composite and _may_hold(found, result)
    if name == "Interface":
        return lambda found: found.is_pointer and found.storage != "Function"
    if named := _first_match(_OPERAND_TYPES, name):
        return named
    if op.category == "Relational_and_Logical" and op.name != "OpSelect":
        return _first_match(_COMPARED_TYPES, op.name)
    if result is None or op.category == "Image":
        return None
    if op.category == "Conversion" or op.name == "OpDot":
        takes = _first_match(_CONVERTED_TYPES, op.name) or (lambda found: found.is_pointer == result.is_pointer)
        return lambda found: found is not result and takes(found)
    return lambda found: found is result


def _exact_type(
    instruction: Instruction, name: str, facts: Facts, result: Type | None, first: Type | None
) -> Type | None:
    """The one type that the operand must have, where the words before it settle that."""
    op, operands = instruction.op, instruction.operands
    if op.name == "OpFunctionCall" and operands:
        remaining = parameter_types(facts, operands[0].text)[len(operands) - 1 :]
        return facts.type_named(remaining[0]) if remaining else None
    if op.name == "OpReturnValue":
        function = facts.function_around(instruction.statement)
        return facts.type_named(function.result_type or "") if function else None
    if op.name == "OpStore" and first is not None and first.is_typed_pointer:
        return pointee_of(facts, first)
    if op.name == "OpDot" or (op.category == "Relational_and_Logical" and op.name != "OpSelect"):
        return first
    if result is None:
        return None
    if name == "Constituents":
        return part_of(result, len(operands))
    if name == "Scalar" or (op.name, name) == ("OpCompositeInsert", "Object"):
        return part_of(part_of(result, 0) or result, 0) if result.is_matrix and name == "Scalar" else part_of(result, 0)
    return result if (op.name, name) in _LIKE_RESULT else None


def _can_lead_to(base: Type, result: Type | None, steps: bool) -> bool:
    if not base.is_typed_pointer or not (steps or base.pointee.is_composite):
        return False
    if result is None or not result.is_typed_pointer:
        return True
    return base.storage == result.storage and (_may_hold(base.pointee, result.pointee) or (steps and base is result))


def _may_hold(composite: Type, part: Type) -> bool:
    """A struct is not searched."""
    while composite.has_elements:
        composite = composite.element
        if composite is part:
            return True
    return composite.is_struct


def _first_match(table: _Table, name: str) -> Preference | None:
    return next((preference for pattern, preference in table.items() if re.fullmatch(pattern, name)), None)
