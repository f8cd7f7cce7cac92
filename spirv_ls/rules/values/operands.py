"""What is known of the types of cooperative matrices, cooperative vectors and tensors."""

from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Type
from spirv_ls.spec.opcodes import COMPOSITE_CONSTANTS

ID_VECTOR = "OpTypeVectorIdEXT"
MATRIX_A, MATRIX_B, ACCUMULATOR = range(3)
# The places of a cooperative matrix type's operands.
SCOPE, ROWS, COLUMNS, USE = range(1, 5)


def is_shaped(tensor: Type) -> bool:
    return len(tensor.operands) == 3


def listed_integers(facts: Facts, name: str) -> list[int | None] | None:
    """The elements of a constant array that lists them, each None if it is not fixed."""
    constant = facts.instruction(name)
    if constant is None or constant.op.name not in COMPOSITE_CONSTANTS:
        return None
    return [facts.integer_named(element) for element in constant.operands]
