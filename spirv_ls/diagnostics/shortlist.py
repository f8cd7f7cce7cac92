"""The first of very many findings, kept through edits, so that publishing need not look at them all."""

import heapq
from collections import Counter
from itertools import chain

from spirv_ls.checking.checker import Checker
from spirv_ls.syntax.statement import Finding, Severity, Statement


class Shortlist:
    """Every hint, and the other findings up to `last`. It is valid until the statement of `last` is removed."""

    def __init__(self, checker: Checker, ignored: frozenset[str], size: int) -> None:
        self._checker = checker
        shown = (found for found in chain.from_iterable(checker.findings.values()) if found.code not in ignored)
        self.last = heapq.nsmallest(size, shown, key=_priority)[-1]
        self._tasks: set[Statement] = set()
        self._counts: Counter[str] = Counter()
        checker.replaced = {task: [] for task in checker.findings}
        self._catch_up()

    def findings(self) -> list[Finding]:
        self._catch_up()
        return [found for task in self._tasks for found in self._checker.findings[task] if self._is_listed(found)]

    def count(self, ignored: frozenset[str]) -> int:
        """Of all errors and warnings, listed or not."""
        self._catch_up()
        return sum(count for code, count in self._counts.items() if code not in ignored)

    def _catch_up(self) -> None:
        replaced, self._checker.replaced = self._checker.replaced or {}, {}
        for task, before in replaced.items():
            now = self._checker.findings.get(task, [])
            for findings, step in ((before, -1), (now, 1)):
                for found in findings:
                    self._counts[found.code] += 0 if found.severity is Severity.HINT else step
            (self._tasks.add if any(map(self._is_listed, now)) else self._tasks.discard)(task)

    def _is_listed(self, finding: Finding) -> bool:
        return finding.severity is Severity.HINT or _priority(finding) <= _priority(self.last)


def _priority(finding: Finding) -> tuple[int, int, int]:
    return finding.severity, finding.statement.position, finding.word
