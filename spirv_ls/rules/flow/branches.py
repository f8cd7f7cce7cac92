"""The operands of branches, merges and phis."""

from __future__ import annotations

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.layout import HANDLES
from spirv_ls.model.types import Unknown
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import expect, expect_result, expect_result_type, expect_type, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.syntax.instruction import Instruction, Operand

CODE = "branch-operand"

_CLASHING_CONTROLS = (("Unroll", "DontUnroll"), ("PeelCount", "DontUnroll"), ("PartialCount", "DontUnroll"))


def _labels(cx: Context, inst: Instruction, operands: list[Operand]) -> None:
    for operand in operands:
        if cx.facts.opcode_of(operand) not in (None, "OpLabel"):
            cx.error(operand, f"`{inst.name}` needs a label here, but {cx.describe(operand)}", *cx.defined(operand))


@rule(CODE, "OpBranch OpSelectionMerge")
def one_target(cx: Context, inst: Instruction) -> None:
    _labels(cx, inst, inst.operands[:1])


@rule(CODE, "OpBranchConditional")
def conditional(cx: Context, inst: Instruction) -> None:
    condition, true, false, *weights = inst.operands
    _labels(cx, inst, [true, false])
    if len(weights) not in (0, 2):
        cx.error(weights[-1], "a conditional branch has a weight for each of its two targets, or none")
    expect(cx, condition, p.BOOL)


@rule(CODE, "OpSwitch")
def switch(cx: Context, inst: Instruction) -> None:
    _labels(cx, inst, inst.operands[1::2])
    seen: set[int] = set()
    for case in inst.operands[2::2]:
        if case.number in seen:
            with Quirk.REPEATED_CASE(cx):
                cx.error(case, f"an earlier case is also `{case.text}`")
        seen.add(case.number)
    expect(cx, inst.operands[0], p.INT)


@rule(CODE, "OpLoopMerge")
def loop_merge(cx: Context, inst: Instruction) -> None:
    merge, continuing, control, *parameters = inst.operands
    _labels(cx, inst, [merge, continuing])
    bits = {bit.name: bit for bit in control.enumerants}
    for first, second in _CLASHING_CONTROLS:
        if first in bits and second in bits:
            cx.error(control, f"a loop cannot be both `{first}` and `{second}`")
    owners = [bit.name for bit in control.enumerants for _ in bit.parameters]
    for owner, parameter in zip(owners, parameters, strict=False):
        if owner == "IterationMultiple" and parameter.number == 0:
            cx.error(parameter, "`IterationMultiple` must be at least 1")


@rule("phi-type", "OpPhi")
def phi(cx: Context, inst: Instruction) -> None:
    values, parents = inst.operands[::2], inst.operands[1::2]
    _labels(cx, inst, parents)
    if len(values) != len(parents) and cx.facts.is_defined(values[-1]):
        cx.fail(values[-1], "this value needs the label of the block that it comes from", code="phi-parents")
    result = expect_result(cx, inst, shape("a value", lambda t: not t.is_void))
    is_handle = result.op in HANDLES
    if is_handle and not cx.has_option("before-hlsl-legalization") and not cx.facts.has_capability("BindlessTextureNV"):
        cx.fail(inst.result_type, "`OpPhi` cannot choose between images or samplers")
    found = {cx.facts.type_of(value) for value in values}
    if len(values) > 1 and len(found) == 1 and (agreed := found.pop()) is not None:
        expect_result_type(cx, inst, agreed, "the type of its values, {}")
        return
    for value in values:
        with suppress(Unknown):
            expect_type(cx, value, result, "values of its result type {}")
