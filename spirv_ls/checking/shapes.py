"""Finds each statement's shape, so that the rules run once for thousands of statements that are alike.

A shape is a statement with stand-ins: each value is replaced by its type, and all labels, functions and strings are
alike. "OpFAdd of two %float values" is one. A rule that finds no fault in a shape finds none in its statements. One
that does, or that asks what a stand-in cannot answer, stays open. Open rules are tried on a narrower shape, in which
constants and functions have their names, and what is then still open runs on each statement.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from spirv_ls.checking.context import Rule
from spirv_ls.engine.index import DECORATIONS, Index
from spirv_ls.engine.recording import Engine
from spirv_ls.spec.model import Opcode
from spirv_ls.syntax.statement import Statement, Word, opcode_name
from spirv_ls.syntax.words import WordTable

_LAST_SLOT: Final = (1 << 12) - 1
_MOST_WORDS: Final = 200  # so that no statement of a shape can be too long for a binary
# No two of these classes are alike, but for their stand-ins.
_NEVER_NARROWED: Final = frozenset({"Debug", "Annotation"})
# The word from which numbers are stand-ins too.
_NUMBERS_FROM: Final = {"OpConstant": 4, "OpSpecConstant": 4, "OpLine": 2}
_SHARED_WITHOUT_RESULT: Final = frozenset({"OpName", "OpLine", "OpNoLine"})
_ONE_OF_A_KIND: Final = frozenset({"Debug", "Annotation", "Mode-Setting", "Type-Declaration", "Extension"})


class Shape(Statement):
    """The engine checks it again, like any statement, when something that its rules read has changed."""

    __slots__ = ("hides_numbers", "is_narrowed", "is_sound", "narrower", "open_rules", "user_count", "users")

    def __init__(self, terms: tuple[Word, ...], op: Opcode) -> None:
        super().__init__((), op, terms[0].text if op.has_result else None, 0, False, (), False, terms)
        self.open_rules: list[Rule] | None = None  # None: all, since its operands could not be read
        self.hides_numbers = op.name in _NUMBERS_FROM  # each statement's own must then be read
        self.is_sound = False  # nothing is left to do for its statements
        self.is_narrowed = False
        self.narrower: dict[tuple[Word, ...], Shape] | None = None
        self.users: list[Statement] = []  # those that rely on it, and some that once did
        self.user_count = 0

    def settle(self, open_rules: list[Rule] | None, needs_statement: bool) -> bool:
        """Take the outcome of its rules. Return whether one is open that was not."""
        before, self.open_rules = self.open_rules, open_rules
        self.is_sound = open_rules == [] and not self.hides_numbers
        can_narrow = self.shape is None and self.op is not None and self.op.category not in _NEVER_NARROWED
        self.is_narrowed = can_narrow and open_rules != [] and not needs_statement
        return before is not None and (open_rules is None or any(rule not in before for rule in open_rules))

    def fits(self, terms: tuple[Word, ...]) -> bool:
        own = self.terms
        if len(own) != len(terms):
            return False
        for index, word in enumerate(terms):  # noqa: SIM110  (a generator would be slower)
            if word.general is not own[index]:
                return False
        return True

    def current_users(self) -> list[Statement]:
        self.users = [user for user in dict.fromkeys(self.users) if user.shape is self]
        return self.users


class Shapes:
    def __init__(
        self, table: WordTable, index: Index, engine: Engine[Statement], judge: Callable[[Statement], None]
    ) -> None:
        self._table = table
        self._index = index
        self._engine = engine
        self._judge = judge
        self._by_terms: dict[tuple[Word, ...], Shape] = {}
        self._recent: list[Shape | None] = [None] * (_LAST_SLOT + 1)  # found without making a key
        self._unused: list[Shape] = []

    def find(self, statement: Statement) -> Shape | None:
        """The narrowest that is of use. From now on the statement is checked again if more of its rules open."""
        op, terms, shape = statement.op, self._table.terms_of(statement), None
        if op is not None and self._is_shared(statement, op):
            slot = 0
            for word in terms:
                slot = (slot * 61 + word.general.serial) & _LAST_SLOT
            shape = self._recent[slot]
            if shape is None or not shape.is_sound or not shape.fits(terms):
                shape = self._narrowest(terms, op)
                if shape.is_sound and shape.shape is None:
                    self._recent[slot] = shape
        if self._engine.records and statement.shape is not shape:
            self.rely_on(statement, shape)
        return shape

    def rely_on(self, user: Statement, shape: Shape | None) -> None:
        old, user.shape = user.shape, shape
        if isinstance(old, Shape):
            old.user_count -= 1
            if not old.user_count:
                self._unused.append(old)
            elif len(old.users) > 2 * old.user_count + 8:
                old.current_users()
        if shape is not None:
            shape.users.append(user)
            shape.user_count += 1

    def drop_unused(self) -> None:
        """Only when all is checked, since the statement that replaces an edited one mostly has the same shape."""
        while self._unused:
            shape = self._unused.pop()
            table = shape.shape.narrower if isinstance(shape.shape, Shape) else self._by_terms
            if not shape.user_count and table is not None and table.get(shape.terms) is shape:
                del table[shape.terms]
                shape.is_sound = False
                self._engine.forget(shape)
                self.rely_on(shape, None)

    def _is_shared(self, statement: Statement, op: Opcode) -> bool:
        terms = statement.terms
        if statement.line_starts or statement.has_raw_words or len(terms) > _MOST_WORDS:
            return False
        if op.has_result:
            return terms[0].general is not terms[0]  # else it is defined twice, or is a type or the like
        if op.name == "OpDecorate" and len(terms) > 2:
            # Only an id's one decoration is shared, since a shape cannot conflict with others.
            target = terms[1]
            decorating = self._index.filed.get((DECORATIONS, target.text, None))
            return target.general is not target and decorating is not None and len(decorating) == 1
        return op.category not in _ONE_OF_A_KIND or op.name in _SHARED_WITHOUT_RESULT

    def _narrowest(self, terms: tuple[Word, ...], op: Opcode) -> Shape:
        general = tuple([word.general for word in terms])
        if first := _NUMBERS_FROM.get(op.name):
            general = general[:first] + (self._table.any_number,) * (len(general) - first)
        shape = self._judged(self._by_terms, general, op, None)
        if not shape.is_narrowed:
            return shape
        if op.category == "Extension" and op.has_result:  # debug information asks what each operand is
            narrow = general[:1] + terms[1:]
        elif op.is_constant:  # no two have the same operands
            narrow = tuple([self._as_constituent(word, general[index]) for index, word in enumerate(terms)])
        else:
            narrow = tuple([word.narrow for word in terms])
        if narrow == general:
            return shape
        if shape.narrower is None:
            shape.narrower = {}
        return self._judged(shape.narrower, narrow, op, shape)

    def _as_constituent(self, word: Word, general: Word) -> Word:
        is_plain = general.stands_for is not None and opcode_name(word.definition) == "OpConstant"
        return self._table.plain_constant(general) if is_plain and general is word.general else general

    def _judged(
        self, table: dict[tuple[Word, ...], Shape], terms: tuple[Word, ...], op: Opcode, wider: Shape | None
    ) -> Shape:
        shape = table.get(terms)
        if shape is None:
            shape = table[terms] = Shape(terms, op)
            if wider is not None:
                self.rely_on(shape, wider)
        elif shape not in self._engine.pending:
            return shape
        self._engine.run_now(shape, self._judge)
        return shape
