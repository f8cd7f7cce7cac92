"""The one encoder: statements to a binary module."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count, filterfalse
from typing import Final, NamedTuple

from spirv_ls.binary.container import LARGEST_ID, Container, version_problem
from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.targets import Version
from spirv_ls.steps import Steps, finish
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.literals import id_number
from spirv_ls.syntax.matcher import NO_OPCODE, match
from spirv_ls.syntax.statement import MOST_RIVALS, STAND_IN, Finding, Related, Severity, Statement
from spirv_ls.syntax.wording import quote

_STATEMENTS_IN_A_STEP: Final = 256


class Encoded(NamedTuple):
    binary: bytes | None  # None if any finding is an error
    findings: list[Finding]


def encode(statements: Sequence[Statement], grammar: Grammar, version: Version, preserve_numeric_ids: bool) -> Encoded:
    return finish(encoding(statements, grammar, version, preserve_numeric_ids))


def encoding(
    statements: Sequence[Statement], grammar: Grammar, version: Version, preserve_numeric_ids: bool
) -> Steps[Encoded]:
    preserved = _preserved_numbers(statements) if preserve_numeric_ids else {}
    container = Container(version.word, bound=max(preserved.values(), default=0) + 1)
    return _Encoder(statements, grammar, container, preserved, 1).run()


def encode_into(
    container: Container, numbers: dict[str, int], statements: Sequence[Statement], grammar: Grammar
) -> tuple[Encoded, dict[str, int]]:
    """Encode with an existing binary's header and id numbers. Also return the numbers, with those of new names."""
    first_free = max(container.bound, max(numbers.values(), default=0) + 1)
    # Only a damaged header leaves no room above the bound.
    encoder = _Encoder(statements, grammar, container, numbers, first_free if first_free < 1 << 31 else 1)
    return finish(encoder.run()), dict(encoder.numbers)


def numbering(preserved: dict[str, int], first_free: int) -> defaultdict[str, int]:
    """An id that is not preserved takes the next free number when it is first looked up."""
    return defaultdict(_free_numbers(first_free, set(preserved.values())), preserved)


def ids_as_encoded(statements: Sequence[Statement]) -> list[str]:
    """In the order in which the encoder first looks them up: a result type goes before its result."""
    words: list[str] = []
    for statement in statements:
        if statement.op is not None and statement.op.has_type:
            words += statement.words[3:4]
        words += statement.words
    return [word for word in dict.fromkeys(words) if word[0] == "%"]


class _Encoder:
    def __init__(
        self,
        statements: Sequence[Statement],
        grammar: Grammar,
        container: Container,
        preserved: dict[str, int],
        first_free: int,
    ) -> None:
        self.grammar = grammar
        self._statements = statements
        self._container = container
        self._version = container.version_in_force
        self._findings: list[Finding] = []
        self._preserved = preserved
        self.numbers = numbering(preserved, first_free)
        self._definitions: defaultdict[str | int, list[Statement]] = defaultdict(list)
        self._stand_ins: dict[str, str] = {}
        self._asked_about_stand_in = False

    def definitions(self, name: str) -> Sequence[Statement]:
        self._asked_about_stand_in |= name in self._stand_ins
        return self._definitions.get(self._preserved.get(name, name), ())

    def run(self) -> Steps[Encoded]:
        starts = range(0, len(self._statements), _STATEMENTS_IN_A_STEP)
        batches = [self._statements[start : start + _STATEMENTS_IN_A_STEP] for start in starts]
        for batch in batches:
            for statement in batch:
                if statement.result is not None:
                    self._define(statement.result, statement)
            yield
        words: list[int] = []
        # Statements that differ only in their values and labels are matched once.
        templates: dict[tuple[str, ...], list[int]] = {}
        for batch in batches:
            self._append(batch, templates, words)
            yield
        return self._packed(words)

    def _append(
        self, batch: Sequence[Statement], templates: dict[tuple[str, ...], list[int]], words: list[int]
    ) -> None:
        numbers, stand_in = self.numbers, self._stand_ins.get
        for statement in batch:
            text = statement.words
            pattern = tuple(map(stand_in, text, text))
            template = templates.get(pattern)
            if template is None:
                found, self._asked_about_stand_in = len(self._findings), False
                template = self._template(match(statement, self))
                if len(self._findings) == found and not self._asked_about_stand_in:
                    templates[pattern] = template
            for item in template:
                words.append(item if item >= 0 else numbers[text[~item]])

    def _packed(self, words: list[int]) -> Encoded:
        bound, numbers = self._container.bound, self.numbers
        if len(numbers) > len(self._preserved):
            bound = max(bound, next(reversed(numbers.values())) + 1)  # new numbers only rise
        if bound > LARGEST_ID + 1:
            self._refuse_largest_id()
        if any(finding.severity is Severity.ERROR for finding in self._findings):
            return Encoded(None, self._findings)
        return Encoded(self._container._replace(bound=bound).pack(words), self._findings)

    def _define(self, name: str, statement: Statement) -> None:
        earlier, op = self._definitions[self._preserved.get(name, name)], statement.op
        if op is not None and not op.declares_type and op.name != "OpExtInstImport":
            self._stand_ins[name] = STAND_IN
        elif op is not None and earlier:
            # A second value of one name has a place in the binary. A second type or set would make literals ambiguous.
            first = next((s for s in earlier if s.op is op or (s.op and s.op.declares_type and op.declares_type)), None)
            if first is not None:
                self._findings.append(duplicate_definition(statement, first))
        if len(earlier) < MOST_RIVALS:
            earlier.append(statement)

    def _template(self, instruction: Instruction) -> list[int]:
        """The instruction's words, with `~index` for the id that is the statement's word at `index`."""
        self._findings += instruction.findings
        op, statement = instruction.op, instruction.statement
        raw = _items(instruction.raw)
        if op is NO_OPCODE:
            return raw
        if message := version_problem(op, self._version):
            self._findings.append(Finding(statement, statement.opcode_index, "version-too-old", message))
        items = _items(instruction.written)
        if op.has_result:
            items.insert(op.has_type, ~0)
        return [len(items) + 1 << 16 | op.number, *items, *raw]

    def _refuse_largest_id(self) -> None:
        for statement in self._statements:
            for index, word in enumerate(statement.words):
                if self._preserved.get(word, 0) > LARGEST_ID:
                    message = f"{quote(word)} cannot keep its number: the largest id is {LARGEST_ID}"
                    self._findings.append(Finding(statement, index, "invalid-id", message))
                    return


def duplicate_definition(statement: Statement, first: Statement) -> Finding:
    related = (Related(first, 0, "it is first defined here"),)
    return Finding(statement, 0, "duplicate-id", f"{quote(statement.words[0])} is already defined", related=related)


def _items(operands: list[Operand]) -> list[int]:
    return [item for operand in operands for item in operand.encoded or (~operand.index,)]


def _preserved_numbers(statements: Sequence[Statement]) -> dict[str, int]:
    names = {word for statement in statements for word in statement.words if word[0] == "%"}
    return {name: number for name in names if (number := id_number(name)) is not None}


def _free_numbers(first: int, taken: set[int]) -> Callable[[], int]:
    return filterfalse(taken.__contains__, count(first)).__next__ if taken else count(first).__next__
