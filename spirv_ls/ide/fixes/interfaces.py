"""What the host and the pipeline see of a variable: its binding, its location and its place in an interface."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from spirv_ls.analysis.module import Module
from spirv_ls.engine.index import DECORATED_WITH
from spirv_ls.ide.fixes.fix import Fix, Trust, certain_if, decorate, replace_word
from spirv_ls.ide.insertion import Edit, insert_text
from spirv_ls.model.composites import members_with
from spirv_ls.model.decorations import decoration, lacks
from spirv_ls.model.entry_points import EntryPoint
from spirv_ls.model.locations import claims_of, footprint, locations_in_use, placed_type
from spirv_ls.model.pointers import IN_OR_OUT
from spirv_ls.model.types import Unknown
from spirv_ls.model.variables import entry_points_listing, variable_named
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Finding, Statement, opcode_name
from spirv_ls.syntax.wording import quote


def list_variables(module: Module, finding: Finding) -> Iterator[Fix]:
    """Lists at once all the variables that an entry point lacks."""
    facts, entry = module.facts, finding.statement
    remedies = (f.remedy for f in module.findings() if f.statement is entry and f.code == finding.code)
    lacking = [variable for remedy in remedies if remedy and (variable := variable_named(facts, remedy.target))]
    names = list(dict.fromkeys(each.name for each in sorted(lacking, key=lambda each: each.statement.position)))
    if names and match(entry, facts).complete:
        # With no version given, the module may be an older one, whose interface is right as it is.
        is_older = module.settings.version_is_assumed and any(v.storage not in IN_OR_OUT for v in lacking)
        edit = listing_edit(module, entry, names)
        # If another entry point lists it, the mistake may be that the code uses the wrong variable.
        is_of_another = any(entry_points_listing(module.facts, name) for name in names)
        trust = certain_if(not is_older and not is_of_another, Trust.IF_ALL_IS_WELL)
        yield Fix(f"Add {_first_of(names)} to the interface of {quote(entry.operand('Entry Point'))}", [edit], trust)


def _first_of(items: list[str]) -> str:
    return quote(items[0]) + (f" and {len(items) - 1} more" if items[1:] else "")


def listing_edit(module: Module, entry: Statement, names: list[str]) -> Edit:
    *_, line, column = module.source.spans(entry)[match(entry, module.facts).written[-1].index]
    return insert_text(line, column, " " + " ".join(names))


def binding(module: Module, finding: Finding) -> Iterator[Fix]:
    name = finding.statement.result
    if name is not None and (lines := free_binding(module, name)):
        edits = decorate(module, [f"OpDecorate {name} {line}" for line in lines])
        yield Fix(f"Decorate {quote(name)} with `{'` and `'.join(lines)}`", edits)


def free_binding(module: Module, name: str) -> list[str]:
    """The decorations that it lacks for the first free binding, in its own set or else in the one that is used most."""
    facts = module.facts
    sets, bindings = _numbers(module, "DescriptorSet"), _numbers(module, "Binding")
    lines = []
    if lacks(facts, name, "DescriptorSet"):
        taken = {sets.get(other) for other, number in bindings.items() if number == bindings.get(name)}
        by_use = [number for number, _ in Counter(sorted(sets.values())).most_common()]
        sets[name] = next(number for number in [*by_use, *range(len(by_use) + 1)] if number not in taken)
        lines.append(f"DescriptorSet {sets[name]}")
    if lacks(facts, name, "Binding"):
        taken = {number for other, number in bindings.items() if sets.get(other) == sets.get(name)}
        lines.append(f"Binding {next(number for number in range(len(taken) + 1) if number not in taken)}")
    return lines


def _numbers(module: Module, name: str) -> dict[str, int]:
    """The value of a decoration on each id that has it."""
    targets: set[str] = set()
    for statement in module.index.filed.get((DECORATED_WITH, name), ()):
        target = statement.operand("Target") if statement.op and statement.op.has_operand("Target") else ""
        if module.facts.opcode_of(target) == "OpDecorationGroup":
            uses = (user for user in module.facts.users(target) if opcode_name(user) == "OpGroupDecorate")
            targets.update(word for use in uses for word in use.operands_from("Targets"))
        else:
            targets.add(target)
    return {target: applied.value for target in targets if (applied := decoration(module.facts, target, name))}


def missing_location(module: Module, finding: Finding) -> Iterator[Fix]:
    facts = module.facts
    variable = variable_named(facts, finding.statement.name)
    entries = entry_points_listing(facts, variable.name) if variable is not None else []
    if variable is None or not entries or not lacks(facts, variable.name, "Location"):
        return
    with suppress(Unknown):
        found = placed_type(facts, variable, entries[0].model)
        taken = locations_in_use(facts, entries, variable.storage)
        if placed := members_with(facts, found, "Location"):
            bare = {f"OpMemberDecorate {found.name} {n}": part for n, part in enumerate(found.parts) if n not in placed}
        else:
            bare = {f"OpDecorate {variable.name}": found}
        lines = [f"{start} Location {_take(taken, footprint(facts, each).locations)}" for start, each in bare.items()]
        if lines:
            yield Fix(f"Add {_first_of(lines)}", decorate(module, lines))


def overlapping_location(module: Module, finding: Finding) -> Iterator[Fix]:
    facts, statement = module.facts, finding.statement
    variable = variable_named(facts, finding.remedy.target) if finding.remedy else None
    if variable is None or facts.opcode_of(match(statement, facts).written[0]) == "OpDecorationGroup":
        return
    with suppress(Unknown):
        entries = entry_points_listing(facts, variable.name)
        claims = (claim for entry in entries for claim in claims_of(facts, variable, entry.model))
        size = max((claim.taken.locations for claim in claims if claim.location.statement is statement), default=1)
        free = _take(locations_in_use(module.facts, entries, variable.storage, statement), size)
        yield Fix(f"Change to `Location {free}`", [replace_word(module.source, statement, finding.word, str(free))])


def free_location(module: Module, entries: Iterable[EntryPoint], storage: str) -> int:
    return _take(locations_in_use(module.facts, entries, storage), 1)


def _take(taken: list[range], size: int) -> int:
    """The start of the first free run of locations, which is added to those taken."""
    start = 0
    for used in sorted(taken, key=lambda used: used.start):
        if used.start < start + max(size, 1):
            start = max(start, used.stop)
    taken.append(range(start, start + size))
    return start
