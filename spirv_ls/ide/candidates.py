"""The ids worth offering at a place. Only so many statements are read; a typed prefix finds any other id."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, islice

from spirv_ls.analysis.index import mentioned_ids
from spirv_ls.analysis.module import Module
from spirv_ls.analysis.types import Unknown
from spirv_ls.ide.slots import ANYTHING, Sort, Wanted, sort_of
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.sections import Section, section_of
from spirv_ls.syntax.statement import Statement, position_of
from spirv_ls.syntax.terminals import ID

MOST_IDS = 100
_REACH = 600  # statements read from each starting point
_LOCAL = (Sort.VALUE, Sort.LABEL)


def definitions_for(module: Module, at: Statement, wanted: Wanted, typed: str) -> list[Statement]:
    """Best first: the id typed in full, then ids of a fitting type, those that start with `typed`, and the nearest."""
    place, start, part = _Place(module, at, wanted), typed.lower(), typed[1:].lower()
    inside = start if part.isdigit() else part  # `%12` is not a way to look for `%312`
    named = islice(module.index.names.starting_with(typed), _REACH // 2 if part else 0)
    elsewhere = filter(place.can_see, (module.index.definitions[name][0] for name in named))
    fits: dict[tuple[Opcode | None, str], int | None] = {}
    ranks: list[dict[str, Statement]] = [{} for _ in range(5)]
    for statement in chain(module.index.definitions.get(typed, ())[:1], place.nearby(), elsewhere):
        name = statement.result
        if name is None or inside not in name.lower() or (name == at.result and not wanted.looks_ahead):
            continue
        key = statement.op, statement.result_type or (name if wanted.prefers else "")
        if key not in fits:
            fits[key] = _misfit(module, statement, wanted)
        if (misfit := fits[key]) is None or (name == typed and not place.can_see(statement)):
            continue
        rank = 0 if name == typed else 1 + 2 * misfit + (not name.lower().startswith(start))
        ranks[rank].setdefault(name, statement)
        if len(ranks[1]) == MOST_IDS:
            break
    ranked = {name: statement for rank in ranks for name, statement in islice(rank.items(), MOST_IDS)}
    return [statement for name, statement in ranked.items() if ID.fullmatch(name)][:MOST_IDS]


def undefined_near(module: Module, at: Statement, typed: str) -> list[str]:
    """Ids that are used close by and await a definition, such as the labels of a branch just written."""
    statements, here = module.source.statements, _index_of(module, at)
    around = chain(reversed(statements[max(here - _REACH, 0) : here + 1]), statements[here + 1 : here + _REACH])
    names = dict.fromkeys(name for statement in around for name in mentioned_ids(statement))
    defined, start = module.index.definitions, typed.lower()
    awaited = (name for name in names if name not in defined and name != typed and name.lower().startswith(start))
    return list(islice(filter(ID.fullmatch, awaited), MOST_IDS))


def _misfit(module: Module, definition: Statement, wanted: Wanted) -> int | None:
    """0 if it fits, 1 if only its sort does, None if it cannot be used."""
    sort = sort_of(definition.op)
    if sort not in wanted.sorts:
        return None
    if wanted.sorts is ANYTHING or sort not in (Sort.TYPE, Sort.VALUE, Sort.CONSTANT):
        return 0
    if sort is Sort.TYPE and wanted.prefers is None:
        return 0
    found = module.facts.type_named(definition.result_type or definition.words[0])
    if found is not None and found.is_void and sort is Sort.VALUE:
        return None
    try:
        return int(wanted.prefers is not None and (found is None or not wanted.prefers(found)))
    except Unknown:
        return 1


def _index_of(module: Module, statement: Statement) -> int:
    return bisect_left(module.source.statements, statement.position, key=position_of)


def _follows_annotations(statement: Statement) -> bool:
    return statement.op is None or section_of(statement.op) > Section.ANNOTATIONS


class _Place:
    """A statement's place in its module, as indices of statements."""

    def __init__(self, module: Module, at: Statement, wanted: Wanted) -> None:
        self._module, self._wanted = module, wanted
        bounds, count = module.index.function_bounds, len(module.source.statements)
        following = bisect_left(bounds, at.position, key=position_of)
        self._here = _index_of(module, at)
        self._globals_end = _index_of(module, bounds[0]) if bounds else count
        self._top = _index_of(module, bounds[following - 1]) if following else 0
        self._bottom = _index_of(module, bounds[following]) if following < len(bounds) else count
        self._in_function = following > 0

    def can_see(self, definition: Statement) -> bool:
        sort = sort_of(definition.op)
        if sort not in _LOCAL or (self._wanted.sorts is ANYTHING and not self._in_function):
            return True
        end = self._bottom if sort is Sort.LABEL or self._wanted.looks_ahead else self._here
        index = _index_of(self._module, definition)
        return index < self._globals_end or self._top <= index < end

    def nearby(self) -> Iterator[Statement]:
        """Statements whose results can be seen from here, likeliest first."""
        statements, sorts, here = self._module.source.statements, self._wanted.sorts, self._here
        if sorts == {Sort.FUNCTION}:
            yield from self._module.index.function_bounds[: 2 * _REACH]
            return
        below = statements[here : min(here + _REACH, self._bottom)]
        if sorts == {Sort.LABEL}:
            yield from below
        yield from reversed(statements[max(self._top, here - _REACH) : here])
        if self._wanted.looks_ahead or not self._in_function:
            yield from below
        if sorts == {Sort.LABEL}:
            return
        # The basic types and constants come first, after what may be thousands of names and decorations.
        end = self._globals_end
        first = bisect_left(statements, True, hi=end, key=_follows_annotations)
        yield from statements[first : min(first + _REACH, end)]
        yield from reversed(statements[max(end - _REACH, first + _REACH) : end])
        if sorts & {Sort.IMPORT, Sort.STRING, Sort.OTHER}:
            yield from statements[: min(_REACH, end)]
        if sorts is ANYTHING:
            yield from self._module.index.function_bounds[:_REACH]
            yield from () if self._in_function else statements[end : end + _REACH]
