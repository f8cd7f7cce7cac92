"""What the instruction families of this folder ask of their operands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from spirv_ls.analysis.context import At, Context
from spirv_ls.analysis.types import Type, Unknown
from spirv_ls.rules.patterns import Pattern, expect_result, lanes, shape
from spirv_ls.rules.registry import rule
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related, Remedy, Severity
from spirv_ls.syntax.wording import one_of, quote, slot_title


def declared_by(opcode: str) -> Pattern:
    return shape(f"an `{opcode}`", lambda t: t.op == opcode)


def pointer_to(opcode: str) -> Pattern:
    return shape(f"a pointer to an `{opcode}`", lambda t: t.is_typed_pointer and t.pointee.op == opcode)


def is_vector_of(found: Type, count: int, component: Pattern) -> bool:
    return found.is_vector and found.count in (count, None) and not component.unmet(found.element, found)


def vector_of(count: int, component: Pattern, wanted: str) -> Pattern:
    return shape(wanted, lambda t: is_vector_of(t, count, component))


INT32 = shape("a 32-bit integer scalar", lambda t: t.is_int and t.width == 32)
UINT = shape("an unsigned integer scalar", lambda t: t.is_unsigned)
U32 = shape("a `u32`", lambda t: t.is_unsigned and t.width == 32)
F32 = shape("an `f32`", lambda t: t.is_float and t.width == 32)
INTS32 = lanes("a 32-bit integer scalar or vector", lambda t: t.is_int and t.width == 32)
FLOATS32 = lanes("an `f32` scalar or vector", lambda t: t.is_float and t.width == 32)
NUMBERS = lanes("a numeric scalar or vector", lambda t: t.is_number)
SCALARS = lanes("a scalar or vector of numbers or `bool`", lambda t: t.is_scalar)
RESULT = Pattern("its result type `{}`", lambda found, result: found is result)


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
    """Like `takes`, for what is only `advisory`."""

    @rule(code, opcodes)
    def check(cx: Context, inst: Instruction) -> None:
        with advisory(cx):
            check_operands(cx, inst, result, patterns)


@contextmanager
def advisory(cx: Context) -> Iterator[None]:
    """What the rule reports inside is forbidden by the specification but passes spirv-val, so it is a warning."""
    start = len(cx.findings)
    with suppress(Unknown):
        yield
    cx.findings[start:] = [
        found if found.code.startswith("not-a-") else found._replace(severity=Severity.WARNING)
        for found in cx.findings[start:]
    ]


def error_with_vuid(cx: Context, at: At, vuid: str, message: str, *related: Related) -> None:
    """An error for every target, which Vulkan also lists among its own rules."""
    if cx.target_is("vulkan"):
        cx.vulkan_error(at, vuid, message, *related)
    else:
        cx.error(at, message, *related)


def need_capability(cx: Context, at: At, what: str, *capabilities: str) -> None:
    if not cx.facts.has_capability(*capabilities):
        message = f"{what} needs the capability {one_of(capabilities)}"
        cx.error(at, message, code="missing-capability", remedy=Remedy(capabilities=capabilities))


def is_constant(cx: Context, operand: Operand) -> bool:
    """Whether a value is a constant of any kind, specialisation constants included."""
    opcode = cx.facts.opcode_of(operand.text)
    if opcode is None:
        raise Unknown
    return opcode.startswith(("OpConstant", "OpSpecConstant"))


def require_constant(cx: Context, operand: Operand, role: str = "", when: str = "") -> None:
    if not is_constant(cx, operand):
        wanted = f"{role or role_of(operand)} must be a constant{when}"
        found = f"{quote(operand.text)} comes from `{cx.facts.opcode_of(operand.text)}`"
        cx.fail(operand, f"{wanted}, but {found}", *cx.defined(operand))


def require_variable(cx: Context, operand: Operand, *storages: str) -> None:
    """The operand is a whole variable, in one of these storage classes."""
    found = cx.type_of(operand)
    if cx.facts.opcode_of(operand.text) not in ("OpVariable", "OpUntypedVariableKHR") or found.storage not in storages:
        wanted = f"{role_of(operand)} must be a variable in {one_of(storages)}"
        cx.fail(operand, f"{wanted}, but {cx.describe(operand)}", *cx.defined(operand))
