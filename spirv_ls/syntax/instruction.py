"""A statement read against the grammar."""

from __future__ import annotations

from spirv_ls.spec.model import Enumerant, Form, Kind, Opcode, Slot
from spirv_ls.syntax.statement import Finding, Statement

# The slots of words that follow a `!` word or `OpUnknown`, which nothing is known about.
UNCHECKED_ID = Slot(Kind("IdRef", Form.ID), "", "*")
UNCHECKED_LITERAL = Slot(Kind("LiteralInteger", Form.INTEGER), "", "*")


class Operand:
    __slots__ = ("encoded", "enumerants", "index", "slot", "text")

    def __init__(self, index: int, text: str, slot: Slot) -> None:
        self.index = index  # among the statement's words
        self.text = text
        self.slot = slot
        self.encoded: tuple[int, ...] = ()  # empty for an id
        self.enumerants: tuple[Enumerant, ...] = ()  # the one named, or the bits of a mask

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
    __slots__ = ("complete", "expected", "findings", "inner", "op", "raw", "statement", "written")

    def __init__(self, statement: Statement, op: Opcode) -> None:
        self.statement = statement
        self.op = op
        self.written: list[Operand] = []  # all that follows the opcode, from the result type on
        self.raw: list[Operand] = []  # words after the instruction's end, outside its word count
        self.inner: Opcode | None = None  # the extended instruction, or the operation of OpSpecConstantOp
        self.findings: list[Finding] = []
        self.complete = False  # every operand is there and fills a known slot
        self.expected: list[Slot] = []  # what could follow the last word, last first

    @property
    def name(self) -> str:
        """The opcode as written."""
        return self.statement.words[self.statement.opcode_index]

    @property
    def result_type(self) -> Operand:
        return self.written[0]

    @property
    def operands(self) -> list[Operand]:
        """Those after the result type."""
        return self.written[1:] if self.op.has_type else self.written
