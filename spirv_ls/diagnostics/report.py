"""From what the checks found to what is shown: each cause once, unless silenced, with suggestions."""

import heapq
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import filterfalse

from spirv_ls.diagnostics.causes import Causes
from spirv_ls.engine.index import Index
from spirv_ls.spec.grammar import Grammar, bundled_grammar
from spirv_ls.syntax.diagnostic import Diagnostic, locate
from spirv_ls.syntax.header import ignored_at
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Finding
from spirv_ls.syntax.wording import quote


def by_priority(findings: list[Finding], source: Source, index: Index, ignored: frozenset[str]) -> Iterator[Diagnostic]:
    """Errors first, each severity in the order of the text. Only as many are placed as are taken."""
    heap = [
        (found.severity, found.statement.position, found.word, found.message, _related_positions(found), number)
        for number, found in enumerate(findings)
        if found.code not in ignored
    ]
    if not heap:
        return
    heapq.heapify(heap)

    def distinct() -> Iterator[Finding]:
        previous, failed = None, set()
        while heap:
            entry = heapq.heappop(heap)
            if findings[entry[-1]].code == "internal-error":  # one faulty check must not bury the real problems
                check, _, _ = entry[3].partition(";")
                if check in failed:
                    continue
                failed.add(check)
            if entry[:4] != previous:  # several users of one declaration can each find its fault
                previous = entry[:4]
                yield findings[entry[-1]]

    silenced = cache(partial(ignored_at, source))
    causes, suggest = Causes(source.grammar, index), _suggester(source.grammar, index)
    for finding in filterfalse(causes.explain, distinct()):
        found = locate([suggest(finding)], source)[0]
        if found.code not in silenced(found.span.line):
            causes.add(finding)
            yield found


def with_suggestion(finding: Finding, index: Index) -> Finding:
    return _suggester(bundled_grammar(), index)(finding)


def _suggester(grammar: Grammar, index: Index) -> Callable[[Finding], Finding]:
    """A suggestion depends on every name in the module, so it is made on publishing rather than in a check."""
    from spirv_ls.diagnostics.suggestions import advice, sorts_wanted  # a module with no findings does without

    advised = cache(partial(advice, grammar=grammar, index=index))

    def suggest(finding: Finding) -> Finding:
        if finding.code != "undefined-id":
            return finding
        name, wanted = finding.text, sorts_wanted(finding, grammar, index)
        ending = advised(name, wanted, None)
        if (user := finding.statement.result) and quote(user) in ending:  # no statement uses its own result
            ending = advised(name, wanted, user)
        return finding._replace(message=finding.message + ending)

    return suggest


def _related_positions(finding: Finding) -> list[int]:
    return [related.statement.position for related in finding.related]
