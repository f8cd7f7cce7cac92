"""Checks the indices that select a part of a composite."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.access_paths import Step, access_path
from spirv_ls.model.pointers import is_logical_pointer, restricts_pointers
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework.patterns import INT, expect
from spirv_ls.rules.quirks import Quirk
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import plural, quote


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
