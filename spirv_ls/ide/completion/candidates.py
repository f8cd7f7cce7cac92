"""The ids worth offering at a place. Only nearby statements are read; a typed prefix finds any other id."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator
from inspect import unwrap
from itertools import chain, islice

from spirv_ls.analysis.module import Module
from spirv_ls.engine.index import mentioned_ids
from spirv_ls.engine.skeleton import BOUNDS, LABELS
from spirv_ls.ide.completion.preferences import Wanted
from spirv_ls.model.flow import Flow, flow_of
from spirv_ls.model.functions import globals_end
from spirv_ls.model.sorts import ANYTHING, Sort, sort_of
from spirv_ls.model.types import Unknown
from spirv_ls.spec.sections import Section, section_of
from spirv_ls.syntax.source import index_of
from spirv_ls.syntax.statement import Statement
from spirv_ls.syntax.terminals import ID

MOST_IDS = 50
_REACH = 400  # statements read from each starting point
_CLOSE = 6  # the results of this many statements above are ranked before the ids that are only used nearby
_RECENT = 120  # statements whose operands count as near
_MOST_BLOCKS_TO_GRAPH = 300
_LOCAL = (Sort.VALUE, Sort.LABEL)


def definitions_for(
    module: Module, at: Statement, wanted: Wanted, typed: str, most: int = MOST_IDS, after: bool = False
) -> list[Statement]:
    """Best first: the id typed in full, then by dominance, by type, by starting with `typed`, and by nearness.

    They are for an operand of `at`, or of a new statement `after` it.
    """
    place, start, part = _Place(module, at, wanted, after), typed.lower(), typed[1:].lower()
    inside = start if part.isdigit() else part  # `%12` is not a way to look for `%312`
    named = islice(module.index.names.starting_with(typed), _REACH // 2 if part else 0)
    fits: dict[Hashable, int | None] = {}
    ranks: list[list[Statement]] = [[] for _ in range(9)]
    seen = set() if wanted.looks_ahead or after else {at.result}
    for statement in chain(place.defining([typed, *wanted.first]), place.nearby(), place.defining(named)):
        name = statement.result
        if name is None or name in seen:
            continue
        seen.add(name)
        if inside not in name.lower():
            continue
        key = statement.op, statement.result_type or (name if wanted.prefers else "")
        if key not in fits:
            fits[key] = _misfit(module, statement, wanted)
        if (misfit := fits[key]) is None or not place.can_see(statement) or not ID.fullmatch(name):
            continue
        rank = (0 if place.is_dominated_by(statement) else 4) + 2 * misfit
        rank += 1 if name.lower().startswith(start) else 2
        ranks[0 if name == typed else rank].append(statement)
        if len(ranks[1]) == most:
            break
    return list(islice(chain(*ranks), most))


def undefined_near(module: Module, at: Statement, typed: str) -> list[str]:
    """Ids that are used close by and await a definition, such as the labels of a branch just written."""
    statements, here = module.source.statements, index_of(module.source, at)
    around = chain(reversed(statements[max(here - _REACH, 0) : here + 1]), statements[here + 1 : here + _REACH])
    names = dict.fromkeys(name for statement in around for name in mentioned_ids(statement))
    defined, start = module.index.definitions, typed.lower()
    awaited = (name for name in names if name not in defined and name != typed and name.lower().startswith(start))
    return list(islice(filter(ID.fullmatch, awaited), MOST_IDS))


def _misfit(module: Module, definition: Statement, wanted: Wanted) -> int | None:
    """0 if it fits, 1 if it is the right sort of id but of another type, None if it cannot be used."""
    sort = sort_of(definition.op)
    if sort not in wanted.sorts:
        return None
    if wanted.sorts is ANYTHING or sort not in (Sort.TYPE, Sort.VALUE, Sort.CONSTANT, Sort.FUNCTION):
        return 0
    if sort is Sort.TYPE and wanted.prefers is None:
        return 0
    found = module.facts.type_named(definition.result_type or definition.name)
    if found is not None and found.is_void and sort is Sort.VALUE:
        return None
    try:
        return int(wanted.prefers is not None and (found is None or not wanted.prefers(found)))
    except Unknown:
        return 1


def _follows_annotations(statement: Statement) -> bool:
    return statement.op is None or section_of(statement.op) > Section.ANNOTATIONS


def _affordable_flow(module: Module, function: Statement) -> Flow | None:
    """A huge function's graph is used only if the checks have already built it."""
    facts = module.facts
    is_built = facts.engine.is_fresh((unwrap(flow_of), (function,)))
    is_small = is_built or len(facts.within(LABELS, function)) <= _MOST_BLOCKS_TO_GRAPH
    return flow_of(facts, function) if is_small else None


class _Place:
    """A statement's place in its module and in its function's graph."""

    def __init__(self, module: Module, at: Statement, wanted: Wanted, after: bool) -> None:
        self._module, self._wanted = module, wanted
        source, skeleton = module.source, module.index.skeleton
        self._position = at.position + after
        self._here = index_of(source, at) + after
        bounds, self._function = module.index.function_bounds, module.facts.function_around(at)
        self._globals_end = globals_end(module)
        end = skeleton.after(BOUNDS, at.position)
        self._top = index_of(source, self._function) if self._function else 0
        self._bottom = index_of(source, end) if end else len(source.statements)
        # Positions between which the function's own ids are defined.
        self._first_local = bounds[0].position if bounds else float("inf")
        self._start = self._function.position if self._function else at.position
        self._end = end.position if end else float("inf")

        self._flow = flow = _affordable_flow(module, self._function) if self._function else None
        self._block = -1 if flow is None else flow.block_at(self._position - 1)
        self._parents = [] if flow is None or self._block < 0 or not wanted.looks_ahead else self._phi_parents(flow, at)
        if flow is not None and wanted.parent in flow.numbers:
            self._block = flow.numbers[wanted.parent]
        elif wanted.looks_ahead:
            self._block = -1
        if flow is None or self._block < 0 or not flow.dominators.reaches(self._block):
            self._flow = None  # then the order of the text is used instead of dominance

    def _phi_parents(self, flow: Flow, phi: Statement) -> list[Statement]:
        parents = [flow.labels[block] for block in flow.predecessors[self._block][:_REACH]]
        return [label for label in parents if label.name not in phi.words]

    def defining(self, names: Iterable[str]) -> Iterator[Statement]:
        definitions = self._module.index.definitions
        return (definitions[name][0] for name in names if name in definitions)

    def can_see(self, definition: Statement) -> bool:
        sort, position = sort_of(definition.op), definition.position
        if position < self._first_local or sort not in _LOCAL:
            return True
        if self._wanted.sorts is ANYTHING and self._function is None:
            return True
        end = self._end if sort is Sort.LABEL or self._wanted.looks_ahead else self._position
        return self._start <= position < end

    def is_dominated_by(self, definition: Statement) -> bool:
        flow, sort, position = self._flow, sort_of(definition.op), definition.position
        if position < self._first_local:
            return position < self._position or self._wanted.looks_ahead
        if flow is None or sort is not Sort.VALUE:
            return True
        block = flow.block_at(position)
        return block < 0 or flow.dominators.dominates(block, self._block)

    def nearby(self) -> Iterator[Statement]:
        """Statements whose results may be seen from here, likeliest first."""
        statements, sorts, here = self._module.source.statements, self._wanted.sorts, self._here
        above = statements[max(self._top, here - _REACH) : here][::-1]
        below = statements[here : min(here + _REACH, self._bottom)]
        if sorts == {Sort.LABEL}:
            yield from self._parents
            yield from islice((s for s in below if sort_of(s.op) is Sort.LABEL), 2)
            yield from self._mentioned([s for s in above[:_RECENT] if s.result is None])
            yield from below + above
            return
        dominating = above if self._flow is None else list(islice(self._dominating(self._flow), _REACH))
        yield from dominating[:_CLOSE]
        yield from self._mentioned(dominating[:_RECENT])
        if sorts == {Sort.FUNCTION}:
            yield from self._module.index.function_bounds[: 2 * _REACH]
            return
        yield from dominating[_RECENT:]
        yield from statements[self._top : min(self._top + _REACH, here)] if self._function else ()  # its variables
        yield from below if self._wanted.looks_ahead or not self._function else ()
        # The basic types and constants come first, after what may be thousands of names and decorations.
        end = self._globals_end
        first = bisect_left(statements, True, hi=end, key=_follows_annotations)
        yield from statements[first : min(first + _REACH, end)]
        yield from reversed(statements[max(end - _REACH, first + _REACH) : end])
        if sorts & {Sort.IMPORT, Sort.STRING, Sort.OTHER}:
            yield from statements[: min(_REACH, end)]
        if sorts is ANYTHING:
            yield from self._module.index.function_bounds[:_REACH]
            yield from () if self._function else statements[end : end + _REACH]
        yield from above

    def _mentioned(self, statements: list[Statement]) -> Iterator[Statement]:
        """The definitions of the ids that these statements use, since an id that was just used is likely again."""
        return self.defining(word for statement in statements for word in statement.words[:16])

    def _dominating(self, flow: Flow) -> Iterator[Statement]:
        """Back to the start of the block, and then through each block that dominates it."""
        source, block = self._module.source, self._block
        end = None if self._wanted.looks_ahead else self._here
        while block >= 0:
            if end is None:
                end = index_of(source, flow.labels[block + 1]) if block + 1 < len(flow.labels) else self._bottom
            start = index_of(source, flow.labels[block]) if block else self._top
            yield from reversed(source.statements[max(start, end - _REACH) : end])
            block, end = flow.dominators.parent[block], None
