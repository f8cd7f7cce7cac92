"""`FPFastMathDefault`, and the older controls that it replaces."""

from typing import Final

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import decoration_in
from spirv_ls.model.entry_points import declared_at, entry_points_around, entry_points_using, modes
from spirv_ls.model.variables import first_use
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.interfaces.modes import conflict
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import quote

_MODE: Final = "FPFastMathDefault"
_REPLACED_MODES: Final = ("ContractionOff", "SignedZeroInfNanPreserve")


@rule("mode-operand", "OpExecutionModeId", naming=[_MODE])
def default_flags(cx: Context, inst: Instruction) -> None:
    target, mode, subject, flags = inst.operands
    present = modes(cx.facts, target.text)
    for name in _REPLACED_MODES:
        if name in present:
            conflict(cx, mode, present[name][0])
    if not cx.type_named(subject).is_float:
        cx.error(subject, f"`{_MODE}` needs a float scalar type, but {cx.describe(subject)}", *cx.defined(subject))
    found = cx.type_of(flags)
    is_fixed = cx.facts.opcode_of(flags) in ("OpConstant", "OpConstantNull")
    if not (found.is_int and found.width == 32 and is_fixed):
        message = f"the flags of `{_MODE}` must be a 32-bit integer `OpConstant`, which {quote(flags.text)} is not"
        cx.error(flags, message, *cx.defined(flags))
    elif problem := _problem_with_flags(cx, flags):
        cx.error(flags, f"{quote(flags.text)} {problem}", *cx.defined(flags))


def _problem_with_flags(cx: Context, flags: Operand) -> str | None:
    bits, known = cx.facts.integer_named(flags) or 0, cx.facts.grammar.kinds["FPFastMathMode"].by_value
    names = {flag.name for value, flag in known.items() if bits & value}
    if stray := bits & 0xFFFFFFFF & -2 * max(known):  # only the bits above the highest flag
        return f"has the bits {stray:#x}, which are not `FPFastMathMode` flags"
    if "Fast" in names:
        return f"has the flag `Fast`, which `{_MODE}` does not take"
    if "AllowTransform" in names and not names >= {"AllowContract", "AllowReassoc"}:
        return "has the flag `AllowTransform`, which needs `AllowContract` and `AllowReassoc`"
    return None


@rule("mode-conflict", "OpDecorate", naming=["NoContraction", "FPFastMathMode"])
def replaced_decorations(cx: Context, inst: Instruction) -> None:
    if not cx.facts.declares("FloatControls2"):
        return
    applied = decoration_in(inst)
    is_fast = any(flag.name == "Fast" for mask in applied.parameters for flag in mask.enumerants)
    target = cx.facts.definition(inst.operands[0].text) if is_fast or applied.name == "NoContraction" else None
    if target is None:
        return
    name, is_local = target.name, cx.facts.function_around(target) is not None
    for entry in entry_points_around(cx.facts, target) if is_local else entry_points_using(cx.facts, name):
        if defaults := modes(cx.facts, entry.function).get(_MODE):
            what = "Fast" if is_fast else applied.name
            message = f"`{what}` cannot be used under {quote(entry.function)}, which has the mode `{_MODE}`"
            related = (declared_at(defaults[0]), *cx.defined(inst.operands[0]), *first_use(cx.facts, name, entry))
            cx.fail(inst.operands[-1], message, *related)
