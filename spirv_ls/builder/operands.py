"""Spells Python values as the words of a statement. The matcher says what each place takes, and judges the result."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from numbers import Integral, Real

from spirv_ls.binary.spelling import spell_number, spell_string
from spirv_ls.builder.checks import Checks
from spirv_ls.builder.errors import Refusal
from spirv_ls.builder.ids import Id
from spirv_ls.model.rounding import nearest_bits
from spirv_ls.spec.model import Form, Kind, Opcode, Slot
from spirv_ls.spec.numbers import F32, Float
from spirv_ls.syntax.literals import number_words
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Statement
from spirv_ls.syntax.terminals import BARE
from spirv_ls.syntax.wording import did_you_mean, kind_title, quote, suggest, with_article

_NAMED = (Form.ENUMERANT, Form.MASK, Form.EXTENDED_INSTRUCTION, Form.SPEC_OPERATION)
# These are ids of constants, whose values have names.
_NAMED_BY_CONSTANT = {"IdScope": "Scope", "IdMemorySemantics": "MemorySemantics"}
_AFTER_EVERYTHING = 1 << 200
_ANY_ID = "%_"


class Speller:
    def __init__(self, owner: object, checks: Checks, constant: Callable[[int], Id]) -> None:
        self._owner = owner
        self._checks = checks
        self._constant = constant
        self._slots: dict[tuple[str, ...], Slot | None] = {}

    def spell(self, op: Opcode, values: Sequence[object]) -> list[str]:
        """The words after the opcode. Equal operands are always spelt alike."""
        while values and values[-1] is None:
            values = values[:-1]
        if op.slots and op.slots[-1].kind.form is Form.PAIR:
            values = _flattened(op, values)
        words: list[str] = []
        for value in values:
            words.append(self.name_of(value) if isinstance(value, Id) else self._literal(op, words, value))
        return words

    def name_of(self, id: Id) -> str:
        if id._owner is not self._owner:
            raise Refusal("foreign-id", f"{quote(id._name)} is an id of another builder")
        return id._name

    def _literal(self, op: Opcode, before: list[str], value: object) -> str:
        if isinstance(value, str):
            return self._text(value, self._next_slot(op, before))
        if not isinstance(value, Real):
            what = "None, other than at the end" if value is None else with_article(type(value).__name__)
            raise Refusal("invalid-operand", f"`{op.name}` takes ids, numbers and strings, not {what}")
        is_integer = isinstance(value, Integral)
        if not is_integer or (op.slots and op.slots[-1].kind.form is Form.CONSTANT):
            kind = self._float_kind(self._next_slot(op, before), before)
            if kind is not None:
                return _float_text(_exact(value), kind)
        if not isinstance(value, Integral):
            return repr(value) if isinstance(value, Fraction) else repr(float(value))
        return str(int(value)) if int(value).bit_length() <= 128 else hex(int(value))

    def _float_kind(self, slot: Slot | None, before: list[str]) -> Float | None:
        if slot is not None and slot.kind.form is Form.CONSTANT:
            declared = self._checks.facts.type_named(before[0])
            kind = declared.number_type if declared else None
            return kind if isinstance(kind, Float) else None
        return F32 if slot is not None and slot.kind.form is Form.FLOAT else None

    def _text(self, text: str, slot: Slot | None) -> str:
        if slot is not None and slot.kind.name in _NAMED_BY_CONSTANT:
            kind = self._checks.facts.grammar.kinds[_NAMED_BY_CONSTANT[slot.kind.name]]
            return self._constant(_value_named(text, kind))._name
        if slot is not None and slot.kind.form in _NAMED and BARE.fullmatch(text):
            return _main_names(text, slot.kind)
        # Quoting keeps any other text from being read as an id, a number or several words.
        return spell_string(text)

    def _next_slot(self, op: Opcode, before: list[str]) -> Slot | None:
        # An instruction set is the only id that decides which operands follow.
        set_index = 1 if op.name.startswith("OpExtInst") else -1
        key = (op.name, *[_ANY_ID if w[0] == "%" and at != set_index else w for at, w in enumerate(before)])
        if key in self._slots:
            return self._slots[key]
        head = (_ANY_ID, "=", op.name) if op.has_result else (op.name,)
        found = match(Statement((*head, *before), op, None, _AFTER_EVERYTHING), self._checks.facts)
        slot = found.expected[-1] if found.expected else None
        if all(finding.code == "missing-operand" for finding in found.findings):
            self._slots[key] = slot
        return slot


def _flattened(op: Opcode, values: Sequence[object]) -> list[object]:
    first = len(op.slots) - 1
    flat = list(values[:first])
    for pair in values[first:]:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            parts = ", ".join([slot.name.lower() for slot in op.slots[-1].kind.parts])
            raise Refusal("invalid-operand", f"`{op.name}` takes pairs here, each as a tuple: ({parts})")
        flat += pair
    return flat


def _main_names(text: str, kind: Kind) -> str:
    names = text.split("|")
    if not all(name in kind.enumerants for name in names) or (len(names) > 1 and kind.form is not Form.MASK):
        return text
    given = [kind.enumerants[name] for name in dict.fromkeys(names)]
    ordered = sorted(given, key=lambda enumerant: enumerant.value)
    spelt = "|".join([enumerant.name for enumerant in ordered])
    if [flag for flag in given if flag.parameters] != [flag for flag in ordered if flag.parameters]:
        raise Refusal("invalid-operand", f"the operands of flags follow in the order of their bits: write `{spelt}`")
    return spelt


def _value_named(text: str, kind: Kind) -> int:
    value = 0
    for name in text.split("|") if kind.form is Form.MASK else [text]:
        if name not in kind.enumerants:
            hint = did_you_mean(suggest(name, kind.enumerants))
            raise Refusal("unknown-enumerant", f"{quote(name)} is not {with_article(kind_title(kind.name))}{hint}")
        value |= kind.enumerants[name].value
    return value


def _exact(value: Real) -> float | Fraction:
    return int(value) if isinstance(value, Integral) else value if isinstance(value, Fraction) else float(value)


def _float_text(value: float | Fraction, kind: Float) -> str:
    """Text that assembles to the nearest value. The assembler might truncate the value's own decimal form."""
    bits = nearest_bits(value, kind)
    text = None if bits is None else spell_number(list(number_words(bits, kind.width)), kind)
    if text is None:
        shown = repr(value) if isinstance(value, float) else "this number"
        raise Refusal("invalid-literal", f"`{kind}` cannot hold {shown}")
    return text
