"""The sizes that every consumer of SPIR-V must take, and that no module may exceed."""

from spirv_ls.checking.context import Context
from spirv_ls.model.access_paths import CHAINS
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Type
from spirv_ls.rules.framework.registry import module_rule, rule
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.literals import id_number
from spirv_ls.syntax.statement import Related

CODE = "universal-limit"

_MOST_COMPOSITE_INDEXES = 255  # no setting moves this one

# What is counted, the setting that limits it, the operand that starts the list, and how many operands each item takes.
_LISTS = {
    "OpTypeStruct": ("members", "max-struct-members", "Member", 1),
    "OpTypeFunction": ("parameters", "max-function-args", "Parameter", 1),
    "OpSwitch": ("cases", "max-switch-branches", "Target", 2),
    **dict.fromkeys(("OpCompositeExtract", "OpCompositeInsert"), ("indexes", "", "Indexes", 1)),
    **dict.fromkeys(CHAINS, ("indexes", "max-access-chain-indexes", "Indexes", 1)),
}


@rule(CODE, _LISTS)
def operand_count(cx: Context, inst: Instruction) -> None:
    what, key, first, each = _LISTS[inst.op.name]
    listed = inst.written[inst.op.word_of(first) - inst.written[0].index :: each] if inst.written else []
    most = cx.facts.settings.limit(key) if key else _MOST_COMPOSITE_INDEXES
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
        found = [each for each in variables if (each.operand("StorageClass") == "Function") == (what == "local")]
        if len(found) > most:
            message = f"a module can have at most {most:,} {what} variables, but this has {len(found):,}"
            cx.error(Related(found[most], 0, ""), message)


@module_rule("invalid-bound")
def id_count(cx: Context) -> None:
    """This reads the whole module, so it runs only if the user has set `max-id-bound`."""
    settings = cx.facts.settings
    if "max-id-bound" not in settings.valued_options:
        return
    opcodes = [op.name for op in cx.facts.grammar.by_number.values() if op.has_result]
    names = {statement.name for opcode in opcodes for statement in cx.facts.statements(opcode)} - {""}
    kept = [id_number(name) or 0 for name in names] if settings.preserve_numeric_ids else []
    if (bound := max([len(names), *kept]) + 1) > (most := settings.limit("max-id-bound")):
        cx.error(None, f"the bound would be {bound}, and the limit is {most}")
