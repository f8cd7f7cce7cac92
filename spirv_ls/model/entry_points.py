"""Entry points, their execution modes, and what they reach through calls."""

from __future__ import annotations

from typing import NamedTuple

from spirv_ls.engine.index import MODES
from spirv_ls.graphs.dominators import reverse_postorder
from spirv_ls.model.facts import Facts, query
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Related, Statement, at_operand, position_of
from spirv_ls.syntax.wording import quote


class EntryPoint(NamedTuple):
    statement: Statement
    model: str  # the execution model's main name, such as "RayGenerationKHR"
    function: str
    interface: list[Operand]

    @property
    def related(self) -> Related:
        return at_operand(self.statement, "ExecutionModel", f"{quote(self.function)} is a `{self.model}` entry point")


@query
def entry_points(facts: Facts) -> tuple[EntryPoint, ...]:
    """The sound ones, in the order of the text."""
    found = [match(statement, facts) for statement in facts.statements("OpEntryPoint")]
    return tuple(entry_point(instruction) for instruction in found if instruction.complete)


@query
def models_in_module(facts: Facts) -> frozenset[str]:
    return frozenset(entry.model for entry in entry_points(facts))


def entry_point(inst: Instruction) -> EntryPoint:
    return EntryPoint(inst.statement, inst.written[0].name, inst.written[1].text, inst.written[3:])


def entry_points_at(facts: Facts, function: str) -> tuple[EntryPoint, ...]:
    """Those that start in a function."""
    return _by_function(facts).get(function, ())


@query
def entry_points_reaching(facts: Facts, function: str) -> tuple[EntryPoint, ...]:
    """Those that start in a function or call it, however indirectly."""
    return _reach(facts).get(function, ())


def entry_points_around(facts: Facts, statement: Statement) -> tuple[EntryPoint, ...]:
    """Those that reach the function that a statement is in."""
    function = facts.function_around(statement)
    return entry_points_reaching(facts, function.name) if function is not None else ()


def entry_points_using(facts: Facts, name: str) -> tuple[EntryPoint, ...]:
    """Those that reach a function in which an id is mentioned: the static uses of a global variable."""
    return _using(facts, name) if entry_points(facts) else ()


@query
def callees(facts: Facts, function: str) -> tuple[str, ...]:
    definition = facts.definition(function)
    is_function = definition is not None and facts.opcode_of(function) == "OpFunction"
    return tuple(dict.fromkeys(facts.called_from(definition))) if definition and is_function else ()


@query
def modes(facts: Facts, function: str) -> dict[str, list[Instruction]]:
    """A function's sound execution modes by main name. The name "?" is there if one is half typed or in raw words."""
    found: dict[str, list[Instruction]] = {}
    for statement in sorted(facts.filed((MODES, function)), key=position_of):
        instruction = match(statement, facts)
        if instruction.complete:
            found.setdefault(instruction.written[1].name, []).append(instruction)
        else:
            found["?"] = []
    return found


def lacks_mode(facts: Facts, function: str, *names: str) -> bool:
    """Whether a function surely has none of these modes."""
    return facts.opcode_of(function) == "OpFunction" and modes(facts, function).keys().isdisjoint(["?", *names])


def declared_at(mode: Instruction) -> Related:
    return at_operand(mode.statement, "Mode", f"`{mode.operands[1].text}` is declared here")


@query
def _by_function(facts: Facts) -> dict[str, tuple[EntryPoint, ...]]:
    found: dict[str, list[EntryPoint]] = {}
    for entry in entry_points(facts):
        found.setdefault(entry.function, []).append(entry)
    return {function: tuple(entries) for function, entries in found.items()}


@query
def _reach(facts: Facts) -> dict[str, tuple[EntryPoint, ...]]:
    """The entry points that reach each function. A function with one tuple from all its callers reuses that tuple."""
    starting = _by_function(facts)
    names, successors = _call_graph(facts)
    callers: list[list[int]] = [[] for _ in names]
    for caller in range(1, len(names)):
        for callee in successors[caller]:
            callers[callee].append(caller)
    reached: dict[int, tuple[EntryPoint, ...]] = {}
    for function in reverse_postorder(successors)[1:]:
        if function in reached:
            continue
        # Callers come first in this order, so one that is not yet visited is on a cycle with the function.
        cycle, sources = [function], []
        reached[function] = ()
        for member in cycle:
            fresh = [caller for caller in callers[member] if caller not in reached]
            cycle += fresh
            reached.update(dict.fromkeys(fresh, ()))
            sources += [starting.get(names[member], ()), *(reached[caller] for caller in callers[member])]
        reached.update(dict.fromkeys(cycle, _merged(sources)))
    return {names[function]: entries for function, entries in reached.items()}


def _call_graph(facts: Facts) -> tuple[list[str], list[list[int]]]:
    """The functions that entry points reach, and the numbers of their callees. Number 0 calls each entry point."""
    names, successors, numbers = [""], [], {"": 0}
    for name in names:
        called = callees(facts, name) if name else tuple(_by_function(facts))
        for callee in called:
            if callee not in numbers:
                numbers[callee] = len(names)
                names.append(callee)
        successors.append([numbers[callee] for callee in called])
    return names, successors


def _merged(groups: list[tuple[EntryPoint, ...]]) -> tuple[EntryPoint, ...]:
    distinct = list({id(group): group for group in groups if group}.values())
    if len(distinct) == 1:
        return distinct[0]
    found = {entry.statement: entry for group in distinct for entry in group}
    return tuple(found[statement] for statement in sorted(found, key=position_of))


@query
def _using(facts: Facts, name: str) -> tuple[EntryPoint, ...]:
    reach = _reach(facts)
    return _merged([reach.get(function, ()) for function in _functions(facts, name)])


@query
def _functions(facts: Facts, name: str) -> tuple[str, ...]:
    return tuple(facts.functions_mentioning(name))
