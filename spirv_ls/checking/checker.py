"""Runs the rules on a statement, but for those that its shape has passed."""

from __future__ import annotations

from typing import Final

from spirv_ls.checking.context import Context, Rule, RuleBook
from spirv_ls.checking.place import Place
from spirv_ls.checking.shapes import Shape, Shapes
from spirv_ls.engine.index import Index
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Unknown
from spirv_ls.syntax.instruction import Instruction, NeedsStatement
from spirv_ls.syntax.matcher import NO_OPCODE, match
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Finding, Statement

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
        self._place_rules = list(rules.for_every_place)
        self._facts = facts
        self._source = source
        self._engine = facts.engine
        self.shapes = Shapes(source.table, index, facts.engine, self.check)

    def check(self, task: Statement) -> None:
        self.checks_run += 1
        if isinstance(task, Shape):
            self._judge(task)
            return
        if task is WHOLE_MODULE:
            found = self._check_module()
        else:
            shape = self.shapes.find(task) if self.shares else None
            found = [] if shape is not None and shape.is_sound else self._run_rules(task, shape)
            if task.op is not None:
                self._check_place(task, found)
        if found or (self.findings and task in self.findings):
            self.record(task, found)

    def forget(self, statement: Statement) -> None:
        self._engine.forget(statement)
        self.shapes.rely_on(statement, None)
        self.record(statement, [])

    def record(self, task: Statement, found: list[Finding]) -> None:
        before = self.findings.pop(task, [])
        if self.replaced is not None and (before or found):
            self.replaced.setdefault(task, before)
        if found:
            self.findings[task] = found

    def try_out(self, statement: Statement) -> list[Finding]:
        return self._run_rules(statement, None)

    def _check_place(self, statement: Statement, found: list[Finding]) -> None:
        self.place.move_to(statement, found)
        try:
            for rule in self._place_rules:
                rule(self.place)
        except Exception as error:
            found.append(_internal_error(statement, "placing", error))

    def _check_module(self) -> list[Finding]:
        self._facts.engine.read(WHOLE_MODULE)
        if not self._source.statements:
            return []
        instruction = Instruction(self._source.statements[0], NO_OPCODE)
        context = Context(self._facts, instruction)
        _apply(list(self._rules.for_the_module), context, instruction)
        return context.findings

    def _run_rules(self, statement: Statement, shape: Shape | None) -> list[Finding]:
        try:
            instruction = match(statement, self._facts)
        except Exception as error:
            return [_internal_error(statement, "reading", error)]
        context = Context(self._facts, instruction)
        _apply(self._rules_left(instruction, shape), context, instruction)
        return context.findings

    def _rules_left(self, instruction: Instruction, shape: Statement | None) -> list[Rule]:
        left = shape.open_rules if isinstance(shape, Shape) and instruction.complete else None
        return left if left is not None and not instruction.findings else self._rules.rules_for(instruction)

    def _judge(self, shape: Shape) -> None:
        """Whatever goes wrong here goes wrong again on each statement, and is reported there."""
        try:
            instruction = match(shape, self._facts, is_shape=True)
        except Exception:
            instruction = Instruction(shape, NO_OPCODE)
        open_rules: list[Rule] = []
        needs_statement, is_read = False, instruction.complete and not instruction.findings
        context = Context(self._facts, instruction)
        for rule in self._rules_left(instruction, shape.shape) if is_read else []:
            try:
                rule.check(context, instruction)
            except Unknown:
                pass
            except Exception as error:
                open_rules.append(rule)
                needs_statement = needs_statement or isinstance(error, NeedsStatement)
        if shape.settle(open_rules if is_read else None, needs_statement):
            self._engine.pending.update(dict.fromkeys(shape.current_users()))


def _apply(rules: list[Rule], context: Context, instruction: Instruction) -> None:
    for rule in rules:
        context.code = rule.code
        try:
            rule.check(context, instruction)
        except Unknown:
            pass
        except Exception as error:
            context.findings.append(_internal_error(instruction.statement, f"the `{rule.code}` check of", error))


def _internal_error(statement: Statement, doing: str, error: Exception) -> Finding:
    if doing not in _logged:
        import logging  # it would add to the start-up of every command

        _logged.add(doing)
        logging.getLogger(__name__).error("failed in %s an instruction", doing, exc_info=error)
    message = f"spirv-ls failed in {doing} this instruction; please report it: {type(error).__name__}: {error}"
    return Finding(statement, 0, "internal-error", message)
