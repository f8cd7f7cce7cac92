"""The sizes that every consumer of SPIR-V must take, and that no module may exceed."""

from __future__ import annotations

from spirv_ls.analysis.context import Context
from spirv_ls.analysis.facts import Facts
from spirv_ls.analysis.types import Type
from spirv_ls.rules.registry import module_rule, rule
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related

CODE = "universal-limit"

_MOST_STRUCT_DEPTH = 255
_MOST_GLOBAL_VARIABLES = 65_535
_MOST_LOCAL_VARIABLES = 524_287

# What is counted, how many there may be, how many operands come first, and how many each takes.
_LISTS = {
    "OpTypeStruct": ("members", 16_383, 0, 1),
    "OpTypeFunction": ("parameters", 255, 1, 1),
    "OpSwitch": ("cases", 16_383, 2, 2),
    **{
        opcode: ("indexes", 255, leading, 1)
        for leading, opcodes in {
            1: "OpAccessChain OpInBoundsAccessChain OpCompositeExtract",
            2: "OpPtrAccessChain OpInBoundsPtrAccessChain OpCompositeInsert "
            "OpUntypedAccessChainKHR OpUntypedInBoundsAccessChainKHR",
            3: "OpUntypedPtrAccessChainKHR OpUntypedInBoundsPtrAccessChainKHR",
        }.items()
        for opcode in opcodes.split()
    },
}


@rule(CODE, _LISTS)
def operand_count(cx: Context, inst: Instruction) -> None:
    what, most, leading, each = _LISTS[inst.op.name]
    listed = inst.operands[leading::each]
    if len(listed) > most:
        cx.error(listed[most], f"`{inst.name}` can have at most {most:,} {what}, but this has {len(listed):,}")


def _depth(_: Facts, found: Type, members: list[int]) -> int:
    """Structs in arrays start a count of their own."""
    return 1 + max(members, default=0) if found.is_struct else 0


@rule(CODE, "OpTypeStruct")
def struct_depth(cx: Context, inst: Instruction) -> None:
    for member in inst.operands:
        found = cx.facts.type_named(member.text)
        if found is not None and found.is_struct and cx.facts.fold(_depth, found) == _MOST_STRUCT_DEPTH:
            cx.fail(member, f"structs can be nested at most {_MOST_STRUCT_DEPTH} deep, and this member adds one more")


@module_rule(CODE)
def variable_count(cx: Context) -> None:
    variables = cx.facts.statements("OpVariable")
    if len(variables) <= _MOST_GLOBAL_VARIABLES:
        return
    for what, most in (("global", _MOST_GLOBAL_VARIABLES), ("local", _MOST_LOCAL_VARIABLES)):
        found = [variable for variable in variables if (variable.words[4:5] == ("Function",)) == (what == "local")]
        if len(found) > most:
            message = f"a module can have at most {most:,} {what} variables, but this has {len(found):,}"
            cx.error(Related(found[most], 0, ""), message)
