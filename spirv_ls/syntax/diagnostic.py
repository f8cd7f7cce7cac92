"""Findings, placed in the text."""

from __future__ import annotations

from typing import NamedTuple

from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Finding, Severity, Statement


class Diagnostic(NamedTuple):
    span: Span
    code: str
    message: str
    severity: Severity = Severity.ERROR
    related: tuple[tuple[Span, str], ...] = ()

    def shifted(self, lines: int) -> Diagnostic:
        related = tuple([(span.shifted(lines), message) for span, message in self.related])
        return Diagnostic(self.span.shifted(lines), self.code, self.message, self.severity, related)


def locate(findings: list[Finding], source: Source) -> list[Diagnostic]:
    def span(statement: Statement, word: int) -> Span:
        return source.spans(statement)[word]

    def reach(finding: Finding) -> Span:
        start = span(finding.statement, finding.word)
        return start if finding.through is None else Span(*start[:2], *span(finding.through, -1)[2:])

    return [
        Diagnostic(
            reach(finding),
            finding.code,
            finding.message,
            finding.severity,
            tuple([(span(other.statement, other.word), other.message) for other in finding.related]),
        )
        for finding in findings
    ]
