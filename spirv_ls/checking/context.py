"""What a rule sees of the module, and how it reports."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NoReturn

from spirv_ls.checking.place import Place
from spirv_ls.model.entry_points import EntryPoint, entry_points_around
from spirv_ls.model.environment import has_option, vulkan_release
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Type, Unknown
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction, Operand, TooSpecific
from spirv_ls.syntax.statement import Finding, Related, Remedy, Severity, Statement
from spirv_ls.syntax.wording import quote


class Rule:
    def __init__(
        self,
        code: str,
        check: Callable[[Context, Instruction], None],
        concerns: Callable[[Opcode], bool] | None = None,
        naming: Collection[str] = (),
    ) -> None:
        self.code = code
        self.check = check
        self.concerns = concerns  # for a general rule; None for every opcode
        self.naming = naming  # for an opcode's rule: what the first enumerant must be, if that matters


class RuleBook:
    def __init__(
        self,
        for_every_statement: Sequence[Rule],
        by_opcode: Mapping[str, Sequence[Rule]],
        for_the_module: Sequence[Rule],
        for_every_place: Sequence[Callable[[Place], None]],
    ) -> None:
        self.for_every_statement = for_every_statement  # run on broken ones too
        self.by_opcode = by_opcode  # run when every operand is sound
        self.for_the_module = for_the_module  # run once, with the first statement
        self.for_every_place = for_every_place
        self._chosen: dict[tuple[Opcode, str | None], list[Rule]] = {}

    def rules_for(self, instruction: Instruction) -> list[Rule]:
        """The general rules that concern it, then its own."""
        op = instruction.op
        key = (op, _first_enumerant(instruction) if instruction.complete else None)
        chosen = self._chosen.get(key)
        if chosen is None:
            general = [rule for rule in self.for_every_statement if rule.concerns is None or rule.concerns(op)]
            chosen = self._chosen[key] = general + (self.own_rules(instruction) if instruction.complete else [])
        return chosen

    def own_rules(self, instruction: Instruction) -> list[Rule]:
        name = _first_enumerant(instruction)
        return [rule for rule in self.by_opcode.get(instruction.op.name, ()) if not rule.naming or name in rule.naming]


def _first_enumerant(instruction: Instruction) -> str:
    for operand in instruction.written:
        if operand.enumerants:
            return operand.name
    return ""


At = Operand | int | Related | None


class Context:
    """A rule reads the module only through this, so it needs no thought about what an edit invalidates."""

    def __init__(self, facts: Facts, instruction: Instruction) -> None:
        self.facts = facts
        self.code = ""
        self.findings = list(instruction.findings)
        self._instruction = instruction
        self._vuid: str | None = None
        self._severity = Severity.ERROR

    @property
    def statement(self) -> Statement:
        """The statement itself, for questions about where it is."""
        return self._instruction.statement

    @property
    def entry_points(self) -> tuple[EntryPoint, ...]:
        """Those that reach this statement."""
        return entry_points_around(self.facts, self.statement)

    @property
    def vulkan(self) -> bool:
        """Whether Vulkan's rules are in force. It may be only assumed, so it must never cause a plain error."""
        return vulkan_release(self.facts) is not None

    def target_is(self, family: str) -> bool:
        """Whether a target such as "opencl", "opencl1.2" or "vulkan" was really set."""
        return (self.facts.settings.target or "").startswith(family)

    def has_option(self, option: str) -> bool:
        return has_option(self.facts.settings, option)

    def version_advice(self, older: Version) -> str:
        """The end of a message about something that an older version allows, if the version was only assumed."""
        settings = self.facts.settings
        advice = f"; with no version given, {settings.version} is assumed: start the file with `; Version: {older}`"
        return advice if settings.version_is_assumed else ""

    def version_remedy(self, older: Version) -> Remedy | None:
        """What goes with `version_advice`."""
        return Remedy(version=older) if self.facts.settings.version_is_assumed else None

    @contextmanager
    def under_vulkan(self, vuid: str = "") -> Iterator[None]:
        """What is reported inside breaks a Vulkan rule, such as "StandaloneSpirv-None-04633", and cannot end the rule.

        That is an error with a Vulkan target, a warning where Vulkan is assumed, and otherwise nothing.
        """
        outer, self._vuid = self._vuid, vuid
        try:
            with suppress(Unknown):
                yield
        finally:
            self._vuid = outer

    @contextmanager
    def as_warnings(self) -> Iterator[None]:
        """For the table in `rules/quirks.py` alone. An operand that is no value, or no type, stays an error."""
        outer, self._severity = self._severity, Severity.WARNING
        try:
            with suppress(Unknown):
                yield
        finally:
            self._severity = outer

    def vulkan_error(
        self, at: At, vuid: str, message: str, *related: Related, code: str = "", remedy: Remedy | None = None
    ) -> None:
        with self.under_vulkan(vuid):
            self.error(at, message, *related, code=code, remedy=remedy)

    def type_of(self, operand: Operand) -> Type:
        """The type of an operand that must be a value. Where there is none, the rule ends."""
        found = self.facts.type_of(operand)
        if found is None:
            definition = self.facts.definition(operand.text)
            op = definition.op if definition is not None else None
            if op is not None and (not op.has_type or op.name == "OpFunction"):
                message = f"`{self._instruction.name}` needs a value here, but {self.describe(operand)}"
                self._report(operand, "not-a-value", message, Severity.ERROR, (), None)
            raise Unknown
        return found

    def type_named(self, operand: Operand) -> Type:
        """The type that an operand must name. Where there is none, the rule ends."""
        found = self.facts.type_named(operand)
        if found is None:
            definition = self.facts.definition(operand.text)
            if definition is not None and definition.op is not None and not definition.op.declares_type:
                message = f"`{self._instruction.name}` needs a type here, but {self.describe(operand)}"
                self._report(operand, "not-a-type", message, Severity.ERROR, (), None)
            raise Unknown
        return found

    @property
    def result_type(self) -> Type:
        return self.type_named(self._instruction.result_type)

    def describe(self, operand: Operand) -> str:
        """Such as "`%a` is a label"."""
        opcode = self.facts.opcode_of(operand) or ""
        if found := self.facts.type_named(operand):
            what = f"the type `{found}`"
        elif found := self.facts.type_of(operand):
            what = f"a {'variable' if 'Variable' in opcode else 'value'} of type `{found}`"
        else:
            what = {"OpLabel": "a label", "OpFunction": "a function"}.get(opcode, f"an `{opcode}`")
        return f"{quote(operand.text)} is {what}"

    def error(self, at: At, message: str, *related: Related, code: str = "", remedy: Remedy | None = None) -> None:
        """Report at an operand, at a word's index, with None at the opcode, or at a word of another statement."""
        self._report(at, code or self.code, message, self._severity, related, remedy)

    def fade(self, first: Statement, last: Statement, message: str) -> None:
        """Hint that a stretch of statements has no effect."""
        self.findings.append(Finding(first, 0, self.code, message, Severity.HINT, through=last))

    def fail(self, at: At, message: str, *related: Related, code: str = "", remedy: Remedy | None = None) -> NoReturn:
        """Report an error and end the rule."""
        self.error(at, message, *related, code=code, remedy=remedy)
        raise Unknown

    def mismatch(
        self, operand: Operand, wanted: str, wanted_type: Type | None = None, remedy: Remedy | None = None
    ) -> None:
        """Report that an operand, or the result type, is not of the type that the instruction needs."""
        is_result = self._instruction.op.has_type and operand is self._instruction.result_type
        found = self.type_named(operand) if is_result else self.type_of(operand)
        shown = f"`{found}`"
        if wanted_type is not None and str(wanted_type) == str(found):
            shown = f"{quote(found.name)}, a different declaration from {quote(wanted_type.name)}"
        subject = "its result type" if is_result else quote(operand.text)
        if is_result and wanted_type is not None:
            remedy = Remedy(word=wanted_type.name)
        message = f"`{self._instruction.name}` needs {wanted}, but {subject} is {shown}"
        self.error(operand, message, *self.defined(operand), remedy=remedy)

    def defined(self, operand: Operand) -> tuple[Related, ...]:
        """A pointer to where an operand is defined."""
        if operand.stands_for is not None:
            return ()
        definition = self.facts.definition(operand.text)
        return (Related(definition, 0, f"{quote(operand.text)} is defined here"),) if definition else ()

    def _report(
        self, at: At, code: str, message: str, severity: Severity, related: tuple[Related, ...], remedy: Remedy | None
    ) -> None:
        if self._vuid is not None:
            if not self.vulkan:
                return
            reference = f" (VUID-{self._vuid})" if self._vuid else ""
            if self.facts.settings.target is None:
                message, severity = f"Vulkan rejects this: {message}", Severity.WARNING
            message += reference
        if self._instruction.is_shape:
            raise TooSpecific  # each statement of the shape gets a finding of its own
        if isinstance(at, Related):
            statement, word = at.statement, at.word
        else:
            statement = self._instruction.statement
            word = (
                min(statement.opcode_index, len(statement.words) - 1)
                if at is None
                else at
                if isinstance(at, int)
                else at.index
            )
        # One mistake gives one finding: the first said about a word, and none that only repeats a message.
        for found in self.findings[-64:]:
            is_same = found.word == word or found.message == message
            if is_same and found.statement is statement and found.severity <= severity:
                return
        self.findings.append(Finding(statement, word, code, message, severity, related, remedy=remedy))
