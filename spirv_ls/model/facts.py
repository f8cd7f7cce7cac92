"""The questions that can be asked of a module. Each answer records what it read."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache, wraps
from typing import Any, Concatenate, Final, ParamSpec, cast

from spirv_ls.engine.index import MEANT, OPCODE, RAW_MENTIONS, USERS, USING_FUNCTIONS, Index
from spirv_ls.engine.recording import Engine, Value
from spirv_ls.engine.skeleton import BOUNDS, CALLS, PARAMETERS
from spirv_ls.model.types import Type
from spirv_ls.settings import Settings
from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.literals import LiteralError, parse_string
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Statement, first_from
from spirv_ls.syntax.wording import suggest

SETTINGS: Final = ("settings", None)
_ANYTHING: Final = "*"
_CONDITIONAL: Final = {"OpCapability": "OpConditionalCapabilityINTEL", "OpExtension": "OpConditionalExtensionINTEL"}

Arguments = ParamSpec("Arguments")


def query(function: Callable[Concatenate[Facts, Arguments], Value]) -> Callable[Concatenate[Facts, Arguments], Value]:
    """Memoise a function of the module, and wake its readers only when its value changes (by `==`).

    Arguments are positional and hashable: pass names rather than `Type`s. It must not recurse over the
    user's data, which can be deep: `Facts.fold` does that for types.
    """

    @wraps(function)
    def ask(facts: Facts, /, *arguments: Hashable) -> Value:
        value: Value = facts.engine.query((function, arguments), facts.answer)
        return value

    return cast("Callable[Concatenate[Facts, Arguments], Value]", ask)


class Facts:
    """The index is private, because what is read from it directly goes stale after an edit.

    A question that takes an `Operand` can be answered for a whole shape. Given the operand's text, it cannot.
    """

    def __init__(self, grammar: Grammar, index: Index, engine: Engine[Statement], settings: Settings) -> None:
        self.grammar = grammar
        self._index = index
        self.engine = engine
        self._settings = settings
        self.answer = self._answer  # bound once
        self._types: dict[str, Type | None] = {}

    @property
    def settings(self) -> Settings:
        self.engine.read(SETTINGS)
        return self._settings

    def set_settings(self, settings: Settings) -> None:
        if settings != self._settings:
            self._settings = settings
            self.engine.changed(SETTINGS)

    def changed(self, key: Hashable) -> None:
        """Take note that an entry of the index changed."""
        if isinstance(key, str):
            self._types.pop(key, None)
        self.engine.changed(key)

    def _answer(self, key: tuple[Callable[..., Any], tuple[Any, ...]]) -> Any:
        return key[0](self, *key[1])

    # Statements

    def statements(self, opcode: str) -> list[Statement]:
        """Those with an opcode, in the order of the text. For opcodes that are rare, or from within a query."""
        self.engine.read((OPCODE, opcode))
        return list(self._index.by_opcode.get(opcode, ()))

    def lacks(self, opcode: str) -> bool:
        """Whether the module surely has no such instruction, not even a broken one or one in raw words."""
        return not self.may_hide(opcode) and not self.statements(opcode)

    def may_hide(self, opcode: str) -> bool:
        """Whether a broken statement, or raw words, may be meant as such an instruction. "" is one past guessing."""
        return bool(self.filed((MEANT, opcode)))

    def users(self, name: str) -> list[Statement]:
        """The statements that mention an id, but for its definition. Only for ids that cannot have many."""
        self.engine.read(name)
        self.engine.read((USERS, name))
        return [statement for statement in self._index.mentions[name] if statement.result != name]

    # Ids

    def definitions(self, name: str) -> Sequence[Statement]:
        self.engine.read(name)
        return self._index.definitions.get(name, ())

    def definition(self, name: str) -> Statement | None:
        """The id's one definition, if that has an opcode."""
        self.engine.read(name)
        word = self._index.table.by_text.get(name)
        found = word.definition if word is not None and word.rivals is None else None
        return found if found is not None and found.op is not None else None

    def opcode_of(self, name: Operand | str) -> str | None:
        if isinstance(name, Operand) and name.defined_by is not None:
            return name.defined_by
        definition = self.definition(_text(name))
        return definition.op.name if definition is not None and definition.op is not None else None

    def instruction(self, name: str) -> Instruction | None:
        """The id's one definition, if all its operands are sound."""
        definition = self.definition(name)
        found = match(definition, self) if definition is not None else None
        return found if found is not None and found.complete else None

    def is_defined(self, name: Operand | str) -> bool:
        """Among raw words, any id may be a result."""
        return bool(_stands_for(name) or self.definitions(_text(name)) or self.filed((RAW_MENTIONS, _text(name))))

    def filed(self, key: Hashable) -> set[Statement]:
        self.engine.read(key)
        return self._index.filed.get(key) or set()

    # Types and constants

    def type_named(self, named: Operand | str) -> Type | None:
        """The type that an id declares."""
        if _stands_for(named):
            return None
        name = _text(named)
        self.engine.read(name)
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

    def type_of(self, name: Operand | str) -> Type | None:
        """The type of the value that an id names."""
        if type_name := _stands_for(name):
            return self.type_named(type_name)
        definition = self.definition(_text(name))
        if definition is None or definition.op is None or definition.op.name == "OpFunction":
            return None
        return self.type_named(definition.result_type) if definition.result_type else None

    def fold(self, combine: Callable[[Facts, Type, list[Value]], Value], root: Type) -> Value:
        """A memoised property of a type, from that of its members or its element. Pointers are not followed.

        `combine` is a module-level function. A part that is broken or undefined is left out.
        """
        waiting = [root]
        while waiting:
            top = waiting[-1]
            is_known = self.engine.is_fresh((_folded, (combine, top.name)))
            parts = [] if is_known else [p for p in top.parts if not self.engine.is_fresh((_folded, (combine, p.name)))]
            if parts:
                waiting += dict.fromkeys(parts)
            else:
                value: Value = self.engine.query((_folded, (combine, waiting.pop().name)), self.answer)
        return value

    def contains(self, root: Type, test: Callable[[Type], bool]) -> bool:
        """Whether a type, or any part of it, passes a module-level test. Pointers are not followed."""
        return self.fold(_any_part(test), root)

    def integer_named(self, named: Operand | str) -> int | None:
        """The value of an integer constant that specialisation cannot change."""
        found = self.type_of(named)
        if found is None or not found.is_int:
            return None
        name = _text(named)
        opcode = self.opcode_of(name)
        if opcode == "OpConstantNull":
            return 0
        if opcode == "OpConstantSizeOfEXT" and (size_of := self.instruction(name)):
            layout = self.settings.descriptor_layout(self.opcode_of(size_of.operands[0].text) or "")
            return layout[0] if layout else None
        return self.engine.query(("integer", name), self._integer) if opcode == "OpConstant" else None

    def _integer(self, key: tuple[str, str]) -> int | None:
        constant, found = self.instruction(key[1]), self.type_of(key[1])
        if constant is None or found is None or not found.width:
            return None
        bits = constant.written[1].number & (1 << found.width) - 1
        return bits - (1 << found.width) if found.is_signed and bits >> found.width - 1 else bits

    # Capabilities and extensions

    def declares(self, capability: str) -> bool:
        """Whether the module surely has a capability."""
        return self.engine.query(("OpCapability", capability, True), self._holds)

    def has_capability(self, *capabilities: str) -> bool:
        """Whether the module has any of them, or may have through a declaration that cannot be read."""
        return any(self.engine.query(("OpCapability", name, False), self._holds) for name in capabilities)

    def has_extension(self, *extensions: str) -> bool:
        return any(self.engine.query(("OpExtension", name, False), self._holds) for name in extensions)

    def _holds(self, key: tuple[str, str, bool]) -> bool:
        opcode, name, surely = key
        declared = self.engine.query(("declared", opcode), self._declared)
        return name in declared or (not surely and _ANYTHING in declared)

    def _declared(self, key: tuple[str, str]) -> frozenset[str]:
        statements = [*self.filed((MEANT, key[1])), *self.statements(key[1]), *self.statements(_CONDITIONAL[key[1]])]
        if any(statement.has_raw_words for statement in statements):
            return frozenset({_ANYTHING})
        words = [word for s in statements for word in s.words[s.op is not None :] if word[0] != "%"]
        return self._capabilities(words) if key[1] == "OpCapability" else self._extensions(words)

    def _capabilities(self, words: list[str]) -> frozenset[str]:
        """What those that are named or misspelt bring."""
        known = self.grammar.kinds["Capability"].enumerants
        meant = [word if word in known else suggest(word, known) for word in words if not word.startswith("OpC")]
        return implied_by(self.grammar, [name for name in meant if name])

    def _extensions(self, words: list[str]) -> frozenset[str]:
        names = set()
        for word in words:
            try:
                names.add(parse_string(word))
            except LiteralError:
                names.add(word.strip().strip('"'))
        return frozenset(names - {_ANYTHING})

    # Functions

    def bound_before(self, statement: Statement) -> Statement | None:
        """The last statement before this one that starts or ends a function or a graph."""
        bound = self._index.bound_before(statement.position)
        self.engine.read((BOUNDS, bound))
        return bound

    def function_around(self, statement: Statement) -> Statement | None:
        bound = self.bound_before(statement)
        return bound if bound is not None and bound.op is not None and bound.op.name == "OpFunction" else None

    def within(self, kind: str, function: Statement) -> list[Statement]:
        """A function's statements of one of the skeleton's kinds."""
        self.engine.read((kind, function))
        return self._index.skeleton.within(kind, function)

    def parameters_of(self, function: Statement) -> list[Statement]:
        return self.engine.query(("parameters of", function), self._parameters)

    def _parameters(self, key: tuple[str, Statement]) -> list[Statement]:
        return self.within(PARAMETERS, key[1])

    def called_from(self, function: Statement) -> list[str]:
        return [call.words[4] for call in self.within(CALLS, function) if len(call.words) > 4]

    def functions_mentioning(self, name: str) -> list[str]:
        self.engine.read((USING_FUNCTIONS, name))
        mentions, found, at = self._index.mentions[name], [], 0
        while at < len(mentions):
            bound = self._index.bound_before(mentions[at].position + 1)
            if bound is not None and bound.result is not None:
                found.append(bound.result)
            following = self._index.skeleton.after(BOUNDS, mentions[at].position)
            at = first_from(mentions, following.position) if following else len(mentions)
        return found


def _stands_for(name: Operand | str) -> str | None:
    return None if isinstance(name, str) else name.stands_for


def _text(name: Operand | str) -> str:
    return name if isinstance(name, str) else name.text


def implied_by(grammar: Grammar, capabilities: Sequence[str]) -> frozenset[str]:
    """These capabilities, those that they imply, and the aliases of all."""
    known = grammar.kinds["Capability"].enumerants
    waiting, found = [known[name] for name in capabilities if name in known], set()
    while waiting:
        capability = waiting.pop()
        if capability not in found:
            found.add(capability)
            waiting += [known[name] for name in capability.needs.capabilities]
    return frozenset(name for name, capability in known.items() if capability in found)


def _folded(facts: Facts, combine: Callable[[Facts, Type, list[Value]], Value], name: str) -> Value | None:
    found = facts.type_named(name)
    return None if found is None else combine(facts, found, [facts.fold(combine, part) for part in found.parts])


@cache
def _any_part(test: Callable[[Type], bool]) -> Callable[[Facts, Type, list[bool]], bool]:
    return lambda _facts, found, parts: any(parts) or test(found)
