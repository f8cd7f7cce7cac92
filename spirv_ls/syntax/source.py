"""A text and its statements, kept in step through edits."""

from __future__ import annotations

from bisect import bisect_right
from typing import Final, NamedTuple

from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.literals import in_decimal
from spirv_ls.syntax.parser import FIRST_STEP, Parser
from spirv_ls.syntax.scanner import MANY_WORDS, Lines, Span, split_lines
from spirv_ls.syntax.statement import Statement, Word, first_from, position_of
from spirv_ls.syntax.terminals import ID_START
from spirv_ls.syntax.words import WordTable

# Each line has a key, and a statement's position is its line's key plus the number of words before it on the line.
# Keys are spread out, so that a new line takes one in between and no other line or statement has to change.
_WORDS_PER_LINE: Final = 1 << 26
_SPACING: Final = FIRST_STEP // _WORDS_PER_LINE


class Change(NamedTuple):
    """What an edit did. `region` is every statement that now has a position from `start` up to `end`."""

    removed: list[Statement]
    added: list[Statement]
    region: list[Statement]
    start: int
    end: int


class Source:
    def __init__(
        self, text: str, grammar: Grammar, table: WordTable | None = None, cut: list[tuple[Word, ...]] | None = None
    ) -> None:
        """`cut` has, by line, the words of one well-formed statement, where those are already known."""
        self.grammar = grammar
        self.ids_are_numbers = False  # if so, statements have `%8` where the text has `%010`
        self.table = table or WordTable(grammar)
        self._text = Lines(text)
        self.lines = self._text.lines
        self._listed_keys: list[int] = []
        self._open_strings = bytearray(len(self.lines))
        self._long_spans: dict[Statement, list[Span]] = {}
        self.statements, _ = self._parse(0, len(self.lines), cut or [])

    @property
    def _keys(self) -> list[int]:
        """Listed only when needed: a command that finds no fault does without."""
        if not self._listed_keys:
            self._listed_keys = list(range(0, len(self.lines) * FIRST_STEP, FIRST_STEP))
        return self._listed_keys

    @property
    def text(self) -> str:
        return "".join(self.lines)

    def prepare_for_edits(self) -> None:
        _ = self._text.find_string_ends(), self._keys

    def id_named(self, name: str) -> str:
        """How the statements spell an id."""
        return in_decimal(name) if self.ids_are_numbers else name

    def read_ids_as_numbers(self, are_numbers: bool) -> Change | None:
        """Follow `preserve-numeric-ids`, under which all spellings of a number are one id."""
        is_switched, self.ids_are_numbers = are_numbers != self.ids_are_numbers, are_numbers
        if not is_switched or not any("%0" in line for line in self.lines):
            return None
        return self._parse_again(0, self._keys[0], len(self.lines))

    def line_of(self, statement: Statement) -> int:
        """The line at which the statement's row starts."""
        position = statement.position
        return bisect_right(self._listed_keys, position) - 1 if self._listed_keys else position // FIRST_STEP

    def spans(self, statement: Statement) -> list[Span]:
        """Where each of the statement's words is."""
        if len(statement.words) < MANY_WORDS:
            return self._find_spans(statement)
        if statement not in self._long_spans:
            self._long_spans[statement] = self._find_spans(statement)
        return self._long_spans[statement]

    def _find_spans(self, statement: Statement) -> list[Span]:
        line = self.line_of(statement)
        skipped = statement.position - self._keys[line]
        spans: list[Span] = []
        is_respelt = self.ids_are_numbers and "%0" in self.lines[line]
        if not skipped and not statement.line_starts and not is_respelt:
            # Only blanks lie between the words, so finding each is enough, unless one reaches past the line's end.
            text, end = self.lines[line], 0
            for word in statement.words:
                start = text.find(word, end)
                if start < 0 or word[-1] in "\r\n":
                    spans.clear()
                    break
                end = start + len(word)
                spans.append(Span(line, start, line, end))
        while len(spans) < len(statement.words):
            row = self._text.row(line)
            spans += row.spans[skipped : skipped + len(statement.words) - len(spans)]
            line, skipped = row.next_line, max(skipped - len(row.spans), 0)
        return spans

    def statement_at(self, line: int, column: int) -> Statement | None:
        """The last statement that starts at or before a place."""
        index = first_from(self.statements, self._keys[line] + _WORDS_PER_LINE) - 1
        while index >= 0:
            row_line = self.line_of(self.statements[index])
            spans, key = self._text.row(row_line).spans, self._keys[row_line]
            while index >= 0 and self.statements[index].position >= key:
                if spans[self.statements[index].position - key][:2] <= (line, column):
                    return self.statements[index]
                index -= 1
        return None

    def replace(self, span: Span, text: str) -> Change:
        """Replace a span that lies within the text, and parse again what that can affect."""
        self.table.forget_unused(self.statements)
        first, end, lines = self._changed_lines(span, text)
        start = self._restart_line(first)
        keys = self._new_keys(first, end, len(lines))
        start_position = self._keys[start] if start else min(self._keys[:1] + keys[:1])
        self._text.replace(first, end, lines)
        self._long_spans.clear()
        self._keys[first:end] = keys
        self._open_strings[first:end] = bytes(len(lines))

        opened = self._open_strings.rfind(1, 0, start)
        if opened >= 0 and self._text.closing_line(opened) is not None:
            start = self._restart_line(opened + 1)
            start_position = self._keys[start]
        return self._parse_again(start, start_position, first + len(lines))

    def _parse_again(self, start: int, start_position: int, earliest_stop: int) -> Change:
        parsed, stop = self._parse(start, earliest_stop, [])
        low = first_from(self.statements, start_position)
        if stop < len(self.lines):
            end_position = self._keys[stop]
        else:
            end_position = max([self._keys[-1], *map(position_of, self.statements[-1:])]) + _WORDS_PER_LINE
        high = first_from(self.statements, end_position)
        removed, added = _keep_unchanged(self.statements[low:high], parsed)
        self.statements[low:high] = parsed
        return Change(removed, added, parsed, start_position, end_position)

    def _changed_lines(self, span: Span, text: str) -> tuple[int, int, list[str]]:
        """An edit as whole lines: the first and the end of the old ones, and the new ones. Equal lines are left out."""
        old, first, end = self.lines, span.line, span.end_line + 1
        text = old[first][: span.column] + text + old[span.end_line][span.end_column :]
        if first and old[first - 1][-1] == "\r":  # it joins with an LF that comes to follow it
            first -= 1
            text = old[first] + text
        lines = split_lines(text)
        if end == len(old) and (not text or text[-1] in "\r\n"):
            lines.append("")
        shortest = min(len(lines), end - first)
        head = tail = 0
        while head < shortest and lines[head] == old[first + head]:
            head += 1
        while tail < shortest - head and lines[-1 - tail] == old[end - 1 - tail]:
            tail += 1
        return first + head, end - tail, lines[head : len(lines) - tail]

    def _restart_line(self, line: int) -> int:
        """The line of the last chunk that opens before `line`."""
        index = first_from(self.statements, self._keys[line - 1] + _WORDS_PER_LINE) if line else 0
        for earlier in range(index - 1, 0, -1):
            if self.statements[earlier].opens_chunk:
                return self.line_of(self.statements[earlier])
        return 0

    def _parse(self, start: int, earliest_stop: int, cut: list[tuple[Word, ...]]) -> tuple[list[Statement], int]:
        parser = Parser(self._text, self._listed_keys, self.table)
        stop = parser.parse(start, earliest_stop, self._chunk_opened_at, cut)
        self._open_strings[start:stop] = bytes(stop - start)
        for line in parser.open_strings:
            self._open_strings[line] = 1
        if self.ids_are_numbers:
            return [self._respelt(statement) for statement in parser.statements], stop
        return parser.statements, stop

    def _respelt(self, old: Statement) -> Statement:
        if not any(word.text.startswith("%0") for word in old.terms):
            return old
        terms = tuple([self.table.word(_in_decimal(word.text)) for word in old.terms])
        result = old.result and _in_decimal(old.result)
        return Statement((), old.op, result, old.position, old.opens_chunk, old.line_starts, old.has_raw_words, terms)

    def _chunk_opened_at(self, line: int) -> bool:
        index = first_from(self.statements, self._keys[line])
        found = self.statements[index : index + 1]
        return bool(found) and found[0].position == self._keys[line] and found[0].opens_chunk

    def _new_keys(self, first: int, end: int, count: int) -> list[int]:
        """Keys for `count` lines in place of lines `first` to `end`. Where they do not fit, nearby lines move apart."""
        keys = self._keys
        if count <= end - first:
            return keys[first : first + count]
        reach = 0
        while True:
            low, high = max(first - reach, 0), min(end + reach, len(keys))
            places = (first - low) + count + (high - end) + 1
            if low == 0 or high == len(keys):
                step = _SPACING * _WORDS_PER_LINE
                base = keys[low - 1] if low else keys[high] - places * step if high < len(keys) else 0
                break
            base = keys[low - 1]
            spacing = (keys[high] - base) // _WORDS_PER_LINE // places
            # A wider stretch must come out sparser, which keeps the moving rare.
            if spacing >= (min(8 * reach, _SPACING // 2) or 1):
                step = spacing * _WORDS_PER_LINE
                break
            reach = 2 * reach or 4
        spread = list(range(base + step, base + places * step, step))
        gained = count - (end - first)
        self._rekey(low, spread[: end - low] + spread[end - low + gained :])
        return spread[first - low : first - low + count]

    def _rekey(self, first: int, keys: list[int]) -> None:
        old = self._keys[first : first + len(keys)]
        if not old:
            return
        shifts = {before: after - before for before, after in zip(old, keys, strict=True)}
        low = first_from(self.statements, old[0])
        high = first_from(self.statements, old[-1] + _WORDS_PER_LINE)
        for statement in self.statements[low:high]:
            statement.position += shifts[statement.position & -_WORDS_PER_LINE]
        self._keys[first : first + len(keys)] = keys


def index_of(source: Source, statement: Statement) -> int:
    return first_from(source.statements, statement.position)


def _in_decimal(word: str) -> str:
    """An id may have run into what follows it, as in `%01=`."""
    found = ID_START.match(word)
    return in_decimal(found[0]) + word[found.end() :] if found else word


def _keep_unchanged(old: list[Statement], new: list[Statement]) -> tuple[list[Statement], list[Statement]]:
    """Put the old statements back at both ends of `new` where they read the same. Return the removed and the added."""

    def keep(index: int) -> bool:
        before, after = old[index], new[index]
        if before.terms != after.terms or before.line_starts != after.line_starts:
            return False
        before.position, before.opens_chunk = after.position, after.opens_chunk
        new[index] = before
        return True

    shortest = min(len(old), len(new))
    head = tail = 0
    while head < shortest and keep(head):
        head += 1
    while tail < shortest - head and keep(-1 - tail):
        tail += 1
    return old[head : len(old) - tail], new[head : len(new) - tail]
