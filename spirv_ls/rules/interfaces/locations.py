"""Each input and output of a graphics stage has locations and components of its own."""

from collections import defaultdict
from contextlib import suppress
from itertools import islice
from typing import Final

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import declared, members_lacking
from spirv_ls.model.decorations import lacks
from spirv_ls.model.entry_points import EntryPoint, entry_point
from spirv_ls.model.execution_models import WITH_LOCATIONS
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.locations import Claim, Footprint, claims_of, footprint, location_space, placed_type
from spirv_ls.model.types import Type, Unknown
from spirv_ls.model.variables import IN_OR_OUT, Variable, entry_points_listing, listed_variables, variable_named
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Remedy
from spirv_ls.syntax.wording import quote

_OVERLAP: Final = {
    "Input": "StandaloneSpirv-OpEntryPoint-08721",
    "Output": "StandaloneSpirv-OpEntryPoint-08722",
    "TileImageEXT": "StandaloneSpirv-TileImageEXT-08723",
}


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
            cx.vulkan_error(
                applied.related, "StandaloneSpirv-Location-04918", message, declared(struct), variable.related
            )
        elif taken.unfit is not None and not taken.unfit.is_bool:  # another rule reports a `bool`
            message = f"{name} holds `{taken.unfit}`, which cannot pass between stages"
            cx.vulkan_error(0, "", message, declared(taken.unfit), code="stage-io-type")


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
