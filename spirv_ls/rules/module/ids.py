"""Every id is defined once. A result type is a type, and a source file is a string."""

from __future__ import annotations

from spirv_ls.binary.container import LARGEST_ID
from spirv_ls.checking.context import Context
from spirv_ls.rules.framework.registry import general_rule, module_rule, rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.matcher import duplicate_definition
from spirv_ls.syntax.statement import MOST_RIVALS, Related
from spirv_ls.syntax.wording import quote


@general_rule("undefined-id")
def undefined_id(cx: Context, inst: Instruction) -> None:
    for operand in inst.written:
        if operand.is_id and not cx.facts.is_defined(operand):
            cx.error(operand, f"{quote(operand.text)} is not defined")


@general_rule("duplicate-id", lambda op: op.has_result)
def duplicate_id(cx: Context, inst: Instruction) -> None:
    name = None if inst.is_shape else inst.statement.result  # a shape's result has only one definition
    if name is None or inst.statement.op is None:
        return
    definitions = cx.facts.definitions(name)
    if len(definitions) > 1:
        # A broken line that names an id is more often a stray use than a rival definition.
        first = next(iter([found for found in definitions[:MOST_RIVALS] if found.op is not None]), definitions[0])
        if first is not cx.statement:
            finding = duplicate_definition(cx.statement, first)
            cx.error(finding.word, finding.message, *finding.related)


@module_rule("invalid-id")
def number_can_be_kept(cx: Context) -> None:
    for name in ("%0", f"%{LARGEST_ID + 1}") if cx.facts.settings.preserve_numeric_ids else ():
        for definition in cx.facts.definitions(name)[:1]:
            cx.error(Related(definition, 0, ""), f"{quote(name)} cannot keep its number: ids go from 1 to {LARGEST_ID}")


@general_rule("not-a-type", lambda op: op.has_type)
def result_type_is_a_type(cx: Context, inst: Instruction) -> None:
    if inst.written and inst.result_type.is_id:
        cx.type_named(inst.result_type)


@rule("debug-operand", "OpLine OpSource")
def file_is_a_string(cx: Context, inst: Instruction) -> None:
    for file in inst.operands:
        if file.is_id and cx.facts.opcode_of(file) not in ("OpString", None):
            message = f"`{inst.name}` needs an `OpString` for its file, but {cx.describe(file)}"
            with Quirk.FILE_OPERAND(cx, inst.op.name):
                cx.error(file, message, *cx.defined(file))
