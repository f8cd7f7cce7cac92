"""Type patterns for the instructions of the maths libraries."""

from collections.abc import Sequence
from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.extended.sets import Call, extended_rule
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import Pattern, shape
from spirv_ls.syntax.instruction import Operand
from spirv_ls.syntax.wording import one_of, quote

CODE = "extended-type"

_STORAGE_ENCODINGS = ("BFloat16KHR", "Float8E4M3EXT", "Float8E5M2EXT")

TYPED = shape("a typed pointer", lambda t: t.is_typed_pointer)
INTS_LIKE_RESULT = p.INTS & p.SAME_COUNT & p.SAME_WIDTH
OF_RESULT = p.FLOATS & Pattern("components of its result type `{}`", lambda found, result: found.component is result)


def counted(*counts: int) -> Pattern:
    """A type with one of these numbers of components. A scalar has one."""
    *others, last = (str(count) for count in counts if count > 1)
    wanted = f"{', '.join(others)} or {last} components" if others else f"{last} components"
    return shape(f"a scalar or {wanted}" if 1 in counts else wanted, lambda t: t.count is None or t.count in counts)


def pointer_to(pointee: Pattern, *storage: str) -> Pattern:
    """A pointer, into one of these storage classes if any are given. An untyped one may point to anything."""
    pointer = p.POINTER
    if storage:
        pointer &= shape(f"a pointer into {one_of(storage)}", lambda t: t.storage in storage)
    return pointer & Pattern(
        f"a pointer to {pointee.wanted}",
        lambda found, result: found.is_untyped_pointer or not pointee.unmet(found.pointee, result),
    )


def whole(wanted: str, pattern: Pattern) -> Pattern:
    """Gives a combined pattern one description, whichever of its parts fails."""
    return Pattern(wanted, lambda found, result: not pattern.unmet(found, result))


def argument(cx: Context, call: Call, operand: Operand, pattern: Pattern, against: Type | None = None) -> Type:
    """The type of an argument that must fit a pattern. If it does not, that is reported and the rule ends."""
    found = cx.type_of(operand)
    if failed := pattern.unmet(found, against or found):
        role = quote(operand.slot.name.replace("'", ""))
        needs = f"`{call.name}` needs {failed.wanted.format(against)} for {role}"
        cx.fail(operand, f"{needs}, but {quote(operand.text)} is `{found}`", *cx.defined(operand))
    return found


def reject_types_and_functions(cx: Context, arguments: Sequence[Operand]) -> None:
    """An argument that may be of any type must still be a value."""
    facts = cx.facts
    for operand in arguments:
        if operand.is_id and (facts.type_named(operand.text) or facts.opcode_of(operand.text) == "OpFunction"):
            with suppress(Unknown):
                cx.type_of(operand)


def result_of(cx: Context, call: Call, pattern: Pattern) -> Type:
    result = cx.result_type
    if failed := pattern.unmet(result, result):
        _wrong_result(cx, call, failed.wanted)
    return result


def _wrong_result(cx: Context, call: Call, wanted: str) -> None:
    cx.fail(call.result_type, f"`{call.name}` gives {wanted}, but its result type is `{cx.result_type}`")


def check_call(cx: Context, call: Call, result: Pattern, patterns: Sequence[Pattern]) -> list[Type]:
    """Check the result type and the arguments. Return the arguments' types if all is well; else the rule ends."""
    result_type = result_of(cx, call, result)
    pairs = list(zip(call.arguments, patterns, strict=False))
    types = [cx.facts.type_of(operand) for operand, _ in pairs]
    agreed = types[0]
    if agreed is not None and len(types) > 1 and all(found is agreed for found in types):
        misfits = all(pattern.unmet(agreed, result_type) for _, pattern in pairs)
        if misfits and not any(pattern.unmet(agreed, agreed) for pattern in (result, *patterns)):
            _wrong_result(cx, call, f"the type of its operands, `{agreed}`")
    found = []
    for operand, pattern in pairs:
        with suppress(Unknown):
            found.append(argument(cx, call, operand, pattern, result_type))
    if len(found) < len(pairs):
        raise Unknown
    return found


def type_rule(family: str, names: str, result: Pattern, *arguments: Pattern) -> None:
    """Register the rule that these instructions give `result` from `arguments`, of which the last may repeat."""

    @extended_rule(CODE, family, names)
    def check(cx: Context, call: Call) -> None:
        check_call(cx, call, result, arguments + arguments[-1:] * (len(call.arguments) - len(arguments)))


@extended_rule(CODE, "GLSL.std.450 OpenCL.std")
def floats_are_ieee(cx: Context, call: Call) -> None:
    arguments = [(operand, cx.facts.type_of(operand)) for operand in call.arguments if operand.is_id]
    for operand, found in [(call.result_type, cx.result_type), *arguments]:
        if found is not None and not found.is_matrix and found.component.encoding in _STORAGE_ENCODINGS:
            cx.fail(operand, f"`{call.name}` does not work on `{found.component}`; convert it with `OpFConvert` first")
