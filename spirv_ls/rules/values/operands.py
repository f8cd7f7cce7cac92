"""What several families of this folder ask of their operands."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress

from spirv_ls.analysis.context import Context
from spirv_ls.analysis.facts import Facts
from spirv_ls.analysis.types import Type, Unknown
from spirv_ls.rules import patterns as p
from spirv_ls.rules.patterns import Pattern
from spirv_ls.rules.stages.operands import advisory, require, require_constant
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import quote

ID_VECTOR = "OpTypeVectorIdEXT"
MATRIX_A, MATRIX_B, ACCUMULATOR = range(3)
USE_NAMES = ("MatrixAKHR", "MatrixBKHR", "MatrixAccumulatorKHR")
# The places of a cooperative matrix type's operands.
SCOPE, ROWS, COLUMNS, USE = range(1, 5)
WORKGROUP, SUBGROUP = 2, 3


def advisory_if(cx: Context, is_tolerated: bool) -> AbstractContextManager[None]:
    """Where spirv-val tolerates what the specification forbids, what is reported inside is a warning."""
    return advisory(cx) if is_tolerated else nullcontext()


def by_role(inst: Instruction) -> dict[str, Operand]:
    """The operands, by their names in the grammar."""
    return {operand.slot.name: operand for operand in inst.operands}


def require_roles(cx: Context, inst: Instruction, patterns: Mapping[str, Pattern]) -> None:
    """Check each operand whose name in the grammar has a pattern, and go on."""
    for operand in inst.operands:
        if pattern := patterns.get(operand.slot.name):
            with suppress(Unknown):
                require(cx, operand, pattern)


def constant_value(cx: Context, operand: Operand, pattern: Pattern = p.INT) -> int | None:
    """The value of an operand that must be a constant, unless specialisation can change it."""
    require(cx, operand, pattern)
    require_constant(cx, operand)
    return cx.facts.integer_named(operand.text)


def refuse_value(cx: Context, operand: Operand, rule: str) -> None:
    """Report a constant integer that breaks a rule."""
    value = cx.facts.integer_named(operand.text)
    cx.error(operand, f"{rule}, but {quote(operand.text)} is {value}", *cx.defined(operand))


def require_type(cx: Context, inst: Instruction, operand: Operand, pattern: Pattern, role: str) -> Type:
    """The type that an operand names, which must fit a pattern. If it does not, the rule ends."""
    found = cx.type_named(operand)
    if failed := pattern.unmet(found, found):
        message = f"`{inst.name}` needs {failed.wanted} for {role}, but {cx.describe(operand)}"
        cx.fail(operand, message, *cx.defined(operand))
    return found


def function_type_of(cx: Context, inst: Instruction, operand: Operand) -> Type:
    """The type of a function that an instruction calls back."""
    if cx.facts.opcode_of(operand.text) not in (None, "OpFunction"):
        cx.fail(operand, f"`{inst.name}` needs a function here, but {cx.describe(operand)}", *cx.defined(operand))
    function = cx.facts.instruction(operand.text)
    found = cx.facts.type_named(function.operands[1].text) if function is not None else None
    if found is None or found.op != "OpTypeFunction":
        raise Unknown
    return found


def is_shaped(tensor: Type) -> bool:
    return len(tensor.operands) == 3


def listed_integers(facts: Facts, name: str) -> list[int | None] | None:
    """The elements of a constant array that lists them, each None if it is not fixed."""
    constant = facts.instruction(name)
    if constant is None or constant.op.name != "OpConstantComposite":
        return None
    return [facts.integer_named(element.text) for element in constant.operands]
