"""Decorations that steer floating-point arithmetic."""

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import Decoration
from spirv_ls.model.imports import import_of
from spirv_ls.rules.annotations.dispatch import decoration_rule
from spirv_ls.spec.sections import Section, section_of
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Related, Remedy
from spirv_ls.syntax.wording import one_of, quote

_CONVERSIONS = ("OpFConvert", "OpConvertFToU", "OpConvertFToS", "OpConvertUToF", "OpConvertSToF")
_ROUNDED_INTO = ("StorageBuffer", "PhysicalStorageBuffer", "Uniform", "PushConstant", "Input", "Output")


@decoration_rule("decoration-value", "FPFastMathMode")
def fast_math_flags(cx: Context, target: Operand, applied: Decoration) -> None:
    flags = {flag.name for flag in applied.parameters[0].enumerants}
    if "AllowTransform" in flags and not flags >= {"AllowContract", "AllowReassoc"}:
        cx.error(applied.at_value, "`AllowTransform` needs both `AllowContract` and `AllowReassoc` beside it")


@decoration_rule("rounding-mode", "FPRoundingMode")
def rounding_mode(cx: Context, target: Operand, applied: Decoration) -> None:
    inst = cx.facts.instruction(target.text)
    if inst is None:
        return
    if cx.facts.declares("Shader"):
        if inst.op.name != "OpFConvert":
            message = f"in a shader, `FPRoundingMode` decorates an `OpFConvert`, but {_comes_from(target, inst)}"
            cx.fail(target, message, *cx.defined(target))
        if (mode := applied.parameters[0]).name not in ("RTE", "RTZ"):
            message = f"the rounding mode must be `RTE` or `RTZ`, not `{mode.text}`"
            cx.vulkan_error(applied.at_value, "StandaloneSpirv-FPRoundingMode-04675", message, *cx.defined(target))
        _check_rounded_uses(cx, target, applied)
    elif cx.facts.declares("Kernel") and inst.op.name not in _CONVERSIONS:
        if inst.op.name != "OpFDiv" and (inst.inner is None or inst.inner.name != "sqrt"):
            message = f"`FPRoundingMode` decorates a conversion to or from a float, but {_comes_from(target, inst)}"
            cx.error(target, message, *cx.defined(target))
        elif not cx.facts.has_capability("RoundedDivideSqrtINTEL"):
            message = "`FPRoundingMode` on a division or a square root needs the capability `RoundedDivideSqrtINTEL`"
            cx.error(target, message, *cx.defined(target), remedy=Remedy(capabilities=("RoundedDivideSqrtINTEL",)))


def _comes_from(target: Operand, inst: Instruction) -> str:
    return f"{quote(target.text)} comes from `{inst.name}`"


def _check_rounded_uses(cx: Context, target: Operand, applied: Decoration) -> None:
    """A shader chooses the rounding only of what it stores as 16 bits for others to read."""
    name, because = quote(target.text), (applied.related, *cx.defined(target))
    for user in cx.facts.users(target.text):
        use = match(user, cx.facts)
        if not use.complete or use.op.name == "OpFConvert" or _only_describes(cx, use):
            continue
        at = Related(user, user.words.index(target.text), "")
        if use.op.name != "OpStore":
            cx.fail(at, f"{name} has an `FPRoundingMode`, so it can only be stored or converted again", *because)
        pointer = cx.facts.type_of(use.operands[0])
        if pointer is None or not pointer.is_pointer:
            continue
        stored = pointer.pointee if pointer.is_typed_pointer else cx.type_of(target)
        if not (stored.component.is_float and stored.component.width == 16):
            cx.fail(at, f"{name} has an `FPRoundingMode`, so it must be stored as `f16`, not `{stored}`", *because)
        if pointer.storage not in _ROUNDED_INTO:
            message = f"{name} has an `FPRoundingMode`, so it must be stored in {one_of(_ROUNDED_INTO)}"
            cx.fail(at, f"{message}, not `{pointer.storage}`", *because)


def _only_describes(cx: Context, use: Instruction) -> bool:
    imported = import_of(cx.facts, use.statement)
    return (imported is not None and imported.non_semantic) or section_of(use.op) <= Section.ANNOTATIONS
