"""A statement read against the grammar."""

from __future__ import annotations

from spirv_ls.spec.model import Enumerant, Form, Kind, Opcode, Slot
from spirv_ls.syntax.statement import Finding, Statement

# The slots of words that follow a `!` word or `OpUnknown`, which nothing is known about.
UNCHECKED_ID = Slot(Kind("IdRef", Form.ID), "", "*")
UNCHECKED_LITERAL = Slot(Kind("LiteralInteger", Form.INTEGER), "", "*")


class TooSpecific(Exception):
    """A rule asked something that differs among the statements of one shape, so it must be run on each of them."""


class NeedsStatement(TooSpecific):
    """No narrower shape would do."""


class Operand:
    __slots__ = ("_encoded", "_text", "defined_by", "enumerants", "index", "slot", "stands_for")

    def __init__(self, index: int, text: str, slot: Slot) -> None:
        self.index = index  # among the statement's words
        self._text = text
        self.stands_for: str | None = None  # these two are a stand-in's; see `Word`
        self.defined_by: str | None = None
        self.slot = slot
        self._encoded: tuple[int, ...] = ()
        self.enumerants: tuple[Enumerant, ...] = ()  # the one named, or the bits of a mask

    @property
    def text(self) -> str:
        if self.stands_for is not None:
            raise TooSpecific
        return self._text

    @property
    def encoded(self) -> tuple[int, ...]:
        """Its words in a binary; none for an id."""
        if self.stands_for is not None and not self.is_id:
            raise TooSpecific
        return self._encoded

    @encoded.setter
    def encoded(self, words: tuple[int, ...]) -> None:
        self._encoded = words

    @property
    def is_id(self) -> bool:
        return self.slot.kind.form is Form.ID

    @property
    def number(self) -> int:
        """A literal's bits."""
        words = self.encoded
        return words[0] if len(words) == 1 else words[0] | words[1] << 32

    @property
    def name(self) -> str:
        """An enumerant's main name, whichever alias was written."""
        return self.enumerants[0].name


class Instruction:
    __slots__ = ("_statement", "complete", "expected", "findings", "inner", "is_shape", "op", "raw", "written")

    def __init__(self, statement: Statement, op: Opcode, is_shape: bool = False) -> None:
        self._statement = statement
        self.is_shape = is_shape  # it stands for all statements that differ from it only where it has stand-ins
        self.op = op
        self.written: list[Operand] = []  # all that follows the opcode, from the result type on
        self.raw: list[Operand] = []  # words after the instruction's end, outside its word count
        self.inner: Opcode | None = None  # the extended instruction, or the operation of OpSpecConstantOp
        self.findings: list[Finding] = []
        self.complete = False  # every operand is there and fills a known slot
        self.expected: list[Slot] = []  # what could follow the last word, last first

    @property
    def statement(self) -> Statement:
        if self.is_shape:
            raise NeedsStatement
        return self._statement

    @property
    def name(self) -> str:
        """The opcode as written."""
        return self._statement.word(self._statement.opcode_index)

    @property
    def result_type(self) -> Operand:
        return self.written[0]

    @property
    def operands(self) -> list[Operand]:
        """Those after the result type."""
        return self.written[1:] if self.op.has_type else self.written

    def operand(self, name: str) -> Operand:
        """The one that the grammar calls so, which must be there. See `Opcode.word_of` for the names."""
        return self.written[self.op.word_of(name) - self.written[0].index]
