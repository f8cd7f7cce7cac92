"""A module under analysis: its text, its index and its diagnostics, kept in step through edits."""

from __future__ import annotations

import heapq
import time
from itertools import chain

from spirv_ls.analysis.checker import WHOLE_MODULE, Checker
from spirv_ls.analysis.context import RuleBook
from spirv_ls.analysis.engine import Engine
from spirv_ls.analysis.facts import Facts
from spirv_ls.analysis.index import Index
from spirv_ls.binary.encoder import encode
from spirv_ls.settings import Configuration, Settings, resolve
from spirv_ls.spec.targets import TARGETS
from spirv_ls.syntax.diagnostic import Diagnostic, locate
from spirv_ls.syntax.header import header_end, read_header
from spirv_ls.syntax.heads import intended_opcode
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Finding, Severity, Statement
from spirv_ls.syntax.wording import did_you_mean

_STEPS_BETWEEN_CLOCK_READS = 32


class Module:
    """An edit updates the text and the index at once, and leaves checks pending until `check` runs them."""

    def __init__(self, source: Source, rules: RuleBook, configuration: Configuration, editable: bool) -> None:
        self.source = source
        self.index = Index(source)
        self._configuration = configuration
        self._header = read_header(source)
        self.settings, self._header_diagnostics = resolve(configuration, self._header)
        self._engine: Engine[Statement] = Engine(records=editable)
        self.facts = Facts(source.grammar, self.index, self._engine, self.settings)
        self._checker = Checker(rules, self.facts, source)
        self._engine.pending = dict.fromkeys([WHOLE_MODULE, *reversed(source.statements)])

    @property
    def is_checked(self) -> bool:
        return self._engine.is_idle

    @property
    def checks_run(self) -> int:
        return self._checker.checks_run

    @property
    def remembered(self) -> int:
        return self._engine.size

    def prepare_for_edits(self) -> None:
        """Build now what the first edit would otherwise wait for."""
        _ = self.index.mentions, self.index.names
        intended_opcode("Op", self.source.grammar)

    def edit(self, span: Span, text: str) -> None:
        first = self.source.statements[:1]
        change = self.source.replace(span, text)
        for statement in change.removed:
            self._engine.forget(statement)
            self._checker.findings.pop(statement, None)
        affected = self.index.update(change, self.facts.changed)
        if change.removed or change.added:
            affected += self._checker.place.edited(change)
        self._engine.pending.update(dict.fromkeys(reversed(change.added + affected)))
        if first != self.source.statements[:1]:
            self._engine.changed(WHOLE_MODULE)
        if span.line <= header_end(self.source):
            self._header = read_header(self.source)
            self.configure(self._configuration)

    def configure(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self.settings, self._header_diagnostics = resolve(configuration, self._header)
        self.facts.set_settings(self.settings)

    def check(self, seconds: float = float("inf")) -> bool:
        """Run pending checks for about that long. Return whether all are done."""
        deadline = time.perf_counter() + seconds
        while True:
            self._engine.work(self._checker.check, _STEPS_BETWEEN_CLOCK_READS)
            if self._engine.is_idle or time.perf_counter() >= deadline:
                return self._engine.is_idle

    def diagnostics(self, limit: int | None = None) -> list[Diagnostic]:
        """All of them in the order of the text, or else `limit` of them: errors first, the last counting the rest."""
        self.check()
        findings = list(chain.from_iterable(self._checker.findings.values()))
        header = self._header_diagnostics + self._version_diagnostics()
        total = len(findings) + len(header)
        if limit is None or total <= limit:
            return sorted(header + self._locate(findings))
        first = header + self._locate(heapq.nsmallest(limit, findings, key=_priority))
        *shown, last = sorted(first, key=lambda found: (found.severity, found))[:limit]
        message = f"{total - len(shown)} more problems, from here on, are not shown; `spirv-ls check` lists them all"
        return [*sorted(shown), Diagnostic(last.span, "too-many-diagnostics", message, last.severity)]

    def error_count(self) -> int:
        self.check()
        findings = chain.from_iterable(self._checker.findings.values())
        return sum(found.severity is Severity.ERROR for found in findings) + len(self._version_diagnostics())

    def _version_diagnostics(self) -> list[Diagnostic]:
        target, version = self.settings.target, self.settings.version
        if target is None or version <= TARGETS[target]:
            return []
        message = f"the module is SPIR-V {version}, but `{target}` takes at most {TARGETS[target]}"
        return [Diagnostic(self._header.version_span, "version-too-new", message)]

    def _locate(self, findings: list[Finding]) -> list[Diagnostic]:
        return locate([_with_suggestion(found, self.index) for found in findings], self.source)


def assemble(source: Source, settings: Settings) -> tuple[bytes | None, list[Diagnostic]]:
    """The binary, unless the text does not assemble, and what the encoder found."""
    if source.lines == [""]:
        return None, [Diagnostic(Span(0, 0, 0, 0), "empty-file", "the file is empty")]
    binary, findings = encode(source.statements, source.grammar, settings.version, settings.preserve_numeric_ids)
    if any(found.code == "undefined-id" for found in findings):
        index = Index(source)
        findings = [_with_suggestion(found, index) for found in findings]
    return binary, sorted(locate(findings, source))


def _priority(finding: Finding) -> tuple[int, int, int]:
    return finding.severity, finding.statement.position, finding.word


def _with_suggestion(finding: Finding, index: Index) -> Finding:
    """A suggestion depends on every name in the module, so it is made on publishing rather than in a check."""
    if finding.code != "undefined-id":
        return finding
    return finding._replace(
        message=finding.message + did_you_mean(index.names.suggest(finding.statement.words[finding.word]))
    )
