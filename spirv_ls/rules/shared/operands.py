"""What instructions of any family ask of their operands, and of the indices that select a part of a composite."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.access_paths import Step, access_path
from spirv_ls.model.pointers import is_logical_pointer, restricts_pointers
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import INT, Pattern, expect, expect_result
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.spec.model import Form, Kind, Opcode
from spirv_ls.spec.opcodes import VARIABLES, makes_constant
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import one_of, plural, quote, slot_title


def may_take(op: Opcode, test: Callable[[Kind], bool]) -> bool:
    """Whether an operand after the result type can be of such a kind, as a parameter of an enumerant included."""
    waiting, seen = [slot.kind for slot in op.slots if slot.kind.name != "IdResultType"], set()
    while waiting:
        kind = waiting.pop()
        if test(kind) or kind.form in (Form.EXTENDED_INSTRUCTION, Form.SPEC_OPERATION):
            return True
        if kind not in seen:
            seen.add(kind)
            waiting += [slot.kind for slot in kind.parts]
            waiting += [slot.kind for enumerant in kind.by_value.values() for slot in enumerant.parameters]
    return False


def takes_ids(op: Opcode) -> bool:
    return may_take(op, lambda kind: kind.form is Form.ID)


def require(cx: Context, operand: Operand, pattern: Pattern, result: Type | None = None, role: str = "") -> Type:
    """Like `expect`, but the message names the operand's role, as these instructions have many operands."""
    found = cx.type_of(operand)
    if failed := pattern.unmet(found, result or found):
        cx.mismatch(operand, f"{failed.wanted.format(result)} for {role or role_of(operand)}", result)
        raise Unknown
    return found


def role_of(operand: Operand) -> str:
    return slot_title(operand.slot).replace("~", "")


def check_operands(cx: Context, inst: Instruction, result: Pattern | None, patterns: Sequence[Pattern]) -> None:
    """Check the result type, then each id operand for which there is a pattern, but for scopes and semantics."""
    result_type = expect_result(cx, inst, result) if result is not None else None
    values = [operand for operand in inst.operands if operand.slot.kind.name == "IdRef"]
    for operand, pattern in zip(values, patterns, strict=False):
        with suppress(Unknown):
            require(cx, operand, pattern, result_type)


def takes(code: str, opcodes: str, result: Pattern | None, *patterns: Pattern) -> None:
    """Register `check_operands` for these opcodes."""
    rule(code, opcodes)(lambda cx, inst: check_operands(cx, inst, result, patterns))


def should_take(code: str, opcodes: str, result: Pattern | None, *patterns: Pattern) -> None:
    """Like `takes`, for instructions under `Quirk.UNCHECKED_OPERANDS`."""

    @rule(code, opcodes)
    def check(cx: Context, inst: Instruction) -> None:
        with Quirk.UNCHECKED_OPERANDS(cx):
            check_operands(cx, inst, result, patterns)


def is_constant(cx: Context, operand: Operand) -> bool:
    """Whether a value is a constant of any kind, specialisation constants included."""
    opcode = cx.facts.opcode_of(operand)
    if opcode is None:
        raise Unknown
    return makes_constant(opcode)


def require_constant(cx: Context, operand: Operand, role: str = "", when: str = "") -> None:
    if not is_constant(cx, operand):
        wanted = f"{role or role_of(operand)} must be a constant{when}"
        found = f"{quote(operand.text)} comes from `{cx.facts.opcode_of(operand)}`"
        cx.fail(operand, f"{wanted}, but {found}", *cx.defined(operand))


def require_variable(cx: Context, operand: Operand, *storages: str) -> None:
    """The operand is a whole variable, in one of these storage classes."""
    found = cx.type_of(operand)
    if cx.facts.opcode_of(operand) not in VARIABLES or found.storage not in storages:
        wanted = f"{role_of(operand)} must be a variable in {one_of(storages)}"
        cx.fail(operand, f"{wanted}, but {cx.describe(operand)}", *cx.defined(operand))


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
    return cx.facts.integer_named(operand)


def refuse_value(cx: Context, operand: Operand, rule: str) -> None:
    """Report a constant integer that breaks a rule."""
    value = cx.facts.integer_named(operand)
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
    if cx.facts.opcode_of(operand) not in (None, "OpFunction"):
        cx.fail(operand, f"`{inst.name}` needs a function here, but {cx.describe(operand)}", *cx.defined(operand))
    function = cx.facts.instruction(operand.text)
    found = cx.facts.type_named(function.operands[1]) if function is not None else None
    if found is None or found.op != "OpTypeFunction":
        raise Unknown
    return found


def part_name(composite: Type) -> str:
    if composite.is_struct or composite.is_matrix:
        return "member" if composite.is_struct else "column"
    return "element" if composite.is_array else "component"


def selected_type(cx: Context, inst: Instruction) -> Type:
    """The type that an instruction's indices select. If one of them is wrong, that is reported and the rule ends."""
    path = access_path(cx.facts, inst.op, inst.operands)
    for step in path.steps if path else ():
        if step.given.is_id:
            expect(cx, step.given, INT)
            if step.composite.is_struct:
                _check_member_index(cx, step)
        _check_step(cx, step)
    if path is None or path.selected is None:
        raise Unknown
    return path.selected


def _check_member_index(cx: Context, step: Step[Operand]) -> None:
    struct, index, number, _ = step
    if number is None and cx.facts.opcode_of(index) != "OpConstant":
        message = f"a member of `{struct}` is chosen by an `OpConstant`, and {quote(index.text)} is not one"
        cx.fail(index, message, *cx.defined(index))
    if (number or 0) < 0 and restricts_pointers(cx.facts) and is_logical_pointer(cx.result_type):
        raise Unknown  # the rule `negative_index` reports it


def _check_step(cx: Context, step: Step[Operand]) -> None:
    composite, index, number, _ = step
    if not composite.is_composite:
        cx.fail(index, f"one index too many: the others already reach `{composite}`, which has no parts")
    if number is not None and (count := composite.count) is not None and not 0 <= number < count:
        shown = f"{quote(index.text)} is {number}, which" if index.is_id else f"index {number}"
        with Quirk.INDEX_RANGE(cx, composite):
            cx.fail(index, f"{shown} is out of range: `{composite}` has {plural(count, part_name(composite))}")
    if composite.op == "OpTypeTensorARM":
        cx.fail(index, f"the tensor `{composite}` cannot be indexed: use `OpTensorReadARM` or `OpTensorWriteARM`")
