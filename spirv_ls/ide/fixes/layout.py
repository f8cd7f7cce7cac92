"""Offsets, strides and `Block`. One change can call for others, so each fix lays out the whole of a block."""

from collections.abc import Iterator
from contextlib import suppress

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.fix import Fix, decorate, replace_word
from spirv_ls.ide.insertion import Edit
from spirv_ls.model.composites import built_in_members, is_runtime_array, without_array
from spirv_ls.model.decorations import decoration, lacks
from spirv_ls.model.layout import packing_for
from spirv_ls.model.layout_plan import Plan, plan_for
from spirv_ls.model.layout_uses import BLOCK_DECORATIONS, variable_uses
from spirv_ls.model.pointers import pointee_of
from spirv_ls.model.types import Unknown
from spirv_ls.model.variables import variable_named
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.statement import Finding
from spirv_ls.syntax.wording import plural, quote

_LAST_WITH_BUFFER_BLOCK = Version(1, 3)


def offsets_and_strides(module: Module, finding: Finding) -> Iterator[Fix]:
    remedy = finding.remedy
    if remedy is None or not remedy.target:
        return
    with suppress(Unknown):
        plan = plan_for(module.facts, remedy.target, remedy.storage)
        if len(plan.changes) == 1:
            verb = "Change to" if plan.changes[0].replaces else "Add"
            yield Fix(f"{verb} {quote(str(plan.changes[0]))}", _edits(module, plan))
        elif plan.changes:
            changes = plural(len(plan.changes), "change")
            yield Fix(f"Lay out {quote(remedy.target)} as {plan.packing.base} ({changes})", _edits(module, plan))


def block(module: Module, finding: Finding) -> Iterator[Fix]:
    """Makes a struct a block and lays it out. Never certain: the variable's type or storage class may be the fault."""
    facts = module.facts
    name = finding.statement.name
    if (struct := facts.type_named(name)) is not None:
        last = struct.operands[-1] if struct.operands else None
        if last is None or finding.word != last.index or facts.opcode_of(last) != "OpTypeRuntimeArray":
            return
        held = ((use, use.type.parts if use.type.is_array else [use.type]) for use in variable_uses(facts))
        name = next((use.statement.name for use, types in held if struct in types), "")
    variable = variable_named(facts, name)
    if variable is None or variable.data is None:
        return
    with suppress(Unknown):
        struct, storage = without_array(variable.data), variable.storage
        if not struct.is_struct or not lacks(facts, struct.name, "Block"):
            return
        if storage not in BLOCK_DECORATIONS:
            if built_in_members(facts, struct):
                line = f"OpDecorate {struct.name} Block"
                yield Fix(f"Add {quote(line)}", decorate(module, [line]))
            return
        if older := decoration(facts, struct.name, "BufferBlock"):
            if storage == "StorageBuffer" and older.applied_by is older.statement:
                edit = replace_word(module.source, older.statement, older.operand.index, "Block")
                yield Fix("Change `BufferBlock` to `Block`", [edit])
            return
        is_older = module.settings.version <= _LAST_WITH_BUFFER_BLOCK and not built_in_members(facts, struct)
        kinds = BLOCK_DECORATIONS[storage] if is_older else ("Block",)
        if storage == "Uniform" and any(map(is_runtime_array, struct.parts)):
            kinds = tuple(kind for kind in kinds if kind != "Block")  # a uniform block has a fixed size
        for kind in kinds:
            plan = plan_for(facts, struct.name, storage, kind == "BufferBlock")
            line = f"OpDecorate {struct.name} {kind}"
            title = f"Add {quote(line)}" + (" and lay it out" if plan.changes else "")
            yield Fix(title, _edits(module, plan, line))


def pointer_stride(module: Module, finding: Finding) -> Iterator[Fix]:
    """Gives a pointer type the stride that an array of its pointee would have."""
    facts = module.facts
    pointer = facts.type_named(finding.remedy.target) if finding.remedy else None
    if pointer is not None and (pointee := pointee_of(facts, pointer)):
        packing = packing_for(pointer.storage or "", False, 0, module.settings.options)
        element = packing.extent(facts, pointee)
        if element.size and not element.is_open:
            line = f"OpDecorate {pointer.name} ArrayStride {packing.least_stride(element)}"
            yield Fix(f"Add {quote(line)}", decorate(module, [line]))


def _edits(module: Module, plan: Plan, *first: str) -> list[Edit]:
    """Raises Unknown if the plan cannot be written."""
    if not plan.is_complete:
        raise Unknown
    edits = decorate(module, [*first, *[str(change) for change in plan.changes if change.replaces is None]])
    for _, value, applied in plan.changes:
        if applied is not None:
            if applied.applied_by is not applied.statement or applied.parameters[0].is_id:
                raise Unknown  # others share the group or the constant
            edits.append(replace_word(module.source, applied.statement, applied.parameters[0].index, str(value)))
    return edits
