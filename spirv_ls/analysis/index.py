"""Which statements define, mention and decorate each id. It follows from the words alone, and is never behind them."""

from __future__ import annotations

import sys
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Final

from spirv_ls.analysis.engine import Key
from spirv_ls.analysis.names import Names
from spirv_ls.spec.numbers import U32
from spirv_ls.syntax.heads import intent
from spirv_ls.syntax.literals import LiteralError, parse_integer
from spirv_ls.syntax.source import Change, Source
from spirv_ls.syntax.statement import STAND_IN, Statement, position_of
from spirv_ls.syntax.terminals import ID_START

ANY_LABEL: Final = STAND_IN + "label"

DECORATIONS: Final = "decorations"
DECLARATIONS: Final = "declarations"
RAW_MENTIONS: Final = "raw mentions"
FUNCTION: Final = "function"

# Filed under (DECLARATIONS, opcode) by what they were meant to be, so that a slip in one does not cascade.
_DECLARING: Final = {
    "OpCapability": "OpCapability",
    "OpConditionalCapabilityINTEL": "OpCapability",
    "OpExtension": "OpExtension",
    "OpConditionalExtensionINTEL": "OpExtension",
}
_DECORATING: Final = frozenset({"OpDecorate", "OpDecorateId", "OpDecorateString"})
_DECORATING_MEMBER: Final = frozenset({"OpMemberDecorate", "OpMemberDecorateIdEXT", "OpMemberDecorateString"})
_FILED: Final = frozenset({*_DECLARING, *_DECORATING, *_DECORATING_MEMBER})
_BOUNDS: Final = frozenset({"OpFunction", "OpFunctionEnd"})
_PARAMETERS: Final = frozenset({"OpFunctionParameter"})


class Index:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.definitions: dict[str, list[Statement]] = {}  # each list in the order of the text
        # For a value or a label with one definition: the stand-in for all ids of its type.
        self.stand_ins: dict[str, str] = {}
        self.constants: set[str] = set()
        self.filed: dict[Hashable, set[Statement]] = {}
        self.function_bounds = self._select(source.statements, _BOUNDS)
        self.parameters = self._select(source.statements, _PARAMETERS)
        self._mentions: defaultdict[str, set[Statement]] | None = None
        self._names: Names | None = None
        for statement in source.statements:
            self._add(statement)

    @property
    def mentions(self) -> dict[str, set[Statement]]:
        """The statements in which each id appears, its definitions included. Built when first needed."""
        if self._mentions is None:
            mentions: defaultdict[str, set[Statement]] = defaultdict(set)
            for statement in self._source.statements:
                for name in mentioned_ids(statement):
                    mentions[name].add(statement)
            self._mentions = mentions
        return self._mentions

    @property
    def names(self) -> Names:
        if self._names is None:
            self._names = Names(self.definitions)
        return self._names

    def update(self, change: Change, changed: Callable[[Hashable], None]) -> list[str]:
        """Follow an edit, announcing each key whose entry changed. Return the ids whose stand-in changed."""
        touched = [*change.removed, *change.added]
        before = {name: self._standing(name) for statement in touched if (name := statement.result)}
        for statement in change.removed:
            self._remove(statement)
        for statement in change.added:
            self._add(statement)
        for name in before:
            changed(name)
        for statement in touched:
            for key in self._keys(statement):
                changed(key)
        if self._names is not None:
            self._names.update(before, self.definitions)
        self._update_functions(change, touched, changed)
        return [name for name, standing in before.items() if standing != self._standing(name)]

    def bound_before(self, position: int) -> Statement | None:
        """The last OpFunction or OpFunctionEnd before a position."""
        index = bisect_left(self.function_bounds, position, key=position_of)
        return self.function_bounds[index - 1] if index else None

    def parameters_of(self, function: Statement) -> list[Statement]:
        following = bisect_left(self.function_bounds, function.position, key=position_of) + 1
        low = bisect_left(self.parameters, function.position, key=position_of)
        if following == len(self.function_bounds):
            return self.parameters[low:]
        end = self.function_bounds[following].position
        return self.parameters[low : bisect_left(self.parameters, end, key=position_of)]

    def _standing(self, name: str) -> tuple[str | None, bool]:
        return self.stand_ins.get(name), name in self.constants

    def _add(self, statement: Statement) -> None:
        name, op = statement.result, statement.op
        if name is not None:
            if name in self.definitions:
                insort(self.definitions[name], statement, key=position_of)
            else:
                self.definitions[name] = [statement]
            self._classify(name)
        if op is None or op.name in _FILED or statement.has_raw_words:
            for key in self._keys(statement):
                self.filed.setdefault(key, set()).add(statement)
        if self._mentions is not None:
            for name in mentioned_ids(statement):
                self._mentions[name].add(statement)

    def _remove(self, statement: Statement) -> None:
        if statement.result is not None:
            self.definitions[statement.result].remove(statement)
            if not self.definitions[statement.result]:
                del self.definitions[statement.result]
            self._classify(statement.result)
        for key in self._keys(statement):
            _discard(self.filed, key, statement)
        if self._mentions is not None:
            for name in mentioned_ids(statement):
                _discard(self._mentions, name, statement)

    def _classify(self, name: str) -> None:
        definitions = self.definitions.get(name, [])
        op = definitions[0].op if len(definitions) == 1 else None
        self.constants.discard(name)
        if op is not None and op.name == "OpLabel":
            self.stand_ins[name] = ANY_LABEL
        elif op is not None and op.name != "OpFunction" and (type_name := definitions[0].result_type) is not None:
            self.stand_ins[name] = sys.intern(STAND_IN + type_name)
            if op.name.startswith(("OpConstant", "OpSpecConstant")):
                self.constants.add(name)
        else:
            self.stand_ins.pop(name, None)

    def _keys(self, statement: Statement) -> Iterator[Hashable]:
        """What a statement is filed under."""
        words, name = statement.words, intent(statement, self._source.grammar)
        if name in _DECLARING:
            yield DECLARATIONS, _DECLARING[name]
        elif statement.op is not None and len(words) > 2:
            if name in _DECORATING:
                yield DECORATIONS, words[1], None
            elif name in _DECORATING_MEMBER and (member := _integer(words[2])) is not None:
                yield DECORATIONS, words[1], member
        if statement.has_raw_words:
            yield from ((RAW_MENTIONS, word) for word in words if word[0] == "%")
            # Raw words can spell any instruction.
            numbers = [_integer(word[1:]) for word in words if word[0] == "!"]
            numbers += [_integer(words[2])] if words[0] == "OpUnknown" and len(words) > 2 else []
            for opcode in _DECLARING.values():
                wanted = self._source.grammar.opcodes[opcode].number
                if any(n is not None and n & 0xFFFF == wanted and (n >> 16 or statement.op is None) for n in numbers):
                    yield DECLARATIONS, opcode

    def _select(self, statements: Sequence[Statement], opcodes: frozenset[str]) -> list[Statement]:
        grammar = self._source.grammar
        return [s for s in statements if (s.op.name if s.op is not None else intent(s, grammar)) in opcodes]

    def _update_functions(self, change: Change, touched: list[Statement], changed: Callable[[Hashable], None]) -> None:
        if not self._select(touched, _BOUNDS | _PARAMETERS):
            return
        changed((FUNCTION, self.bound_before(change.start)))
        for statements, opcodes in ((self.function_bounds, _BOUNDS), (self.parameters, _PARAMETERS)):
            low = bisect_left(statements, change.start, key=position_of)
            high = bisect_left(statements, change.end, key=position_of)
            for statement in statements[low:high]:
                changed((FUNCTION, statement))
            statements[low:high] = self._select(change.region, opcodes)


def mentioned_ids(statement: Statement) -> list[str]:
    names = [word for word in statement.words if word[0] == "%"]
    if statement.op is None:
        names = [id_in(word) for word in names]
        if statement.result is not None:
            names.append(statement.result)
    return names


def id_in(word: str) -> str:
    """The id in a word that starts with `%`, even one that has run into the `=` after it."""
    found = ID_START.match(word)
    return found.group() if found and word[found.end() : found.end() + 1] == "=" else word


def _integer(word: str) -> int | None:
    try:
        return parse_integer(word, U32)
    except LiteralError:
        return None


def _discard(table: dict[Key, set[Statement]], key: Key, statement: Statement) -> None:
    if key in table:
        table[key].discard(statement)
        if not table[key]:
            del table[key]
