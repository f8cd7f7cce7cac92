"""An open document."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from spirv_ls.analysis.module import Module
from spirv_ls.rules import RULES
from spirv_ls.server.positions import Json, Positions
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source

MOST_DIAGNOSTICS = 500


def path_of(uri: str) -> Path | None:
    uri = re.sub("^spirv-binary:", "file:", uri)  # under which an editor may show a binary's text
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path else None


class Document:
    def __init__(
        self, item: types.TextDocumentItem, encoding: str, configuration: Configuration, grammar: Grammar
    ) -> None:
        self.uri = item.uri
        self.path = path_of(item.uri)
        self.version = item.version
        self._encoding = encoding
        self.load(item.text, configuration, grammar)

    def load(self, text: str, configuration: Configuration, grammar: Grammar) -> None:
        self.module = Module(Source(text, grammar), RULES, configuration, editable=True)
        self.positions = Positions(self.module.source.lines, self._encoding)

    def change(self, version: int, changes: Sequence[types.TextDocumentContentChangeEvent]) -> None:
        self.version = version
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                self.module.edit(self.positions.span(change.range), change.text)
            else:
                self.module.edit(self.positions.whole(), change.text)

    def location(self, span: Span) -> Json:
        return {"uri": self.uri, "range": self.positions.range(span)}

    def diagnostics(self) -> Json:
        found = [self._diagnostic(diagnostic) for diagnostic in self.module.diagnostics(MOST_DIAGNOSTICS)]
        return {"uri": self.uri, "version": self.version, "diagnostics": found}

    def _diagnostic(self, diagnostic: Diagnostic) -> Json:
        found: Json = {
            "range": self.positions.range(diagnostic.span),
            "severity": int(diagnostic.severity),
            "code": diagnostic.code,
            "source": "spirv-ls",
            "message": diagnostic.message,
        }
        if diagnostic.related:
            found["relatedInformation"] = [
                {"location": self.location(span), "message": message} for span, message in diagnostic.related
            ]
        return found
