"""Definitions that nothing uses, and that could go without changing what the module does."""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from typing import Final

from spirv_ls.engine.index import Index
from spirv_ls.model.imports import extended_name
from spirv_ls.model.names import describes
from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.statement import Finding, Severity, Statement, opcode_name, position_of
from spirv_ls.syntax.wording import quote

_PURE_CLASSES: Final = frozenset(
    {"Type-Declaration", "Constant-Creation", "Conversion", "Composite", "Arithmetic", "Bit", "Relational_and_Logical"}
    | {"Derivative", "Image", "Memory"}
)
_PURE: Final = frozenset({"OpUndef", "OpPhi", "OpString", "OpExtInstImport", "OpFunction"})
# An id with one of these decorations may be used from outside the module.
_SEEN_FROM_OUTSIDE: Final = ("LinkageAttributes", "SpecId", "BuiltIn", "ReferencedIndirectlyINTEL")
_WRITES_THROUGH_A_POINTER: Final = ("Modf", "Frexp")


class Unused:
    def __init__(self, index: Index, grammar: Grammar) -> None:
        self._index = index
        glsl = grammar.instruction_set("GLSL.std.450")
        self._pure_extended = set(glsl.instructions if glsl else ()).difference(_WRITES_THROUGH_A_POINTER)
        self._unused: dict[str, Statement] = {}
        self._first: list[Finding] | None = None
        self.update(index.definitions)

    def update(self, names: Iterable[str]) -> None:
        """Look again at ids whose mentions have changed."""
        for name in names:
            definition = self._unused_definition(name)
            if definition is not self._unused.get(name):
                self._first = None
                if definition is None:
                    del self._unused[name]
                else:
                    self._unused[name] = definition

    def first(self, count: int) -> list[Finding]:
        if self._first is None:
            self._first = [
                Finding(statement, 0, "unused-id", f"{quote(statement.name)} is never used", Severity.HINT)
                for statement in heapq.nsmallest(count, self._unused.values(), key=position_of)
            ]
        return self._first

    def _unused_definition(self, name: str) -> Statement | None:
        definitions = self._index.definitions.get(name)
        if len(definitions) != 1:
            return None
        definition = definitions[0]
        for other in self._index.mentions[name]:
            if other is not definition and not _only_describes(other, name):
                return None
        op = definition.op
        if op is None or any("Volatile" in word for word in definition.words if word[0] != "%"):
            return None
        is_pure = op.category in _PURE_CLASSES or op.name in _PURE
        is_pure_extended = op.name == "OpExtInst" and extended_name(definition) in self._pure_extended
        return definition if is_pure or is_pure_extended else None


def _only_describes(statement: Statement, name: str) -> bool:
    is_seen = opcode_name(statement).startswith("OpDecorate") and statement.operand("Decoration") in _SEEN_FROM_OUTSIDE
    return describes(statement, name) and not statement.has_raw_words and not is_seen
