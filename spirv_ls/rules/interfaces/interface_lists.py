"""An entry point lists the global variables that it uses, and no more of a kind than a stage can have."""

from contextlib import nullcontext

from spirv_ls.checking.context import Context
from spirv_ls.model.entry_points import EntryPoint, entry_point, entry_points, entry_points_using
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.pointers import IN_OR_OUT
from spirv_ls.model.variables import Variable, entry_points_listing, first_use, listed_variables, variable_named
from spirv_ls.rules.framework.registry import rule
from spirv_ls.spec.opcodes import COMPOSITE_CONSTANTS, VARIABLES
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Remedy, Statement, at_operand, opcode_name, position_of
from spirv_ls.syntax.wording import quote

_LISTS_ALL_GLOBALS = Version(1, 4)
_MAY_HOLD_AN_ADDRESS = (*VARIABLES, "OpSpecConstantOp", *COMPOSITE_CONSTANTS)

# The storage classes of which Vulkan lets an interface have one variable.
_AT_MOST_ONE = {
    "PushConstant": "StandaloneSpirv-OpVariable-06673",
    "IncomingRayPayloadKHR": "StandaloneSpirv-IncomingRayPayloadKHR-04700",
    "HitAttributeKHR": "StandaloneSpirv-HitAttributeKHR-04702",
    "IncomingCallableDataKHR": "StandaloneSpirv-IncomingCallableDataKHR-04706",
}


def _since_all_globals(cx: Context) -> str:
    return f" from SPIR-V {_LISTS_ALL_GLOBALS} on{cx.version_advice(Version(1, 3))}"


@rule("interface-list", "OpEntryPoint")
def listed_ids(cx: Context, inst: Instruction) -> None:
    version, seen = cx.facts.settings.version, set()
    for operand in entry_point(inst).interface:
        name, variable, remedy = quote(operand.text), variable_named(cx.facts, operand.text), None
        if cx.facts.opcode_of(operand) not in (None, *VARIABLES):
            message = f"an interface lists variables, but {cx.describe(operand)}"
        elif variable is None:
            continue
        elif variable.storage == "Function":
            message = f"an interface lists global variables, but {name} belongs to a function"
        elif version < _LISTS_ALL_GLOBALS and variable.storage not in IN_OR_OUT:
            found = f"{name} is `{variable.storage}` and the module is {version}"
            message = f"before SPIR-V 1.4 an interface lists only `Input` and `Output` variables, but {found}"
        elif version >= _LISTS_ALL_GLOBALS and operand.text in seen:
            message = f"{name} may be listed only once{_since_all_globals(cx)}"
            remedy = cx.version_remedy(Version(1, 3))
        else:
            seen.add(operand.text)
            continue
        cx.error(operand, message, *cx.defined(operand), remedy=remedy)


@rule("unlisted-variable", VARIABLES)
def is_listed(cx: Context, inst: Instruction) -> None:
    storage = inst.operands[0].name
    if storage == "Function" or (storage not in IN_OR_OUT and cx.facts.settings.version < _LISTS_ALL_GLOBALS):
        return
    name = cx.statement.name
    listing = {entry.statement for entry in entry_points_listing(cx.facts, name)}
    variable = variable_named(cx.facts, name) if len(listing) < len(entry_points(cx.facts)) else None
    if variable is None:
        return
    for entry in (*entry_points_using(cx.facts, name), *_used_through_globals(cx.facts).get(name, {}).values()):
        if entry.statement not in listing and entry.statement not in _with_unknown_ids(cx.facts):
            message = f"{quote(entry.function)} uses {quote(name)}, so its interface must list it"
            why = "" if storage in IN_OR_OUT else _since_all_globals(cx)
            older = Version(1, 3) if why and cx.facts.settings.version_is_assumed else None
            remedy = Remedy(target=name, version=older)
            cx.error(at_operand(entry.statement, "Name"), message + why, variable.related, remedy=remedy)


@query
def _with_unknown_ids(facts: Facts) -> frozenset[Statement]:
    """The entry points that list something which may be a misspelling of what they lack."""
    return frozenset(
        entry.statement
        for entry in entry_points(facts)
        if any(facts.opcode_of(operand) not in VARIABLES for operand in entry.interface)
    )


@query
def _used_through_globals(facts: Facts) -> dict[str, dict[Statement, EntryPoint]]:
    """For each variable whose address is in an initializer or a constant, the entry points that use that."""
    if not facts.has_capability("Addresses", "VariablePointersStorageBuffer"):
        return {}
    addresses: set[str] = set()
    holders: list[tuple[str, set[str]]] = []
    for statement in sorted((s for opcode in _MAY_HOLD_AN_ADDRESS for s in facts.statements(opcode)), key=position_of):
        name, held = statement.name, addresses.intersection(statement.operands_from("IdResultType")[1:])
        is_variable = opcode_name(statement) in VARIABLES
        if (is_variable and statement.operand("StorageClass") != "Function") or (held and not is_variable):
            addresses.add(name)
            holders += [(name, held)] if held else []
    found: dict[str, dict[Statement, EntryPoint]] = {}
    for name, held in reversed(holders):
        using = {entry.statement: entry for entry in entry_points_using(facts, name)} | found.get(name, {})
        for inner in held:
            found.setdefault(inner, {}).update(using)
    return found


@rule("interface-limit", "OpEntryPoint")
def one_of_a_kind(cx: Context, inst: Instruction) -> None:
    entry = entry_point(inst)
    operands = {operand.text: operand for operand in reversed(entry.interface)}
    firsts: dict[str, Variable] = {}
    for variable in listed_variables(cx.facts, entry):
        storage = variable.storage
        first = firsts.setdefault(storage, variable)
        if first is not variable and (storage in _AT_MOST_ONE or storage == "TaskPayloadWorkgroupEXT"):
            message = f"an entry point has at most one `{storage}` variable, and {quote(first.name)} is listed already"
            with cx.under_vulkan(_AT_MOST_ONE[storage]) if storage in _AT_MOST_ONE else nullcontext():
                cx.error(operands[variable.name], message, variable.related, first.related)


@rule("interface-limit", VARIABLES, naming=["PushConstant"])
def one_push_constant_used(cx: Context, inst: Instruction) -> None:
    """Before SPIR-V 1.4 the interface does not list them, so it is their uses that count."""
    if not cx.vulkan or cx.facts.settings.version >= _LISTS_ALL_GLOBALS:
        return
    name = cx.statement.name
    for entry in entry_points_using(cx.facts, name):
        first = _first_push_constants(cx.facts).get(entry.statement)
        if first is not None and first.name != name:
            used = quote(first.name)
            message = f"{quote(entry.function)} may use one `PushConstant` variable, and uses {used} already"
            related = (first.related, entry.related, *first_use(cx.facts, name, entry))
            cx.vulkan_error(0, "StandaloneSpirv-OpEntryPoint-06674", message, *related)
            return


@query
def _first_push_constants(facts: Facts) -> dict[Statement, Variable]:
    variables = [statement for opcode in VARIABLES for statement in facts.statements(opcode)]
    declared = [statement for statement in variables if statement.operand("StorageClass") == "PushConstant"]
    found = (variable_named(facts, s.name) for s in sorted(declared, key=position_of, reverse=True))
    return {e.statement: variable for variable in found if variable for e in entry_points_using(facts, variable.name)}
