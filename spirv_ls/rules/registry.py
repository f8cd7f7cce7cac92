"""Where rules are registered."""

from __future__ import annotations

from collections.abc import Callable

from spirv_ls.analysis.context import Context, Rule, RuleBook
from spirv_ls.syntax.instruction import Instruction

Check = Callable[[Context, Instruction], None]

_for_every_statement: list[Rule] = []
_by_opcode: dict[str, list[Rule]] = {}
RULES = RuleBook(_for_every_statement, _by_opcode)


def rule(code: str, opcodes: str) -> Callable[[Check], Check]:
    """Run a check on each instruction with one of these opcodes (main names, space-separated) and sound operands."""

    def register(check: Check) -> Check:
        for opcode in opcodes.split():
            _by_opcode.setdefault(opcode, []).append(Rule(code, check))
        return check

    return register


def general_rule(code: str) -> Callable[[Check], Check]:
    """Run a check on every statement, with as many operands as could be read."""

    def register(check: Check) -> Check:
        _for_every_statement.append(Rule(code, check))
        return check

    return register
