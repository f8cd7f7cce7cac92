"""Groups words into statements, by the text alone.

Text is taken in chunks. A chunk opens at a line that starts a statement whatever came before it, so parsing can
start, and stop, at any chunk.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from spirv_ls.spec.model import Opcode
from spirv_ls.syntax.scanner import Lines, has_plain_blanks
from spirv_ls.syntax.statement import Statement, Word
from spirv_ls.syntax.terminals import ID, ID_START, OPCODE_START, PLAIN_LINE
from spirv_ls.syntax.words import WordTable

_STEP_BITS: Final = 40
FIRST_STEP: Final = 1 << _STEP_BITS  # between the keys of lines, where none are given
_LONGEST_FIXED: Final = 32


class Parser:
    def __init__(self, text: Lines, keys: list[int], table: WordTable) -> None:
        self._text = text
        self._keys = keys
        self._table = table
        self._equals = table.word("=")
        self._opcodes = table.grammar.opcodes
        self.statements: list[Statement] = []
        self.open_strings: list[int] = []  # lines
        # The chunk being gathered, when it is more than one plain line.
        self._words: list[str] = []
        self._positions: list[int] = []
        self._line_starts: list[int] = []

    def parse(self, line: int, earliest_stop: int, can_stop: Callable[[int], bool], cut: list[tuple[Word, ...]]) -> int:
        """Parse from the chunk at `line` up to a chunk at which `can_stop`, or the end. Return the line reached."""
        lines, keys, statements = self._text.lines, self._keys, self.statements
        while line < len(lines):
            terms = cut[line] if line < len(cut) and cut[line] else self._plain_statement(lines[line])
            key = keys[line] if keys else line << _STEP_BITS
            if not terms or (self._words and self._words[-1] == "="):
                row = self._text.scan(line)
                if row.words:
                    opens_chunk = self._opens_chunk(row.words)
                    if opens_chunk and line >= earliest_stop and can_stop(line):
                        break
                    self._gather(row.words, key, opens_chunk)
                if row.has_open_string:
                    self.open_strings.append(row.next_line - 1)
                line = row.next_line
                continue
            if line >= earliest_stop and can_stop(line):
                break
            if self._words:
                self._end_chunk()
            result = terms[0].text if terms[0].is_result else None
            op = terms[0 if result is None else 2].op
            if op is not None and op.has_result is (result is None):
                op = None
            statements.append(Statement((), op, result, key, True, (), False, terms))
            line += 1
        self._end_chunk()
        return line

    def _plain_statement(self, line: str) -> tuple[Word, ...]:
        """The words of a line that holds one well-formed statement and can be cut at its spaces; else none."""
        code, string, rest = line, "", ""
        if '"' in line or ";" in line:
            plain = PLAIN_LINE.fullmatch(line)
            if plain is None:
                return ()
            code, string, rest = plain.groups("")
        if not self._text.has_plain_blanks and not has_plain_blanks(code + rest):
            return ()
        table, known, cut = self._table, self._table.by_text, code.split()
        string_index = len(cut)
        if string:
            cut += [string, *rest.split()]
        terms = tuple(known.get(text) or table.add(text) for text in cut)  # without a call for each known word
        opcode_index = 2 if len(terms) > 2 and terms[0].is_result and terms[1] is self._equals else 0
        if not terms or not terms[opcode_index].is_opcode:
            return ()
        for index in range(opcode_index + 1, len(terms)):
            if not terms[index].is_operand and index != string_index:
                return ()
        return terms

    def _opens_chunk(self, row: list[str]) -> bool:
        if OPCODE_START.match(row[0]):
            return self._words[-1:] != ["="]
        return row[0][0] == "%" and row[1:2] == ["="]

    def _gather(self, row: list[str], key: int, opens_chunk: bool) -> None:
        if opens_chunk:
            self._end_chunk()
        elif not self._words and self.statements:
            continued = self.statements.pop()
            self._append(list(continued.words), continued.position)
        self._append(row, key)

    def _append(self, row: list[str], key: int) -> None:
        self._line_starts.append(len(self._words))
        self._words += row
        self._positions += range(key, key + len(row))

    def _end_chunk(self) -> None:
        words, line_starts = self._words, set(self._line_starts)
        if not words:
            return
        starts = self._statement_starts(line_starts)
        for start, end in zip(starts, [*starts[1:], len(words)], strict=True):
            own = tuple(words[start:end])
            breaks = tuple([index - start for index in range(start + 1, end) if index in line_starts])
            op, result = self._head(own)
            is_raw = own[0] == "OpUnknown" or any(word[0] == "!" for word in own)
            statement = Statement(own, op, result, self._positions[start], start == 0, breaks, is_raw)
            self._table.terms_of(statement)
            self.statements.append(statement)
        self._words, self._positions, self._line_starts = [], [], []

    def _statement_starts(self, line_starts: set[int]) -> list[int]:
        words, starts, index = self._words, [0], 0
        while index < len(words):
            if self._is_assignment(index):
                head_end = index + (3 if self._completes_head(index + 2, line_starts) else 2)
            elif OPCODE_START.match(words[index]):
                # The operation is written without `Op`, but one written with it is still that operand.
                is_operation = index >= 2 and words[index - 2] == "OpSpecConstantOp" and index not in line_starts
                head_end = index if is_operation else index + 1
            else:
                head_end = self._broken_head_end(index, line_starts) if index in line_starts else index
                if head_end == index > 0 and index in line_starts and self._is_full(starts[-1], index):
                    head_end += 1
            if head_end > index > 0:
                starts.append(index)
            index = max(head_end, index + 1)
        return starts

    def _is_full(self, start: int, end: int) -> bool:
        """Whether a statement can take no further word, so that what is being typed below it leaves it alone."""
        if end - start > _LONGEST_FIXED or any(word[0] == "!" for word in self._words[start : end + 1]):
            return False
        op, _ = self._head(tuple(self._words[start:end]))
        if op is None or end - start != len(op.slots) + (3 if op.has_result else 1):
            return False
        last = op.slots[-1].kind.enumerants.get(self._words[end - 1]) if op.slots else None
        closed = op.slots[:-1] if last is not None and not last.parameters and not op.slots[-1].repeats else op.slots
        return not any(slot.repeats or slot.kind.leads_on for slot in closed)

    def _is_assignment(self, index: int) -> bool:
        return self._words[index][0] == "%" and self._words[index + 1 : index + 2] == ["="]

    def _completes_head(self, index: int, line_starts: set[int]) -> bool:
        """Whether this word belongs to the `%name =` before it, rather than that being half typed."""
        if index == len(self._words) or self._is_assignment(index):
            return False
        op = self._opcodes.get(self._words[index])
        return index not in line_starts or op is None or op.has_result

    def _broken_head_end(self, start: int, line_starts: set[int]) -> int:
        """Past a botched `%name = OpName` at the start of a line, such as `%a=OpName`; else `start`."""
        words, end = self._words, start + 1
        while end < len(words) and end not in line_starts and not OPCODE_START.match(words[end]):
            if self._is_assignment(end):
                return start
            end += 1
        has_opcode = end < len(words) and end not in line_starts
        if any("=" in word and '"' not in word for word in words[start:end]):
            return end + has_opcode
        op = self._opcodes.get(words[end]) if has_opcode else None
        return end + 1 if op is not None and op.has_result and end == start + 1 else start

    def _head(self, words: tuple[str, ...]) -> tuple[Opcode | None, str | None]:
        first = words[0]
        if OPCODE_START.match(first) and words[1:2] != ("=",):
            op = self._opcodes.get(first)
            return (None if op is None or op.has_result else op), None
        if words[1:2] != ("=",):
            # A lone `%float` may be on its way to `%float_2`: it defines nothing yet.
            is_head = any("=" in word or OPCODE_START.match(word) for word in words[:4])
            name = ID_START.match(first) if is_head else None
            return None, name.group() if name else None
        if not ID.fullmatch(first):
            is_name = first.isidentifier() and first not in self._opcodes
            return None, first if first[0] == "%" else "%" + first if is_name else None
        op = self._opcodes.get(words[2]) if len(words) > 2 else None
        return (op if op is not None and op.has_result else None), first
