"""The sizes that every consumer of SPIR-V must take, and that no module may exceed."""

from spirv_ls.checking.context import Context
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Type
from spirv_ls.rules.framework.registry import module_rule, rule
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.literals import id_number
from spirv_ls.syntax.statement import Related

CODE = "universal-limit"

_MOST_COMPOSITE_INDEXES = 255  # no setting moves this one

# What is counted, the setting that limits it, how many operands come first, and how many each takes.
_LISTS = {
    "OpTypeStruct": ("members", "max-struct-members", 0, 1),
    "OpTypeFunction": ("parameters", "max-function-args", 1, 1),
    "OpSwitch": ("cases", "max-switch-branches", 2, 2),
    "OpCompositeExtract": ("indexes", "", 1, 1),
    "OpCompositeInsert": ("indexes", "", 2, 1),
    **{
        opcode: ("indexes", "max-access-chain-indexes", leading, 1)
        for leading, opcodes in {
            1: "OpAccessChain OpInBoundsAccessChain",
            2: "OpPtrAccessChain OpInBoundsPtrAccessChain OpUntypedAccessChainKHR OpUntypedInBoundsAccessChainKHR",
            3: "OpUntypedPtrAccessChainKHR OpUntypedInBoundsPtrAccessChainKHR",
        }.items()
        for opcode in opcodes.split()
    },
}


@rule(CODE, _LISTS)
def operand_count(cx: Context, inst: Instruction) -> None:
    what, key, leading, each = _LISTS[inst.op.name]
    listed, most = inst.operands[leading::each], cx.facts.settings.limit(key) if key else _MOST_COMPOSITE_INDEXES
    if len(listed) > most:
        cx.error(listed[most], f"`{inst.name}` can have at most {most:,} {what}, but this has {len(listed):,}")


def _depth(_: Facts, found: Type, members: list[int]) -> int:
    """Structs in arrays start a count of their own."""
    return 1 + max(members, default=0) if found.is_struct else 0


@rule(CODE, "OpTypeStruct")
def struct_depth(cx: Context, inst: Instruction) -> None:
    most = cx.facts.settings.limit("max-struct-depth")
    if not most:
        cx.fail(None, "with `max-struct-depth` at 0, there can be no struct")
    for member in inst.operands:
        found = cx.facts.type_named(member)
        if found is not None and found.is_struct and cx.facts.fold(_depth, found) == most:
            cx.fail(member, f"structs can be nested at most {most} deep, and this member adds one more")


@module_rule(CODE)
def variable_count(cx: Context) -> None:
    variables = cx.facts.statements("OpVariable")
    for what in ("global", "local"):
        if len(variables) <= (most := cx.facts.settings.limit(f"max-{what}-variables")):
            continue
        found = [variable for variable in variables if (variable.words[4:5] == ("Function",)) == (what == "local")]
        if len(found) > most:
            message = f"a module can have at most {most:,} {what} variables, but this has {len(found):,}"
            cx.error(Related(found[most], 0, ""), message)


@module_rule("invalid-bound")
def id_count(cx: Context) -> None:
    """Only under a limit that is set, since it looks at the whole module."""
    settings = cx.facts.settings
    if "max-id-bound" not in settings.valued_options:
        return
    opcodes = [op.name for op in cx.facts.grammar.by_number.values() if op.has_result]
    names = {statement.result or "" for opcode in opcodes for statement in cx.facts.statements(opcode)} - {""}
    kept = [id_number(name) or 0 for name in names] if settings.preserve_numeric_ids else []
    if (bound := max([len(names), *kept]) + 1) > (most := settings.limit("max-id-bound")):
        cx.error(None, f"the bound would be {bound}, and the limit is {most}")
