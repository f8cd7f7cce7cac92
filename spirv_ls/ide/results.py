"""The types that an instruction's operands settle: its result type, and the types of a call's arguments."""

from collections.abc import Sequence
from typing import NamedTuple

from spirv_ls.model.access_paths import access_path
from spirv_ls.model.facts import Facts
from spirv_ls.model.pointers import pointee_of
from spirv_ls.model.types import Type
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.opcodes import TYPED_CHAINS

INFERRED = frozenset({*TYPED_CHAINS, "OpLoad", "OpCompositeExtract", "OpFunctionCall"})


class Result(NamedTuple):
    type: Type
    storage: str | None = None  # if the result is a pointer to the type, which may not be declared yet

    def is_met_by(self, found: Type) -> bool:
        if self.storage is None:
            return found is self.type
        return found.is_typed_pointer and found.storage == self.storage and found.operands[1].text == self.type.name


def result_of(facts: Facts, op: Opcode, operands: Sequence[str]) -> Result | None:
    """What an instruction with these operands after its result type must give."""
    if not operands:
        return None
    if op.name == "OpFunctionCall":
        callee = facts.definition(operands[0])
        found = facts.type_named(callee.result_type or "") if callee else None
    elif op.name == "OpFunction":
        function_type = facts.type_named(operands[-1])
        found = facts.type_named(function_type.operands[0].text) if function_type and function_type.operands else None
    elif op.name == "OpLoad":
        found = pointee_of(facts, facts.type_of(operands[0]))
    else:
        path = access_path(facts, op, operands) if op.name in INFERRED else None
        found, base = path.selected if path else None, facts.type_of(operands[0])
        if op.name in TYPED_CHAINS:
            return Result(found, base.storage) if base and found else None
    return Result(found) if found else None


def parameter_types(facts: Facts, function: str) -> list[str]:
    definition = facts.instruction(function)
    is_function = definition is not None and definition.op.name == "OpFunction"
    function_type = facts.type_named(definition.written[-1].text) if definition and is_function else None
    return [operand.text for operand in function_type.operands[1:]] if function_type else []
