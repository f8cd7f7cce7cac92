"""A statement read against the grammar."""

from __future__ import annotations

from spirv_ls.spec.model import Enumerant, Form, Kind, Opcode, Slot
from spirv_ls.syntax.statement import STAND_IN, Finding, Statement

# The slots of words that follow a `!` word or `OpUnknown`, which nothing is known about.
UNCHECKED_ID = Slot(Kind("IdRef", Form.ID), "", "*")
UNCHECKED_LITERAL = Slot(Kind("LiteralInteger", Form.INTEGER), "", "*")


class TooSpecific(Exception):
    """A rule asked something that differs among the statements of one shape, so it must be run on each of them."""


class Operand:
    __slots__ = ("_text", "encoded", "enumerants", "index", "slot", "stands_for")

    def __init__(self, index: int, text: str, slot: Slot) -> None:
        self.index = index  # among the statement's words
        self._text = text
        # In a shape, a value has no name: this is the name of its type, or for a label ANY_LABEL.
        self.stands_for = text[len(STAND_IN) :] if text.startswith(STAND_IN) else None
        self.slot = slot
        self.encoded: tuple[int, ...] = ()  # empty for an id
        self.enumerants: tuple[Enumerant, ...] = ()  # the one named, or the bits of a mask

    @property
    def text(self) -> str:
        if self.stands_for is not None:
            raise TooSpecific
        return self._text

    @property
    def is_id(self) -> bool:
        return self.slot.kind.form is Form.ID

    @property
    def number(self) -> int:
        """A literal's bits."""
        return self.encoded[0] if len(self.encoded) == 1 else self.encoded[0] | self.encoded[1] << 32

    @property
    def name(self) -> str:
        """An enumerant's main name, whichever alias was written."""
        return self.enumerants[0].name


class Instruction:
    __slots__ = ("_statement", "complete", "expected", "findings", "inner", "is_shape", "op", "raw", "written")

    def __init__(self, statement: Statement, op: Opcode, is_shape: bool = False) -> None:
        self._statement = statement
        self.is_shape = is_shape  # it stands for all statements that differ from it only in their values and labels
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
            raise TooSpecific
        return self._statement

    @property
    def name(self) -> str:
        """The opcode as written."""
        return self._statement.words[self._statement.opcode_index]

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
