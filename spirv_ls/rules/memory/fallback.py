"""Limits that hold for nearly every opcode speak only when the opcode's own rules have nothing to say."""

from __future__ import annotations

from contextlib import suppress

from spirv_ls.analysis.context import Context
from spirv_ls.analysis.types import Unknown
from spirv_ls.rules.registry import RULES
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Severity


def is_otherwise_sound(cx: Context, inst: Instruction) -> bool:
    """Ask only when about to report, since it runs the opcode's rules an extra time."""
    cx.statement  # noqa: B018 - a fault is reported on the statement itself, never on its signature
    trial = Context(cx.facts, inst, is_signature=False)
    for own in RULES.by_opcode.get(inst.op.name, ()):
        with suppress(Unknown):
            own.check(trial, inst)
    return all(found.severity is not Severity.ERROR for found in (*cx.findings, *trial.findings))
