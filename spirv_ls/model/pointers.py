"""Families of storage classes, and questions about pointers and what they point to."""

from __future__ import annotations

from spirv_ls.model.environment import addressing_model
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.types import Type
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.statement import Statement, opcode_name

PHYSICAL = "PhysicalStorageBuffer"
IN_OR_OUT = ("Input", "Output")
BUFFERS = ("Uniform", "StorageBuffer")
LAID_OUT = ("StorageBuffer", PHYSICAL, "Uniform", "PushConstant")
RAY_DATA = (
    *("RayPayloadKHR", "IncomingRayPayloadKHR", "CallableDataKHR", "IncomingCallableDataKHR"),
    *("HitAttributeKHR", "HitObjectAttributeNV", "HitObjectAttributeEXT"),
)
# The capability that lets a logical pointer into a storage class be chosen, stored or returned.
VARIABLE_POINTERS = {"StorageBuffer": "VariablePointersStorageBuffer", "Workgroup": "VariablePointers"}


@query
def restricts_pointers(facts: Facts) -> bool:
    """Whether the limits on logical pointers are in force."""
    is_relaxed = facts.settings.options & {"relax-logical-pointer", "before-hlsl-legalization"}
    return not is_relaxed and addressing_model(facts) in ("Logical", "PhysicalStorageBuffer64")


def is_logical_pointer(found: Type) -> bool:
    return found.is_pointer and found.storage != PHYSICAL


def may_vary(facts: Facts, pointer: Type) -> bool:
    """Whether a logical pointer of this type may be a variable pointer."""
    capability = VARIABLE_POINTERS.get(pointer.storage or "")
    return capability is not None and facts.has_capability(capability)


def pointee_of(facts: Facts, pointer: Type | None) -> Type | None:
    return facts.type_named(pointer.operands[1]) if pointer is not None and pointer.is_typed_pointer else None


def held_by(facts: Facts, variable: Statement | None) -> Type | None:
    """The type that a variable holds; None for any other statement."""
    if variable is None or opcode_name(variable) not in VARIABLES:
        return None
    if opcode_name(variable) == "OpUntypedVariableKHR":
        return facts.type_named(variable.operand("Data Type"))
    return pointee_of(facts, facts.type_named(variable.result_type or ""))


@query
def forward_pointers(facts: Facts) -> dict[str, Statement]:
    """The first `OpTypeForwardPointer` for each pointer type."""
    return {each.operand("Pointer Type"): each for each in reversed(facts.statements("OpTypeForwardPointer"))}
