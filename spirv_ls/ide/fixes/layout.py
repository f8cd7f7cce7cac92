"""Offsets, strides and `Block`. One change can call for others, so each fix lays out the whole of a block."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.model import Fix, decorate, replace_word
from spirv_ls.ide.insertion import Edit
from spirv_ls.model.composites import built_in_members, without_array
from spirv_ls.model.decorations import decoration, lacks
from spirv_ls.model.layout import ROW, extent, packing_for, round_up
from spirv_ls.model.layout_plan import Plan, plan_for
from spirv_ls.model.layout_uses import BLOCK_DECORATIONS, laid_out_type, uses, variable_uses
from spirv_ls.model.types import Unknown
from spirv_ls.model.variables import variable_named
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.statement import Finding
from spirv_ls.syntax.wording import plural, quote

_LAST_WITH_BUFFER_BLOCK = Version(1, 3)


def offsets_and_strides(module: Module, finding: Finding) -> Iterator[Fix]:
    place = finding.related[-1][:2] if finding.related else None
    use = next((use for use in uses(module.facts) if use.related[:2] == place), None)
    root = laid_out_type(module.facts, use) if use is not None else None
    if use is None or root is None:
        return
    with suppress(Unknown):
        plan = plan_for(module.facts, root.name, use.storage, not lacks(module.facts, root.name, "BufferBlock"))
        if len(plan.changes) == 1:
            verb = "Change to" if plan.changes[0].replaces else "Add"
            yield Fix(f"{verb} {quote(str(plan.changes[0]))}", _edits(module, plan))
        elif plan.changes:
            changes = plural(len(plan.changes), "change")
            yield Fix(f"Lay out {quote(root.name)} as {plan.packing.base} ({changes})", _edits(module, plan))


def block(module: Module, finding: Finding) -> Iterator[Fix]:
    """With the layout that a block then needs. Never certain: the variable may have the wrong type or storage class."""
    facts = module.facts
    name = finding.statement.result or ""
    if (struct := facts.type_named(name)) is not None:
        last = facts.opcode_of(finding.statement.words[-1])
        if finding.word != len(finding.statement.words) - 1 or last != "OpTypeRuntimeArray":
            return
        holders = (
            use
            for use in variable_uses(facts)
            if struct is use.type or (use.type.is_array and struct in use.type.parts)
        )
        name = next((use.statement.words[0] for use in holders), "")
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
        is_unsized = any(part.op == "OpTypeRuntimeArray" for part in struct.parts)
        for kind in kinds[is_unsized and storage == "Uniform" :]:
            plan = plan_for(facts, struct.name, storage, kind == "BufferBlock")
            line = f"OpDecorate {struct.name} {kind}"
            title = f"Add {quote(line)}" + " and lay it out" * bool(plan.changes)
            yield Fix(title, _edits(module, plan, line))


def pointer_stride(module: Module, finding: Finding) -> Iterator[Fix]:
    """That of an array of what it points to."""
    facts = module.facts
    pointer = facts.type_of(finding.statement.words[finding.word])
    if (
        pointer is None
        or not pointer.is_typed_pointer
        or not lacks(facts, pointer.name, "ArrayStride", "ArrayStrideIdEXT")
    ):
        return
    with suppress(Unknown):
        packing = packing_for(pointer.storage or "", False, 0, module.settings.options)
        alignment, size, is_open = extent(facts, pointer.pointee, packing)
        if size and not is_open and finding.related[:1] and finding.related[0].statement.result == pointer.name:
            stride = round_up(size, max(alignment, ROW if packing.base == "std140" else 1))
            line = f"OpDecorate {pointer.name} ArrayStride {stride}"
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
