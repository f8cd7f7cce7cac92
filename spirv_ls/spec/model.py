"""The things that a Khronos grammar describes."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from spirv_ls.spec.opcodes import makes_constant
from spirv_ls.spec.targets import Version


class Form(Enum):
    """How an operand is written."""

    ID = auto()
    INTEGER = auto()
    FLOAT = auto()
    STRING = auto()
    ENUMERANT = auto()
    MASK = auto()
    PAIR = auto()
    CONSTANT = auto()  # a number of the instruction's result type
    CASE = auto()  # a number of the selector's type
    EXTENDED_INSTRUCTION = auto()
    SPEC_OPERATION = auto()


class Needs(NamedTuple):
    """What enables an opcode or enumerant. Any one of the capabilities, or of the extensions, will do."""

    capabilities: tuple[str, ...]
    extensions: tuple[str, ...]
    first_version: Version | None  # None: in no core version
    last_version: Version | None

    def in_core(self, version: Version) -> bool:
        first, last = self.first_version, self.last_version
        return first is not None and first <= version and (last is None or version <= last)


ALWAYS = Needs((), (), Version(1, 0), None)


class Kind:
    """An operand kind, such as `IdRef` or `StorageClass`."""

    __slots__ = ("by_value", "enumerants", "form", "name", "parts")

    def __init__(self, name: str, form: Form) -> None:
        self.name = name
        self.form = form
        self.enumerants: dict[str, Enumerant] = {}  # aliases included
        self.by_value: dict[int, Enumerant] = {}
        self.parts: tuple[Slot, ...] = ()

    @property
    def leads_on(self) -> bool:
        """Whether an operand of this kind can call for further ones."""
        is_operation = self.form in (Form.EXTENDED_INSTRUCTION, Form.SPEC_OPERATION)
        return is_operation or any(enumerant.parameters for enumerant in self.enumerants.values())


class Slot:
    """A place for an operand."""

    __slots__ = ("kind", "name", "optional", "repeats")

    def __init__(self, kind: Kind, name: str, quantifier: str = "") -> None:
        self.kind = kind
        self.name = name
        self.optional = bool(quantifier)
        self.repeats = quantifier == "*"


class Enumerant:
    __slots__ = ("name", "needs", "parameters", "value")

    def __init__(self, name: str, value: int, parameters: tuple[Slot, ...], needs: Needs) -> None:
        self.name = name
        self.value = value
        self.parameters = parameters
        self.needs = needs


class Opcode:
    """A core or extended instruction. `slots` are as written after it: the result type, but not the result."""

    __slots__ = (
        "_words",
        "category",
        "declares_type",
        "has_result",
        "has_type",
        "is_constant",
        "name",
        "needs",
        "number",
        "slots",
        "slots_last_first",
    )

    def __init__(self, name: str, number: int, category: str, slots: tuple[Slot, ...], needs: Needs) -> None:
        self.name = name
        self.number = number
        self.category = category
        self.slots = tuple([slot for slot in slots if slot.kind.name != "IdResult"])
        self.slots_last_first = list(reversed(self.slots))
        self.needs = needs
        self.has_result = len(self.slots) < len(slots)
        self.has_type = bool(slots) and slots[0].kind.name == "IdResultType"
        self.declares_type = self.has_result and name.startswith("OpType")
        self.is_constant = self.has_type and makes_constant(name)
        self._words: dict[str, int] | None = None

    def word_of(self, operand: str) -> int:
        """Where an operand is among a statement's words. Raises KeyError for a name that this opcode lacks."""
        return self._operand_words()[operand]

    def has_operand(self, operand: str) -> bool:
        return operand in self._operand_words()

    def name_operands_as(self, standard: Opcode) -> None:
        """The code asks for operands by their standard names, whatever a user's grammar calls them."""
        self._words = standard._operand_words()

    def _operand_words(self) -> dict[str, int]:
        """By the grammar's name, or else the kind's. A list such as "Argument 0, Argument 1, ..." is "Argument"."""
        if self._words is None:
            self._words = {}
            for word, slot in enumerate(self.slots, 3 if self.has_result else 1):
                name = slot.name.replace("'", "")
                if slot.repeats:
                    name = name.partition(",")[0].partition(" 0")[0].removesuffix(" 1")
                self._words.setdefault(name or slot.kind.name, word)
        return self._words


class InstructionSet(NamedTuple):
    name: str
    instructions: dict[str, Opcode]
    by_number: dict[int, Opcode] = {}

    @property
    def non_semantic(self) -> bool:
        return self.name.startswith("NonSemantic.")
