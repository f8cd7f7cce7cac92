"""The one operand matcher: checking, completion and the encoder all read a statement through it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Final, Protocol, TypeVar

from spirv_ls.spec.grammar import SET_FILES, Grammar
from spirv_ls.spec.model import ALWAYS, Enumerant, Form, InstructionSet, Opcode, Slot
from spirv_ls.spec.numbers import F32, I32, U16, U32, Float, Integer, NumberType, float_type
from spirv_ls.syntax.floats import HEX_WITHOUT_DIGITS, parse_float
from spirv_ls.syntax.heads import bad_id, broken_head, broken_word, stray_line
from spirv_ls.syntax.instruction import UNCHECKED_ID, UNCHECKED_LITERAL, Instruction, Operand, TooSpecific
from spirv_ls.syntax.literals import LiteralError, number_words, parse_integer, parse_string, string_words
from spirv_ls.syntax.statement import ANY_NUMBER, ANY_STRING, MOST_RIVALS, Finding, Related, Remedy, Severity, Statement
from spirv_ls.syntax.terminals import ID, UNCLOSED, first_misfit
from spirv_ls.syntax.wording import did_you_mean, kind_title, one_of, plural, quote, slot_title, suggest, with_article

MOST_WORDS: Final = 0xFFFF
# The opcode of an instruction whose statement has none: it is broken, or made of raw words.
NO_OPCODE: Final = Opcode("", 0, "", (), ALWAYS)

_MOST_STRAY_LINES: Final = 1000
_TERMINAL_NAMES: Final = {"OPEN": "`(`", "COMMA": "`,`", "CLOSE": "`)`", "BARE": "a number"}
_ID_FORM: Final = (Form.ID,)
_STOOD_IN_FOR: Final[dict[str, tuple[Form, ...]]] = {
    ANY_STRING: (Form.STRING,),
    ANY_NUMBER: (Form.INTEGER, Form.CONSTANT),
}
_number_types: Final[dict[tuple[Opcode, tuple[str, ...]], NumberType]] = {}  # by the words that declare them
_Named = TypeVar("_Named", Enumerant, Opcode)
_OPERAND_START: Final = re.compile(r'[%"!0-9.+,()-]')


class Scope(Protocol):
    """What the matcher must know beyond the statement: some literals and names are read by an earlier id."""

    @property
    def grammar(self) -> Grammar: ...

    def definitions(self, name: str) -> Sequence[Statement]:
        """In the order of the text."""


def match(statement: Statement, scope: Scope, is_shape: bool = False) -> Instruction:
    return _Matcher(statement, scope, is_shape).run()


def number_type(declaration: Instruction) -> NumberType | None:
    """What a sound OpTypeInt or OpTypeFloat declares, if it can have literals."""
    words = [word for operand in declaration.written for word in operand.encoded]
    if declaration.op.name == "OpTypeInt" and len(words) == 2:
        return Integer(words[0], words[1] != 0) if words[0] <= 64 else None
    if declaration.op.name == "OpTypeFloat" and words:
        return float_type(words[0], words[1] if len(words) > 1 else None)
    return None


def imported_set(statement: Statement, grammar: Grammar) -> InstructionSet | None:
    try:
        return grammar.instruction_set(parse_string(statement.words[3]))
    except (IndexError, LiteralError):
        return None


class _Mismatch(Exception):
    """Ends the matching. It has no finding when the fault is in, and is reported at, another statement."""

    def __init__(self, finding: Finding | None) -> None:
        self.finding = finding


class _Matcher:
    def __init__(self, statement: Statement, scope: Scope, is_shape: bool) -> None:
        self._statement = statement
        self._words = statement.words
        self._scope = scope
        self._instruction = Instruction(statement, statement.op or NO_OPCODE, is_shape)
        self._at = 0
        self._case_type: NumberType | None = None

    def run(self) -> Instruction:
        instruction, op = self._instruction, self._statement.op
        try:
            if op is not None:
                self._at = 3 if op.has_result else 1
                self._operands(op)
            elif self._statement.opcode_index == 0 and self._words[0] == "OpUnknown":
                self._unknown_instruction()
            elif self._statement.opcode_index or self._words[0][0] != "!":
                self._at = self._statement.opcode_index
                raise _Mismatch(broken_head(self._statement, self._scope.grammar))
            if self._at < len(self._words):
                self._tail()
        except _Mismatch as mismatch:
            if mismatch.finding is not None:
                instruction.findings.append(mismatch.finding)
            self._later_lines()
        return instruction

    def _fail(self, code: str, message: str, index: int | None = None) -> _Mismatch:
        if index is None:
            index = self._at
            if finding := broken_word(self._statement, index):
                return _Mismatch(finding)
        return _Mismatch(Finding(self._statement, index, code, message))

    def _note(self, code: str, message: str, severity: Severity, remedy: Remedy | None = None) -> None:
        self._instruction.findings.append(Finding(self._statement, self._at, code, message, severity, remedy=remedy))

    # The operands of a known opcode

    def _operands(self, op: Opcode) -> None:
        instruction, words, line_starts = self._instruction, self._words, self._statement.line_starts
        expected = instruction.expected = op.slots_last_first.copy()
        checked = True
        while expected and self._at < len(words):
            slot, word = expected[-1], words[self._at]
            if word[0] == "!":
                if slot.kind.form is Form.EXTENDED_INSTRUCTION:
                    self._instruction_set()
                self._unchecked(instruction.written, len(words))
                checked = False
                expected.clear()
            elif line_starts and self._statement.starts_line(self._at) and self._is_stray(slot):
                break
            elif slot.kind.form is Form.PAIR:
                expected += slot.kind.parts[::-1]
            else:
                if not slot.repeats:
                    expected.pop()
                instruction.written.append(self._operand(slot, word))
                self._at += 1
        if expected and not expected[-1].optional:
            missing = [slot_title(slot) for slot in expected[::-1] if not slot.optional]
            message = f"`{instruction.name}` lacks {plural(len(missing), 'operand')}: {', '.join(missing)}"
            self._at -= 1
            raise self._fail("missing-operand", message, self._statement.opcode_index)
        if not instruction.is_shape:  # none is too long, or declares a type or an import
            self._whole_instruction()
        is_misspelt = any(finding.severity is Severity.ERROR for finding in instruction.findings)
        ends_with_line = self._at == len(words) or self._statement.starts_line(self._at)
        instruction.complete = checked and not is_misspelt and (ends_with_line or words[self._at][0] == "!")

    def _is_stray(self, slot: Slot) -> bool:
        """Whether the word that starts a line is a botched next instruction, rather than a botched operand."""
        word = self._words[self._at]
        if slot.kind.form in (Form.ENUMERANT, Form.MASK):
            return slot.optional and word.split("|")[0] not in slot.kind.enumerants
        if slot.kind.form in (Form.EXTENDED_INSTRUCTION, Form.SPEC_OPERATION):
            return False
        return not _OPERAND_START.match(word) or word == "%" or (word[0] == "%" and not self._takes_id(slot))

    @staticmethod
    def _takes_id(slot: Slot) -> bool:
        return (slot.kind.parts[0] if slot.kind.parts else slot).kind.form is Form.ID

    def _operand(self, slot: Slot, word: str) -> Operand:
        operand, form, terms = Operand(self._at, word, slot), slot.kind.form, self._statement.terms
        term = terms[self._at] if terms else None
        if term is not None and term.stands_for is not None:
            operand.stands_for, operand.defined_by = term.stands_for, term.defined_by
            if form not in _STOOD_IN_FOR.get(term.stands_for, _ID_FORM):
                raise TooSpecific
        elif form is Form.ID:
            if (term is None or not term.is_result) and not ID.fullmatch(word):
                raise _Mismatch(bad_id(self._statement, self._at))
        elif form is Form.ENUMERANT or form is Form.MASK:
            self._enumerants(operand)
        elif form is Form.EXTENDED_INSTRUCTION:
            self._extended_instruction(operand)
        elif form is Form.SPEC_OPERATION:
            inner = self._named(word, self._scope.grammar.spec_operations, "operation for `OpSpecConstantOp`")
            self._instruction.inner, operand.encoded = inner, (inner.number,)
            self._instruction.expected += inner.slots[:0:-1]
        else:
            try:
                operand.encoded = self._string(word) if form is Form.STRING else self._number(word, self._type(form))
            except LiteralError as error:
                raise self._fail("invalid-literal", str(error)) from None
        return operand

    # Literals

    def _string(self, word: str) -> tuple[int, ...]:
        text = parse_string(word)
        if self._at == len(self._words) - 1 and UNCLOSED.fullmatch(word):
            self._note("unclosed-string", "only the end of the file closes this string", Severity.WARNING)
        return string_words(text)

    def _number(self, word: str, kind: NumberType) -> tuple[int, ...]:
        if isinstance(kind, Integer):
            return number_words(parse_integer(word, kind), kind.width)
        bits = parse_float(word, kind)
        if "p" in word and HEX_WITHOUT_DIGITS.match(word):
            self._note("hex-float-digits", f"{quote(word)} has no digits, and is read as 0", Severity.WARNING)
        return number_words(bits, kind.width)

    def _type(self, form: Form) -> NumberType:
        if form is Form.CONSTANT:
            return self._literal_type(self._instruction.result_type.text, self._instruction.result_type)
        if form is Form.CASE:
            self._case_type = self._case_type or self._selector_type(self._instruction.written[0])
            return self._case_type
        return F32 if form is Form.FLOAT else U32

    def _selector_type(self, selector: Operand) -> NumberType:
        type_name = next(filter(None, (found.result_type for found in self._earlier(selector.text, selector))), None)
        kind = self._literal_type(type_name, selector) if type_name and ID.fullmatch(type_name) else None
        if kind is None or isinstance(kind, Float):
            message = f"the selector of `OpSwitch` must be an integer value, and {quote(selector.text)} is not"
            raise self._fail("literal-type", message, selector.index)
        return kind

    def _literal_type(self, name: str, blamed: Operand) -> NumberType:
        for definition in self._earlier(name, blamed):
            if definition.op is not None and definition.op.name in ("OpTypeInt", "OpTypeFloat"):
                key = (definition.op, definition.words[3:])
                if key in _number_types:
                    return _number_types[key]
                declaration = match(definition, self._scope)
                if kind := number_type(declaration):
                    return _number_types.setdefault(key, kind) if declaration.complete else kind
                if declaration.findings:
                    raise _Mismatch(None)
                raise self._fail("literal-type", f"there are no literals as wide as {quote(name)}", blamed.index)
        wanted = "an integer type" if name != blamed.text else "an integer or float type"
        message = f"the literals of `{self._instruction.name}` need {wanted}, and {quote(name)} is not one"
        raise self._fail("literal-type", message, blamed.index)

    def _earlier(self, name: str, blamed: Operand) -> list[Statement]:
        """The definitions of `name` above this statement."""
        definitions = list(self._scope.definitions(name)[:MOST_RIVALS])
        if not definitions:
            code = "undefined-id" if name == blamed.text else "literal-type"
            raise self._fail(code, f"{quote(name)} is not defined", blamed.index)
        # A shape has no place. An import that follows its use is out of its section, and is reported for that.
        is_shape = self._instruction.is_shape
        earlier = [found for found in definitions if is_shape or found.position < self._statement.position]
        if not earlier:
            message = f"{quote(name)} must be defined before `{self._instruction.name}` uses it"
            related = (Related(definitions[0], 0, "it is defined here"),)
            raise _Mismatch(Finding(self._statement, blamed.index, "defined-too-late", message, related=related))
        if any(found.op is None for found in earlier):
            raise _Mismatch(None)
        return earlier

    # Names

    def _enumerants(self, operand: Operand) -> None:
        kind = operand.slot.kind
        if (single := kind.enumerants.get(operand.text)) is not None:
            operand.enumerants, operand.encoded = (single,), (single.value,)
        else:
            names = operand.text.split("|") if kind.form is Form.MASK else [operand.text]
            if "" in names:
                raise self._fail("unknown-enumerant", "`|` must stand between two names, without spaces")
            bits = {self._named(name, kind.enumerants, kind_title(kind.name)) for name in names}
            operand.enumerants = tuple(sorted(bits, key=lambda bit: bit.value))
            operand.encoded = (reduce(or_, [bit.value for bit in bits]),)
        for enumerant in reversed(operand.enumerants):
            if enumerant.parameters:
                self._instruction.expected += enumerant.parameters[::-1]

    def _extended_instruction(self, operand: Operand) -> None:
        imported, expected, word = self._instruction_set(), self._instruction.expected, operand.text
        if imported.non_semantic and word.isascii() and word.isdigit():
            if len(word.lstrip("0")) > 10 or int(word[-10:]) >> 32:
                raise self._fail("invalid-literal", f"{quote(word)} does not fit in `u32`")
            operand.encoded = (int(word[-10:]),)
            return
        if not imported.instructions:
            how = "number" if imported.non_semantic else "`!` and its number"
            raise self._fail("unknown-instruction", f"{quote(imported.name)} has no known names: give it by {how}")
        inner = self._named(word, imported.instructions, f"instruction of {quote(imported.name)}")
        self._instruction.inner, operand.encoded = inner, (inner.number,)
        if not imported.non_semantic:
            expected.clear()  # only non-semantic instructions take extra ids
        expected += inner.slots[::-1]

    def _instruction_set(self) -> InstructionSet:
        operand = self._instruction.written[1]
        for definition in self._earlier(operand.text, operand):
            if definition.op is not None and definition.op.name == "OpExtInstImport":
                if imported := imported_set(definition, self._scope.grammar):
                    return imported
                if match(definition, self._scope).findings:
                    raise _Mismatch(None)
        message = f"{quote(operand.text)} is not an instruction set imported by name with `OpExtInstImport`"
        raise self._fail("not-an-import", message, operand.index)

    def _named(self, name: str, table: dict[str, _Named], title: str) -> _Named:
        """Look a name up. After a misspelling, matching goes on with what was meant."""
        if name in table:
            return table[name]
        unprefixed = name.removeprefix("Op")
        meant = unprefixed if unprefixed in table else None if name[0] in '%"' else suggest(name, table)
        if name.isdigit() and len(name) <= 10 and name.isascii():
            meant = next((known for known, item in table.items() if _value(item) == int(name)), None)
        is_enumerant = isinstance(next(iter(table.values())), Enumerant)
        code = "unknown-enumerant" if is_enumerant else "unknown-instruction"
        choices = f"; expected {one_of(list(table))}" if len(table) <= 6 else ""
        message = f"{quote(name)} is not {with_article(title)}{did_you_mean(meant) or choices}"
        if meant is None or broken_word(self._statement, self._at):
            raise self._fail(code, message)
        respelt = "|".join([meant if part == name else part for part in self._words[self._at].split("|")])
        self._note(code, message, Severity.ERROR, Remedy(word=respelt))
        return table[meant]

    # What only the whole instruction shows

    def _whole_instruction(self) -> None:
        instruction = self._instruction
        name, written = instruction.op.name, instruction.written
        size = 2 if instruction.op.has_result else 1
        for operand in written:
            size += len(operand.encoded) or 1
        if size > MOST_WORDS:
            message = f"this instruction has {size} words, and the most that one can have is {MOST_WORDS}"
            raise self._fail("instruction-too-long", message, self._statement.opcode_index)
        if name == "OpExtInstImport" and written[0].text[0] == '"':
            if imported_set(self._statement, self._scope.grammar) is None:
                imported = parse_string(written[0].text)
                hint = did_you_mean(suggest(imported, SET_FILES))
                message = f"{quote(imported)} is not a known instruction set{hint}"
                raise self._fail("unknown-import", message, written[0].index)
        elif name == "OpTypeInt" or name == "OpTypeFloat":
            if size != 4 and (name, size) != ("OpTypeFloat", 3):
                raise self._fail("literal-type", f"`{name}` cannot be {plural(size, 'word')} long", 2)
            if name == "OpTypeFloat" and size == 4 and not instruction.findings:
                self._float_encoding(written[0], written[-1])

    def _float_encoding(self, width: Operand, encoding: Operand) -> None:
        kind = number_type(self._instruction)
        if kind is None or encoding.is_id or width.is_id:
            raise self._fail("literal-type", f"{quote(encoding.text)} is not a known float encoding", encoding.index)
        if kind.width != width.encoded[0]:
            message = f"{quote(encoding.text)} is {kind.width} bits wide, not {width.encoded[0]}"
            raise self._fail("literal-type", message, width.index)

    # Words that the grammar says nothing about

    def _unknown_instruction(self) -> None:
        words = self._words
        if words[1:6:2] != ("(", ",", ")") and (misfit := first_misfit(words[:6])):
            self._at = min(misfit[0], len(words) - 1)
            wanted = " or ".join(_TERMINAL_NAMES.get(name, name) for name in sorted(misfit[1]))
            raise self._fail("malformed-unknown", f"expected {wanted}, as in `OpUnknown(opcode, word count)`")
        try:
            self._at = 2
            number = parse_integer(words[2], U16)
            self._at = 4
            count = parse_integer(words[4], U16)
        except LiteralError as error:
            raise self._fail("invalid-literal", str(error)) from None
        self._at = 6
        if count == 0:
            raise self._fail("malformed-unknown", "the word count includes the opcode, so it is at least 1", 4)
        if self._at + count - 1 > len(words):
            message = f"a word count of {count} calls for {plural(count - 1, 'operand')}, not {len(words) - self._at}"
            raise self._fail("missing-operand", message, 4)
        self._instruction.op = Opcode("OpUnknown", number, "", (), ALWAYS)
        self._unchecked(self._instruction.written, self._at + count - 1)
        self._whole_instruction()

    def _unchecked(self, operands: list[Operand], end: int) -> None:
        while self._at < end:
            word = self._words[self._at]
            operand = Operand(self._at, word, UNCHECKED_LITERAL)
            try:
                if word[0] == "%":
                    operand = self._operand(UNCHECKED_ID, word)
                elif word[0] == '"':
                    operand.encoded = self._string(word)
                elif word[0] == "!":
                    operand.encoded = (0,) if word == "!-0" else self._number(word[1:], U32)
                elif word[0].isalpha():
                    raise LiteralError(f"only numbers, ids and strings can follow a raw word, not {quote(word)}")
                else:
                    operand.encoded = self._number(word, F32 if "." in word else I32 if word[0] == "-" else U32)
            except LiteralError as error:
                raise self._fail("invalid-literal", str(error)) from None
            operands.append(operand)
            self._at += 1

    def _tail(self) -> None:
        """The words after a whole instruction."""
        word = self._words[self._at]
        if word[0] == "!":
            self._unchecked(self._instruction.raw, len(self._words))
        elif self._statement.starts_line(self._at):
            raise _Mismatch(stray_line(self._statement, self._at, self._scope.grammar))
        else:
            inner = self._instruction.inner
            name = inner.name if inner and not inner.name.startswith("Op") else self._instruction.name
            raise self._fail("unexpected-word", f"`{name}` takes no more operands, but {quote(word)} follows")

    def _later_lines(self) -> None:
        """After a fault, each further line that cannot be operands is a mistake of its own."""
        grammar = self._scope.grammar
        for index in self._statement.line_starts[:_MOST_STRAY_LINES]:
            word = self._words[index]
            if index > self._at and not _OPERAND_START.match(word) and word != "=":
                name = word.split("|")[0]
                if not any(name in kind.enumerants for kind in grammar.kinds.values()):
                    self._instruction.findings.append(stray_line(self._statement, index, grammar))


def _value(item: Enumerant | Opcode) -> int:
    return item.value if isinstance(item, Enumerant) else item.number


def duplicate_definition(statement: Statement, first: Statement) -> Finding:
    related = (Related(first, 0, "it is first defined here"),)
    return Finding(statement, 0, "duplicate-id", f"{quote(statement.words[0])} is already defined", related=related)
