"""Definitions that nothing uses, and that could go without changing what the module does."""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from typing import Final

from spirv_ls.engine.index import Index
from spirv_ls.model.imports import extended_name
from spirv_ls.model.names import describes
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Finding, Severity, Statement, Word, opcode_name, position_of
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
    def __init__(self, index: Index, source: Source) -> None:
        self._index = index
        glsl = source.grammar.instruction_set("GLSL.std.450")
        self._pure_extended = set(glsl.instructions if glsl else ()).difference(_WRITES_THROUGH_A_POINTER)
        self._unused: dict[str, Statement] = {}
        self._first: list[Finding] | None = None
        _ = index.mentions
        for statement in source.statements:
            if statement.op is not None and statement.result is not None and self._is_unused(statement.terms[0]):
                self._unused[statement.result] = statement

    def update(self, names: Iterable[str]) -> None:
        """Look again at ids whose mentions have changed."""
        for name in names:
            word = self._index.table.word(name)
            definition = word.definition if self._is_unused(word) else None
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

    def _is_unused(self, name: Word) -> bool:
        definition = name.definition
        if definition is None or definition.op is None or name.rivals is not None:
            return False
        op = definition.op
        is_pure = op.category in _PURE_CLASSES or op.name in _PURE
        if not is_pure and not (op.name == "OpExtInst" and extended_name(definition) in self._pure_extended):
            return False
        for other in reversed(name.users or []):  # the last is the likeliest to be a real use
            if other is not definition and (other.result is not None or not _only_describes(other, name.text)):
                return False
        return not any("Volatile" in word for word in definition.words if word[0] != "%")


def _only_describes(statement: Statement, name: str) -> bool:
    is_seen = opcode_name(statement).startswith("OpDecorate") and statement.operand("Decoration") in _SEEN_FROM_OUTSIDE
    return describes(statement, name) and not statement.has_raw_words and not is_seen
