"""Edits a binary as text, changing only what the text changes."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from spirv_ls.binary.container import check_binary_size, check_text_size, unpack
from spirv_ls.binary.encoder import encode_into
from spirv_ls.binary.listing import listing_of
from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.diagnostic import Diagnostic, locate
from spirv_ls.syntax.header import read_header
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Severity
from spirv_ls.syntax.wording import quote

_STRING_OR_COMMENT: Final = re.compile(r'"(?:[^"\\]++|\\.)*+"|;[^\n]*+', re.DOTALL)
_LINE_END: Final = re.compile(r"\r\n?")
_STRAY_BYTE: Final = re.compile("[\udc80-\udcff]")
_HIGHEST: Final = ""  # no id has this name


class _Claim(NamedTuple):
    """A name that an id has had, or was about to have, and how its definition looked then."""

    name: str
    number: int
    definition: tuple[str, ...] = ()
    line: int = -1


class OpenBinary:
    """The text of a binary, and all that the text leaves out: the numbers of its ids, and its header."""

    def __init__(self, data: bytes, grammar: Grammar) -> None:
        """Raises NoHeader or TooLarge."""
        unpack(data[:20])  # a hex dump can be listed, but could not be saved as it was
        listing = listing_of(data, grammar)
        assert listing.decoded is not None
        self.grammar = grammar
        self.diagnostics = listing.diagnostics
        self._container = listing.decoded.container
        self._numbers = {"%" + name: number for number, name in listing.names.items()}
        self._added: set[int] = set()  # the numbers that earlier saves brought in
        self._pinned = {number: "%" + listing.names[number] for number in listing.decoded.pinned}
        self._claims: list[_Claim] = []  # oldest first
        self._true_strings = _hidden_strings(listing.text)
        self.text = _swap(listing.text, {true: shown for shown, true in self._true_strings.items()})
        check_text_size(len(self.text), "the binary's listing")

    def number_of(self, source: Source, name: str) -> int | None:
        """None for a name that has not been saved yet."""
        return self._numbers_in(source).get(name)

    def expect_renames(self, source: Source, new_names: dict[str, str]) -> None:
        """Let ids keep their numbers under either name: the editor may not make a rename, or may undo it."""
        numbers = self._numbers_in(source)
        for old, look in _looks(source, new_names.keys() & numbers.keys()).items():
            self._claims += [_Claim(name, numbers[old], *look) for name in (old, source.id_named(new_names[old]))]

    def assemble(self, text: str, ids_are_numbers: bool = False) -> tuple[bytes | None, list[Diagnostic]]:
        """The binary, unless the text does not assemble. A new name takes a fresh number, and keeps it from then on.

        Raises TooLarge.
        """
        check_text_size(len(text))
        source = Source(_swap(_LINE_END.sub("\n", text), self._true_strings), self.grammar)
        source.read_ids_as_numbers(ids_are_numbers)
        container, version = self._container, read_header(source).version
        if version is not None and version != container.version:
            container = container._replace(version_word=version.word)
        known = self._numbers_in(source)
        if self._added:
            in_use = self._added & _numbers_used(source, known)
            container = container._replace(bound=max([container.bound, *[number + 1 for number in in_use]]))
        (binary, findings), numbers = encode_into(container, known, source.statements, self.grammar)
        diagnostics = sorted(locate(findings, source))
        if binary is not None:
            check_binary_size(len(binary))
            self._added.update(numbers[name] for name in numbers.keys() - known.keys())
            self._numbers = numbers
            diagnostics += self._lost_pins(source)
        return binary, diagnostics

    def _numbers_in(self, source: Source) -> dict[str, int]:
        """The map, with each renamed id's number under whichever of its names the text now has for it."""
        if not self._claims:
            return self._numbers
        names, contested = {claim.name for claim in self._claims}, {claim.number for claim in self._claims}
        looks = _looks(source, names)
        own = [_Claim(name, self._numbers[name]) for name in looks if name in self._numbers]
        claims = [claim for claim in own + self._claims if claim.name in looks][::-1]
        # Where names were swapped or used again, the definition tells which is the id, and else the latest does.
        claims.sort(key=lambda c: (c.definition != looks[c.name][0], c.line != looks[c.name][1]))
        numbers = {name: number for name, number in self._numbers.items() if name not in looks}
        # The encoder hands out numbers above all in the map, so none may drop out of it.
        numbers[_HIGHEST] = max([*self._numbers.values(), *contested])
        taken = set()
        for name, number, _, _ in claims:
            if name not in numbers and number not in taken:
                numbers[name] = number
                taken.add(number)
        return numbers

    def _lost_pins(self, source: Source) -> list[Diagnostic]:
        """An id that was renamed by hand has a new number, which raw words do not follow."""
        raw = next((statement for statement in source.statements if statement.has_raw_words), None)
        if raw is None:
            return []
        lost = [self._pinned.pop(number) for number in self._pinned.keys() - _numbers_used(source, self._numbers)]
        span = source.spans(raw)[0]
        why = "is gone, but raw words may still refer to it by its number"
        return [Diagnostic(span, "raw-reference", f"{quote(name)} {why}", Severity.WARNING) for name in sorted(lost)]


def _numbers_used(source: Source, numbers: dict[str, int]) -> set[int]:
    words = {word for statement in source.statements for word in statement.words}
    return {numbers[name] for name in words & numbers.keys()}


def _looks(source: Source, names: set[str]) -> dict[str, tuple[tuple[str, ...], int]]:
    """For each of the names that the text has: the rest of its definition, and that line."""
    looks: dict[str, tuple[tuple[str, ...], int]] = {}
    for statement in [statement for statement in source.statements if not names.isdisjoint(statement.words)]:
        for name in names.intersection(statement.words):
            if name == statement.result:
                looks[name] = statement.words[1:], source.line_of(statement)
            looks.setdefault(name, (("undefined",), 0))
    return looks


def _hidden_strings(listing: str) -> dict[str, str]:
    """Editors rewrite line ends and cannot hold stray bytes. Each string with those, by what is shown in its place."""
    if "\r" not in listing and not _STRAY_BYTE.search(listing):
        return {}
    strings = dict.fromkeys(_STRING_OR_COMMENT.findall(listing))
    hidden: dict[str, str] = {}
    for string in strings:
        shown = _STRAY_BYTE.sub("\ufffd", _LINE_END.sub("\n", string))
        if shown != string:
            while shown in strings or shown in hidden:
                shown = f'{shown[:-1]}\ufffd{len(hidden)}"'
            hidden[shown] = string
    return hidden


def _swap(text: str, strings: dict[str, str]) -> str:
    return _STRING_OR_COMMENT.sub(lambda found: strings.get(found[0], found[0]), text) if strings else text
