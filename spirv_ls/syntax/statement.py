"""Statements, and what is found wrong with them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from enum import IntEnum
from operator import attrgetter
from typing import Final, NamedTuple

from spirv_ls.spec.model import Opcode
from spirv_ls.spec.targets import Version

# What a stand-in may stand for, besides the values of a type.
ANY_LABEL: Final = "any label"
ANY_FUNCTION: Final = "any function"
ANY_STRING: Final = "any string"
ANY_NUMBER: Final = "any number"
# Of the definitions of one id, only the first few are consulted, so that thousands of copies of a line stay cheap.
MOST_RIVALS: Final = 16


class Word:
    """A distinct word of a text. `WordTable` makes them, and the text's one `Index` fills in what an id names."""

    __slots__ = (
        *("defined_by", "definition", "general", "is_id", "is_opcode", "is_operand", "is_result", "narrow", "op"),
        *("rivals", "serial", "stand_in", "stands_for", "text", "users"),
    )

    def __init__(self, text: str, serial: int) -> None:
        self.text = text
        self.serial = serial
        self.is_id = text.startswith("%")  # though it may be malformed
        # Where it can stand in a line that needs no closer look.
        self.is_result = self.is_opcode = self.is_operand = False
        self.op: Opcode | None = None

        self.definition: Statement | None = None  # the first in the text
        self.rivals: list[Statement] | None = None  # all its definitions, if there are several
        self.users: list[Statement] | None = None  # in the order of the text
        # What a shape has in its place, and what a narrower shape has: a stand-in, or the word itself.
        self.general = self.narrow = self
        self.stand_in: Word | None = None  # for the values of the type that it names
        self.stands_for: str | None = None  # of a stand-in: the name of that type, or ANY_LABEL or the like
        self.defined_by: str | None = None  # of a stand-in: the opcode, if all that it stands for have the same

    def __repr__(self) -> str:
        return self.text


class Statement:
    """The words from the start of one instruction to the start of the next. Its words never change."""

    __slots__ = ("_words", "has_raw_words", "line_starts", "op", "opens_chunk", "position", "result", "shape", "terms")

    def __init__(
        self,
        words: tuple[str, ...],
        op: Opcode | None,
        result: str | None,
        position: int,
        opens_chunk: bool = False,
        line_starts: tuple[int, ...] = (),
        has_raw_words: bool = False,
        terms: tuple[Word, ...] = (),
    ) -> None:
        """It needs `words` or `terms`."""
        self._words = words
        self.terms = terms  # the words as objects; one that was not parsed has them from `WordTable.terms_of`
        self.op = op  # None unless it starts with a known opcode, after `%result =` if that has a result
        self.result = result  # set even when the statement is broken
        self.position = position  # orders statements; `Source` knows its line
        self.opens_chunk = opens_chunk  # parsing can start afresh here
        self.line_starts = line_starts  # the words, after the first, that start a line
        self.has_raw_words = has_raw_words  # `!` or `OpUnknown`
        self.shape: Statement | None = None  # whose verdict it relies on

    @property
    def words(self) -> tuple[str, ...]:
        """Made on first use, since most statements are only ever seen by their shape."""
        if not self._words:
            self._words = tuple([word.text for word in self.terms])
        return self._words

    @property
    def opcode_index(self) -> int:
        """Where the opcode is, or should be. That is past the end of a bare `%name =`."""
        if self.op is not None:
            return 2 if self.op.has_result else 0
        return 2 if self.words[1:2] == ("=",) else 0

    @property
    def name(self) -> str:
        """The id that it defines; empty if it defines none."""
        return self.result or ""

    @property
    def result_type(self) -> str | None:
        """The word in the result type's place."""
        return self.word(3) or None if self.op is not None and self.op.has_type else None

    def operand(self, name: str) -> str:
        """The word for the operand that the grammar calls so, such as "Pointer". Empty if it is not typed yet.

        See `Opcode.word_of` for the names. A statement without an opcode has no operands.
        """
        return self.word(self.op.word_of(name)) if self.op is not None else ""

    def operands_from(self, name: str) -> tuple[str, ...]:
        """The words from that operand on, such as a call's arguments."""
        return self.words[self.op.word_of(name) :] if self.op is not None else ()

    def word(self, index: int) -> str:
        """Empty past the end."""
        if self.terms:
            return self.terms[index].text if index < len(self.terms) else ""
        return self._words[index] if index < len(self._words) else ""

    def starts_line(self, word: int) -> bool:
        at = bisect_left(self.line_starts, word)
        return at < len(self.line_starts) and self.line_starts[at] == word

    def __repr__(self) -> str:
        return f"<{' '.join(self.words)}>"


position_of: Final[Callable[[Statement], int]] = attrgetter("position")


def first_from(statements: list[Statement], position: int) -> int:
    """The index of the first one at or after a position. Compiled, this is several times as fast as `bisect`."""
    low, high = 0, len(statements)
    while low < high:
        middle = (low + high) >> 1
        if statements[middle].position < position:
            low = middle + 1
        else:
            high = middle
    return low


def opcode_name(statement: Statement | None) -> str:
    """Empty if there is no statement, or it has no opcode."""
    return statement.op.name if statement is not None and statement.op is not None else ""


class Severity(IntEnum):
    ERROR = 1
    WARNING = 2
    HINT = 4


class Related(NamedTuple):
    statement: Statement
    word: int
    message: str


def at_operand(statement: Statement, name: str, message: str = "") -> Related:
    """The place of the operand that the grammar calls so."""
    return Related(statement, statement.op.word_of(name) if statement.op is not None else 0, message)


class Remedy(NamedTuple):
    """What would put a finding right, where only its rule can tell. Any one of these will do."""

    word: str = ""  # in place of the one at fault
    declaration: str = ""  # of the type to name there, such as "OpTypePointer Uniform %int"
    capabilities: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    version: Version | None = None
    target: str = ""  # the id to decorate, to lay out or to list in an interface
    storage: str = ""  # the storage class to lay it out for
    before_section: int = 0  # the later section that a misplaced instruction follows


class Finding(NamedTuple):
    """A problem at a word. It holds no line number, so edits elsewhere leave it true."""

    statement: Statement
    word: int
    code: str
    message: str
    severity: Severity = Severity.ERROR
    related: tuple[Related, ...] = ()
    through: Statement | None = None  # it reaches from the word to the end of this statement
    remedy: Remedy | None = None

    @property
    def text(self) -> str:
        """The word at fault."""
        return self.statement.words[self.word]

    def is_at(self, operand: str) -> bool:
        """Whether the word at fault is in the place of that named operand."""
        op = self.statement.op
        return op is not None and op.has_operand(operand) and op.word_of(operand) == self.word
