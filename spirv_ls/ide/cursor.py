"""What surrounds the cursor: the word being typed, and the words of its statement before and after it."""

import re

from spirv_ls.analysis.module import Module
from spirv_ls.spec.model import Slot
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement
from spirv_ls.syntax.terminals import UNCLOSED

_WORD_START = re.compile(r"[\w%.|]*")  # matched backwards from the cursor


class Cursor:
    def __init__(self, module: Module, line: int, column: int) -> None:
        self.module = module
        self.text = text = module.source.lines[line]
        start = column - length_of(_WORD_START, text[:column][::-1])
        self.span = Span(line, start, line, column)
        self.prefix = text[start:column]
        self.statement = statement = module.source.statement_at(line, start)
        self._spans = spans = module.source.spans(statement) if statement is not None else []
        count = sum(1 for word in spans if word[2:] <= (line, start))
        if statement and count and spans[count - 1].line == line and UNCLOSED.fullmatch(statement.words[count - 1]):
            count -= 1  # the string is still being typed
        self.count = count  # of the words before it
        self.starts_line = not text[:start].strip(" \t\ufeff")
        self.ends_line = text[column:].strip()[:1] in ("", ";")

        # In a string, or past a character that no name has.
        self.is_within_word = count < len(spans) and spans[count][:2] < (line, start)
        previous = spans[count - 1] if count else None
        gap = text[previous.end_column if previous and previous.end_line == line else 0 : start]
        self.is_in_comment = ";" in gap and not self.is_within_word
        self.touches_word_before = not gap and start > 0

    @property
    def word_span(self) -> Span | None:
        """The whole word that the cursor is in, or touches."""
        following = self._spans[self.count : self.count + 1]
        return following[0] if following and following[0][:2] <= self.span[2:] else None

    @property
    def words_after(self) -> tuple[str, ...]:
        words = self.statement.words if self.statement is not None else ()
        return words[self.count + (self.word_span is not None) :]

    def instruction(self, count: int) -> Instruction | None:
        """The statement's first `count` words, if they include a known opcode."""
        whole = self.statement
        if whole is None or whole.op is None or count <= whole.opcode_index:
            return None
        line_starts = tuple(index for index in whole.line_starts if index < count)
        part = Statement(whole.words[:count], whole.op, whole.result, whole.position, False, line_starts)
        return match(part, self.module.facts)


def length_of(word: re.Pattern[str], text: str) -> int:
    found = word.match(text)
    return found.end() if found else 0


def is_read_whole(instruction: Instruction) -> bool:
    """Whether each word was matched with a slot."""
    statement = instruction.statement
    return statement.opcode_index + 1 + len(instruction.written) == len(statement.words)


def next_slot(instruction: Instruction) -> Slot | None:
    if not is_read_whole(instruction) or not instruction.expected:
        return None
    slot = instruction.expected[-1]
    if slot.kind.parts:
        first = slot.kind.parts[0]
        return Slot(first.kind, first.name, "?" if slot.optional else "")
    return slot
