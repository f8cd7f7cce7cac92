"""A module under analysis: its text, its index and its diagnostics, kept in step through edits."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from spirv_ls.checking.checker import WHOLE_MODULE, Checker
from spirv_ls.checking.context import RuleBook
from spirv_ls.diagnostics.hints import PlacedHints
from spirv_ls.diagnostics.report import by_priority, with_suggestion
from spirv_ls.diagnostics.shortlist import Shortlist
from spirv_ls.diagnostics.unused import Unused
from spirv_ls.engine.index import Index, ids_in
from spirv_ls.engine.recording import Engine
from spirv_ls.model.facts import Facts
from spirv_ls.settings import Configuration, Settings, resolve
from spirv_ls.spec.targets import TARGETS
from spirv_ls.steps import Steps, finish
from spirv_ls.syntax.diagnostic import Diagnostic, locate
from spirv_ls.syntax.foreign import foreign_text
from spirv_ls.syntax.header import header_end, read_header
from spirv_ls.syntax.heads import intended_opcode
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Change, Source
from spirv_ls.syntax.statement import Finding, Severity, Statement

if TYPE_CHECKING:  # a text is checked sooner without it
    from spirv_ls.binary.listing import Listing

MOST_HINTS = 100
_STEPS_BETWEEN_CLOCK_READS = 32
_EMPTY = Diagnostic(Span(0, 0, 0, 0), "empty-file", "the file holds no instructions")


class Module:
    """An edit updates the text and the index at once, and leaves checks pending until `check` runs them."""

    def __init__(
        self, source: Source, rules: RuleBook, configuration: Configuration, editable: bool, shares: bool = True
    ) -> None:
        self.source = source
        self._configuration = configuration
        self._is_editable = editable
        self._rules = rules
        self._header = read_header(source)
        self.settings, self._header_diagnostics = resolve(configuration, self._header)
        source.read_ids_as_numbers(self.settings.preserve_numeric_ids)
        self.index = Index(source)
        self._engine: Engine[Statement] = Engine(records=editable)
        self.facts = Facts(source.grammar, self.index, self._engine, self.settings)
        self._checker = Checker(rules, self.facts, self.index, source, shares)
        self._hints: PlacedHints | None = None
        self._unused: Unused | None = None
        self._shortlist: Shortlist | None = None
        self._engine.start([*source.statements, WHOLE_MODULE])

    @property
    def is_checked(self) -> bool:
        return self._engine.is_idle

    @property
    def checks_run(self) -> int:
        return self._checker.checks_run

    @property
    def remembered(self) -> int:
        return self._engine.size

    def copy(self, text: str | None = None) -> Module:
        """One that can be edited, with the same configuration and by default the same text."""
        source = Source(self.source.text if text is None else text, self.source.grammar)
        return Module(source, self._rules, self._configuration, editable=True)

    def prepare_for_edits(self) -> None:
        """Build now what the first edit would otherwise wait for."""
        _ = self.index.mentions, self.index.names, self._unused_ids()
        self.source.prepare_for_edits()
        intended_opcode("Op", self.source.grammar)

    def edit(self, span: Span, text: str) -> None:
        first = self.source.statements[:1]
        line_count = len(self.source.lines)
        change = self.source.replace(span, text)
        if self._hints is not None and not self._hints.follow(span, len(self.source.lines) - line_count):
            self._hints = None
        self._follow(change, first)
        if span.line <= header_end(self.source):
            self._header = read_header(self.source)
            self.configure(self._configuration)

    def _follow(self, change: Change, first: list[Statement]) -> None:
        """`first` holds the statement that came first before the change, if there was one."""
        for statement in change.removed:
            self._checker.forget(statement)
        if self._shortlist is not None and self._shortlist.last.statement in change.removed:
            self._drop_shortlist()
        affected = self.index.update(change, self.facts.changed)
        if change.removed or change.added:
            affected += self._checker.place.edited(change)
        self._engine.pending.update(dict.fromkeys(reversed(change.added + affected)))
        if self._unused is not None:
            self._unused.update(ids_in(change.removed + change.added))
        if first != self.source.statements[:1]:
            self._engine.changed(WHOLE_MODULE)

    def configure(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self.settings, self._header_diagnostics = resolve(configuration, self._header)
        self.facts.set_settings(self.settings)
        first = self.source.statements[:1]
        if change := self.source.read_ids_as_numbers(self.settings.preserve_numeric_ids):
            self._follow(change, first)
        self._hints = None

    def check(self, seconds: float = float("inf")) -> bool:
        """Run pending checks for about that long. Return whether all are done."""
        deadline = time.perf_counter() + seconds
        while True:
            self._engine.work(self._checker.check, _STEPS_BETWEEN_CLOCK_READS)
            if self._engine.is_idle:
                self._checker.shapes.drop_unused()
                return True
            if time.perf_counter() >= deadline:
                return False

    def take_checks(self, size: int) -> list[list[Statement]]:
        """The checks that have never run, in stretches. It is then the caller's job to run each."""
        tasks = self._engine.take_backlog()
        return [tasks[start : start + size] for start in range(0, len(tasks), size)]

    def finds_nothing_in(self, stretch: list[Statement]) -> bool:
        before = len(self._checker.findings)
        self._engine.start(stretch)
        self.check()
        return len(self._checker.findings) == before

    def diagnostics(self, limit: int | None = None) -> list[Diagnostic]:
        """Errors and warnings in the order of the text. Past `limit`, errors go first and the last counts the rest."""
        if foreign := foreign_text(self.source):
            return [foreign]
        if not self.source.statements and not self._is_editable:  # in an editor it is only not yet begun
            return [_EMPTY]
        header = self._header_diagnostics + self._version_diagnostics()
        header = [found for found in header if found.code not in self.settings.ignored]
        first, total = self._first_problems(None if limit is None else limit + 1)
        taken = header + first
        if limit is None or len(taken) <= limit:
            return sorted(taken)
        *shown, last = sorted(taken, key=lambda found: (found.severity, found))[:limit]
        rest = len(header) + total - len(shown)
        message = f"{rest} more problems, from here on, are not shown; `spirv-ls check` lists them all"
        return [*sorted(shown), Diagnostic(last.span, "too-many-diagnostics", message, last.severity)]

    def hints(self) -> list[Diagnostic]:
        """The first unreachable blocks and unused ids. It is the same list for as long as they stay where they are."""
        findings = [found for found in self._listed_findings() if found.severity is Severity.HINT]
        findings += self._unused_ids().first(MOST_HINTS)
        if self._hints is None or self._hints.findings != findings:
            self._hints = PlacedHints(findings, list(islice(self._shown(findings), MOST_HINTS)), self.source)
        return self._hints.placed

    def findings(self) -> list[Finding]:
        """What lies behind the diagnostics and hints, in no order, with those that are silenced."""
        return [*self._findings(), *self._unused_ids().first(MOST_HINTS)]

    def still_has(self, finding: Finding) -> bool:
        self.check()
        return finding in self._checker.findings.get(finding.statement, ()) or finding in self._findings()

    def try_out(self, statement: Statement) -> list[Finding]:
        """What the rules, but for those on order and visibility, would say of a statement that is not in the text."""
        return self._checker.try_out(statement)

    def error_count(self) -> int:
        errors = [found for found in self._findings() if found.severity is Severity.ERROR]
        return sum(1 for _ in self._shown(errors)) + len(self._version_diagnostics())

    def _findings(self) -> Iterable[Finding]:
        self.check()
        return chain.from_iterable(self._checker.findings.values())

    def _listed_findings(self) -> Iterable[Finding]:
        self.check()
        return self._findings() if self._shortlist is None else self._shortlist.findings()

    def _first_problems(self, count: int | None) -> tuple[list[Diagnostic], int]:
        """Errors and warnings by priority, and how many there are in all."""
        ignored, shortlist = self.settings.ignored, self._shortlist
        findings = [found for found in self._listed_findings() if found.severity is not Severity.HINT]
        first = list(islice(self._shown(findings), count))
        if shortlist is None:
            total = sum(found.code not in ignored for found in findings)
            if count is not None and len(first) == count and total > 2 * count:
                self._shortlist = Shortlist(self._checker, ignored, 2 * count)
            return first, total
        if count is None or len(first) < count or len(findings) > 8 * count:
            self._drop_shortlist()
            return self._first_problems(count)
        return first, shortlist.count(ignored)

    def _drop_shortlist(self) -> None:
        self._shortlist = self._checker.replaced = None

    def _shown(self, findings: list[Finding]) -> Iterator[Diagnostic]:
        return by_priority(findings, self.source, self.index, self.settings.ignored)

    def _unused_ids(self) -> Unused:
        if self._unused is None:
            self._unused = Unused(self.index, self.source)
        return self._unused

    def _version_diagnostics(self) -> list[Diagnostic]:
        target, version = self.settings.target, self.settings.version
        if target is None or version <= TARGETS[target]:
            return []
        message = f"the module is SPIR-V {version}, but `{target}` takes at most {TARGETS[target]}"
        return [Diagnostic(self._header.version_span, "version-too-new", message)]


def assemble(source: Source, settings: Settings) -> tuple[bytes | None, list[Diagnostic]]:
    """The binary, unless the text does not assemble, and what the encoder found."""
    return finish(assembling(source, settings))


def assembling(source: Source, settings: Settings) -> Steps[tuple[bytes | None, list[Diagnostic]]]:
    from spirv_ls.binary.encoder import encoding  # a check starts sooner without it

    if not source.statements:
        return None, [_EMPTY]
    if foreign := foreign_text(source):
        return None, [foreign]
    keeps_numbers = settings.preserve_numeric_ids
    if source.ids_are_numbers and not keeps_numbers:  # it was analysed under other settings
        source = Source(source.text, source.grammar)
    binary, findings = yield from encoding(source, settings.version, keeps_numbers)
    if any(found.code == "undefined-id" for found in findings):
        index = Index(Source(source.text, source.grammar))  # an editor's source has one already
        findings = [with_suggestion(found, index) for found in findings]
    return binary, sorted(locate(findings, source))


def binary_diagnostics(listing: Listing, module: Module) -> list[Diagnostic]:
    """What is wrong with the words, and with the module that is their listing, in the order of the text."""
    decoded, found = listing.decoded, list(listing.diagnostics)
    if decoded is None or decoded.container.remainder:
        return found  # all else would only follow from the missing part
    if not decoded.shapes:
        return [*found, Diagnostic(_line(module, "; SPIR-V"), "truncated-binary", "the module ends after its header")]
    explained = {diagnostic.span.line for diagnostic in found}
    found = [diagnostic for diagnostic in found if diagnostic.code not in module.settings.ignored]
    # The bound that counts is the header's, not the one that the listing would be given.
    found += [each for each in module.diagnostics() if each.span.line not in explained and each.code != "invalid-bound"]
    if decoded.container.bound > (most := module.settings.limit("max-id-bound")):
        message = f"the bound is {decoded.container.bound}, and the limit is {most}"
        found.append(Diagnostic(_line(module, "; Bound:"), "invalid-bound", message))
    return sorted(found)


def _line(module: Module, start: str) -> Span:
    lines = module.source.lines
    line = next((number for number, text in enumerate(lines) if text.startswith(start)), 0)
    return Span(line, 0, line, len(lines[line].rstrip()))
