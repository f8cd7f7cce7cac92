"""Built-ins keep to structs of their own, have no location, and appear once in an interface."""

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import built_in_members, declared, without_array
from spirv_ls.model.decorations import Decoration, decoration, decorations, lacks
from spirv_ls.model.entry_points import entry_point
from spirv_ls.model.pointers import IN_OR_OUT
from spirv_ls.model.variables import Variable, built_ins_of, entry_points_listing, listed_variables, variable_named
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import cited
from spirv_ls.rules.quirks import Quirk
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.wording import quote

CODE = "built-in-block"
_REPEATED = {"Input": "StandaloneSpirv-OpEntryPoint-09658", "Output": "StandaloneSpirv-OpEntryPoint-09659"}


@rule(CODE, "OpTypeStruct")
def all_or_none(cx: Context, inst: Instruction) -> None:
    name = cx.statement.name
    members = built_in_members(cx.facts, cx.facts.type_named(name))
    for index, operand in enumerate(inst.operands):
        if inner := built_in_members(cx.facts, cx.facts.type_named(operand)):
            message = f"{quote(operand.text)} holds built-ins, so it cannot be a member of another struct"
            cx.error(operand, message, next(iter(inner.values())).related)
        if members and lacks(cx.facts, name, "BuiltIn", member=index):
            message = f"either all members of {quote(name)} are built-ins or none, but member {index} is not one"
            cx.fail(operand, message, next(iter(members.values())).related)


@rule(CODE, VARIABLES)
def listed_built_in(cx: Context, inst: Instruction) -> None:
    if inst.operands[0].name == "Function":
        return
    name = cx.statement.name
    variable = variable_named(cx.facts, name) if entry_points_listing(cx.facts, name) else None
    if variable is None or variable.data is None:
        return
    data, present = variable.data, decorations(cx.facts, name)
    members = built_in_members(cx.facts, data)
    if members and lacks(cx.facts, data.name, "Block"):
        message = f"{quote(name)} is in an interface and holds built-ins, so {quote(data.name)} must be a `Block`"
        cx.error(0, message + cited(cx, "StandaloneSpirv-Location-04919"), declared(data))
    if members or "BuiltIn" in present:
        for placed in (*present.get("Location", ())[:1], *present.get("Component", ())[:1]):
            message = f"{quote(name)} is built in, so it takes no `{placed.name}`"
            vuid = "StandaloneSpirv-Location-04915"
            cx.vulkan_error(placed.related, vuid, message, variable.related, code="location")


@rule("built-in-repeated", "OpEntryPoint")
def once_in_an_interface(cx: Context, inst: Instruction) -> None:
    entry = entry_point(inst)
    operands = {operand.text: operand for operand in entry.interface}
    blocks: dict[str, Variable] = {}
    firsts: dict[tuple[str, str], tuple[Variable, Decoration]] = {}
    for variable in listed_variables(cx.facts, entry):
        storage, data, at = variable.storage, variable.data, operands[variable.name]
        if storage not in IN_OR_OUT or data is None:
            continue
        if built_in_members(cx.facts, data) and (block := blocks.setdefault(storage, variable)) is not variable:
            listed = quote(block.name)
            message = f"an entry point has one `{storage}` block of built-ins, and {listed} is listed already"
            cx.error(at, message, variable.related, block.related, *cx.defined(inst.operands[1]))
        for applied in built_ins_of(cx.facts, variable):
            name = applied.parameters[0].name
            first, earlier = firsts.setdefault((storage, name), (variable, applied))
            if first is variable and earlier is applied:
                continue
            message = f"{quote(entry.function)} has the `{storage}` built-in `{name}` already, in {quote(first.name)}"
            related = [variable.related, applied.related, earlier.related]
            if not decoration(cx.facts, variable.name, "BuiltIn"):
                related.append(declared(without_array(data)))
            with Quirk.REPEATED_BUILT_IN(cx, cx.facts, name, first, variable):
                cx.vulkan_error(at, _REPEATED[storage], message, *related)
            break
