"""Runs the rules on a statement, or finds that one just like it has passed them.

Modules repeat a few signatures, such as "OpFAdd of two %float values", thousands of times. A statement's signature is
its words with a stand-in for each value and label. The rules judge that once, as a query, so an edit to a type that
everything uses reruns the few signatures and wakes statements only if a verdict changes.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import Final

from spirv_ls.analysis.context import Context, Rule, RuleBook
from spirv_ls.analysis.engine import Engine
from spirv_ls.analysis.facts import Facts, TooSpecific
from spirv_ls.analysis.index import Index
from spirv_ls.analysis.types import Unknown
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Finding, Statement

# Instructions of these classes are mostly one of a kind.
_UNSHARED: Final = frozenset(
    {"Debug", "Annotation", "Extension", "Mode-Setting", "Type-Declaration", "Constant-Creation"}
)


class _Verdict(Enum):
    SOUND = auto()
    FAULTY = auto()
    DEPENDS = auto()


class Checker:
    def __init__(self, rules: RuleBook, facts: Facts, index: Index, engine: Engine[Statement]) -> None:
        self.findings: dict[Statement, list[Finding]] = {}
        self.checks_run = 0
        self._rules = rules
        self._facts = facts
        self._index = index
        self._query = engine.query

    def check(self, statement: Statement) -> None:
        self.checks_run += 1
        op, words = statement.op, statement.words
        if op is not None and op.category not in _UNSHARED and not statement.line_starts:
            signature = tuple(map(self._index.stand_ins.get, words, words))
            verdict = self._query(signature, self._judge)
            if verdict is _Verdict.DEPENDS:  # most often on a constant's value, as in an access chain
                constants = self._index.constants
                signature = tuple(
                    [w if w in constants else general for w, general in zip(words, signature, strict=True)]
                )
                verdict = self._query(signature, self._judge)
            if verdict is _Verdict.SOUND:
                if self.findings:
                    self.findings.pop(statement, None)
                return
        if found := self._run_rules(statement, is_signature=False):
            self.findings[statement] = found
        else:
            self.findings.pop(statement, None)

    def _judge(self, signature: tuple[str, ...]) -> _Verdict:
        self.checks_run += 1
        has_result = signature[0][0] == "%"
        op = self._facts.grammar.opcodes[signature[2 if has_result else 0]]
        statement = Statement(signature, op, signature[0] if has_result else None, 0)
        try:
            return _Verdict.FAULTY if self._run_rules(statement, is_signature=True) else _Verdict.SOUND
        except TooSpecific:
            return _Verdict.DEPENDS

    def _run_rules(self, statement: Statement, is_signature: bool) -> list[Finding]:
        try:
            instruction = match(statement, self._facts)
        except TooSpecific:
            raise
        except Exception as error:
            return [_internal_error(statement, "reading", error)]
        context = Context(self._facts, instruction, is_signature)
        _apply(self._rules.for_every_statement, context, instruction)
        if instruction.complete:
            _apply(self._rules.by_opcode.get(instruction.op.name, ()), context, instruction)
        return context.findings


def _apply(rules: Sequence[Rule], context: Context, instruction: Instruction) -> None:
    for rule in rules:
        context.code = rule.code
        try:
            rule.check(context, instruction)
        except Unknown:
            pass
        except TooSpecific:
            raise
        except Exception as error:
            context.findings.append(_internal_error(instruction.statement, f"the `{rule.code}` check of", error))


def _internal_error(statement: Statement, doing: str, error: Exception) -> Finding:
    message = f"spirv-ls failed in {doing} this instruction; please report it: {type(error).__name__}: {error}"
    return Finding(statement, 0, "internal-error", message)
