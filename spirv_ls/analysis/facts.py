"""The questions that can be asked of a module. Each answer records what it read."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Final

from spirv_ls.analysis.engine import Engine
from spirv_ls.analysis.index import ANY_LABEL, DECLARATIONS, DECORATIONS, FUNCTION, RAW_MENTIONS, Index
from spirv_ls.analysis.types import Type
from spirv_ls.settings import Settings
from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.literals import LiteralError, parse_string
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import STAND_IN, Statement, position_of
from spirv_ls.syntax.wording import suggest

SETTINGS: Final = ("settings", None)
_ANYTHING: Final = "*"


class TooSpecific(Exception):
    """The question has no one answer for all that a stand-in stands for."""


class Facts:
    def __init__(self, grammar: Grammar, index: Index, engine: Engine[Statement], settings: Settings) -> None:
        self.grammar = grammar
        self._index = index
        self._engine = engine
        self._settings = settings
        self._types: dict[str, Type | None] = {}

    @property
    def settings(self) -> Settings:
        self._engine.read(SETTINGS)
        return self._settings

    def set_settings(self, settings: Settings) -> None:
        if settings != self._settings:
            self._settings = settings
            self._engine.changed(SETTINGS)

    def changed(self, key: Hashable) -> None:
        """Take note that an entry of the index changed."""
        if isinstance(key, str):
            self._types.pop(key, None)
        self._engine.changed(key)

    # Ids

    def definitions(self, name: str) -> Sequence[Statement]:
        if name.startswith(STAND_IN):
            raise TooSpecific
        self._engine.read(name)
        return self._index.definitions.get(name, ())

    def definition(self, name: str) -> Statement | None:
        """The id's one definition, if that has an opcode."""
        found = self.definitions(name)
        return found[0] if len(found) == 1 and found[0].op is not None else None

    def opcode_of(self, name: str) -> str | None:
        if name == ANY_LABEL:
            return "OpLabel"
        definition = self.definition(name)
        return definition.op.name if definition is not None and definition.op is not None else None

    def instruction(self, name: str) -> Instruction | None:
        """The id's one definition, if all its operands are sound."""
        definition = self.definition(name)
        found = match(definition, self) if definition is not None else None
        return found if found is not None and found.complete else None

    def is_defined(self, name: str) -> bool:
        """Among raw words, any id may be a result."""
        return name.startswith(STAND_IN) or bool(self.definitions(name) or self.filed((RAW_MENTIONS, name)))

    def filed(self, key: Hashable) -> set[Statement]:
        self._engine.read(key)
        return self._index.filed.get(key) or set()

    # Types and constants

    def type_named(self, name: str) -> Type | None:
        """The type that an id declares."""
        if name.startswith(STAND_IN):
            return None
        self._engine.read(name)
        if name not in self._types:
            definition = self.definition(name)
            if definition is None or definition.op is None or not definition.op.declares_type:
                return None
            declaration = match(definition, self)
            self._types[name] = Type(name, declaration, self) if declaration.complete else None
        found = self._types[name]
        if found is not None and found.declaration.statement.line_starts and not self._ends_surely(found):
            return None
        # Such a struct may go on in instructions of its own.
        return None if found is not None and found.is_struct and self.declares("LongCompositesINTEL") else found

    def _ends_surely(self, found: Type) -> bool:
        """An undefined id on the line below a declaration is the next result being typed, not a further member."""
        return not found.operands or not found.operands[-1].is_id or self.is_defined(found.operands[-1].text)

    def type_of(self, name: str) -> Type | None:
        """The type of the value that an id names."""
        if name.startswith(STAND_IN):
            return self.type_named(name[len(STAND_IN) :])
        definition = self.definition(name)
        if definition is None or definition.op is None or definition.op.name == "OpFunction":
            return None
        return self.type_named(definition.result_type) if definition.result_type else None

    def integer_named(self, name: str) -> int | None:
        """The value of an integer constant that specialisation cannot change."""
        found = self.type_of(name)
        if found is None or not found.is_int:
            return None
        opcode = self.opcode_of(name)
        if opcode == "OpConstantNull":
            return 0
        return self._engine.query(("integer", name), self._integer) if opcode == "OpConstant" else None

    def _integer(self, key: tuple[str, str]) -> int | None:
        constant, found = self.instruction(key[1]), self.type_of(key[1])
        if constant is None or found is None or not found.width:
            return None
        bits = constant.written[1].number & (1 << found.width) - 1
        return bits - (1 << found.width) if found.is_signed and bits >> found.width - 1 else bits

    # Capabilities and extensions

    def declares(self, capability: str) -> bool:
        """Whether the module surely has a capability."""
        return self._engine.query(("OpCapability", capability, True), self._holds)

    def has_capability(self, *capabilities: str) -> bool:
        """Whether the module has any of them, or may have through a declaration that cannot be read."""
        return any(self._engine.query(("OpCapability", name, False), self._holds) for name in capabilities)

    def has_extension(self, *extensions: str) -> bool:
        return any(self._engine.query(("OpExtension", name, False), self._holds) for name in extensions)

    def _holds(self, key: tuple[str, str, bool]) -> bool:
        opcode, name, surely = key
        declared = self._engine.query(("declared", opcode), self._declared)
        return name in declared or (not surely and _ANYTHING in declared)

    def _declared(self, key: tuple[str, str]) -> frozenset[str]:
        statements = self.filed((DECLARATIONS, key[1]))
        if any(statement.has_raw_words for statement in statements):
            return frozenset({_ANYTHING})
        words = [word for s in statements for word in s.words[s.op is not None :] if word[0] != "%"]
        return self._capabilities(words) if key[1] == "OpCapability" else self._extensions(words)

    def _capabilities(self, words: list[str]) -> frozenset[str]:
        """Those named or misspelt, those that they imply, and the aliases of all."""
        known = self.grammar.kinds["Capability"].enumerants
        meant = [word if word in known else suggest(word, known) for word in words if not word.startswith("OpC")]
        waiting, found = [known[name] for name in meant if name], set()
        while waiting:
            capability = waiting.pop()
            if capability not in found:
                found.add(capability)
                waiting += [known[name] for name in capability.needs.capabilities]
        return frozenset(name for name, capability in known.items() if capability in found)

    def _extensions(self, words: list[str]) -> frozenset[str]:
        names = set()
        for word in words:
            try:
                names.add(parse_string(word))
            except LiteralError:
                names.add(word.strip().strip('"'))
        return frozenset(names - {_ANYTHING})

    # Decorations

    def decorations(self, target: str, member: int | None = None) -> dict[str, list[Instruction]]:
        """Those applied directly to an id or to one of its members, by name, in the order of the text."""
        if target.startswith(STAND_IN):
            raise TooSpecific
        return self._engine.query(("decorated", target, member), self._decorations)

    def _decorations(self, key: tuple[str, str, int | None]) -> dict[str, list[Instruction]]:
        found: dict[str, list[Instruction]] = {}
        for statement in sorted(self.filed((DECORATIONS, *key[1:])), key=position_of):
            instruction = match(statement, self)
            if instruction.complete:
                found.setdefault(instruction.written[1 if key[2] is None else 2].name, []).append(instruction)
        return found

    # Functions

    def function_around(self, statement: Statement) -> Statement | None:
        bound = self._index.bound_before(statement.position)
        self._engine.read((FUNCTION, bound))
        return bound if bound is not None and bound.op is not None and bound.op.name == "OpFunction" else None

    def parameters_of(self, function: Statement) -> list[Statement]:
        self._engine.read((FUNCTION, function))
        return self._index.parameters_of(function)
