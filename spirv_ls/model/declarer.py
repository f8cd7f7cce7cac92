"""Works out the declarations that a conventional name stands for, with the parts that they need in turn."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from spirv_ls.engine.index import Index
from spirv_ls.model.conventions import Reading, readings
from spirv_ls.model.sorts import Sort, sort_of
from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.numbers import Integer
from spirv_ls.syntax.floats import parse_float
from spirv_ls.syntax.literals import LiteralError, parse_integer
from spirv_ls.syntax.matcher import match, number_type
from spirv_ls.syntax.statement import Statement, opcode_name, position_of

_DEEPEST: Final = 16
# Types of other kinds may be declared only once.
_REPEATABLE: Final = ("OpTypePointer", "OpTypeArray", "OpTypeRuntimeArray")


class _Part(NamedTuple):
    name: str
    statement: Statement  # in the text, or to be added


class Declarer:
    """Gathers new declarations. It reads only the index, and is a scope for the matcher."""

    def __init__(self, grammar: Grammar, index: Index) -> None:
        self.grammar = grammar
        self.index = index
        self._new: dict[str, Statement] = {}
        self._enabling: list[str] = []
        self._parts: dict[str, _Part | None] = {}

    def definitions(self, name: str) -> Sequence[Statement]:
        return self.index.definitions.get(name, ())

    def named(self, name: str) -> Statement | None:
        """Declare an id that is undefined. Return its declaration, which may be one that the module has already."""
        part = self._from_name(name, 0)
        return part.statement if part else None

    def _part(self, name: str, depth: int) -> _Part | None:
        if name not in self._parts:
            definition = self._defined(name)
            is_declaration = definition is not None and sort_of(definition.op) in (Sort.TYPE, Sort.CONSTANT)
            found = _Part(name, definition) if definition and is_declaration else self._from_name(name, depth)
            self._parts[name] = found
        return self._parts[name]

    def _from_name(self, name: str, depth: int) -> _Part | None:
        for reading in readings(name) if depth < _DEEPEST else ():
            before = dict(self._new), list(self._enabling), dict(self._parts)
            if part := self._from_reading(name, reading, depth):
                return part
            failed = {other: None for other, part in self._parts.items() if part is None}
            self._new, self._enabling, self._parts = before[0], before[1], before[2] | failed
        return None

    def _from_reading(self, name: str, reading: Reading, depth: int) -> _Part | None:
        parts: list[Statement] = []
        operands: list[str] = []
        for operand in reading.operands:
            if operand[0] == "%":
                if (part := self._part(operand, depth + 1)) is None:
                    return None
                parts.append(part.statement)
                operand = part.name
            operands.append(operand)
        words = (reading.opcode, *operands)
        is_wanted_anyway = depth == 0 and (reading.opcode in _REPEATABLE or reading.opcode.startswith("OpConstant"))
        if not is_wanted_anyway and (existing := self._existing(words)):
            return _Part(existing.words[0], existing)
        if name in self.index.definitions and (name := name + "_type") in self.index.mentions:
            return None
        statement = self._statement(name, *words)
        if not self._is_sound(statement, parts) or not self._enable(statement):
            return None
        self._new[name] = statement
        return _Part(name, statement)

    def _statement(self, name: str, opcode: str, *operands: str) -> Statement:
        return Statement((name, "=", opcode, *operands), self.grammar.opcodes[opcode], name, 0)

    def _existing(self, words: tuple[str, ...]) -> Statement | None:
        index = self.index
        pools = [index.by_opcode.get(words[0], []), *[index.mentions[w] for w in words if w[0] == "%"]]
        found = [other for other in min(pools, key=len) if other.words[2:] == words]
        found = found or [other for other in self._new.values() if other.words[2:] == words]
        return min(found, key=position_of, default=None)

    def _is_sound(self, statement: Statement, parts: list[Statement]) -> bool:
        opcode, kinds = statement.words[2], [opcode_name(part) for part in parts]
        if opcode == "OpConstant":
            return self._fits(statement.words[4], parts[0])
        if opcode == "OpTypeInt":
            declared = self.index.by_opcode.get("OpCapability", ())
            return statement.words[4] == "0" or not any("Kernel" in other.words for other in declared)
        if opcode == "OpTypePointer" and statement.words[3] not in self.grammar.kinds["StorageClass"].enumerants:
            return False
        if opcode == "OpTypeVector":
            return kinds[0] in ("OpTypeBool", "OpTypeInt", "OpTypeFloat")
        if opcode == "OpTypeMatrix":
            component = self._definition("".join(parts[0].words[3:4])) if kinds[0] == "OpTypeVector" else None
            return opcode_name(component) == "OpTypeFloat" and int(statement.words[4]) <= 4
        if opcode == "OpTypeArray":
            length = parts[1]
            is_integer = opcode_name(self._definition(length.result_type or "")) == "OpTypeInt"
            if not is_integer or (kinds[1] == "OpConstant" and "".join(length.words[4:])[:1] in "0-"):
                return False
        if opcode.startswith("OpConstant"):
            return kinds == ["OpTypeBool"]
        return all(kind.startswith("OpType") and kind != "OpTypeVoid" for kind in kinds[:1])

    def _definition(self, name: str) -> Statement | None:
        return self._new.get(name) or self._defined(name)

    def _fits(self, literal: str, declaration: Statement) -> bool:
        kind = number_type(match(declaration, self))
        if kind is None:
            return False
        try:
            parse_integer(literal, kind) if isinstance(kind, Integer) else parse_float(literal, kind)
        except LiteralError:
            return False
        return True

    def _defined(self, name: str) -> Statement | None:
        found = self.definitions(name)
        return found[0] if len(found) == 1 and found[0].op is not None else None

    def _enable(self, _statement: Statement) -> bool:
        """Whether what it needs can be declared. A fix finds that out, and adds the lines to `_enabling`."""
        return True
