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
from spirv_ls.syntax.matcher import NO_OPCODE, duplicate_definition, match
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import MOST_RIVALS, Finding, Severity, Statement, Word
from spirv_ls.syntax.wording import quote
from spirv_ls.syntax.words import WordTable

_STATEMENTS_IN_A_STEP: Final = 256


class Encoded(NamedTuple):
    binary: bytes | None  # None if any finding is an error
    findings: list[Finding]


def encode(statements: Sequence[Statement], grammar: Grammar, version: Version) -> Encoded:
    """Statements that were made rather than parsed."""
    table = WordTable(grammar)
    copies = [Statement(each.words, each.op, each.result, each.position) for each in statements]
    return finish(_Encoder(copies, table, Container(version.word), {}, 1).run())


def encoding(source: Source, version: Version, preserve_numeric_ids: bool) -> Steps[Encoded]:
    preserved = _preserved_numbers(source.statements) if preserve_numeric_ids else {}
    container = Container(version.word, bound=max(preserved.values(), default=0) + 1)
    return _Encoder(source.statements, source.table, container, preserved, 1).run()


def encode_into(container: Container, numbers: dict[str, int], source: Source) -> tuple[Encoded, dict[str, int]]:
    """Encode with an existing binary's header and id numbers. Also return the numbers, with those of new names."""
    first_free = max(container.bound, max(numbers.values(), default=0) + 1)
    # Only a damaged header leaves no room above the bound.
    encoder = _Encoder(source.statements, source.table, container, numbers, first_free if first_free < 1 << 31 else 1)
    return finish(encoder.run()), {**numbers, **{word.text: encoder.numbers[word.serial] for word in encoder.new_ids}}


def numbering(preserved: dict[str, int], first_free: int) -> defaultdict[str, int]:
    """An id that is not preserved takes the next free number when it is first looked up."""
    return defaultdict(_free_numbers(first_free, set(preserved.values())), preserved)


def ids_as_encoded(statements: Sequence[Statement]) -> list[str]:
    """In the order in which the encoder first looks them up: a result type goes before its result."""
    words: list[Word] = []
    for statement in statements:
        if statement.op is not None and statement.op.has_type:
            words += statement.terms[3:4]
        words += statement.terms
    return [word.text for word in dict.fromkeys(words) if word.is_id]


class _Encoder:
    """What it knows of a word is in lists, by the word's serial, since an editor's analysis shares the words."""

    def __init__(
        self,
        statements: list[Statement],
        table: WordTable,
        container: Container,
        preserved: dict[str, int],
        first_free: int,
    ) -> None:
        self.grammar = table.grammar
        self._statements = statements
        self._table = table
        self._container = container
        self._version = container.version_in_force
        self._findings: list[Finding] = []
        self._preserved = preserved
        self._next_number = _free_numbers(first_free, set(preserved.values()))
        self._spellings: dict[int, Word] = {}  # of a preserved number, the one that holds its definitions
        # Statements that differ only in their values and labels are matched once.
        self._templates: dict[tuple[Word | None, ...], list[int]] = {}
        self._has_asked_about_value = False
        self._rivals: dict[Word, list[Statement]] = {}
        self._first: list[Statement | None] = []  # definition
        self._is_value: list[bool] = []  # or a label, or the like
        self.numbers: list[int] = []  # -1 until it is first encoded
        self.new_ids: list[Word] = []

    def definitions(self, name: str) -> Sequence[Statement]:
        word = self._main_spelling(self._table.word(name))
        first = self._first[word.serial] if word.serial < len(self._first) else None
        if first is None:
            return []
        self._has_asked_about_value |= self._is_value[self._table.word(name).serial]
        return self._rivals.get(word) or [first]

    def run(self) -> Steps[Encoded]:
        table = self._table
        for statement in self._statements:
            if not statement.terms or statement.op is None:
                table.terms_of(statement)
                table.word(statement.result or "=")
        self._first, self._is_value, self.numbers = [None] * table.count, [False] * table.count, [-1] * table.count
        starts = range(0, len(self._statements), _STATEMENTS_IN_A_STEP)
        batches = [self._statements[start : start + _STATEMENTS_IN_A_STEP] for start in starts]
        for batch in batches:
            self._define_all(batch)
            yield
        words: list[int] = []
        for batch in batches:
            self._append(batch, words)
            yield
        return self._packed(words)

    def _append(self, batch: list[Statement], words: list[int]) -> None:
        numbers = self.numbers
        for statement in batch:
            terms = statement.terms
            for item in self._items_for(statement):
                if item < 0:
                    word = terms[~item]
                    item = numbers[word.serial]
                    if item < 0:
                        item = numbers[word.serial] = self._number_of(word)
                words.append(item)

    def _items_for(self, statement: Statement) -> list[int]:
        """Its binary words, with `~index` for the id at an index of its text."""
        is_value = self._is_value
        key = tuple(None if is_value[word.serial] else word for word in statement.terms)
        items = self._templates.get(key)
        if items is None:
            found, self._has_asked_about_value = len(self._findings), False
            items = self._template(match(statement, self))
            if len(self._findings) == found and not self._has_asked_about_value:
                self._templates[key] = items
        return items

    def _number_of(self, word: Word) -> int:
        if self._preserved and word.text in self._preserved:
            return self._preserved[word.text]
        self.new_ids.append(word)
        return self._next_number()

    def _packed(self, words: list[int]) -> Encoded:
        bound = self._container.bound
        if self.new_ids:
            bound = max(bound, self.numbers[self.new_ids[-1].serial] + 1)  # new numbers only rise
        if bound > LARGEST_ID + 1:
            self._refuse_largest_id()
        if any(finding.severity is Severity.ERROR for finding in self._findings):
            return Encoded(None, self._findings)
        return Encoded(self._container._replace(bound=bound).pack(words), self._findings)

    def _main_spelling(self, word: Word) -> Word:
        number = self._preserved.get(word.text) if self._preserved else None
        return word if number is None else self._spellings.setdefault(number, word)

    def _define_all(self, batch: list[Statement]) -> None:
        for statement in batch:
            if statement.result is None:
                continue
            op = statement.op
            written = statement.terms[0] if op is not None else self._table.word(statement.result)
            if op is not None and not op.declares_type and op.name != "OpExtInstImport":
                self._is_value[written.serial] = True
            word = self._main_spelling(written)
            if (first := self._first[word.serial]) is None:
                self._first[word.serial] = statement
            else:
                self._define_again(statement, self._rivals.setdefault(word, [first]))

    def _define_again(self, statement: Statement, earlier: list[Statement]) -> None:
        """A second value of one name has a place in the binary. A second type or set would make literals ambiguous."""
        op = statement.op
        if op is not None and (op.declares_type or op.name == "OpExtInstImport"):
            first = next((s for s in earlier if s.op is op or (s.op and s.op.declares_type and op.declares_type)), None)
            if first is not None:
                self._findings.append(duplicate_definition(statement, first))
        if len(earlier) < MOST_RIVALS:
            earlier.append(statement)

    def _template(self, instruction: Instruction) -> list[int]:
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


def _items(operands: list[Operand]) -> list[int]:
    items: list[int] = []
    for operand in operands:
        if encoded := operand.encoded:
            items += encoded
        else:
            items.append(~operand.index)
    return items


def _preserved_numbers(statements: list[Statement]) -> dict[str, int]:
    ids = {word for statement in statements for word in statement.terms if word.is_id}
    return {word.text: number for word in ids if (number := id_number(word.text)) is not None}


def _free_numbers(first: int, taken: set[int]) -> Callable[[], int]:
    return filterfalse(taken.__contains__, count(first)).__next__ if taken else count(first).__next__
