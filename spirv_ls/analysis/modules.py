"""A text under analysis, which may hold several modules, each with its own ids, version and diagnostics."""

import time
from bisect import bisect_right

from spirv_ls.analysis.module import Module, assembling
from spirv_ls.checking.context import RuleBook
from spirv_ls.settings import Configuration, comment_mistakes, resolve
from spirv_ls.steps import Steps, finish
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.header import read_header
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.splitting import further_starts, split, start_above
from spirv_ls.syntax.statement import Severity

Parts = list[tuple[int, Source]]  # the text of each module, after the number of its first line


class Modules:
    """A module counts its lines from its own start, which is the line `starts[n]` of the text."""

    def __init__(self, source: Source, rules: RuleBook, configuration: Configuration, editable: bool) -> None:
        self.grammar = source.grammar
        self._rules = rules
        self._configuration = configuration
        self._editable = editable
        self.starts: list[int] = []
        self.modules: list[Module] = []
        self._unchecked: dict[int, None] = {}  # an ordered set of module numbers, the most urgent last
        self._load(source)

    @property
    def text(self) -> str:
        return "".join(module.source.text for module in self.modules)

    @property
    def parts(self) -> Parts:
        return [(start, module.source) for start, module in zip(self.starts, self.modules, strict=True)]

    @property
    def line_count(self) -> int:
        return self.starts[-1] + len(self.modules[-1].source.lines)

    def check(self, seconds: float) -> bool:
        """Run pending checks for about that long. Return whether all are done."""
        deadline = time.perf_counter() + seconds
        while self._unchecked and self.modules[next(reversed(self._unchecked))].check(deadline - time.perf_counter()):
            self._unchecked.popitem()
            if time.perf_counter() >= deadline:
                break
        return not self._unchecked

    def error_count(self) -> int:
        return sum(module.error_count() for module in self.modules)

    def number_at(self, line: int) -> int:
        return bisect_right(self.starts, line) - 1

    def edit(self, span: Span, text: str) -> None:
        number = self.number_at(span.line)
        if number != self.number_at(span.end_line):
            whole = Source(self.text, self.grammar)
            whole.replace(span, text)
            self._load(whole)
            return
        module = self.modules[number]
        length = len(module.source.lines)
        module.edit(span.shifted(-self.starts[number]), text)
        self._unchecked[number] = None
        gained = len(module.source.lines) - length
        self.starts[number + 1 :] = [start + gained for start in self.starts[number + 1 :]]
        if not self._is_still_one_module(number):
            self._load(Source(self.text, self.grammar))

    def configure(self, configuration: Configuration) -> bool:
        """Return whether that changes any module's settings."""
        self._configuration = configuration
        before = [module.settings for module in self.modules]
        for number, module in enumerate(self.modules):
            module.configure(configuration.for_module(number))
        self._await_checks()
        return before != [module.settings for module in self.modules]

    def diagnostics(self) -> list[Diagnostic]:
        """Those of every module, placed in the whole text."""
        placed = zip(self.starts, self.modules, strict=True)
        return [found.shifted(start) for start, module in placed for found in module.diagnostics()]

    def _load(self, source: Source) -> None:
        parts = split(source)
        self.starts = [start for start, _ in parts]
        self.modules = [
            Module(part, self._rules, self._configuration.for_module(number), self._editable)
            for number, (_, part) in enumerate(parts)
        ]
        self._await_checks()

    def _await_checks(self) -> None:
        self._unchecked = dict.fromkeys(reversed(range(len(self.modules))))

    def _is_still_one_module(self, number: int) -> bool:
        source = self.modules[number].source
        models = self.modules[number].index.by_opcode.get("OpMemoryModel", [])
        if len(self.modules) > 1 and not models:
            return False
        keeps_start = number == 0 or start_above(source, models[0], 0) == 0
        return keeps_start and not further_starts(source, models)


def assemble_parts(parts: Parts, configuration: Configuration) -> tuple[list[bytes], list[Diagnostic]]:
    """A binary for each module, or none unless all assemble; and what their headers and the encoder gave."""
    return finish(assembling_parts(parts, configuration))


def assembling_parts(parts: Parts, configuration: Configuration) -> Steps[tuple[list[bytes], list[Diagnostic]]]:
    binaries, diagnostics = [], []
    for number, (start, source) in enumerate(parts):
        header = read_header(source)
        settings, about_header = resolve(configuration.for_module(number), header)
        binary, found = yield from assembling(source, settings)
        mistakes = [] if "invalid-setting" in settings.ignored else comment_mistakes(header, about_header)
        about_header = [each._replace(severity=Severity.ERROR) if each in mistakes else each for each in about_header]
        diagnostics += [diagnostic.shifted(start) for diagnostic in about_header + found]
        if binary is not None and not mistakes:
            binaries.append(binary)
    return binaries if len(binaries) == len(parts) else [], diagnostics
