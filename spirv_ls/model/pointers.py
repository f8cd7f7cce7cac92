"""Questions about pointers and what they point to."""

from __future__ import annotations

from collections.abc import Mapping

from spirv_ls.model.environment import addressing_model
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.types import Type
from spirv_ls.spec.opcodes import TYPED_CHAINS, UNTYPED_CHAINS
from spirv_ls.syntax.statement import Statement

PHYSICAL = "PhysicalStorageBuffer"

BUFFERS = ("Uniform", "StorageBuffer")
LAID_OUT = ("StorageBuffer", PHYSICAL, "Uniform", "PushConstant")
# The capability that lets a logical pointer into a storage class be chosen, stored or returned.
VARIABLE_POINTERS = {"StorageBuffer": "VariablePointersStorageBuffer", "Workgroup": "VariablePointers"}

# Among the words of an instruction that derives one pointer from another, the place of that other.
COPIED_WORD = {"OpCopyObject": 4}
BASE_WORD = {**COPIED_WORD, **dict.fromkeys(TYPED_CHAINS, 4), **dict.fromkeys(UNTYPED_CHAINS, 5)}

# Far more than compilers emit, and it keeps a module that is one long chain linear.
_LONGEST_DERIVATION = 100


@query
def restricts_pointers(facts: Facts) -> bool:
    """Whether the limits on logical pointers are in force."""
    is_relaxed = any(
        option in facts.settings.options for option in ("relax-logical-pointer", "before-hlsl-legalization")
    )
    return not is_relaxed and addressing_model(facts) in ("Logical", "PhysicalStorageBuffer64")


def is_logical_pointer(found: Type) -> bool:
    return found.is_pointer and found.storage != PHYSICAL


def may_vary(facts: Facts, pointer: Type) -> bool:
    """Whether a logical pointer of this type may be a variable pointer."""
    capability = VARIABLE_POINTERS.get(pointer.storage or "")
    return capability is not None and facts.has_capability(capability)


def origin(facts: Facts, pointer: str, through: Mapping[str, int] = BASE_WORD) -> Statement | None:
    """The definition, such as a variable or a parameter, that access chains and copies start from."""
    for _ in range(_LONGEST_DERIVATION):
        found = facts.definition(pointer)
        at = through.get(found.op.name) if found is not None and found.op is not None else None
        if found is None or at is None:
            return found
        if at >= len(found.words):
            break
        pointer = found.words[at]
    return None


def pointee_of(facts: Facts, pointer: Type) -> Type | None:
    return facts.type_named(pointer.operands[1]) if pointer.is_typed_pointer else None


def held_by(facts: Facts, variable: Statement | None) -> Type | None:
    """The type that a variable holds; None for any other statement."""
    if variable is None or variable.op is None:
        return None
    if variable.op.name == "OpUntypedVariableKHR":
        return facts.type_named(variable.words[5]) if len(variable.words) > 5 else None
    pointer = facts.type_named(variable.result_type or "") if variable.op.name == "OpVariable" else None
    return pointee_of(facts, pointer) if pointer is not None else None
