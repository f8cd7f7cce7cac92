"""The types that a module puts in memory, each with the first statement to put it in a storage class."""

from typing import NamedTuple

from spirv_ls.model.decorations import block_decoration, lacks
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.pointers import BUFFERS, PHYSICAL, pointee_of
from spirv_ls.model.types import Type
from spirv_ls.model.variables import variable_named
from spirv_ls.spec.opcodes import UNTYPED_CHAINS, VARIABLES
from spirv_ls.syntax.statement import Related, Statement, at_operand, opcode_name, position_of
from spirv_ls.syntax.wording import quote

# By storage class, the decorations of which a variable's struct needs one.
BLOCK_DECORATIONS = {"Uniform": ("Block", "BufferBlock"), "StorageBuffer": ("Block",), "PushConstant": ("Block",)}

# By opcode, the operands that give the type and the pointer. In a store, the first is a value of that type.
_UNTYPED_ACCESSES = {
    **dict.fromkeys(UNTYPED_CHAINS, ("Base Type", "Base")),
    "OpUntypedArrayLengthKHR": ("Structure", "Pointer"),
    "OpLoad": ("IdResultType", "Pointer"),
    "OpStore": ("Object", "Pointer"),
}


class Use(NamedTuple):
    type: Type
    storage: str
    statement: Statement
    operand: str  # the name of the one that brings the type in
    is_variable: bool = False  # false for the start of a descriptor heap too

    @property
    def related(self) -> Related:
        return at_operand(self.statement, self.operand, f"this puts {quote(self.type.name)} in `{self.storage}`")


@query
def uses(facts: Facts) -> tuple[Use, ...]:
    """Variables come first, then pointers. Of typed variables, only the first of each pointer type is there."""
    return variable_uses(facts) + tuple(sorted(_pointers(facts) + _accesses(facts), key=lambda u: u.statement.position))


def laid_out_type(facts: Facts, use: Use) -> Type | None:
    """The type that needs a layout, if any. One that lacks the `Block` that it needs is reported for that alone."""
    found = use.type
    if use.storage in BUFFERS and found.is_array and found.parts:
        # Each block of an array is a resource of its own.
        element = found.element
        found = element if use.is_variable or not lacks(facts, element.name, "Block", "BufferBlock") else found
    if use.is_variable:
        needs_layout = use.storage in (*BLOCK_DECORATIONS, "Workgroup") and block_decoration(facts, found.name)
        return found if needs_layout and found.is_struct else None
    return found if use.storage in (*BLOCK_DECORATIONS, PHYSICAL, "Workgroup", "UniformConstant") else None


@query
def variable_uses(facts: Facts) -> tuple[Use, ...]:
    firsts: dict[tuple[str | None, str], Statement] = {}
    for statement in facts.statements("OpVariable"):
        firsts.setdefault((statement.result_type, statement.operand("StorageClass")), statement)
    found = []
    for statement in sorted([*firsts.values(), *facts.statements("OpUntypedVariableKHR")], key=position_of):
        variable = variable_named(facts, statement.name)
        if variable is not None and variable.data is not None:
            is_untyped = opcode_name(statement) == "OpUntypedVariableKHR"
            is_heap = is_untyped and variable.storage == "UniformConstant"
            operand = "Data Type" if is_untyped else "IdResultType"
            found.append(Use(variable.data, variable.storage, statement, operand, not is_heap))
    return tuple(found)


@query
def _pointers(facts: Facts) -> tuple[Use, ...]:
    """The memory that is reached through a buffer address or a descriptor heap, with no variable of its own."""
    declared = (each for each in facts.statements("OpTypePointer") if each.operand("StorageClass") != "Function")
    pointers = (facts.type_named(statement.name) for statement in declared)
    makers = [_first_value(facts, pointer.name) for pointer in pointers if pointer and pointer.storage == PHYSICAL]
    found = []
    for maker in filter(None, makers + list(facts.statements("OpBufferPointerEXT"))):
        pointer = facts.type_named(maker.result_type or "")
        if pointer and (pointee := pointee_of(facts, pointer)):
            found.append(Use(pointee, pointer.storage or "", maker, "IdResultType"))
    return tuple(found)


@query
def _first_value(facts: Facts, pointer_type: str) -> Statement | None:
    pointer = facts.type_named(pointer_type)
    if pointer is None or not _has_layout(pointee_of(facts, pointer)):
        return None
    values = (user for user in facts.users(pointer_type) if user.result_type == pointer_type)
    return next((value for value in values if opcode_name(value) not in VARIABLES), None)


@query
def _accesses(facts: Facts) -> tuple[Use, ...]:
    """An untyped pointer leaves the type to each instruction that uses it."""
    if not facts.statements("OpTypeUntypedPointerKHR"):
        return ()
    found: dict[tuple[Type, str], Use] = {}
    for statement in sorted((s for opcode in _UNTYPED_ACCESSES for s in facts.statements(opcode)), key=position_of):
        data_operand, pointer_operand = _UNTYPED_ACCESSES[opcode_name(statement)]
        data = (facts.type_named if statement.result else facts.type_of)(statement.operand(data_operand))
        pointer = facts.type_of(statement.operand(pointer_operand)) if _has_layout(data) else None
        is_typed = opcode_name(statement) in ("OpLoad", "OpStore") and pointer is not None and pointer.is_typed_pointer
        if data and pointer and pointer.storage and not is_typed:
            found.setdefault((data, pointer.storage), Use(data, pointer.storage, statement, data_operand))
    return tuple(found.values())


def _has_layout(found: Type | None) -> bool:
    return found is not None and (found.is_struct or found.is_array)
