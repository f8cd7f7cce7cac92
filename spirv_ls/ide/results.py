"""The types that operands lead to: what indices select, and what an instruction must give."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from spirv_ls.model.composites import part_of
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Type
from spirv_ls.spec.model import Opcode
from spirv_ls.syntax.literals import as_u32

_CHAINS = frozenset({"OpAccessChain", "OpInBoundsAccessChain", "OpPtrAccessChain", "OpInBoundsPtrAccessChain"})
INFERRED = _CHAINS | {"OpLoad", "OpCompositeExtract", "OpFunctionCall"}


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
        signature = facts.type_named(operands[-1])
        found = facts.type_named(signature.operands[0].text) if signature and signature.operands else None
    elif op.name == "OpLoad":
        found = pointee_of(facts, operands[0])
    elif op.name in _CHAINS:
        base, found = facts.type_of(operands[0]), selected(facts, op, operands)
        return Result(found, base.storage) if base and found else None
    else:
        found = selected(facts, op, operands) if op.name == "OpCompositeExtract" else None
    return Result(found) if found else None


def selected(facts: Facts, op: Opcode, operands: Sequence[str]) -> Type | None:
    """The part of a composite that the indices among the operands select, which a further index would look into."""
    name = op.name
    if "AccessChain" in name and "Raw" not in name and operands:
        is_untyped = "Untyped" in name
        first = 1 + is_untyped + ("PtrAccessChain" in name)
        root = facts.type_named(operands[0]) if is_untyped else pointee_of(facts, operands[0])
        indices = [facts.integer_named(word) for word in operands[first:]]
    elif name in ("OpCompositeExtract", "OpCompositeInsert") and operands:
        first = 1 + (name == "OpCompositeInsert")
        root = facts.type_of(operands[:first][-1])
        indices = [as_u32(word) for word in operands[first:]]
    else:
        return None
    return _follow(root, indices) if len(operands) >= first else None


def pointee_of(facts: Facts, pointer: str) -> Type | None:
    found = facts.type_of(pointer)
    return facts.type_named(found.operands[1].text) if found and found.is_typed_pointer else None


def parameter_types(facts: Facts, function: str) -> list[str]:
    definition = facts.instruction(function)
    is_function = definition is not None and definition.op.name == "OpFunction"
    signature = facts.type_named(definition.written[-1].text) if definition and is_function else None
    return [operand.text for operand in signature.operands[1:]] if signature else []


def _follow(reached: Type | None, indices: list[int | None]) -> Type | None:
    for index in indices:
        reached = part_of(reached, index) if reached else None
    return reached
