"""Edits a binary as text, changing only what the text changes."""

from __future__ import annotations

import re
from typing import Final

from spirv_ls.binary.container import unpack
from spirv_ls.binary.encoder import encode_into
from spirv_ls.binary.listing import disassemble
from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.diagnostic import Diagnostic, locate
from spirv_ls.syntax.header import read_header
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Severity
from spirv_ls.syntax.wording import quote

_STRING_OR_COMMENT: Final = re.compile(r'"(?:[^"\\]++|\\.)*+"|;[^\n]*+', re.DOTALL)
_LINE_END: Final = re.compile(r"\r\n?")
_STRAY_BYTE: Final = re.compile("[\udc80-\udcff]")


class OpenBinary:
    """The text of a binary, and all that the text leaves out: the numbers of its ids, and its header."""

    def __init__(self, data: bytes, grammar: Grammar) -> None:
        """Raises NoHeader."""
        unpack(data[:20])  # a hex dump can be listed, but could not be saved as it was
        listing = disassemble(data, grammar)
        assert listing.decoded is not None
        self.grammar = grammar
        self.diagnostics = listing.diagnostics
        self._container = listing.decoded.container
        self._numbers = {"%" + name: number for number, name in listing.names.items()}
        self._added: set[str] = set()  # the names that earlier saves brought in
        self._pinned = {"%" + listing.names[number] for number in listing.decoded.pinned}
        self._true_strings = _hidden_strings(listing.text)
        self.text = _swap(listing.text, {true: shown for shown, true in self._true_strings.items()})

    def number_of(self, name: str) -> int | None:
        """None for a name that has not been saved yet."""
        return self._numbers.get(name)

    def assemble(self, text: str) -> tuple[bytes | None, list[Diagnostic]]:
        """The binary, unless the text does not assemble. A new name takes a fresh number, and keeps it from then on."""
        source = Source(_swap(_LINE_END.sub("\n", text), self._true_strings), self.grammar)
        container, version = self._container, read_header(source).version
        if version is not None and version != container.version:
            container = container._replace(version_word=version.word)
        if self._added:
            in_use = self._added.intersection([word for statement in source.statements for word in statement.words])
            container = container._replace(bound=max([container.bound, *[self._numbers[name] + 1 for name in in_use]]))
        (binary, findings), numbers = encode_into(container, self._numbers, source.statements, self.grammar)
        diagnostics = sorted(locate(findings, source))
        if binary is not None:
            self._added |= numbers.keys() - self._numbers.keys()
            self._numbers = numbers
            diagnostics += self._lost_pins(source)
        return binary, diagnostics

    def _lost_pins(self, source: Source) -> list[Diagnostic]:
        """A renamed id has a new number, which raw words do not follow."""
        raw = next((statement for statement in source.statements if statement.has_raw_words), None)
        if raw is None:
            return []
        lost = self._pinned.difference(*[statement.words for statement in source.statements])
        self._pinned -= lost
        span = source.spans(raw)[0]
        why = "is gone, but raw words may still refer to it by its number"
        return [Diagnostic(span, "raw-reference", f"{quote(name)} {why}", Severity.WARNING) for name in sorted(lost)]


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
