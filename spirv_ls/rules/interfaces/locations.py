"""Each input and output of a graphics stage has locations and components of its own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Final, NamedTuple

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import Decoration, decoration, decorations, lacks
from spirv_ls.model.entry_points import EntryPoint, entry_point
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.interfaces.built_in_blocks import built_in_members
from spirv_ls.rules.shared.composites import without_array
from spirv_ls.rules.shared.models import WITH_LOCATIONS
from spirv_ls.rules.shared.variables import (
    IN_OR_OUT,
    Variable,
    declared,
    entry_points_listing,
    listed_variables,
    members_with,
    variable_named,
)
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.wording import quote

_OVERLAP: Final = {
    "Input": "StandaloneSpirv-OpEntryPoint-08721",
    "Output": "StandaloneSpirv-OpEntryPoint-08722",
    "TileImageEXT": "StandaloneSpirv-TileImageEXT-08723",
}
_ENDLESS: Final = 1 << 32
# spirv-val does not look at locations from here on, which no device has.
_UNCHECKED: Final = 4096


class _Extent(NamedTuple):
    """The room that a type takes."""

    locations: int
    components: int = 0  # of each scalar or vector; 0 if it fills its locations
    unfit: Type | None = None  # a part that cannot pass between stages
    placed: tuple[Type, Decoration] | None = None  # a struct within, and the location of one of its members


def _extent(facts: Facts, found: Type, parts: list[_Extent]) -> _Extent:
    if found.is_number or found.storage == "PhysicalStorageBuffer":
        return _Extent(1, 2 if found.is_pointer or found.width == 64 else 1)
    if found.is_struct:
        own = members_with(facts, found, "Location").values()
        placed = [(found, applied) for applied in own] + [part.placed for part in parts if part.placed]
        unfit = next((part.unfit for part in parts if part.unfit), None)
        return _Extent(min(sum(part.locations for part in parts), _ENDLESS), 0, unfit, placed[0] if placed else None)
    if not (found.is_vector or found.is_matrix or found.op == "OpTypeArray"):
        return _Extent(0, unfit=found)
    if not parts:
        return _Extent(0)
    part, count = parts[0], max(found.count or 1, 1)  # specialisation may leave a single element
    if found.is_vector:
        components = min(part.components * count, 8)
        return part._replace(locations=1 if components <= 4 else 2, components=components)
    components = 0 if found.is_matrix else part.components
    return part._replace(locations=min(part.locations * count, _ENDLESS), components=components)


def locations_taken(facts: Facts, found: Type) -> int:
    return facts.fold(_extent, found).locations


def placed_type(facts: Facts, variable: Variable, model: str) -> Type:
    """What takes the locations: in some stages, a variable is an array of that, with an element for each vertex."""
    if variable.data is None or not lacks(facts, variable.name, "BuiltIn"):
        raise Unknown
    present, is_input = decorations(facts, variable.name), variable.storage == "Input"
    is_arrayed = {
        "TessellationControl": "Patch" not in present,
        "TessellationEvaluation": is_input and "Patch" not in present,
        "Geometry": is_input,
        "Fragment": is_input and "PerVertexKHR" in present,
    }.get(model, False)
    found = without_array(variable.data) if is_arrayed else variable.data
    if built_in_members(facts, found):
        raise Unknown
    return found


@rule("location", VARIABLES, naming=_OVERLAP)
def has_locations(cx: Context, inst: Instruction) -> None:
    storage = inst.operands[0].name
    if not cx.vulkan:
        return
    name = cx.statement.words[0]
    variable = variable_named(cx.facts, name)
    if variable is None:
        return
    models = [entry.model for entry in entry_points_listing(cx.facts, name) if entry.model in WITH_LOCATIONS]
    for model in dict.fromkeys(models):
        if storage in IN_OR_OUT:
            _check_placing(cx, variable, placed_type(cx.facts, variable, model))
        elif lacks(cx.facts, name, "Location"):
            cx.vulkan_error(0, _OVERLAP[storage], f"the tile image {quote(name)} needs a `Location`")


def _check_placing(cx: Context, variable: Variable, found: Type) -> None:
    facts, name = cx.facts, quote(variable.name)
    if not lacks(facts, variable.name, "Location"):
        extents = [facts.fold(_extent, found)]
    elif not found.is_struct or lacks(facts, found.name, "Block"):
        vuid = f"StandaloneSpirv-Location-{'04917' if found.is_struct else '04916'}"
        cx.vulkan_error(0, vuid, f"the `{variable.storage}` variable {name} needs a `Location` or a `BuiltIn`")
        return
    else:
        if (member := _member_without_location(facts, found.name)) is not None:
            message = f"{name} has no `Location`, so each member of its block needs one, but member {member} has none"
            cx.vulkan_error(0, "StandaloneSpirv-Location-04919", message, declared(found))
            return
        extents = _faulty_members(facts, found.name)
    for extent in extents:
        if extent.placed is not None:
            struct, applied = extent.placed
            message = f"{quote(struct.name)} gets its locations from {name}, so its members cannot have their own"
            cx.vulkan_error(
                applied.related, "StandaloneSpirv-Location-04918", message, declared(struct), variable.related
            )
        elif extent.unfit is not None and not extent.unfit.is_bool:  # that has a rule of its own
            message = f"{name} holds `{extent.unfit}`, which cannot pass between stages"
            cx.vulkan_error(0, "", message, declared(extent.unfit), code="stage-io-type")


@query
def _member_without_location(facts: Facts, block: str) -> int | None:
    found = facts.type_named(block)
    members = range(len(found.operands) if found else 0)
    return next((member for member in members if lacks(facts, block, "Location", member=member)), None)


@query
def _faulty_members(facts: Facts, block: str) -> list[_Extent]:
    found = facts.type_named(block)
    extents = (facts.fold(_extent, part) for part in dict.fromkeys(found.parts if found else ()))
    return [extent for extent in extents if extent.placed or extent.unfit]


class _Claim(NamedTuple):
    subject: str
    location: Decoration
    component: int
    extent: _Extent
    checked_every: int = 1  # of some arrays of vectors, spirv-val counts just one vector in so many locations

    def is_checked_at(self, location: int) -> bool:
        is_counted = (location - self.location.value) % max(self.checked_every, 1) <= (self.extent.components > 4)
        return location < _UNCHECKED and (is_counted or not self.extent.components)

    def runs(self) -> Iterator[tuple[int, int, int]]:
        """The slots that it takes, numbered four to a location, as ranges with a step of 8.

        A vector may take two locations, so an array's pattern repeats every 8 slots, however long the array is.
        """
        start, width = self.location.value * 4, self.extent.components
        period = 8 if width > 4 else 4
        for offset in range(min(8, self.extent.locations * 4)):
            if not width or offset % period < width:
                first = start + offset + (self.component if width % 4 else 0)
                yield first % 8, first, first - offset + self.extent.locations * 4


def claims_of(facts: Facts, variable: Variable, model: str) -> Iterator[_Claim]:
    if variable.storage not in IN_OR_OUT:
        if location := decoration(facts, variable.name, "Location"):
            yield _Claim(quote(variable.name), location, 0, _Extent(1))
        return
    found = placed_type(facts, variable, model)
    is_whole = not found.is_struct or not lacks(facts, variable.name, "Location")
    for member in [None] if is_whole else range(len(found.operands)):
        target = variable.name if member is None else found.name
        location, component = (decoration(facts, target, name, member) for name in ("Location", "Component"))
        if location is not None:
            subject = quote(variable.name) if member is None else f"member {member} of {quote(variable.name)}"
            extent = facts.fold(_extent, found if member is None else found.part(member))
            if component and component.value and component.value + (extent.components or 4) > 4:
                continue  # the component is at fault
            if member is None:
                step = facts.fold(_extent, without_array(found)).locations
            else:
                step = extent.locations if extent.components >= 4 else 1
            yield _Claim(subject, location, component.value if component else 0, extent, step)


@rule("location-overlap", "OpEntryPoint")
def no_overlap(cx: Context, inst: Instruction) -> None:
    entry = entry_point(inst)
    if entry.model not in WITH_LOCATIONS or not cx.vulkan:
        return
    spaces: defaultdict[tuple[str, bool, bool, int], list[tuple[_Claim, Variable]]] = defaultdict(list)
    seen = set()
    for variable in listed_variables(cx.facts, entry):
        if variable.storage in _OVERLAP:
            space = _space(cx.facts, variable, entry.model)
            alike = (space, variable.data, lacks(cx.facts, variable.name, "Location"))
            # A second variable of a block overlaps the first in every member: one of those is enough to report.
            own = islice(claims_of(cx.facts, variable, entry.model), 1 if alike in seen else None)
            with suppress(Unknown):
                spaces[space] += [(claim, variable) for claim in own]
                seen.add(alike)
    for claims in spaces.values():
        _report_overlaps(cx, entry, claims)


def _space(facts: Facts, variable: Variable, model: str) -> tuple[str, bool, bool, int]:
    """Patches, the second source of a blend and each vertex stream number their locations afresh."""
    present = decorations(facts, variable.name)
    is_second_source = any(index.value == 1 for index in present.get("Index", ()))
    streams = present.get("Stream") if (model, variable.storage) == ("Geometry", "Output") else None
    return variable.storage, "Patch" in present, is_second_source, streams[0].value if streams else 0


def _report_overlaps(cx: Context, entry: EntryPoint, claims: list[tuple[_Claim, Variable]]) -> None:
    runs = [(first, index, lane, end) for index, (claim, _) in enumerate(claims) for lane, first, end in claim.runs()]
    furthest: dict[int, tuple[int, int]] = {}  # by lane: the end of the run that reaches furthest, and whose it is
    reported: set[int] = set()
    for first, index, lane, end in sorted(runs):
        reached, owner = furthest.get(lane, (0, index))
        if first < reached and owner != index and index not in reported:
            reported.add(index)
            (claim, variable), (other, _) = claims[index], claims[owner]
            message = f"{claim.subject} overlaps {other.subject} at location {first // 4}, component {first % 4}"
            with cx.under_vulkan(_OVERLAP[variable.storage]):
                report = cx.error if claim.is_checked_at(first // 4) and other.is_checked_at(first // 4) else cx.warning
                at = claim.location.related._replace(word=claim.location.parameters[0].index)
                report(at, message, other.location.related, entry.related, variable.related)
        if end > reached:
            furthest[lane] = (end, index)
