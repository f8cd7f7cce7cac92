"""An open document."""

from __future__ import annotations

from itertools import chain, islice

from lsprotocol import types

from spirv_ls.analysis.module import MOST_HINTS
from spirv_ls.analysis.modules import Modules
from spirv_ls.binary.container import LARGEST_TEXT
from spirv_ls.rules import RULES
from spirv_ls.server.plain_text import plain
from spirv_ls.server.positions import Json, Positions
from spirv_ls.server.uris import path_of
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Severity

MOST_DIAGNOSTICS = 500
WHOLE_TEXT = types.Range(types.Position(0, 0), types.Position(2**31 - 1, 0))
_TOO_LARGE = Diagnostic(
    Span(0, 0, 0, 0),
    "file-too-large",
    f"this is larger than {LARGEST_TEXT // 10**6} MB, the most that spirv-ls takes; once it is smaller, open it again",
)


def diagnostic_at(place: Json, diagnostic: Diagnostic) -> Json:
    _, code, message, severity, _ = diagnostic
    return {"range": place, "severity": int(severity), "code": code, "source": "spirv-ls", "message": plain(message)}


class Part:
    """One module of a document. Its spans count lines from its own start, and `positions` converts them."""

    def __init__(self, document: Document, number: int) -> None:
        self.document = document
        self.first_line = document.modules.starts[number]
        self.module = document.modules.modules[number]
        self.positions = Positions(self.module.source.lines, document.encoding, self.first_line)

    def location(self, span: Span) -> Json:
        return {"uri": self.document.uri, "range": self.positions.range(span)}

    def diagnostic(self, diagnostic: Diagnostic) -> Json:
        found = diagnostic_at(self.positions.range(diagnostic.span), diagnostic)
        if diagnostic.severity is Severity.HINT:
            found["tags"] = [types.DiagnosticTag.Unnecessary.value]
        if diagnostic.related:
            found["relatedInformation"] = [
                {"location": self.location(span), "message": plain(message)} for span, message in diagnostic.related
            ]
        return found


class Document:
    def __init__(
        self, item: types.TextDocumentItem, encoding: str, configuration: Configuration, grammar: Grammar
    ) -> None:
        self.uri = item.uri
        self.path = path_of(item.uri)
        self.version = item.version
        self.encoding = encoding
        self._sent_hints: tuple[list[Diagnostic], int, list[Json]] = [], 0, []
        self._is_refused = len(item.text) > LARGEST_TEXT
        self.load("" if self._is_refused else item.text, configuration, grammar)

    def load(self, text: str, configuration: Configuration, grammar: Grammar) -> None:
        self.modules = Modules(Source(text, grammar), RULES, configuration, editable=True)

    @property
    def parts(self) -> list[Part]:
        """They are valid until the next edit."""
        return [Part(self, number) for number in range(len(self.modules.modules))]

    def part_at(self, position: types.Position) -> Part:
        return Part(self, self.modules.number_at(position.line))

    def change(self, change: types.TextDocumentContentChangeEvent) -> None:
        edited = change.range if isinstance(change, types.TextDocumentContentChangePartial) else WHOLE_TEXT
        if self._is_refused and edited is not WHOLE_TEXT:
            return  # its text was not kept
        self._is_refused = len(change.text) > LARGEST_TEXT
        edited, text = (WHOLE_TEXT, "") if self._is_refused else (edited, change.text)
        start, end = sorted([self._place(edited.start), self._place(edited.end)])
        self.modules.edit(Span(*start, *end), text)

    def diagnostics(self) -> Json:
        parts = self.parts
        found = [parts[0].diagnostic(_TOO_LARGE)] if self._is_refused else []
        for part in parts:
            if len(found) < MOST_DIAGNOSTICS:
                found += map(part.diagnostic, part.module.diagnostics(MOST_DIAGNOSTICS - len(found)))
        room = min(MOST_HINTS, MOST_DIAGNOSTICS - len(found))
        found += islice(chain.from_iterable(map(self._hints, parts)), room)
        return {"uri": self.uri, "version": self.version, "diagnostics": found}

    def _hints(self, part: Part) -> list[Json]:
        """Their JSON is kept, because converting them again would take most of a keystroke's time."""
        hints = part.module.hints()
        if hints is not self._sent_hints[0] or part.first_line != self._sent_hints[1]:
            self._sent_hints = hints, part.first_line, [part.diagnostic(hint) for hint in hints]
        return self._sent_hints[2]

    def _place(self, position: types.Position) -> tuple[int, int]:
        part = self.part_at(position)
        line, column = part.positions.place(position)
        return part.first_line + line, column
