"""Patterns for operands that must be the result of a certain instruction, as in debug information and reflection."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from spirv_ls.checking.context import Context
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.extended.sets import Call, made_by
from spirv_ls.syntax.instruction import Operand
from spirv_ls.syntax.wording import one_of, quote, slot_title


class Reference(NamedTuple):
    wanted: str
    makers: frozenset[str]  # opcodes and extended instructions
    test: Callable[[Type], bool] | None = None  # for the result type, if a core opcode defines the operand

    def __or__(self, other: Reference) -> Reference:
        return Reference(f"{self.wanted} or {other.wanted}", self.makers | other.makers, self.test or other.test)


def made(makers: str, wanted: str = "", test: Callable[[Type], bool] | None = None) -> Reference:
    article = "an" if makers[0] in "AO" else "a"
    return Reference(wanted or f"{article} {one_of(makers.split())}", frozenset(makers.split()), test)


def is_u32(found: Type) -> bool:
    return found.is_unsigned and found.width == 32


STRING = made("OpString")
U32 = made("OpConstant", "an `OpConstant` of type `u32`", is_u32)


def expect_reference(cx: Context, call: Call, operand: Operand, reference: Reference, *families: str) -> str:
    """The opcode, or the instruction of these sets, that defines an operand. A wrong one ends the rule."""
    maker = made_by(cx.facts, operand.text, *families)
    is_expected = maker in reference.makers
    if is_expected and reference.test is not None and maker.startswith("Op"):
        is_expected = reference.test(cx.type_of(operand))
    if not is_expected:
        message = f"`{call.name}` needs {reference.wanted} for {role(operand)}, but {_describe(cx, operand, maker)}"
        cx.fail(operand, message, *cx.defined(operand))
    return maker


def known_arguments(call: Call) -> list[Operand]:
    """A later version of a non-semantic set may add operands, and may put them before an optional one."""
    known = [operand for operand in call.arguments if not operand.slot.name.startswith("Operand 1")]
    return known[:-1] if len(known) < len(call.arguments) and known and known[-1].slot.optional else known


def role(operand: Operand) -> str:
    # The grammar calls the second id of any pair "Parent", as in `OpPhi`. Here it is an enumerator's name.
    return quote("Name" if is_enumerator_name(operand) else slot_title(operand.slot))


def is_enumerator_name(operand: Operand) -> bool:
    return operand.slot.name == "Parent" and operand.slot.optional


def _describe(cx: Context, operand: Operand, maker: str) -> str:
    if not maker.startswith("Op"):
        return f"{quote(operand.text)} is {made(maker).wanted}"
    found = cx.facts.type_of(operand)
    return cx.describe(operand) if found is None else f"{quote(operand.text)} is an `{maker}` of type `{found}`"


def expect_void(cx: Context, call: Call) -> None:
    found = cx.facts.type_named(call.result_type)
    if found is not None and not found.is_void:
        cx.error(call.result_type, f"`{call.name}` gives `void`, but its result type is `{found}`")


def expect_version(cx: Context, call: Call, at: Operand, what: str, first: int) -> None:
    """Report what the imported version of a set does not have yet, and end the rule."""
    version = call.imported.version
    if version and version < first:
        message = f"{what} needs version {first} of `{call.imported.family}`, but version {version} is imported"
        cx.fail(at, message, *cx.defined(call.set), code="import-version")


def number_in(facts: Facts, operand: Operand) -> int:
    """A literal, or the value of an integer constant. Where there is none, the rule ends."""
    value = facts.integer_named(operand) if operand.is_id else operand.number
    if value is None:
        raise Unknown
    return value
