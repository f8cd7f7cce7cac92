"""Reads the names that spirv-dis gives to types and constants back into declarations, with the parts they need."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spirv_ls.engine.index import Index
from spirv_ls.model.sorts import Sort, sort_of
from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.numbers import Integer
from spirv_ls.syntax.floats import parse_float
from spirv_ls.syntax.id_names import FLOATS, INTEGERS, PATTERNS
from spirv_ls.syntax.literals import LiteralError, parse_integer
from spirv_ls.syntax.matcher import match, number_type
from spirv_ls.syntax.statement import Statement, opcode_name, position_of

_LONGEST_NAME = 200

_SCALARS = {
    **{name: (opcode,) for opcode, name in PATTERNS.items() if opcode.startswith("OpType") and "{" not in name},
    **{name: ("OpTypeInt", str(width), "1") for width, name in INTEGERS.items()},
    **{f"u{name}": ("OpTypeInt", str(width), "0") for width, name in INTEGERS.items()},
    **{name: ("OpTypeFloat", width) for width, name in FLOATS.items() if width.isdigit()},
    # As diagnostics and hover spell them.
    **{f"i{width}": ("OpTypeInt", str(width), "1") for width in INTEGERS},
    **{f"u{width}": ("OpTypeInt", str(width), "0") for width in INTEGERS},
    **{f"f{width}": ("OpTypeFloat", width) for width in FLOATS if width.isdigit()},
}
_SHAPED = re.compile(r"(v|mat)(2|3|4|8|16)([A-Za-z_]\w*)")
_POINTER = re.compile(r"_ptr_([A-Za-z0-9]+)_(\w+)")
# A name has `n` for a minus sign, and `_` for a point or a plus sign.
_DECIMAL = re.compile(r"(n?)(0|[1-9][0-9]*)(?:_([0-9]+))?(?:(e)([_n]?)([0-9]+))?")
_HEXADECIMAL = re.compile(r"(n?)(0x[0-9a-f]+)(?:_([0-9a-f]+))?(?:(p)([_n]?)([0-9]+))?")
_DEEPEST = 16
# Types of other kinds may be declared only once.
_REPEATABLE = ("OpTypePointer", "OpTypeArray", "OpTypeRuntimeArray")


class Reading(NamedTuple):
    """A declaration whose parts are given by name, and may themselves be undeclared."""

    opcode: str
    operands: tuple[str, ...]


def readings(name: str) -> Iterator[Reading]:
    """What an id may stand for. Only the module can tell where the name of one part ends and the next starts."""
    bare = name[1:]
    if len(bare) > _LONGEST_NAME:
        return
    if bare in _SCALARS:
        yield Reading(_SCALARS[bare][0], _SCALARS[bare][1:])
    elif bare in ("true", "false"):
        yield Reading(f"OpConstant{bare.title()}", ("%bool",))
    elif found := _POINTER.fullmatch(bare):
        yield Reading("OpTypePointer", (found[1], "%" + found[2]))
    elif bare.startswith("_runtimearr_"):
        yield Reading("OpTypeRuntimeArray", ("%" + bare.removeprefix("_runtimearr_"),))
    elif bare.startswith("_arr_"):
        for element, length in _splits(bare.removeprefix("_arr_")):
            yield Reading("OpTypeArray", ("%" + element, "%" + length))
    else:
        if found := _SHAPED.fullmatch(bare):
            yield Reading("OpTypeVector" if found[1] == "v" else "OpTypeMatrix", ("%" + found[3], found[2]))
        for type_name, value in _splits(bare):
            if literal := _literal(value):
                yield Reading("OpConstant", ("%" + type_name, literal))


def _splits(text: str) -> list[tuple[str, str]]:
    return [(text[:at], text[at + 1 :]) for at in range(1, len(text) - 1) if text[at] == "_"]


def _literal(value: str) -> str | None:
    found = _DECIMAL.fullmatch(value) or _HEXADECIMAL.fullmatch(value)
    if found is None:
        return None
    sign, whole, fraction, marker, exponent_sign, exponent = found.groups("")
    power = marker and f"{marker}{'-' if exponent_sign == 'n' else '+'}{exponent}"
    return f"{'-' * len(sign)}{whole}{fraction and '.'}{fraction}{power}"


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
            return _Part(existing.name, existing)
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
        opcode, kinds = opcode_name(statement), [opcode_name(part) for part in parts]
        if opcode == "OpConstant":
            return self._fits(statement.operand("Value"), parts[0])
        if opcode == "OpTypeInt":
            declared = self.index.by_opcode.get("OpCapability", ())
            return statement.operand("Signedness") == "0" or not any("Kernel" in other.words for other in declared)
        storages = self.grammar.kinds["StorageClass"].enumerants
        if opcode == "OpTypePointer" and statement.operand("StorageClass") not in storages:
            return False
        if opcode == "OpTypeVector":
            return kinds[0] in ("OpTypeBool", "OpTypeInt", "OpTypeFloat")
        if opcode == "OpTypeMatrix":
            component = self._definition(parts[0].operand("Component Type")) if kinds[0] == "OpTypeVector" else None
            return opcode_name(component) == "OpTypeFloat" and int(statement.operand("Column Count")) <= 4
        if opcode == "OpTypeArray":
            length = parts[1]
            is_integer = opcode_name(self._definition(length.result_type or "")) == "OpTypeInt"
            if not is_integer or (kinds[1] == "OpConstant" and length.operand("Value")[:1] in "0-"):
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
