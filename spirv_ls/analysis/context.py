"""What a rule sees of the module, and how it reports."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, NoReturn

from spirv_ls.analysis.facts import Facts, TooSpecific
from spirv_ls.analysis.types import Type, Unknown
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import STAND_IN, Finding, Related, Severity, Statement
from spirv_ls.syntax.wording import quote


class Rule(NamedTuple):
    code: str
    check: Callable[[Context, Instruction], None]


class RuleBook(NamedTuple):
    for_every_statement: Sequence[Rule]  # run on broken ones too
    by_opcode: Mapping[str, Sequence[Rule]]  # run when every operand is sound


class Context:
    """A rule reads the module only through this, so it needs no thought about what an edit invalidates."""

    def __init__(self, facts: Facts, instruction: Instruction, is_signature: bool) -> None:
        self.facts = facts
        self.code = ""
        self.findings = list(instruction.findings)
        self._instruction = instruction
        self._is_signature = is_signature

    @property
    def statement(self) -> Statement:
        """The statement itself, for questions about where it is."""
        if self._is_signature:
            raise TooSpecific
        return self._instruction.statement

    def type_of(self, operand: Operand) -> Type:
        """The type of an operand that must be a value. Where there is none, the rule ends."""
        found = self.facts.type_of(operand.text)
        if found is None:
            definition = self.facts.definition(operand.text)
            op = definition.op if definition is not None else None
            if op is not None and (not op.has_type or op.name == "OpFunction"):
                message = f"`{self._instruction.name}` needs a value here, but {self.describe(operand)}"
                self.error(operand, message, code="not-a-value")
            raise Unknown
        return found

    def type_named(self, operand: Operand) -> Type:
        """The type that an operand must name. Where there is none, the rule ends."""
        found = self.facts.type_named(operand.text)
        if found is None:
            definition = self.facts.definition(operand.text)
            if definition is not None and definition.op is not None and not definition.op.declares_type:
                message = f"`{self._instruction.name}` needs a type here, but {self.describe(operand)}"
                self.error(operand, message, code="not-a-type")
            raise Unknown
        return found

    @property
    def result_type(self) -> Type:
        return self.type_named(self._instruction.result_type)

    def describe(self, operand: Operand) -> str:
        """Such as "`%a` is a label"."""
        opcode = self.facts.opcode_of(operand.text) or ""
        if found := self.facts.type_named(operand.text):
            what = f"the type `{found}`"
        elif found := self.facts.type_of(operand.text):
            what = f"a {'variable' if 'Variable' in opcode else 'value'} of type `{found}`"
        else:
            what = {"OpLabel": "a label", "OpFunction": "a function"}.get(opcode, f"an `{opcode}`")
        return f"{quote(operand.text)} is {what}"

    def error(self, at: Operand | int | None, message: str, *related: Related, code: str = "") -> None:
        """Report at an operand, at a word's index, or with None at the opcode."""
        self._report(at, code or self.code, message, Severity.ERROR, related)

    def warning(self, at: Operand | int | None, message: str, *related: Related) -> None:
        self._report(at, self.code, message, Severity.WARNING, related)

    def fail(self, at: Operand | int | None, message: str, *related: Related) -> NoReturn:
        """Report an error and end the rule."""
        self.error(at, message, *related)
        raise Unknown

    def mismatch(self, operand: Operand, wanted: str, wanted_type: Type | None = None) -> None:
        """Report that an operand, or the result type, is not of the type that the instruction needs."""
        is_result = self._instruction.op.has_type and operand is self._instruction.result_type
        found = self.type_named(operand) if is_result else self.type_of(operand)
        shown = f"`{found}`"
        if wanted_type is not None and str(wanted_type) == str(found):
            shown = f"{quote(found.name)}, a different declaration from {quote(wanted_type.name)}"
        subject = "its result type" if is_result else quote(operand.text)
        self.error(
            operand, f"`{self._instruction.name}` needs {wanted}, but {subject} is {shown}", *self.defined(operand)
        )

    def defined(self, operand: Operand) -> tuple[Related, ...]:
        """A pointer to where an operand is defined."""
        if operand.text.startswith(STAND_IN):
            return ()
        definition = self.facts.definition(operand.text)
        return (Related(definition, 0, f"{quote(operand.text)} is defined here"),) if definition else ()

    def _report(
        self, at: Operand | int | None, code: str, message: str, severity: Severity, related: tuple[Related, ...]
    ) -> None:
        statement = self._instruction.statement
        word = statement.opcode_index if at is None else at if isinstance(at, int) else at.index
        # One mistake gives one finding: the first said about a word, and none that only repeats a message.
        if not any(
            found.severity <= severity and (found.word == word or found.message == message)
            for found in self.findings[-64:]
        ):
            self.findings.append(Finding(statement, word, code, message, severity, related))
