"""The statements that give a module its shape, each kind in a list of its own, in the order of the text."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Final

from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.opcodes import MERGES, TERMINATORS
from spirv_ls.syntax.heads import intent
from spirv_ls.syntax.source import Change
from spirv_ls.syntax.statement import Statement, first_from, position_of

# A change to a kind is announced as (kind, the bound before it).
BOUNDS: Final = "bounds"
PARAMETERS: Final = "parameters"
LABELS: Final = "labels"
EXITS: Final = "exits"
CALLS: Final = "calls"

BOUNDING: Final = ("OpFunction", "OpFunctionEnd", "OpGraphARM", "OpGraphEndARM")

# A slip in one of these would put the blame on a whole function, so they count by what they were meant to be.
_EVEN_IF_BROKEN: Final = {
    **dict.fromkeys(BOUNDING, BOUNDS),
    "OpFunctionParameter": PARAMETERS,
}
_KINDS: Final = {
    **_EVEN_IF_BROKEN,
    **dict.fromkeys(MERGES | TERMINATORS, EXITS),
    "OpLabel": LABELS,
    "OpFunctionCall": CALLS,
}


def changed_part(statements: list[Statement], change: Change) -> slice:
    """Of a list from before an edit. Removed statements keep their positions, so only this part is out of order."""
    return slice(first_from(statements, change.start), first_from(statements, change.end))


class Skeleton:
    def __init__(self, statements: list[Statement], by_opcode: dict[str, list[Statement]], grammar: Grammar) -> None:
        self._grammar = grammar
        self.lists = self._sort([statement for statement in statements if statement.op is None])
        for opcode, kind in _KINDS.items():
            self.lists[kind] += by_opcode.get(opcode, [])
        for listed in self.lists.values():
            listed.sort(key=position_of)

    def before(self, kind: str, position: int) -> Statement | None:
        statements = self.lists[kind]
        index = first_from(statements, position)
        return statements[index - 1] if index else None

    def after(self, kind: str, position: int) -> Statement | None:
        statements = self.lists[kind]
        index = first_from(statements, position + 1)
        return statements[index] if index < len(statements) else None

    def within(self, kind: str, bound: Statement) -> list[Statement]:
        """Those from a bound up to the next."""
        statements, end = self.lists[kind], self.after(BOUNDS, bound.position)
        low = first_from(statements, bound.position)
        return statements[low : len(statements) if end is None else first_from(statements, end.position)]

    def update(self, change: Change, changed: Callable[[Hashable], None]) -> set[str]:
        """Follow an edit. Return the kinds that it added or removed."""
        removed, added = self._sort(change.removed), self._sort(change.added)
        touched = {kind for kind in self.lists if removed[kind] or added[kind]}
        if not touched:
            return touched
        # Only who is called counts, so that editing an argument leaves the call graph alone.
        same_callees = [call.words[4:5] for call in removed[CALLS]] == [call.words[4:5] for call in added[CALLS]]
        announced = set(self.lists) if BOUNDS in touched else touched - ({CALLS} if same_callees else set())
        region = self._sort(change.region)
        for bound in (self.before(BOUNDS, change.start), *self.lists[BOUNDS][changed_part(self.lists[BOUNDS], change)]):
            for kind in announced:
                changed((kind, bound))
        for kind in touched:
            self.lists[kind][changed_part(self.lists[kind], change)] = region[kind]
        return touched

    def _sort(self, statements: list[Statement]) -> dict[str, list[Statement]]:
        lists: dict[str, list[Statement]] = {kind: [] for kind in _KINDS.values()}
        for statement in statements:
            op = statement.op
            kind = _KINDS.get(op.name) if op is not None else self._meant_kind(statement)
            if kind is not None:
                lists[kind].append(statement)
        return lists

    def _meant_kind(self, statement: Statement) -> str | None:
        name = intent(statement, self._grammar)
        is_alike = name in _EVEN_IF_BROKEN and self._grammar.opcodes[name].has_result == (statement.result is not None)
        # `OpF` is on its way to anything.
        is_nearly_whole = any(
            len(word) >= len(name) - 2 for word in statement.words[:3] if word[0] != "%" or "=" in word
        )
        return _EVEN_IF_BROKEN[name] if is_alike and is_nearly_whole else None
