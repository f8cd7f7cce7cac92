"""Where a statement stands: what precedes it, and the block and function that it is in.

Every statement has these questions, so their answers are not recorded one by one. Instead an edit names the statements
whose answers it may have changed: `edited` here, and `Index.update` for those in, or defined in, a changed block.
"""

from __future__ import annotations

from typing import Final

from spirv_ls.engine.index import Index
from spirv_ls.engine.skeleton import BOUNDS, LABELS
from spirv_ls.model.facts import Facts
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.spec.sections import ALSO_GLOBAL, UNPLACED
from spirv_ls.syntax.heads import STRAY_CODES
from spirv_ls.syntax.source import Change, Source
from spirv_ls.syntax.statement import Finding, Related, Remedy, Severity, Statement, first_from

# These say nothing of the section, or of the part of a function, that they are in.
FLOATING: Final = (ALSO_GLOBAL | UNPLACED) - set(VARIABLES)


class Place:
    """One object, moved from statement to statement: mostly to the next, which costs no search."""

    def __init__(self, facts: Facts, index: Index, source: Source) -> None:
        self.facts = facts
        self.definitions = index.definitions
        self._skeleton = index.skeleton
        self.statement = Statement(("",), None, None, 0)
        self.bound: Statement | None = None  # the last start or end of a function, which may be the statement
        self.label: Statement | None = None  # the last label since then, which may be the statement
        # Positions. What is defined in these stretches, and before the statement, is surely visible from it.
        self.globals_end = self.block_start = self.entry_start = self.entry_end = 0
        self.function_end = 0
        self.above: Statement | None = None
        self.is_last = False
        self._statements = source.statements
        self._index = -1
        self._findings: list[Finding] = []

    def move_to(self, statement: Statement, findings: list[Finding]) -> None:
        self.statement, self._findings = statement, findings
        index, statements, op = self._index + 1, self._statements, statement.op
        if index >= len(statements) or statements[index] is not statement or index == 0:
            index = first_from(statements, statement.position)
            self._enter_block(statement.position + 1)
        elif op is None or statement.position == self.function_end:
            self._enter_block(statement.position + 1)
        elif op.name == "OpLabel":
            self.label, self.block_start = statement, statement.position
        self._index = index
        self.above = statements[index - 1] if index else None
        self.is_last = index == len(statements) - 1

    @property
    def has_stray_lines(self) -> bool:
        """Whether some of the statement's words may belong to a botched line below it."""
        return any(found.code in STRAY_CODES and self.statement.starts_line(found.word) for found in self._findings[:8])

    def earlier(self, distance: int = 1) -> Statement | None:
        """The statement that far above. A rule may look back only as far as the first that is not FLOATING."""
        return self._statements[self._index - distance] if distance <= self._index else None

    def label_above(self, statement: Statement) -> Statement | None:
        """The last label above this statement or the definition of one of its operands."""
        return self._skeleton.before(LABELS, statement.position)

    def bound_above(self, statement: Statement) -> Statement | None:
        """As `label_above`, for the start or end of a function."""
        return self._skeleton.before(BOUNDS, statement.position)

    def error(self, word: int | None, code: str, message: str, *related: Related, remedy: Remedy | None = None) -> None:
        """Report at a word's index, or with None at the opcode, unless that word already has an error."""
        word = self.statement.opcode_index if word is None else word
        for other in related:
            if other.statement.result is not None:  # one put in its place must be pointed at instead
                self.facts.engine.read(other.statement.result)
        errors = [found for found in self._findings[-64:] if found.severity is Severity.ERROR]
        if not any(found.word == word and found.statement is self.statement for found in errors):
            self._findings.append(Finding(self.statement, word, code, message, related=related, remedy=remedy))

    def edited(self, change: Change) -> list[Statement]:
        """Forget what is cached, and return the statements whose neighbours have changed."""
        self._index = -1
        statements = self._statements
        low = first_from(statements, change.start)
        high = first_from(statements, change.end)
        following = statements[high : high + 1]
        while high < len(statements) and (op := statements[high].op) is not None and op.name in FLOATING:
            high += 1
        return statements[max(low - 1, 0) : low] + change.region + following + statements[high : high + 1]

    def _enter_block(self, position: int) -> None:
        skeleton = self._skeleton
        bounds, first, beyond = skeleton.lists[BOUNDS], self._statements[0].position, self._statements[-1].position + 1
        self.bound, self.label = bound, label = skeleton.before(BOUNDS, position), skeleton.before(LABELS, position)
        if bound is not None and label is not None and label.position < bound.position:
            self.label = label = None
        start = label or bound
        self.block_start = start.position if start is not None else first
        self.globals_end = bounds[0].position if bounds else beyond
        self.function_end = _position(skeleton.after(BOUNDS, position - 1), beyond)
        self.entry_start = bound.position if bound is not None else first - 1
        first_label = skeleton.after(LABELS, self.entry_start)
        self.entry_end = _position(skeleton.after(LABELS, first_label.position) if first_label else None, beyond)


def _position(statement: Statement | None, otherwise: int) -> int:
    return otherwise if statement is None else statement.position
