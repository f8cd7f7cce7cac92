"""Decoration groups."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import Decoration, decorations
from spirv_ls.model.types import Unknown
from spirv_ls.rules.annotations.decorations import NEVER_ON_MEMBERS, check_member, check_target
from spirv_ls.rules.annotations.dispatch import run_decoration_rules
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import quote

CODE = "decoration-group"

_GROUP = "OpDecorationGroup"


@rule(CODE, "OpDecorateId OpDecorateString")
def added_to_group(cx: Context, inst: Instruction) -> None:
    target = inst.operands[0]
    if cx.facts.opcode_of(target) == _GROUP:
        cx.error(target, f"only `OpDecorate` can add to the decoration group {quote(target.text)}", *cx.defined(target))


@rule(CODE, "OpGroupDecorate")
def applied_to_ids(cx: Context, inst: Instruction) -> None:
    carried, seen = _carried(cx, inst), set()
    for target in inst.operands[1:]:
        if cx.facts.opcode_of(target) == _GROUP:
            cx.error(target, f"{quote(target.text)} is a decoration group, and groups do not nest", code=CODE)
        elif target.text in seen:
            cx.error(target, f"{quote(target.text)} is already among the targets", code=CODE)
        else:
            for applied in carried:
                if check_target(cx, target, applied):
                    run_decoration_rules(cx, target, applied)
        seen.add(target.text)


@rule(CODE, "OpGroupMemberDecorate")
def applied_to_members(cx: Context, inst: Instruction) -> None:
    misfits = [applied for applied in _carried(cx, inst) if applied.name in NEVER_ON_MEMBERS]
    for struct, member in zip(inst.operands[1::2], inst.operands[2::2], strict=True):
        with suppress(Unknown):
            check_member(cx, inst, struct, member)
            for applied in misfits:
                _report_misfit(cx, struct, applied)


def _report_misfit(cx: Context, struct: Operand, applied: Decoration) -> None:
    message = f"the group brings `{applied.operand.text}`, which cannot decorate a struct member"
    with Quirk.GROUP_ON_MEMBER(cx, applied.name):
        cx.error(struct, message, applied.related, *cx.defined(struct), code="decoration-target")


def _carried(cx: Context, inst: Instruction) -> list[Decoration]:
    group = inst.operands[0]
    if cx.facts.opcode_of(group) not in (None, _GROUP):
        cx.fail(group, f"`{inst.name}` needs an `{_GROUP}`, but {cx.describe(group)}", *cx.defined(group))
    carried = []
    for applied in (each[0] for each in decorations(cx.facts, group.text).values() if each):
        if applied.statement.position < cx.statement.position:
            carried.append(applied._replace(group_use=cx.statement))
        else:
            message = f"`{applied.operand.text}` joins {quote(group.text)} too late to be applied here"
            with Quirk.LATE_IN_GROUP(cx):
                cx.error(group, message, Related(applied.statement, 0, f"move this above the `{_GROUP}`"))
    return carried
