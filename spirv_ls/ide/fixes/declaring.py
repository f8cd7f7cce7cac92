"""Declares types and constants, with the parts and the capabilities that they need in turn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.conventions import Reading, readings
from spirv_ls.ide.fixes.enabling import usable_capabilities
from spirv_ls.ide.fixes.model import Fix, Trust, certain_if
from spirv_ls.ide.fixes.moving import declare_above, first_declaration_using
from spirv_ls.ide.fixes.spelling import change_to, sorts_wanted
from spirv_ls.ide.insertion import Edit, capability_lines, fresh_name, lines_enabling
from spirv_ls.ide.slots import VALUES, Sort, sort_of
from spirv_ls.spec.numbers import Integer
from spirv_ls.syntax.floats import parse_float
from spirv_ls.syntax.literals import LiteralError, parse_integer
from spirv_ls.syntax.matcher import match, number_type
from spirv_ls.syntax.statement import Finding, Statement, opcode_name, position_of
from spirv_ls.syntax.wording import quote

_DEEPEST: Final = 16
# Types of other kinds may be declared only once.
_REPEATABLE: Final = ("OpTypePointer", "OpTypeArray", "OpTypeRuntimeArray")


class _Part(NamedTuple):
    name: str
    statement: Statement  # in the text, or to be added


class Declarations:
    """Declarations that are to be added to a module."""

    def __init__(self, module: Module) -> None:
        self.chose_capability = False  # from several that would do
        self._module = module
        self._new: dict[str, Statement] = {}
        self._enabling: list[str] = []
        self._parts: dict[str, _Part | None] = {}

    def edits(self, user: Statement | None = None) -> list[Edit] | None:
        """None if they cannot come above the declaration that uses them."""
        lines = [" ".join(statement.words) for statement in self._new.values()]
        parts = [word for statement in self._new.values() for word in statement.words[3:]]
        return declare_above(self._module, user, [*dict.fromkeys(self._enabling), *lines], parts)

    def named(self, name: str) -> Statement | None:
        """Declare an id that is undefined. Return its declaration, which may be one that the module has already."""
        part = self._from_name(name, 0)
        return part.statement if part else None

    def find_or_add(self, wanted_name: str, opcode: str, *operands: str) -> str:
        """The name of a type whose parts are declared."""
        statement = self._existing((opcode, *operands))
        if statement is None:
            statement = self._statement(fresh_name(self._module, wanted_name, self._new), opcode, *operands)
            self._new[statement.words[0]] = statement
        return statement.words[0]

    def _part(self, name: str, depth: int) -> _Part | None:
        if name not in self._parts:
            definition = self._module.facts.definition(name)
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
        if name in self._module.index.definitions:
            name = fresh_name(self._module, name + "_type", self._new)
        statement = self._statement(name, *words)
        if not self._is_sound(statement, parts) or not self._enable(statement):
            return None
        self._new[name] = statement
        return _Part(name, statement)

    def _statement(self, name: str, opcode: str, *operands: str) -> Statement:
        return Statement((name, "=", opcode, *operands), self._module.source.grammar.opcodes[opcode], name, 0)

    def _existing(self, words: tuple[str, ...]) -> Statement | None:
        index = self._module.index
        pools = [index.by_opcode.get(words[0], set()), *[index.mentions.get(w, set()) for w in words if w[0] == "%"]]
        found = [other for other in min(pools, key=len) if other.words[2:] == words]
        found = found or [other for other in self._new.values() if other.words[2:] == words]
        return min(found, key=position_of, default=None)

    def _is_sound(self, statement: Statement, parts: list[Statement]) -> bool:
        opcode, kinds = statement.words[2], [opcode_name(part) for part in parts]
        if opcode == "OpConstant":
            return self._fits(statement.words[4], parts[0])
        if opcode == "OpTypeInt":
            return statement.words[4] == "0" or not self._module.facts.declares("Kernel")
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
        return self._new.get(name) or self._module.facts.definition(name)

    def _fits(self, literal: str, declaration: Statement) -> bool:
        kind = number_type(match(declaration, self._module.facts))
        if kind is None:
            return False
        try:
            parse_integer(literal, kind) if isinstance(kind, Integer) else parse_float(literal, kind)
        except LiteralError:
            return False
        return True

    def _enable(self, statement: Statement) -> bool:
        """Whether what it needs can be declared."""
        module = self._module
        if statement.words[2] == "OpConstant":
            return True
        for finding in module.try_out(statement):
            if finding.code == "unknown-enumerant":
                return False
            if finding.remedy and finding.remedy.capabilities:
                usable = usable_capabilities(module, finding.remedy.capabilities)
                if not usable:
                    return False
                self.chose_capability |= len(usable) > 1
                self._enabling += capability_lines(module, min(usable, key=finding.remedy.capabilities.index))
        for operand in match(statement, module.facts).written:
            self._enabling += [line for item in operand.enumerants for line in lines_enabling(module, item)]
        return True


def conventional_name(module: Module, finding: Finding) -> Iterator[Fix]:
    name, declarations = finding.statement.words[finding.word], Declarations(module)
    declaration = None if name in module.index.definitions else declarations.named(name)
    if declaration is None:
        return
    sorts = sorts_wanted(module, finding)
    if sort_of(declaration.op) not in sorts:
        return
    # A name or a decoration that has lost its target says nothing of what that was.
    is_in_doubt = len(sorts) > len(VALUES) or declarations.chose_capability
    # A line that cannot be read may be meant to define it.
    trust = certain_if(not is_in_doubt and not any(_starts_a_line(name, user) for user in module.index.mentions[name]))
    if declaration.result != name:
        yield change_to(module, finding, declaration.words[0], trust)
    elif edits := declarations.edits(first_declaration_using(module, name)):
        similar = module.index.names.suggest(name) or ""
        is_slip = similar.lower() == name.lower()
        yield Fix(f"Declare {quote(' '.join(declaration.words))}", edits, Trust.CHOICE if is_slip else trust)


def _starts_a_line(name: str, statement: Statement) -> bool:
    return statement.words[0] == name or any(statement.words[at] == name for at in statement.line_starts)
