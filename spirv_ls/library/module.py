"""A parsed module, as the library shows it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from threading import RLock
from typing import Any, TypeAlias

from spirv_ls.analysis import module as analysis
from spirv_ls.analysis.module import binary_diagnostics
from spirv_ls.binary.listing import Listing
from spirv_ls.library.diagnostics import Diagnostic, published
from spirv_ls.library.types import Type, locked
from spirv_ls.model.constants import OVERRIDABLE, Constants, Value
from spirv_ls.model.decorations import decorations
from spirv_ls.model.scalars import Scalar, wrapped
from spirv_ls.rules import RULES
from spirv_ls.settings import Configuration
from spirv_ls.spec.model import Form
from spirv_ls.spec.numbers import F32
from spirv_ls.syntax.instruction import Operand
from spirv_ls.syntax.literals import parse_string
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Statement
from spirv_ls.syntax.wording import did_you_mean, quote

Literal: TypeAlias = str | int | float
Specialisation: TypeAlias = Mapping[Any, bool | int | float]


@dataclass(frozen=True, slots=True)
class Instruction:
    """An instruction. Of a broken one, `operands` holds those that come before the mistake."""

    line: int  # from 1
    opcode: str | None  # the main name, whichever alias was written; None if it has none
    result: str | None
    result_type: str | None
    operands: tuple[Literal, ...]  # after the result type: ids with their `%`, names, strings and numbers
    text: str

    def __str__(self) -> str:
        return self.text


class Module:
    """What `parse` gives. An id is named with or without its `%`, and one that is not in the text raises `KeyError`."""

    def __init__(self, source: Source, configuration: Configuration, listing: Listing | None = None) -> None:
        self._lock = RLock()
        self._listing = listing
        self._module = analysis.Module(source, RULES, configuration, editable=False)
        self._facts = self._module.facts
        self._defaults = Constants(self._facts)

    @property
    def text(self) -> str:
        """The text that was parsed, or a binary's listing. Line numbers refer to it."""
        return self._module.source.text

    @property
    def version(self) -> str:
        return str(self._module.settings.version)

    @property
    def ids(self) -> list[str]:
        """Those that are defined, in the order of the text."""
        return list(self._module.index.definitions)

    @locked
    def diagnostics(self) -> list[Diagnostic]:
        module, listing = self._module, self._listing
        return published(module.diagnostics() if listing is None else binary_diagnostics(listing, module))

    @locked
    def instructions(self, opcode: str | None = None) -> list[Instruction]:
        """All of them, or those with one opcode, in the order of the text."""
        if opcode is None:
            return [self._instruction(statement) for statement in self._module.source.statements]
        op = self._facts.grammar.opcodes.get(opcode)
        if op is None:
            raise ValueError(f"{quote(opcode)} is not an opcode")
        return [self._instruction(statement) for statement in self._facts.statements(op.name)]

    @locked
    def definition(self, id: object) -> Instruction | None:
        """None if the id is used but never defined."""
        found = self._facts.definitions(self._name(id))
        return self._instruction(found[0]) if found else None

    @locked
    def uses(self, id: object) -> list[Instruction]:
        """The instructions that have the id as an operand or as their result type, in the order of the text."""
        name = self._name(id)
        mentions = self._module.index.mentions[name]
        return [self._instruction(found) for found in mentions if found.result != name or name in found.words[1:]]

    @locked
    def type_of(self, id: object) -> Type | None:
        """The type of a value, or the type that the id declares."""
        name = self._name(id)
        found = self._facts.type_of(name) or self._facts.type_named(name)
        return Type(found, self._facts, self._lock) if found else None

    @locked
    def decorations(self, id: object, member: int | None = None) -> dict[str, tuple[Literal, ...]]:
        """The operands of each decoration of an id or a struct's member, groups included. Repeats are joined."""
        return {
            name: tuple([self._literal(operand, each.statement) for each in found for operand in each.parameters])
            for name, found in decorations(self._facts, self._name(id), member).items()
            if found
        }

    @locked
    def value(self, id: object, spec: Specialisation | None = None) -> Any:
        """A constant as a bool, an int, a float or nested tuples of those; None for what is not known or not defined.

        `spec` overrides specialisation constants, by SpecId (an int) or by id. A value that does not fit raises
        `ValueError`.
        """
        name = self._name(id)
        if not spec:
            return _plain(self._defaults.value(name))
        overrides = {self._spec_key(key): given for key, given in spec.items()}
        constants = Constants(self._facts, overrides)
        for key in overrides:  # a wrong value raises even if this constant does not depend on it
            for overridden in [key] if isinstance(key, str) else self._by_spec_id[key]:
                constants.value(overridden)
        return _plain(constants.value(name))

    def _name(self, id: object) -> str:
        name, index = self._module.source.id_named("%" + str(id).removeprefix("%")), self._module.index
        if name not in index.definitions and name not in index.mentions:
            raise KeyError(f"{quote(name)} is not in the module{did_you_mean(index.names.suggest(name))}")
        return name

    @cached_property
    def _by_spec_id(self) -> dict[int | None, list[str]]:
        names: dict[int | None, list[str]] = {}
        for opcode in OVERRIDABLE:
            for statement in self._facts.statements(opcode):
                names.setdefault(self._defaults.spec_id(statement.name), []).append(statement.name)
        return names

    def _spec_key(self, key: object) -> int | str:
        if isinstance(key, int):
            if key not in self._by_spec_id:
                raise KeyError(f"no specialisation constant has the SpecId {key}")
            return key
        name = self._name(key)
        if self._facts.opcode_of(name) not in OVERRIDABLE:
            raise KeyError(f"{quote(name)} is not a scalar specialisation constant")
        return name

    def _instruction(self, statement: Statement) -> Instruction:
        source = self._module.source
        return Instruction(
            source.line_of(statement) + 1,
            statement.op.name if statement.op else None,
            statement.result,
            statement.result_type,
            tuple([self._literal(operand, statement) for operand in match(statement, self._facts).operands]),
            " ".join(statement.words),
        )

    def _literal(self, operand: Operand, statement: Statement) -> Literal:
        form = operand.slot.kind.form
        if operand.text[0] == '"':
            return parse_string(operand.text)
        if form is Form.CONSTANT or form is Form.CASE:
            declared = self._facts.type_of(statement.operand("Selector") if form is Form.CASE else statement.name)
            return wrapped(operand.number, declared.number_type).value if declared else operand.number
        if form is Form.FLOAT:
            return Scalar(operand.number, F32).value
        if form is Form.INTEGER:
            return operand.number
        return "|".join([enumerant.name for enumerant in operand.enumerants]) or operand.text


def _plain(root: Value) -> Any:
    """Parts that are shared stay shared, so a null array of arrays takes no more room than it did."""
    done: dict[int, Any] = {}
    waiting = [root]
    while waiting:
        value = waiting[-1]
        if id(value) in done:
            waiting.pop()
        elif not isinstance(value, tuple):
            done[id(value)] = value and value.value
        elif missing := [part for part in value if id(part) not in done]:
            waiting += missing
        else:
            done[id(value)] = tuple([done[id(part)] for part in value])
    return done[id(root)]
