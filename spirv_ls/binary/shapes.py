"""Reads the words of one instruction against the grammar.

Whatever the words are, the outcome can be written as text that assembles back to them. Where names and literals
cannot say it, `!` words do; where the operands do not fit the opcode, `OpUnknown` does.
"""

from __future__ import annotations

import struct
from enum import Enum, auto
from typing import Final

from spirv_ls.binary.container import LARGEST_ID, Container, version_problem
from spirv_ls.binary.spelling import is_extended_rightly, spell_number, spell_string
from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.model import Form, InstructionSet, Kind, Opcode, Slot
from spirv_ls.spec.numbers import F32, Integer, NumberType, float_type
from spirv_ls.syntax.wording import kind_title, plural, quote, slot_title, with_article

# spirv-as knows no names in these sets, so a listing that it can read gives numbers.
_LISTED_BY_NUMBER: Final = frozenset({"NonSemantic.DebugBreak"})


class Role(Enum):
    ID = auto()
    NUMBER = auto()
    NAME = auto()
    STRING = auto()
    RAW = auto()  # a literal or a name that only its words can say
    LIKELY_ID = auto()  # nothing is known of this word, but most such are ids
    MAYBE_ID = auto()  # it is written as a number, but could be an id


class Field:
    """An operand. `at` counts words from the instruction's first."""

    __slots__ = ("at", "role", "size", "text")

    def __init__(self, role: Role, at: int, text: str = "", size: int = 1) -> None:
        self.role = role
        self.at = at
        self.text = text  # for a string, without quotes or escapes
        self.size = size

    @property
    def written(self) -> str:
        return spell_string(self.text) if self.role is Role.STRING else self.text


class Shape:
    """An instruction but for its ids. Instructions that differ only in those share one."""

    __slots__ = (
        *("code", "deciding", "fields", "ids", "is_plain", "is_unknown", "message", "op", "result", "size"),
        "text_between_ids",
    )

    def __init__(self, op: Opcode | None, size: int) -> None:
        self.op = op
        self.size = size
        self.result = 0  # where the result id is, if there is one
        self.fields: list[Field] = []  # all operands but the result
        self.ids: list[int] = []  # where the id operands are
        self.deciding: list[int] = []  # where the words are that the reading depended on
        self.is_plain = True  # needs no `!` word and no `OpUnknown`
        self.is_unknown = False  # needs `OpUnknown`
        self.code = ""  # of its first fault
        self.message = ""
        self.text_between_ids: list[str] = []  # the listing fills this in


class Known:
    """What earlier instructions have declared."""

    def __init__(self, grammar: Grammar, container: Container) -> None:
        self.grammar = grammar
        self.version = container.version_in_force
        self.bound = container.bound
        self.types: dict[int, int] = {}  # of every id defined so far; 0 if it has none
        self.number_types: dict[int, NumberType] = {}
        self.sets: dict[int, InstructionSet] = {}
        self.obscure: set[int] = set()  # ids whose definition could not be read, so their uses are not to blame


def read_shape(words: list[int], known: Known) -> Shape:
    return _Reader(words, known).run()


def declared_number_type(op: Opcode, words: list[int]) -> NumberType | None:
    if op.name == "OpTypeInt":
        return Integer(words[2], words[3] != 0) if 0 < words[2] <= 64 else None
    return float_type(words[2], words[3] if len(words) > 3 else None)


class _Reader:
    def __init__(self, words: list[int], known: Known) -> None:
        self._words = words
        self._known = known
        self._shape = Shape(known.grammar.by_number.get(words[0] & 0xFFFF), len(words))
        self._bytes = b""  # the words, once a string needs them
        self._at = 1
        self._expected: list[Slot] = []  # last first

    def run(self) -> Shape:
        shape, op = self._shape, self._shape.op
        if op is None:
            self._as_unknown("unknown-opcode", f"{self._words[0] & 0xFFFF} is not a known opcode")
            self._give_up(Role.LIKELY_ID)
        else:
            self._operands(op)
            self._whole_instruction(op)
        for field in shape.fields:
            if field.role is Role.ID:
                shape.ids.append(field.at)
            else:
                shape.deciding += range(field.at, field.at + field.size)
        return shape

    def _fault(self, code: str, message: str) -> None:
        if not self._shape.code:
            self._shape.code, self._shape.message = code, message

    def _as_unknown(self, code: str, message: str) -> None:
        self._shape.is_unknown, self._shape.is_plain = True, False
        self._fault(code, message)

    def _add(self, role: Role, text: str = "", size: int = 1) -> None:
        self._shape.fields.append(Field(role, self._at, text, size))
        self._at += size
        if role is Role.RAW:
            self._shape.is_plain = False

    def _give_up(self, role: Role) -> None:
        """Nothing is known of the remaining words."""
        self._expected.clear()
        self._shape.is_plain = False
        while self._at < len(self._words):
            self._add(role if 0 < self._words[self._at] < self._known.bound else Role.RAW)

    def _operands(self, op: Opcode) -> None:
        words, expected, shape = self._words, self._expected, self._shape
        result_at = 1 + op.has_type if op.has_result else 0
        expected += op.slots_last_first
        while self._at < len(words):
            if self._at == result_at:
                self._result()
            elif not expected:
                extra = plural(len(words) - self._at, "word")
                self._as_unknown("unexpected-word", f"`{op.name}` has {extra} more than its operands take")
                self._give_up(Role.MAYBE_ID)
            elif expected[-1].kind.form is Form.PAIR:
                expected += expected[-1].kind.parts[::-1]
            else:
                self._operand((expected[-1] if expected[-1].repeats else expected.pop()).kind)
        missing = [slot_title(slot) for slot in expected[::-1] if not slot.optional]
        if result_at and not shape.result:
            missing.insert(0, "Result")
        if missing:
            lack = f"{plural(len(missing), 'operand')}: {', '.join(missing)}"
            self._as_unknown("missing-operand", f"this `{op.name}` lacks {lack}")

    def _result(self) -> None:
        number = self._words[self._at]
        if not 0 < number <= LARGEST_ID:
            self._as_unknown("invalid-id", f"{number} cannot be an id")
        elif number in self._known.types:
            self._as_unknown("duplicate-id", f"id {number} is already defined")
        self._shape.result = self._at
        self._at += 1

    def _operand(self, kind: Kind) -> None:
        form, word = kind.form, self._words[self._at]
        if form is Form.ID:
            if not 0 < word <= LARGEST_ID:
                self._fault("invalid-id", f"{word} cannot be an id")
            self._add(Role.ID if 0 < word <= LARGEST_ID else Role.RAW)
        elif form is Form.INTEGER:
            self._add(Role.NUMBER, str(word))
        elif form is Form.ENUMERANT:
            self._enumerants(kind, [word])
        elif form is Form.MASK:
            self._enumerants(kind, [1 << bit for bit in range(word.bit_length()) if word >> bit & 1] or [0])
        elif form is Form.STRING:
            self._string()
        elif form is Form.FLOAT:
            self._number(F32)
        elif form is Form.EXTENDED_INSTRUCTION:
            self._extended_instruction()
        elif form is Form.SPEC_OPERATION:
            self._spec_operation()
        else:
            self._typed_number(form)

    def _enumerants(self, kind: Kind, values: list[int]) -> None:
        unknown = [value for value in values if value not in kind.by_value]
        if not unknown:
            found = [kind.by_value[value] for value in values]
            self._add(Role.NAME, "|".join([enumerant.name for enumerant in found]))
            for enumerant in found[::-1]:
                self._expected += enumerant.parameters[::-1]
            return
        self._add(Role.RAW)
        if kind.form is Form.ENUMERANT or unknown[0]:
            value = hex(unknown[0]) if kind.form is Form.MASK else unknown[0]
            self._fault("unknown-enumerant", f"{value} is not {with_article('known ' + kind_title(kind.name))}")
            if any(enumerant.parameters for enumerant in kind.by_value.values()):
                self._give_up(Role.MAYBE_ID)

    def _string(self) -> None:
        data = self._bytes = self._bytes or struct.pack(f"<{len(self._words)}I", *self._words)
        start = 4 * self._at
        end = data.find(0, start)
        if end < 0:
            self._fault("invalid-literal", "this string has no NUL byte to end it")
            self._add(Role.RAW, "", len(self._words) - self._at)
            return
        size = (end - start) // 4 + 1
        role = Role.RAW if any(data[end : start + 4 * size]) else Role.STRING  # text cannot say what the padding holds
        self._add(role, data[start:end].decode("utf-8", "surrogateescape"), size)

    def _typed_number(self, form: Form) -> None:
        """A constant has its instruction's type, and a case that of the selector; both are in word 1."""
        known, subject = self._known, self._words[1]
        self._shape.deciding.append(1)
        type_id = subject if form is Form.CONSTANT else known.types.get(subject, 0)
        kind = known.number_types.get(type_id)
        if kind is not None and (form is Form.CONSTANT or isinstance(kind, Integer)):
            self._number(kind)
            return
        if subject not in known.obscure and type_id not in known.obscure:
            wanted = "an integer or float type" if form is Form.CONSTANT else "an integer value"
            self._fault("literal-type", f"id {subject} must be {wanted} that is defined earlier")
        if form is Form.CONSTANT:
            self._add(Role.RAW, "", len(self._words) - self._at)
        self._give_up(Role.MAYBE_ID)

    def _number(self, kind: NumberType) -> None:
        size = 1 if kind.width <= 32 else 2
        words = self._words[self._at : self._at + size]
        if len(words) < size:
            self._fault("invalid-literal", f"a literal of `{kind}` takes two words, and this has one")
        elif (text := spell_number(words, kind)) is not None:
            self._add(Role.NUMBER, text, size)
            return
        elif not is_extended_rightly(words, kind):
            filling = "copies of its sign" if isinstance(kind, Integer) and kind.signed else "zero"
            self._fault("invalid-literal", f"the unused high bits of a literal of `{kind}` must be {filling}")
        self._add(Role.RAW, "", len(words))

    def _extended_instruction(self) -> None:
        set_id, number = self._words[self._at - 1], self._words[self._at]
        self._shape.deciding.append(self._at - 1)
        imported = self._known.sets.get(set_id)
        inner = imported.by_number.get(number) if imported is not None else None
        if imported is None:
            if set_id not in self._known.obscure:
                self._fault("not-an-import", f"id {set_id} is not an instruction set that is imported earlier")
            # The assembler looks at the set unless that, too, is a raw word.
            if self._shape.fields[-1].role is Role.ID:
                self._shape.fields[-1].role = Role.MAYBE_ID
        elif inner is not None and imported.name not in _LISTED_BY_NUMBER:
            self._add(Role.NUMBER, inner.name)
            if not imported.non_semantic:
                self._expected.clear()
            self._expected += inner.slots[::-1]
            return
        elif imported.non_semantic:
            self._add(Role.NUMBER, str(number))
            return
        elif imported.instructions:
            self._fault("unknown-instruction", f"{number} is not a known instruction of {quote(imported.name)}")
        self._add(Role.RAW)
        self._give_up(Role.LIKELY_ID)

    def _spec_operation(self) -> None:
        grammar, number = self._known.grammar, self._words[self._at]
        inner = grammar.by_number.get(number)
        if inner is not None and inner.name[2:] in grammar.spec_operations:
            self._add(Role.NUMBER, inner.name[2:])
            self._expected += inner.slots[:0:-1]
            return
        name = f"`{inner.name}`" if inner is not None else number
        self._fault("unknown-instruction", f"{name} is not an operation for `OpSpecConstantOp`")
        self._add(Role.RAW)
        self._give_up(Role.LIKELY_ID)

    def _whole_instruction(self, op: Opcode) -> None:
        """What the assembler would refuse, although each operand is sound."""
        shape, known = self._shape, self._known
        if message := version_problem(op, known.version):
            self._as_unknown("version-too-old", message)
        if shape.is_unknown:
            return
        if op.name == "OpExtInstImport" and shape.is_plain:
            name = shape.fields[0]
            if known.grammar.instruction_set(name.text) is None:
                self._fault("unknown-import", f"{quote(name.text)} is not a known instruction set")
                name.role, shape.is_plain = Role.RAW, False
        elif op.name == "OpTypeFloat" and shape.size > 3:
            kind = declared_number_type(op, self._words)
            if kind is None or kind.width != self._words[2] or shape.size > 4:
                self._as_unknown("literal-type", f"no float of {self._words[2]} bits is known to have this encoding")
