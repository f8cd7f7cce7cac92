"""Wording that messages share, and whether a fault is this rule's to report."""

from contextlib import suppress

from spirv_ls.checking.context import At, Context
from spirv_ls.model.types import Unknown
from spirv_ls.rules.framework.registry import RULES
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, Remedy, Severity, Statement
from spirv_ls.syntax.wording import one_of, quote, with_article


def a_or_an(name: str) -> str:
    """A name in backticks, after its article."""
    return with_article(name).removesuffix(name) + quote(name)


def cited(cx: Context, vuid: str) -> str:
    """Ends the message of a rule that holds for every target, and that Vulkan gives a number to."""
    return f" (VUID-{vuid})" if vuid and cx.target_is("vulkan") else ""


def defined_here(definition: Statement) -> Related:
    return Related(definition, 0, f"{quote(definition.name)} is defined here")


def need_capability(cx: Context, at: At, what: str, *capabilities: str) -> None:
    if not cx.facts.has_capability(*capabilities):
        message = f"{what} needs the capability {one_of(capabilities)}"
        cx.error(at, message, code="missing-capability", remedy=Remedy(capabilities=capabilities))


def is_otherwise_sound(cx: Context, inst: Instruction) -> bool:
    """A limit on nearly every opcode speaks only when the opcode's own rules have nothing to say.

    Ask only when about to report, since it runs those rules an extra time.
    """
    trial = Context(cx.facts, inst)
    for own in RULES.own_rules(inst):
        with suppress(Unknown):
            own.check(trial, inst)
    return all(found.severity is not Severity.ERROR for found in (*cx.findings, *trial.findings))
