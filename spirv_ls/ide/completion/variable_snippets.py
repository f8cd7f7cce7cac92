"""Snippets for a shader's resources, inputs and outputs. Each puts a variable and all it needs in their sections."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.completion.items import Category, Enabler, Item, matching
from spirv_ls.ide.completion.snippets import can_add_code, nearest_value, whole_lines
from spirv_ls.ide.cursor import Cursor
from spirv_ls.ide.fixes.declaring import Declarations
from spirv_ls.ide.fixes.enabling import capability_lines, lines_enabling, usable_capabilities
from spirv_ls.ide.fixes.interfaces import free_binding, free_location, listing_edit
from spirv_ls.ide.insertion import Edit, aligned, fresh_name, insert_lines
from spirv_ls.model.built_ins import BUILT_INS
from spirv_ls.model.declarer import readings
from spirv_ls.model.entry_points import EntryPoint, entry_points, entry_points_reaching, modes
from spirv_ls.model.execution_models import CONTROL, MESH, RAY_TRACING, TESSELLATION, WITH_LOCATIONS
from spirv_ls.model.pointers import IN_OR_OUT
from spirv_ls.model.variables import built_ins_of, listed_variables
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.source import index_of

# Each word's variable: its name, its storage class and what it holds unless a type is added to the word.
_KINDS = {
    "buffer": ("%buffer", "StorageBuffer", "float"),
    "uniform": ("%uniforms", "Uniform", "v4float"),
    "push_constants": ("%constants", "PushConstant", "uint"),
    "input": ("%in", "Input", "v4float"),
    "output": ("%out", "Output", "v4float"),
}
_BUILT_IN = "builtin"
_TYPES = [size + scalar for scalar in ("float", "int", "uint") for size in ("", "v2", "v3", "v4")]
_STRIDES = {"v2": 8, "v3": 16, "v4": 16}
_CORNERS = {"InputPoints": 1, "InputLines": 2, "Triangles": 3, "InputLinesAdjacency": 4, "InputTrianglesAdjacency": 6}
_MOST_PATCH_VERTICES = 32
_KERNEL_SIZES = ["GlobalInvocationId", "LocalInvocationId", "WorkgroupId", "GlobalSize", "WorkgroupSize"]
_KERNEL_SIZES += ["NumWorkgroups", "GlobalOffset", "EnqueuedWorkgroupSize"]


class _Plan(NamedTuple):
    name: str
    storage: str
    data: str  # a scalar, vector or matrix, as spirv-dis names it
    lengths: tuple[int, ...] = ()  # of the arrays around that, innermost first
    decorations: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()  # capabilities, extensions and modes


def variable_items(cursor: Cursor) -> list[Item]:
    """For a word that is alone on its line, or follows `%name =`."""
    typed = cursor.prefix
    words = [word for word in (*_KINDS, _BUILT_IN) if word.startswith(typed) or typed.startswith(word)]
    if not (words and cursor.ends_line and cursor.module.index.by_opcode.get("OpEntryPoint") and cursor.statement):
        return []
    module = _declarations_without_word(cursor)
    function = cursor.module.facts.function_around(cursor.statement)
    entries = (function and entry_points_reaching(module.facts, function.name)) or entry_points(module.facts)[:1]
    if not entries:
        return []
    plans: dict[str, _Plan] = {}
    for word in words:
        if word == _BUILT_IN:
            plans |= dict(_built_ins(module, entries, typed))
        elif plan := _plan(module, entries, word):
            variants = {f"{word}_{data}": plan._replace(data=data) for data in _TYPES if typed.startswith(word)}
            plans |= {word: plan, **variants}
    return [_item(cursor, module, entries, label, plans[label]) for label in matching(typed, plans)]


def _declarations_without_word(cursor: Cursor) -> Module:
    """A bare word is read as one more operand of the line above, which hides what that line declares."""
    module, line = cursor.module, cursor.span.line
    lines, bounds = module.source.lines, module.index.function_bounds
    end = module.source.line_of(bounds[0]) if bounds else len(lines)
    if line >= end or not cursor.prefix or not cursor.starts_line:
        return module
    blanked = lines[line].replace(cursor.prefix, " " * len(cursor.prefix), 1)
    return module.copy("".join([*lines[:line], blanked, *lines[line + 1 : end]]))


def _plan(module: Module, entries: tuple[EntryPoint, ...], word: str) -> _Plan | None:
    plan, model, facts = _Plan(*_KINDS[word]), entries[0].model, module.facts
    if plan.storage in IN_OR_OUT:
        stages = WITH_LOCATIONS + (MESH if plan.storage == "Output" else ())
        if model not in stages or any(entry.model != model for entry in entries):
            return None
        location = f"Location {free_location(module, entries, plan.storage)}"
        return plan._replace(lengths=_vertices(module, entries[0], plan.storage), decorations=(location,))
    if model == "Kernel":
        return None
    if plan.storage != "PushConstant":
        return plan._replace(decorations=tuple(free_binding(module, fresh_name(module, plan.name))))
    # An entry point can use only one block of push constants, and an older module does not list it.
    listed = [other.statement for entry in entries for other in listed_variables(facts, entry)]
    others = listed if len(entry_points(facts)) > 1 else module.index.by_opcode.get("OpVariable", ())
    return None if any(plan.storage in other.words for other in others) else plan


def _vertices(module: Module, entry: EntryPoint, storage: str) -> tuple[int, ...]:
    """The length of a variable that has an element for each vertex."""
    if storage == "Output":
        return _count(module, entry, "OutputVertices") if entry.model in CONTROL + MESH else ()
    if entry.model == "Geometry":
        return (max(_CORNERS.get(mode, 1) for mode in ("", *modes(module.facts, entry.function))),)
    return (_MOST_PATCH_VERTICES,) if entry.model in TESSELLATION else ()


def _count(module: Module, entry: EntryPoint, mode: str) -> tuple[int]:
    found = modes(module.facts, entry.function).get(mode)
    return (max(found[0].operands[2].number, 1) if found else 1,)


def _built_ins(module: Module, entries: tuple[EntryPoint, ...], typed: str) -> Iterator[tuple[str, _Plan]]:
    """The built-ins that the stage can have and does not have yet, those that need the fewest new lines first."""
    entry, known = entries[0], module.source.grammar.kinds["BuiltIn"].enumerants
    listed = (variable for each in entries for variable in listed_variables(module.facts, each))
    present = {applied.parameters[0].name for variable in listed for applied in built_ins_of(module.facts, variable)}
    names = _KERNEL_SIZES if entry.model == "Kernel" else BUILT_INS
    enabler = Enabler(module)
    for name in sorted((name for name in names if name in known), key=lambda name: enabler.distance(known[name])):
        distance, label = enabler.distance(known[name]), f"{_BUILT_IN}_{name}"
        if name in present or distance > (2 if typed.startswith(_BUILT_IN) else 0) or not any(matching(typed, [label])):
            continue
        plans = {_built_in(module, each, name) for each in entries}
        if len(plans) == 1 and (plan := plans.pop()):
            yield label, plan


def _built_in(module: Module, entry: EntryPoint, name: str) -> _Plan | None:
    model, facts, decorations = entry.model, module.facts, [f"BuiltIn {name}"]
    if model == "Kernel":
        is_wide = any("Physical64" in statement.words for statement in facts.statements("OpMemoryModel"))
        lines = capability_lines(module, "Int64") if is_wide else []
        return _Plan(f"%{name}", "Input", "v3ulong" if is_wide else "v3uint", (), (*decorations, "Constant"), (*lines,))
    row, enumerant = BUILT_INS[name], module.source.grammar.kinds["BuiltIn"].enumerants[name]
    if model not in (row.models or (model,)) or not set(row.storage) & set(IN_OR_OUT) or row.is_niche:
        return None
    usual = "Input" if (name, model) == ("PrimitiveId", "Geometry") else row.storage[-1]
    storage = next((storage for stages, storage, _ in row.storage_in if model in stages), usual)
    needed = row.capabilities_in[1] if row.capabilities_in and model in row.capabilities_in[0] else ()
    needed = needed or enumerant.needs.capabilities
    lines = lines_enabling(module, enumerant)
    if needed and not facts.has_capability(*needed):
        if not (usable := usable_capabilities(module, needed)):
            return None
        lines = capability_lines(module, usable[0]) + [line for line in lines if usable[0] in "".join(lines[:1])]
    if row.mode and row.mode[0] not in modes(facts, entry.function):
        if row.length_rule:
            return None  # the indices of another kind of primitive
        lines.append(f"OpExecutionMode {entry.function} {row.mode[0]}")

    shown = row.shape.shown
    lengths = tuple(1 if length == "N" else int(length) for length in re.findall(r", (\w+)>", shown))
    if row.length_rule or (row.per_primitive and model in MESH):
        lengths = _count(module, entry, "OutputPrimitivesEXT")
        decorations += ["PerPrimitiveEXT"] if row.per_primitive else []
    elif model in (row.arrayed_in or ()) and storage == "Output":
        lengths += _vertices(module, entry, storage)
    decorations += ["Patch"] if name.startswith("TessLevel") else []
    # These can change while an invocation runs, so Vulkan wants them volatile.
    moves = name.startswith(("Subgroup", "SMID", "WarpID")) and model in RAY_TRACING
    moves |= (name, model) == ("RayTmaxKHR", "IntersectionKHR")
    moves |= name == "HelperInvocation" and module.settings.version >= Version(1, 6)
    decorations += ["Volatile"] if moves and not facts.has_capability("VulkanMemoryModel") else []
    is_signed = "i32" in shown and bool(row.models) and model in WITH_LOCATIONS  # as in GLSL
    scalar = "float" if "f32" in shown else "bool" if "bool" in shown else "int" if is_signed else "uint"
    size = "mat4v3" if "mat" in shown else "".join(re.findall(r"vec(\d)", shown))
    data = f"v{size}{scalar}" if size.isdigit() else size + scalar
    return _Plan(f"%gl_{name}", storage, data, lengths, tuple(decorations), tuple(dict.fromkeys(lines)))


def _declare(new: Declarations, name: str) -> str:
    """The type with a conventional name. It is looked up by its operands, as the module may use the name otherwise."""
    opcode, operands = next(readings(f"%{name}"))
    parts = [_declare(new, word[1:]) if word[0] == "%" else word for word in operands]
    return new.find_or_add(f"%{name}", opcode, *parts)


def _constant(new: Declarations, value: int) -> str:
    return new.find_or_add(f"%uint_{value}", "OpConstant", _declare(new, "uint"), str(value))


def _item(cursor: Cursor, module: Module, entries: tuple[EntryPoint, ...], label: str, plan: _Plan) -> Item:
    new = Declarations(module, cursor.module)
    storage, lines, version = plan.storage, list(plan.lines), module.settings.version
    given = cursor.statement.words[0] if cursor.statement and not cursor.starts_line else None
    name = given or fresh_name(cursor.module, plan.name)
    data = whole = _declare(new, plan.data)
    depth, decorations = len(plan.lengths), list(plan.decorations)
    for length in plan.lengths:
        whole = new.add(f"%_arr_{whole[1:]}_uint_{length}", "OpTypeArray", whole, _constant(new, length))
    if storage not in IN_OR_OUT:
        depth, block, is_buffer = 1, "Block", storage == "StorageBuffer"
        if is_buffer:
            depth, whole = 2, new.add(f"%_runtimearr_{data[1:]}", "OpTypeRuntimeArray", data)
            lines.append(f"OpDecorate {whole} ArrayStride {_STRIDES.get(plan.data[:2], 4)}")
            if version < Version(1, 3):
                storage, block = "Uniform", "BufferBlock"
        struct = f"%{name[1].upper()}{name[2:]}" if name[1].islower() else f"{name}_block"
        whole = new.add(struct, "OpTypeStruct", whole)
        lines += [f'OpMemberName {whole} 0 "{"values" if is_buffer else "value"}"', f"OpDecorate {whole} {block}"]
        lines.append(f"OpMemberDecorate {whole} 0 Offset 0")
    elif (entries[0].model, storage) == ("Fragment", "Input") and "int" in plan.data:
        decorations.append("Flat")
    variable = f"{name} = OpVariable {new.pointer(storage, whole)} {storage}"
    use = ""
    if not given and can_add_code(cursor):
        use = _first_use(cursor, new, plan._replace(name=name, storage=storage, data=data), depth)
    lines += [*(f"OpDecorate {name} {each}" for each in decorations), *new.lines, variable]
    edits = insert_lines(module, lines)
    if storage in IN_OR_OUT or version >= Version(1, 4):
        unlisted = [entry for entry in entries if name not in entry.statement.words]
        edits = [listing_edit(module, entry.statement, [name]) for entry in unlisted] + edits
    detail = ", ".join([f"{name}: {plan.data}", storage, *(each for each in decorations if "BuiltIn" not in each)])
    if use:
        return whole_lines(cursor, label, detail, use, edits)
    if given:
        edits.append(Edit(cursor.span._replace(column=cursor.text.index(given), end_column=cursor.span.column), ""))
    return Item(label, Category.SNIPPET, detail, "$0", " ", tuple(edits))


def _first_use(cursor: Cursor, new: Declarations, plan: _Plan, depth: int) -> str:
    """What stands at the cursor: a pointer to the first element, or else a load or a store."""
    module, name = cursor.module, plan.name
    assert cursor.statement is not None
    result = fresh_name(module, "%element" if depth else "%value")[1:]
    if depth:
        zero = _constant(new, 0)
        indices = [zero] * (depth - 1) + [f"${{2:{zero}}}"]
        line = f"%{result} = OpAccessChain {new.pointer(plan.storage, plan.data)} {name} {' '.join(indices)}"
    elif plan.storage == "Input":
        line = f"%{result} = OpLoad {plan.data} {name}"
    else:
        value = nearest_value(cursor, cursor.statement, lambda found: found.name == plan.data)
        line = f"OpStore {name} ${{1:{value or new.find_or_add(f'{plan.data}_null', 'OpConstantNull', plan.data)}}}"
    [line] = aligned(module.source, index_of(module.source, cursor.statement) + 1, [line])
    return line.replace(f"%{result} =", f"%${{1:{result}}} =")
