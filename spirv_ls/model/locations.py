"""The locations and components that the inputs and outputs of a stage take."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from spirv_ls.model.composites import built_in_members, member_numbers, members_with, without_array
from spirv_ls.model.decorations import Decoration, decoration, decorations, lacks
from spirv_ls.model.entry_points import EntryPoint
from spirv_ls.model.facts import Facts
from spirv_ls.model.pointers import IN_OR_OUT
from spirv_ls.model.types import Type, Unknown
from spirv_ls.model.variables import Variable, listed_variables
from spirv_ls.syntax.statement import Statement
from spirv_ls.syntax.wording import quote

_ENDLESS = 1 << 32


class Footprint(NamedTuple):
    """The locations and components that a type takes."""

    locations: int
    components: int = 0  # of each scalar or vector; 0 if it fills its locations
    unfit: Type | None = None  # a part that cannot pass between stages
    placed: tuple[Type, Decoration] | None = None  # a struct within, and the location of one of its members


def _footprint(facts: Facts, found: Type, parts: list[Footprint]) -> Footprint:
    if found.is_number or found.storage == "PhysicalStorageBuffer":
        return Footprint(1, 2 if found.is_pointer or found.width == 64 else 1)
    if found.is_struct:
        own = members_with(facts, found, "Location").values()
        placed = [(found, applied) for applied in own] + [part.placed for part in parts if part.placed]
        unfit = next((part.unfit for part in parts if part.unfit), None)
        return Footprint(min(sum(part.locations for part in parts), _ENDLESS), 0, unfit, placed[0] if placed else None)
    if not (found.is_vector or found.is_matrix or found.op == "OpTypeArray"):
        return Footprint(0, unfit=found)
    if not parts:
        return Footprint(0)
    part, count = parts[0], max(found.count or 1, 1)  # specialisation may leave a single element
    if found.is_vector:
        components = min(part.components * count, 8)
        return part._replace(locations=1 if components <= 4 else 2, components=components)
    components = 0 if found.is_matrix else part.components
    return part._replace(locations=min(part.locations * count, _ENDLESS), components=components)


def footprint(facts: Facts, found: Type) -> Footprint:
    return facts.fold(_footprint, found)


def placed_type(facts: Facts, variable: Variable, model: str) -> Type:
    """The type that takes the locations, without the per-vertex array that some stages put around it."""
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


class Claim(NamedTuple):
    """The place that a variable, or a member of its block, is given."""

    subject: str  # as messages name it
    location: Decoration
    component: int
    taken: Footprint
    type: Type | None
    is_member: bool = False

    def runs(self) -> Iterator[tuple[int, int, int]]:
        """The slots that it takes, numbered four to a location, as ranges with a step of 8.

        A vector may take two locations, so an array's pattern repeats every 8 slots, however long the array is.
        """
        start, width = self.location.value * 4, self.taken.components
        period = 8 if width > 4 else 4
        for offset in range(min(8, self.taken.locations * 4)):
            if not width or offset % period < width:
                first = start + offset + (self.component if width % 4 else 0)
                yield first % 8, first, first - offset + self.taken.locations * 4


def claims_of(facts: Facts, variable: Variable, model: str) -> Iterator[Claim]:
    """One for the variable if it has a `Location`, and else one for each member that has. A built-in raises Unknown."""
    if variable.storage not in IN_OR_OUT:
        if location := decoration(facts, variable.name, "Location"):
            yield Claim(quote(variable.name), location, 0, Footprint(1), variable.data)
        return
    found = placed_type(facts, variable, model)
    is_whole = not found.is_struct or not lacks(facts, variable.name, "Location")
    for member in [None] if is_whole else member_numbers(found):
        target = variable.name if member is None else found.name
        location, component = (decoration(facts, target, name, member) for name in ("Location", "Component"))
        if location is not None:
            subject = quote(variable.name) if member is None else f"member {member} of {quote(variable.name)}"
            held = found if member is None else found.part(member)
            taken, first = footprint(facts, held), component.value if component else 0
            if not first or first + (taken.components or 4) <= 4:  # otherwise the `Component` is invalid
                yield Claim(subject, location, first, taken, held, is_member=member is not None)


def locations_in_use(
    facts: Facts, entries: Iterable[EntryPoint], storage: str, without: Statement | None = None
) -> list[range]:
    """Those that variables of one storage class take, leaving out what the decoration `without` places."""
    used = []
    for entry in entries:
        for variable in listed_variables(facts, entry):
            with suppress(Unknown):
                for claim in claims_of(facts, variable, entry.model) if variable.storage == storage else ():
                    if claim.location.statement is not without:
                        used.append(range(claim.location.value, claim.location.value + claim.taken.locations))
    return used


def location_space(facts: Facts, variable: Variable, model: str) -> tuple[str, bool, bool, int]:
    """Only variables in one space can overlap. Patches, a blend's second source and each stream have their own."""
    present = decorations(facts, variable.name)
    is_second_source = any(index.value == 1 for index in present.get("Index", ()))
    streams = present.get("Stream") if (model, variable.storage) == ("Geometry", "Output") else None
    return variable.storage, "Patch" in present, is_second_source, streams[0].value if streams else 0
