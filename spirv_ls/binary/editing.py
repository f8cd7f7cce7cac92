"""Edits a binary as text, changing only what the text changes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from spirv_ls.binary.container import Container, check_binary_size, check_text_size, unpack
from spirv_ls.binary.encoder import encode_into
from spirv_ls.binary.listing import listing_of
from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.targets import LATEST
from spirv_ls.syntax.diagnostic import Diagnostic, locate
from spirv_ls.syntax.header import read_header
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Severity
from spirv_ls.syntax.wording import quote

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]++|\\.)*+"|;[^\n]*+', re.DOTALL)
_LINE_END = re.compile(r"\r\n?")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
# A save stores the version, and works out the bound.
_STORED_COMMENT = re.compile(r"; (Version: 1\.[0-9]|Bound: [0-9]+)")
_BLANK = Container(LATEST.word)
_HIGHEST = ""  # no id has this name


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
        self._listed_comments = [comment for _, comment in _comments(self.text)]
        self._drops_comments = False  # a save has dropped one of the user's
        self._settled_names: dict[int, str] = {}  # of renamed ids: as listed, stored or dropped
        self.on_rename: Callable[[], None] | None = None

    @classmethod
    def blank(cls, comment: str, grammar: Grammar) -> OpenBinary:
        """Stands for a file that cannot be listed. Its text is the comment."""
        self = cls(_BLANK.pack([]), grammar)
        self.text, self._listed_comments = comment, comment.splitlines()
        return self

    @property
    def is_blank(self) -> bool:
        return self._container == _BLANK

    def as_json(self) -> dict[str, Any]:
        """All but the text, so that editing can go on in another process, or in another file."""
        return {
            "container": [*self._container[:-1], self._container.remainder.hex()],
            "numbers": self._numbers,
            "added": list(self._added),
            "pinned": list(self._pinned.items()),
            "claims": self._claims,
            "strings": self._true_strings,
            "comments": self._listed_comments,
            "dropsComments": self._drops_comments,
            "settledNames": list(self._settled_names.items()),
        }

    @classmethod
    def from_json(cls, kept: dict[str, Any], grammar: Grammar) -> OpenBinary:
        """Raises KeyError, TypeError or ValueError."""
        self = cls.__new__(cls)
        self.grammar, self.diagnostics, self.text, self.on_rename = grammar, [], "", None
        *header, remainder = kept["container"]
        self._container = Container(*header)._replace(remainder=bytes.fromhex(remainder))
        self._numbers, self._added, self._pinned = dict(kept["numbers"]), set(kept["added"]), dict(kept["pinned"])
        self._claims = [_Claim(name, number, tuple(words), line) for name, number, words, line in kept["claims"]]
        self._true_strings, self._listed_comments = dict(kept["strings"]), list(kept["comments"])
        self._drops_comments, self._settled_names = kept["dropsComments"], dict(kept["settledNames"])
        return self

    def number_of(self, source: Source, name: str) -> int | None:
        """None for a name that has not been saved yet."""
        return self._numbers_in(source).get(name)

    def expect_renames(self, source: Source, new_names: dict[str, str]) -> None:
        """Let ids keep their numbers under either name: the editor may not make a rename, or may undo it."""
        numbers = self._numbers_in(source)
        for old, look in _looks(source, new_names.keys() & numbers.keys()).items():
            self._claims += [_Claim(name, numbers[old], *look) for name in (old, source.id_named(new_names[old]))]
            self._settled_names.setdefault(numbers[old], old)
        if self.on_rename:
            self.on_rename()

    def true_text(self, text: str) -> str:
        """With the bytes that an editor could not show."""
        return _swap(_LINE_END.sub("\n", text), self._true_strings)

    def lost_comments(self, text: str) -> list[int]:
        """The offsets of the comments that the listing did not have. None counts once a save has dropped one."""
        unmatched, lost = Counter(self._listed_comments), []
        for offset, comment in () if self._drops_comments else _comments(text):
            unmatched[comment] -= 1
            if unmatched[comment] < 0 and not _STORED_COMMENT.fullmatch(comment):
                lost.append(offset)
        return lost

    def lost_names(self, source: Source) -> list[str]:
        """The names that rename gave and no `OpName` stores, unless a save has already dropped them."""
        if not (renamed := self._renamed(source)):
            return []
        stored = {statement.words[1:3] for statement in source.statements if statement.words[0] == "OpName"}
        return [name for name in renamed.values() if not name[1:].isdigit() and (name, f'"{name[1:]}"') not in stored]

    def note_saved(self, source: Source, text: str) -> None:
        """What this save has dropped is not asked about again."""
        self._drops_comments |= bool(self.lost_comments(text))
        self._settled_names |= self._renamed(source)

    def _renamed(self, source: Source) -> dict[int, str]:
        if not self._claims:
            return {}
        numbers, claimed = self._numbers_in(source), {claim.name for claim in self._claims}
        present = {numbers[name]: name for name in _looks(source, claimed) if name in numbers}
        return {number: name for number, name in present.items() if self._settled_names.get(number, name) != name}

    def parse(self, text: str, ids_are_numbers: bool = False, shown: Source | None = None) -> Source:
        """`shown` is an editor's parse of the same text, which mostly serves. Raises TooLarge."""
        check_text_size(len(text))
        true_text = self.true_text(text)
        if shown is not None and shown.grammar is self.grammar and true_text == text:
            return shown
        source = Source(true_text, self.grammar)
        source.read_ids_as_numbers(ids_are_numbers)
        return source

    def assemble(self, text: str, ids_are_numbers: bool = False) -> tuple[bytes | None, list[Diagnostic]]:
        """The binary, unless the text does not assemble. A new name takes a fresh number, and keeps it from then on.

        Raises TooLarge.
        """
        return self.encode(self.parse(text, ids_are_numbers))

    def encode(self, source: Source) -> tuple[bytes | None, list[Diagnostic]]:
        """`assemble`, from what `parse` gave."""
        container, version = self._container, read_header(source).version
        if version is not None and version != container.version:
            container = container._replace(version_word=version.word)
        known = self._numbers_in(source)
        if self._added:
            in_use = self._added & _numbers_used(source, known)
            container = container._replace(bound=max([container.bound, *[number + 1 for number in in_use]]))
        (binary, findings), numbers = encode_into(container, known, source)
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


def _comments(text: str) -> list[tuple[int, str]]:
    return [(found.start(), found[0].rstrip()) for found in _STRING_OR_COMMENT.finditer(text) if found[0][0] == ";"]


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
