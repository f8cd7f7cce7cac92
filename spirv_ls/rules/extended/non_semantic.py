"""A module must mean the same with its non-semantic instructions removed, so nothing else uses their results."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.facts import Facts
from spirv_ls.model.imports import import_named, import_of
from spirv_ls.rules.framework.registry import rule
from spirv_ls.spec.opcodes import EXTENDED_OPCODES
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, Statement
from spirv_ls.syntax.wording import quote


@rule("non-semantic-use", EXTENDED_OPCODES)
def result_is_unused(cx: Context, inst: Instruction) -> None:
    """A `void` result is already refused wherever it is used. Other results are rare, so their users can be walked."""
    imported = import_named(cx.facts, inst.written[1].text)
    if imported is None or not imported.non_semantic or cx.result_type.is_void:
        return
    name = cx.statement.name
    defined = Related(cx.statement, 0, f"{quote(name)} is defined here")
    for user in cx.facts.users(name):
        if user.position > cx.statement.position and _is_semantic(cx.facts, user):
            message = f"{quote(name)} comes from a non-semantic instruction, so only other such instructions can use it"
            cx.error(Related(user, user.words.index(name), ""), message, defined)


def _is_semantic(facts: Facts, statement: Statement) -> bool:
    if statement.op is None or statement.op.name not in EXTENDED_OPCODES:
        return statement.op is not None
    imported = import_of(facts, statement)
    return imported is not None and not imported.non_semantic
