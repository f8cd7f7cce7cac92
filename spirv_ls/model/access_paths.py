"""What the indices of access chains, composite instructions and array lengths select.

Operands are either `Operand`s of a matched instruction, or plain words of a statement that may be half typed.
"""

from collections.abc import Collection, Sequence
from typing import Generic, NamedTuple, TypeVar

from spirv_ls.model.composites import part_of
from spirv_ls.model.facts import Facts
from spirv_ls.model.pointers import pointee_of
from spirv_ls.model.types import Type
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.opcodes import TYPED_CHAINS, UNTYPED_CHAINS
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.literals import as_u32
from spirv_ls.syntax.statement import Statement, opcode_name

Given = TypeVar("Given", Operand, str)

CHAINS = (*TYPED_CHAINS, *UNTYPED_CHAINS)
# By opcode, the grammar's names for the base, the type that an untyped base is viewed as, and the first index.
_OPERANDS = {
    **dict.fromkeys(TYPED_CHAINS, ("Base", "", "Indexes")),
    **dict.fromkeys(UNTYPED_CHAINS, ("Base", "Base Type", "Indexes")),
    **dict.fromkeys(("OpCompositeExtract", "OpCompositeInsert"), ("Composite", "", "Indexes")),
    "OpArrayLength": ("Structure", "", "Array member"),
    "OpUntypedArrayLengthKHR": ("Pointer", "Structure", "Array member"),
}
# Far more than compilers emit. Without a limit, a module that is one long chain would take quadratic time.
_LONGEST_DERIVATION = 100
# These keep `paths_leading_to` short enough to read.
_MOST_HOPS = 8
_MOST_STEPS = 32


class Step(NamedTuple, Generic[Given]):
    composite: Type  # what the index looks into; in an invalid instruction, it may have no parts
    given: Given  # the index
    # The value of a literal, or of an id that chooses a member. For any other id, ask `Facts.integer_named`: the walk
    # does not, because that stops a rule from being shared among like statements.
    number: int | None
    part: Type | None


class AccessPath(NamedTuple, Generic[Given]):
    base: Given  # the pointer or the composite
    element: Given | None  # the `Element` of an OpPtrAccessChain, which moves the pointer and keeps its type
    steps: list[Step[Given]]  # they end at the first index that selects no sound type
    selected: Type | None  # None unless every index selects one


def access_path(facts: Facts, op: Opcode, operands: Sequence[Given]) -> AccessPath[Given] | None:
    """`operands` follow the result type. None for any other opcode, or if an operand before the indices is missing."""
    if op.name not in _OPERANDS:
        return None
    base_name, type_name, index_name = _OPERANDS[op.name]
    start = op.word_of("IdResultType") + 1
    first_index = op.word_of(index_name) - start
    if len(operands) < first_index:
        return None
    base = operands[op.word_of(base_name) - start]
    if type_name:
        reached = facts.type_named(operands[op.word_of(type_name) - start])
    else:
        reached = facts.type_of(base) if base_name == "Composite" else pointee_of(facts, facts.type_of(base))
    steps = []
    for index in operands[first_index:]:
        if reached is None:
            break
        if op.name in CHAINS:
            number = facts.integer_named(index) if reached.is_struct else None
        else:
            number = as_u32(index) if isinstance(index, str) else index.number
        steps.append(Step(reached, index, number, part_of(reached, number)))
        reached = steps[-1].part
    element = operands[op.word_of("Element") - start] if op.has_operand("Element") else None
    return AccessPath(base, element, steps, reached)


def path_in(facts: Facts, statement: Statement) -> AccessPath[str] | None:
    op = statement.op
    return access_path(facts, op, statement.operands_from("IdResultType")[1:]) if op and op.has_type else None


def paths_leading_to(facts: Facts, inst: Instruction) -> tuple[str, list[AccessPath[Operand]]]:
    """The id that a selection starts from, seen through loads and earlier selections, and each path from there on.

    There are no paths if the instruction selects nothing, or has too many indices to show.
    """
    last = _short_path(facts, inst)
    if last is None:
        return "", []
    base, paths = last.base.text, [last]
    for _ in range(_MOST_HOPS):
        earlier = facts.instruction(base)
        if earlier is not None and earlier.op.name == "OpLoad":
            base = earlier.statement.operand("Pointer")
        elif earlier is not None and earlier.op.name != "OpCompositeInsert" and (path := _short_path(facts, earlier)):
            base = path.base.text
            paths.append(path)
        else:
            break
    return base, paths[::-1]


def _short_path(facts: Facts, inst: Instruction) -> AccessPath[Operand] | None:
    path = access_path(facts, inst.op, inst.operands) if inst.complete else None
    return path if path and path.selected and (path.steps or path.element) and len(path.steps) <= _MOST_STEPS else None


def derived_from(statement: Statement) -> str:
    """The base of an access chain, or the operand of a copy. Empty for any other statement."""
    if opcode_name(statement) == "OpCopyObject":
        return statement.operand("Operand")
    return statement.operand("Base") if opcode_name(statement) in CHAINS else ""


def origin(facts: Facts, pointer: str, through: Collection[str] = (*CHAINS, "OpCopyObject")) -> Statement | None:
    """The definition, such as a variable or a parameter, that access chains and copies start from."""
    for _ in range(_LONGEST_DERIVATION):
        found = facts.definition(pointer)
        if found is None or opcode_name(found) not in through:
            return found
        pointer = derived_from(found)
    return None
