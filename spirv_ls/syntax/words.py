"""One object for each distinct word of a text, so that a word is looked up once and then followed by reference."""

from __future__ import annotations

import re
from typing import Final

from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.statement import ANY_FUNCTION, ANY_LABEL, ANY_NUMBER, ANY_STRING, Statement, Word
from spirv_ls.syntax.terminals import OPCODE, OPCODE_START, PLAIN_OPERAND

_SPARE_WORDS: Final = 4096
_PLAIN_STRING: Final = re.compile(r'"[ !#-\[\]-~]{0,1000}"')


class WordTable:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.by_text: dict[str, Word] = {}
        self.count = 0  # above every word's serial
        self._size_in_use = 0
        self.any_label = self._stand_in(ANY_LABEL, "OpLabel")
        self.any_function = self._stand_in(ANY_FUNCTION, "OpFunction")
        self.any_string, self.any_number = self._stand_in(ANY_STRING), self._stand_in(ANY_NUMBER)

    def word(self, text: str) -> Word:
        found = self.by_text.get(text)
        return found if found is not None else self.add(text)

    def terms_of(self, statement: Statement) -> tuple[Word, ...]:
        """Also for a statement that was made rather than parsed."""
        if not statement.terms:
            statement.terms = tuple([self.word(text) for text in statement.words])
        return statement.terms

    def stand_in(self, type_name: Word) -> Word:
        """What a shape has for any value of a type."""
        if type_name.stand_in is None:
            type_name.stand_in = self._stand_in(type_name.text)
        return type_name.stand_in

    def plain_constant(self, value: Word) -> Word:
        """Given the stand-in for any value of a type, that for any `OpConstant` of it."""
        if value.stand_in is None:
            value.stand_in = self._stand_in(value.stands_for or "", "OpConstant")
        return value.stand_in

    def forget_unused(self, statements: list[Statement]) -> None:
        """Typing leaves a word behind at each key. They are swept out once they could be half of all."""
        if self._size_in_use and len(self.by_text) > 2 * self._size_in_use + _SPARE_WORDS:
            in_use = {word for statement in statements for word in statement.terms}
            kept = [word for word in self.by_text.values() if word in in_use or word.definition or word.users]
            self.by_text, self._size_in_use = {word.text: word for word in kept}, 0
        self._size_in_use = self._size_in_use or len(self.by_text)

    def add(self, text: str) -> Word:
        """One that is not there yet."""
        word = self.by_text[text] = Word(text, self.count)
        self.count += 1
        if word.is_id and len(text) > 1 and text.isascii() and _is_name(text[1:]):
            word.is_result = word.is_operand = True
        elif text.startswith('"'):
            if _PLAIN_STRING.fullmatch(text):
                word.general = self.any_string
        elif OPCODE_START.match(text):
            word.is_opcode, word.op = OPCODE.fullmatch(text) is not None, self.grammar.opcodes.get(text)
        else:
            word.is_operand = PLAIN_OPERAND.fullmatch(text) is not None
        return word

    def _stand_in(self, stands_for: str, defined_by: str | None = None) -> Word:
        word = Word("% " + stands_for, self.count)  # no text has such a word
        self.count += 1
        word.stands_for, word.defined_by = stands_for, defined_by
        return word


def _is_name(text: str) -> bool:
    return text.isdigit() or text.isidentifier() or ("_" + text).isidentifier()
