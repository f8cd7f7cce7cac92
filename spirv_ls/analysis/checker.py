"""Runs the rules on a statement, or finds that one just like it has passed them.

Modules repeat a few shapes, such as "OpFAdd of two %float values", thousands of times. A statement's shape is its words
with each value replaced by its type, and all labels alike. The rules judge a shape once, as a query, so an edit to a
type that everything uses reruns the few shapes and wakes statements only if a verdict changes.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from spirv_ls.analysis.context import Context, Rule, RuleBook
from spirv_ls.analysis.decorations import is_decorated_again
from spirv_ls.analysis.facts import Facts
from spirv_ls.analysis.index import Index
from spirv_ls.analysis.place import Place
from spirv_ls.analysis.types import Unknown
from spirv_ls.syntax.instruction import Instruction, TooSpecific
from spirv_ls.syntax.matcher import NO_OPCODE, match
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Finding, Statement

# Instructions of these classes are mostly one of a kind.
_UNSHARED: Final = frozenset({"Debug", "Annotation", "Mode-Setting", "Type-Declaration", "Constant-Creation"})
# But compilers put these on thousands of values.
_COMMON_DECORATIONS: Final = frozenset(
    {"RelaxedPrecision", "NoContraction", "NonUniform", "FPFastMathMode", "Alignment", "FuncParamAttr"}
)
_PLAIN_STRING: Final = re.compile(r'"[ !#-\[\]-~]{0,1000}"').fullmatch
_logged: Final[set[str]] = set()  # what has failed


# The task of the rules about the module as a whole, and the key of its first statement.
WHOLE_MODULE: Final = Statement(("",), None, None, 0)


class Checker:
    def __init__(self, rules: RuleBook, facts: Facts, index: Index, source: Source, shares: bool = True) -> None:
        """Without `shares`, the rules run on every statement itself. They must find the same either way."""
        self.shares = shares
        self.findings: dict[Statement, list[Finding]] = {}  # by the task that found them
        # If set, this gathers the tasks whose findings change, each with those that it had before.
        self.replaced: dict[Statement, list[Finding]] | None = None
        self.checks_run = 0
        self.place = Place(facts, index, source)
        self._rules = rules
        self._facts = facts
        self._source = source
        self._index = index
        self._query = facts.engine.query

    def check(self, statement: Statement) -> None:
        self.checks_run += 1
        if statement is WHOLE_MODULE:
            found = self._check_module()
        else:
            found = [] if self.shares and self._has_sound_shape(statement) else self._run_rules(statement)
            if statement.op is not None:
                self._check_place(statement, found)
        if found or statement in self.findings:
            self.record(statement, found)

    def record(self, task: Statement, found: list[Finding]) -> None:
        before = self.findings.pop(task, [])
        if self.replaced is not None and (before or found):
            self.replaced.setdefault(task, before)
        if found:
            self.findings[task] = found

    def try_out(self, statement: Statement) -> list[Finding]:
        return self._run_rules(statement)

    def _has_sound_shape(self, statement: Statement) -> bool:
        op, words = statement.op, statement.words
        if op is None or statement.line_starts:
            return False
        if op.name == "OpName" and len(words) == 3 and _PLAIN_STRING(words[2]):
            words = (words[0], words[1], '""')
        elif op.name == "OpDecorate":
            if len(words) < 3 or words[2] not in _COMMON_DECORATIONS or not self._is_sole_decoration(words[1]):
                return False
        elif op.category in _UNSHARED or op.name == "OpFunction":
            return False
        elif op.name == "OpVariable" and len(words) > 4 and words[4] != "Function":
            return False  # a global variable is judged with its decorations and its entry points
        if op.category == "Extension" and not op.has_type:
            return False
        stand_ins = self._index.stand_ins
        if statement.result is not None and statement.result not in stand_ins:
            return False  # it is defined twice, or is no value
        shape = tuple(map(stand_ins.get, words, words))
        if self._query(shape, self._is_sound):
            return True
        if op.category == "Extension":  # debug information asks what each operand is
            return self._query(shape[:1] + words[1:], self._is_sound)
        constants = self._index.constants  # their values may matter, as in an access chain
        shape = tuple([word if word in constants else general for word, general in zip(words, shape, strict=True)])
        return self._query(shape, self._is_sound)

    def _is_sole_decoration(self, target: str) -> bool:
        """Only an id's one decoration is shared, since a shape cannot conflict with others."""
        try:
            return not is_decorated_again(self._facts, target, None)
        except Unknown:  # the module is still being built
            return False

    def _check_place(self, statement: Statement, found: list[Finding]) -> None:
        self.place.move_to(statement, found)
        try:
            for rule in self._rules.for_every_place:
                rule(self.place)
        except Exception as error:
            found.append(_internal_error(statement, "placing", error))

    def _check_module(self) -> list[Finding]:
        self._facts.engine.read(WHOLE_MODULE)
        if not self._source.statements:
            return []
        instruction = Instruction(self._source.statements[0], NO_OPCODE)
        context = Context(self._facts, instruction)
        _apply(self._rules.for_the_module, context, instruction)
        return context.findings

    def _is_sound(self, shape: tuple[str, ...]) -> bool:
        """False too if the rules cannot tell without knowing which statement it is."""
        self.checks_run += 1
        has_result = shape[0][0] == "%"
        op = self._facts.grammar.opcodes[shape[2 if has_result else 0]]
        try:
            return not self._run_rules(Statement(shape, op, shape[0] if has_result else None, 0), is_shape=True)
        except TooSpecific:
            return False

    def _run_rules(self, statement: Statement, is_shape: bool = False) -> list[Finding]:
        try:
            instruction = match(statement, self._facts, is_shape)
        except TooSpecific:
            raise
        except Exception as error:
            return [_internal_error(statement, "reading", error)]
        context = Context(self._facts, instruction)
        _apply(self._rules.rules_for(instruction), context, instruction)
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
    if doing not in _logged:
        import logging  # it would add to the start-up of every command

        _logged.add(doing)
        logging.getLogger(__name__).error("failed in %s an instruction", doing, exc_info=error)
    message = f"spirv-ls failed in {doing} this instruction; please report it: {type(error).__name__}: {error}"
    return Finding(statement, 0, "internal-error", message)
