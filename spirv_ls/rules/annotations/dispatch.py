"""Registers checks by the name of a decoration, so that they also run on the targets of a decoration group."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import Decoration
from spirv_ls.model.types import Unknown
from spirv_ls.syntax.instruction import Operand

DecorationCheck = Callable[[Context, Operand, Decoration], None]
_checks: dict[str, list[tuple[str, DecorationCheck]]] = {}
ON_ID = "OpDecorate OpDecorateId OpDecorateString"
ON_MEMBER = "OpMemberDecorate OpMemberDecorateIdEXT OpMemberDecorateString"


def decoration_rule(code: str, names: str) -> Callable[[DecorationCheck], DecorationCheck]:
    """Run a check on each id that one of these decorates, directly or through a group, if it is of the right kind."""

    def register(check: DecorationCheck) -> DecorationCheck:
        for name in names.split():
            _checks.setdefault(name, []).append((code, check))
        return check

    return register


def run_decoration_rules(cx: Context, target: Operand, applied: Decoration) -> None:
    for cx.code, check in _checks.get(applied.name, ()):
        with suppress(Unknown):
            check(cx, target, applied)
