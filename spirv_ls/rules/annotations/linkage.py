"""What is imported has no definition here, and what has none is imported."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import Decoration, decoration, lacks
from spirv_ls.model.entry_points import entry_points_at
from spirv_ls.model.flow import has_body
from spirv_ls.rules.annotations.dispatch import decoration_rule
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import quote

CODE = "linkage"

_LINKAGE = "LinkageAttributes"


@rule(CODE, "OpFunction")
def function_without_body(cx: Context, inst: Instruction) -> None:
    facts, function = cx.facts, cx.statement
    name = function.name
    if has_body(facts, function) or facts.may_hide("OpLabel") or facts.definition(name) is None:
        return
    if lacks(facts, name, _LINKAGE):
        message = f"{quote(name)} has no body, so it must be imported: decorate it with `{_LINKAGE} ... Import`"
        cx.error(0, message)
    elif (linked := decoration(facts, name, _LINKAGE)) and linked.parameters[1].name != "Import":
        message = f"{quote(name)} has no body, so its linkage must be `Import`, not `{linked.parameters[1].text}`"
        cx.error(_at_linkage_type(linked), message, Related(function, 0, f"{quote(name)} is declared here"))


@decoration_rule(CODE, _LINKAGE)
def linked_id(cx: Context, target: Operand, applied: Decoration) -> None:
    name, opcode = quote(target.text), cx.facts.opcode_of(target)
    if opcode == "OpFunction" and (entries := entry_points_at(cx.facts, target.text)):
        cx.fail(target, f"{name} is an entry point, so it cannot have linkage", entries[0].related, *cx.defined(target))
    inst = cx.facts.instruction(target.text) if applied.parameters[1].name == "Import" else None
    if inst is None:
        return
    if opcode == "OpFunction" and has_body(cx.facts, inst.statement):
        cx.error(_at_linkage_type(applied), f"{name} has a body, so it cannot be imported", *cx.defined(target))
    elif opcode in VARIABLES and inst.written[-1].slot.name == "Initializer" and inst.operands[0].name != "Function":
        at = Related(inst.statement, inst.written[-1].index, "")
        with Quirk.IMPORT_INITIALIZER(cx, opcode):
            cx.error(at, f"{name} is imported, so it cannot have an initializer", applied.related)


def _at_linkage_type(applied: Decoration) -> Related:
    return Related(applied.statement, applied.parameters[1].index, "")
