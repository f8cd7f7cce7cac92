"""A stage's inputs and outputs: their locations, their types, and the decorations that are only for them."""

from collections import defaultdict
from contextlib import suppress
from itertools import islice

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import declared, innermost, members_lacking, part_of
from spirv_ls.model.decorations import decoration, decoration_in, decorations, lacks
from spirv_ls.model.entry_points import EntryPoint, entry_point
from spirv_ls.model.execution_models import WITH_LOCATIONS
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.locations import Claim, Footprint, claims_of, footprint, location_space, placed_type
from spirv_ls.model.pointers import IN_OR_OUT, PHYSICAL, RAY_DATA
from spirv_ls.model.types import Type, Unknown
from spirv_ls.model.variables import Variable, entry_points_listing, listed_variables, variable_named
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import a_or_an
from spirv_ls.rules.quirks import Quirk
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Remedy
from spirv_ls.syntax.wording import one_of, quote

_DECORATION = "stage-io-decoration"
_TYPE = "stage-io-type"

_OVERLAP = {
    "Input": "StandaloneSpirv-OpEntryPoint-08721",
    "Output": "StandaloneSpirv-OpEntryPoint-08722",
    "TileImageEXT": "StandaloneSpirv-TileImageEXT-08723",
}
_INTERPOLATIONS = ("Flat", "NoPerspective", "Centroid", "Sample")
_LOCATED_STORAGE = (*IN_OR_OUT, *RAY_DATA, "ShaderRecordBufferKHR", "TileImageEXT")
_STORAGE: dict[str, tuple[tuple[str, ...], str]] = {
    **dict.fromkeys(_INTERPOLATIONS, (IN_OR_OUT, "StandaloneSpirv-Flat-04670")),
    **dict.fromkeys(("Location", "Component"), (_LOCATED_STORAGE, "StandaloneSpirv-Location-06672")),
    "PerVertexKHR": (("Input",), "StandaloneSpirv-PerVertexKHR-06777"),
    "Index": (("Output",), ""),
}
# Nothing is interpolated on the way into the pipeline or out of it.
_UNINTERPOLATED = {
    ("Fragment", "Output"): "StandaloneSpirv-Flat-06201",
    ("Vertex", "Input"): "StandaloneSpirv-Flat-06202",
}
_FRAGMENT_ONLY = {"PerVertexKHR": "StandaloneSpirv-PerVertexKHR-06777", "Index": ""}
_PER_PRIMITIVE_STORAGE = {"Fragment": "Input", "MeshEXT": "Output"}


@rule("location", VARIABLES, naming=_OVERLAP)
def has_locations(cx: Context, inst: Instruction) -> None:
    variable = variable_named(cx.facts, cx.statement.name) if cx.vulkan else None
    if variable is None:
        return
    name, storage = variable.name, variable.storage
    models = [entry.model for entry in entry_points_listing(cx.facts, name) if entry.model in WITH_LOCATIONS]
    for model in dict.fromkeys(models):
        if storage in IN_OR_OUT:
            _check_placing(cx, variable, placed_type(cx.facts, variable, model))
        elif lacks(cx.facts, name, "Location"):
            cx.vulkan_error(0, _OVERLAP[storage], f"the tile image {quote(name)} needs a `Location`")


def _check_placing(cx: Context, variable: Variable, found: Type) -> None:
    facts, name = cx.facts, quote(variable.name)
    if not lacks(facts, variable.name, "Location"):
        footprints = [footprint(facts, found)]
    elif not found.is_struct or lacks(facts, found.name, "Block"):
        vuid = f"StandaloneSpirv-Location-{'04917' if found.is_struct else '04916'}"
        cx.vulkan_error(0, vuid, f"the `{variable.storage}` variable {name} needs a `Location` or a `BuiltIn`")
        return
    else:
        for member in members_lacking(facts, found.name, "Location"):
            message = f"{name} has no `Location`, so each member of its block needs one, but member {member} has none"
            cx.vulkan_error(0, "StandaloneSpirv-Location-04919", message, declared(found))
            return
        footprints = _faulty_members(facts, found.name)
    for taken in footprints:
        if taken.placed is not None:
            struct, applied = taken.placed
            message = f"{quote(struct.name)} gets its locations from {name}, so its members cannot have their own"
            related = declared(struct), variable.related
            cx.vulkan_error(applied.related, "StandaloneSpirv-Location-04918", message, *related)
        elif taken.unfit is not None and not taken.unfit.is_bool:  # another rule reports a `bool`
            message = f"{name} holds `{taken.unfit}`, which cannot pass between stages"
            cx.vulkan_error(0, "", message, declared(taken.unfit), code=_TYPE)


@query
def _faulty_members(facts: Facts, block: str) -> list[Footprint]:
    found = facts.type_named(block)
    footprints = (footprint(facts, part) for part in dict.fromkeys(found.parts if found else ()))
    return [taken for taken in footprints if taken.placed or taken.unfit]


@rule("location-overlap", "OpEntryPoint")
def no_overlap(cx: Context, inst: Instruction) -> None:
    entry = entry_point(inst)
    if entry.model not in WITH_LOCATIONS or not cx.vulkan:
        return
    spaces: defaultdict[tuple[str, bool, bool, int], list[tuple[Claim, Variable]]] = defaultdict(list)
    seen = set()
    for variable in listed_variables(cx.facts, entry):
        if variable.storage in _OVERLAP:
            space = location_space(cx.facts, variable, entry.model)
            alike = (space, variable.data, lacks(cx.facts, variable.name, "Location"))
            # A second variable of a block overlaps the first in every member: one of those is enough to report.
            own = islice(claims_of(cx.facts, variable, entry.model), 1 if alike in seen else None)
            with suppress(Unknown):
                spaces[space] += [(claim, variable) for claim in own]
                seen.add(alike)
    for claims in spaces.values():
        _report_overlaps(cx, entry, claims)


def _report_overlaps(cx: Context, entry: EntryPoint, claims: list[tuple[Claim, Variable]]) -> None:
    runs = [(first, index, lane, end) for index, (claim, _) in enumerate(claims) for lane, first, end in claim.runs()]
    furthest: dict[int, tuple[int, int]] = {}  # by lane: the end of the run that reaches furthest, and whose it is
    reported: set[int] = set()
    for first, index, lane, end in sorted(runs):
        reached, owner = furthest.get(lane, (0, index))
        if first < reached and owner != index and index not in reported:
            reported.add(index)
            (claim, variable), (other, _) = claims[index], claims[owner]
            message = f"{claim.subject} overlaps {other.subject} at location {first // 4}, component {first % 4}"
            related, remedy = (other.location.related, entry.related, variable.related), Remedy(target=variable.name)
            with Quirk.LOCATION_OVERLAP(cx, cx.facts, first // 4, claim, other):
                cx.vulkan_error(claim.location.at_value, _OVERLAP[variable.storage], message, *related, remedy=remedy)
        if end > reached:
            furthest[lane] = (end, index)


@rule(_DECORATION, "OpDecorate", naming=_STORAGE)
def storage_class(cx: Context, inst: Instruction) -> None:
    target, applied = inst.operands[:2]
    variable = variable_named(cx.facts, target.text)
    if variable is None:
        return
    allowed, vuid = _STORAGE[applied.name]
    wanted = "stage inputs and outputs and ray data" if allowed is _LOCATED_STORAGE else f"{one_of(allowed)} variables"
    found = f"but {quote(target.text)} is `{variable.storage}`"
    if applied.name == "Component" and variable.storage not in IN_OR_OUT:
        cx.error(applied, f"`Component` is for {one_of(IN_OR_OUT)} variables, {found}", variable.related)
    elif variable.storage not in allowed:
        cx.vulkan_error(applied, vuid, f"`{applied.text}` is for {wanted}, {found}", variable.related)


@rule("component", "OpDecorate OpMemberDecorate", naming=["Component"])
def component(cx: Context, inst: Instruction) -> None:
    if not cx.vulkan:
        return
    applied, name = decoration_in(inst), inst.operands[0].text
    if inst.op.name == "OpMemberDecorate":
        struct, member = cx.facts.type_named(name), inst.operands[1].number
        found = part_of(struct, member) if struct and struct.is_struct else None
    else:
        variable = variable_named(cx.facts, name)
        found = variable.data if variable is not None and variable.storage in IN_OR_OUT else None
    problem = _component_problem(applied.value, innermost(cx.facts, found)) if found is not None else None
    if problem is not None:
        related = cx.defined(inst.operands[0])
        cx.vulkan_error(applied.parameters[0], f"StandaloneSpirv-Component-{problem[0]}", problem[1], *related)


def _component_problem(first: int, found: Type) -> tuple[str, str] | None:
    if not (found.element if found.is_vector else found).is_number:
        return "10583", f"`Component` is for numbers, vectors and arrays of those, not `{found}`"
    is_wide, count = found.component.width == 64, found.count or 1
    if first > 3:
        return "04920", f"a location has components 0 to 3, not {first}"
    if is_wide and count > 2:
        return "07703", f"`{found}` takes more than one location, so it cannot have a `Component`"
    if is_wide and first % 2:
        return "04923", f"`{found}` must start at component 0 or 2, not {first}"
    if (last := first + count * (2 if is_wide else 1) - 1) > 3:
        return "04922" if is_wide else "04921", f"`{found}` would take components {first} to {last}, but the last is 3"
    return None


@rule(_DECORATION, VARIABLES)
def suits_each_stage(cx: Context, inst: Instruction) -> None:
    if inst.operands[0].name == "Function":
        return
    name = cx.statement.name
    entries = {entry.model: entry for entry in reversed(entry_points_listing(cx.facts, name))}
    variable = variable_named(cx.facts, name) if entries else None
    if variable is None:
        return
    for entry in entries.values():
        _check_decorations(cx, variable, entry)
        if variable.data is not None and variable.storage in IN_OR_OUT:
            _check_type(cx, variable, variable.data, entry)


def _check_decorations(cx: Context, variable: Variable, entry: EntryPoint) -> None:
    model, storage, related = entry.model, variable.storage, (variable.related, entry.related)
    for name, (applied, *_) in ((name, same) for name, same in decorations(cx.facts, variable.name).items() if same):
        text = applied.operand.text
        if name in _INTERPOLATIONS and (model, storage) in _UNINTERPOLATED:
            message = f"the `{storage}` of {a_or_an(model)} entry point is not interpolated, so it cannot be `{text}`"
            cx.vulkan_error(applied.related, _UNINTERPOLATED[model, storage], message, *related)
        elif name in _FRAGMENT_ONLY and model != "Fragment" and storage in _STORAGE[name][0]:
            message = f"`{text}` is for `Fragment` entry points, not `{model}`"
            with Quirk.FRAGMENT_DECORATION(cx, model):
                cx.vulkan_error(applied.related, _FRAGMENT_ONLY[name], message, *related)
        elif name == "PerPrimitiveEXT" and _PER_PRIMITIVE_STORAGE.get(model, storage) != storage:
            wanted = _PER_PRIMITIVE_STORAGE[model]
            message = f"in {a_or_an(model)} entry point `{text}` is for `{wanted}` variables, not `{storage}`"
            with Quirk.PER_PRIMITIVE(cx, cx.facts):
                cx.error(applied.related, message, *related)


@rule(_TYPE, VARIABLES, naming=IN_OR_OUT)
def no_special_floats(cx: Context, inst: Instruction) -> None:
    variable = variable_named(cx.facts, cx.statement.name)
    if variable is None or variable.data is None or not cx.vulkan:
        return
    if found := cx.facts.fold(_encoded_float, variable.data):
        vuid = f"StandaloneSpirv-OpTypeFloat-{10370 if found.width == 16 else 10823}"
        cx.vulkan_error(0, vuid, f"{quote(variable.name)} holds `{found}`, which cannot pass between stages")


def _encoded_float(_: Facts, found: Type, parts: list[Type | None]) -> Type | None:
    return found if found.encoding else next(filter(None, parts), None)


def _is_buffer_address(found: Type) -> bool:
    return found.storage == PHYSICAL


def _check_type(cx: Context, variable: Variable, data: Type, entry: EntryPoint) -> None:
    facts, name = cx.facts, quote(variable.name)
    is_mesh_output = (entry.model, variable.storage) == ("MeshEXT", "Output")
    if is_mesh_output and not data.is_array and lacks(facts, variable.name, "BuiltIn"):
        message = f"a `MeshEXT` output is an array, by vertex or by primitive, but {name} is `{data}`"
        cx.error(0, message, entry.related, code=_TYPE)
    if facts.contains(data, _is_buffer_address):
        message = f"{name} cannot pass a `PhysicalStorageBuffer` pointer between stages; pass its address as an integer"
        cx.vulkan_error(0, "StandaloneSpirv-Input-09557", message, code=_TYPE)
    if (entry.model, variable.storage) != ("Fragment", "Input"):
        return
    if not data.is_array and (applied := decoration(facts, variable.name, "PerVertexKHR")):
        message = f"a `PerVertexKHR` input is an array, by vertex, but {name} is `{data}`"
        cx.vulkan_error(0, "StandaloneSpirv-Input-06778", message, applied.related, code=_TYPE)
    scalar = data.element if data.is_vector else data
    if (scalar.is_int or scalar.width == 64) and lacks(facts, variable.name, "Flat"):
        message = f"`{data}` cannot be interpolated, so the `Fragment` input {name} must be `Flat`"
        with Quirk.NOT_FLAT(cx, data):
            cx.vulkan_error(0, "StandaloneSpirv-Flat-04744", message, entry.related)
