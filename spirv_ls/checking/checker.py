"""Runs the rules on a statement, or finds that one just like it has passed them.

Modules repeat a few shapes, such as "OpFAdd of two %float values", thousands of times. A statement's shape is its words
with each value replaced by its type, and all labels alike. The rules judge a shape once, as a query, so an edit to a
type that everything uses reruns the few shapes and wakes statements only if a verdict changes.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from spirv_ls.checking.context import Context, Rule, RuleBook
from spirv_ls.checking.place import Place
from spirv_ls.engine.index import Index
from spirv_ls.model.decorations import is_decorated_again
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Unknown
from spirv_ls.syntax.instruction import Instruction, TooSpecific
from spirv_ls.syntax.matcher import NO_OPCODE, match
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Finding, Statement, Word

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
        self._table = source.table
        self._any_name = source.table.word('""')
        self._engine = facts.engine
        self._judge = self._is_sound  # bound once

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
        op, terms = statement.op, self._table.terms_of(statement)
        if op is None or statement.line_starts or (op.has_result and terms[0].general is terms[0]):
            return False  # that result is defined twice, or is no value
        if op.category in _UNSHARED:
            if op.name == "OpName" and len(terms) == 3 and _PLAIN_STRING(terms[2].text):
                terms = (terms[0], terms[1], self._any_name)
            elif not (op.name == "OpDecorate" and len(terms) > 2 and self._is_shared_decoration(terms[1], terms[2])):
                return False
        elif op.name == "OpVariable" and len(terms) > 4 and terms[4].text != "Function":
            return False  # a global variable is judged with its decorations and its entry points
        elif op.category == "Extension" and not op.has_type:
            return False
        if self._is_known_sound(tuple([word.general for word in terms])):
            return True
        if op.category == "Extension":  # debug information asks what each operand is
            return self._is_known_sound((terms[0].general, *terms[1:]))
        # The values of constants may matter, as in an access chain.
        return self._is_known_sound(tuple([word if word.names_constant else word.general for word in terms]))

    def _is_known_sound(self, shape: tuple[Word, ...]) -> bool:
        return self._engine.query(shape, self._judge)

    def _is_shared_decoration(self, target: Word, decoration: Word) -> bool:
        """Only an id's one decoration is shared, since a shape cannot conflict with others."""
        try:
            return decoration.text in _COMMON_DECORATIONS and not is_decorated_again(self._facts, target.text, None)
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

    def _is_sound(self, shape: tuple[Word, ...]) -> bool:
        """False too if the rules cannot tell without knowing which statement it is."""
        self.checks_run += 1
        result = shape[0].text if shape[0].is_id else None
        statement = Statement((), shape[2 if result else 0].op, result, 0, terms=shape)
        try:
            return not self._run_rules(statement, is_shape=True)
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
