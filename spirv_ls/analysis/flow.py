"""A function's control-flow graph, built whole from the skeleton, and small questions about it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from spirv_ls.analysis.dominators import Dominators
from spirv_ls.analysis.engine import Value
from spirv_ls.analysis.facts import Facts, query
from spirv_ls.analysis.skeleton import EXITS, LABELS
from spirv_ls.spec.sections import MERGES
from spirv_ls.syntax.statement import Statement


class Flow:
    """Blocks are numbered in the order of the text, and each list has an entry per block."""

    def __init__(self, labels: list[Statement], exits: list[Statement]) -> None:
        self.labels = labels
        self.numbers = {label.words[0]: number for number, label in enumerate(labels)}
        self.merges: list[Statement | None] = [None] * len(labels)
        self.terminators: list[Statement | None] = [None] * len(labels)
        # Whether every block and edge is known. If not, the cause has its own error, and nothing is concluded.
        self.is_whole = len(self.numbers) == len(labels)
        self._attach(exits)
        self.successors = [self._targets(terminator) for terminator in self.terminators]
        # The merge block, and for a loop then the continue target.
        self.declared = [self._targets(merge) if merge else [] for merge in self.merges]
        self._predecessors: list[list[int]] | None = None
        self._dominators: Dominators | None = None

    @property
    def predecessors(self) -> list[list[int]]:
        """Each only once."""
        if self._predecessors is None:
            self._predecessors = [[] for _ in self.labels]
            for block, successors in enumerate(self.successors):
                for successor in successors:
                    if self._predecessors[successor][-1:] != [block]:
                        self._predecessors[successor].append(block)
        return self._predecessors

    @property
    def dominators(self) -> Dominators:
        if self._dominators is None:
            self._dominators = Dominators(self.successors)
        return self._dominators

    def name(self, block: int) -> str:
        return self.labels[block].words[0]

    def _attach(self, exits: list[Statement]) -> None:
        block, labels = -1, self.labels
        for statement in exits:
            while block + 1 < len(labels) and labels[block + 1].position < statement.position:
                block += 1
            is_merge = statement.words[0] in MERGES
            if block < 0 or self.terminators[block] is not None or (is_merge and self.merges[block] is not None):
                self.is_whole = False
            else:
                (self.merges if is_merge else self.terminators)[block] = statement

    def _targets(self, statement: Statement | None) -> list[int]:
        words = () if statement is None else statement.words
        indices = label_words(statement) if statement is not None else range(0)
        if statement is None or statement.has_raw_words or (indices and indices[-1] >= len(words)):
            self.is_whole = False
            return []
        found = [self.numbers.get(words[index], -1) for index in indices]
        if -1 in found:
            self.is_whole = False
            return [number for number in found if number >= 0]
        return found


_LABEL_WORDS = {
    "OpBranch": range(1, 2),
    "OpBranchConditional": range(2, 4),
    "OpSelectionMerge": range(1, 2),
    "OpLoopMerge": range(1, 3),
}


def label_words(statement: Statement) -> range:
    """Where a merge or a terminator should name labels. A half-typed one has fewer words."""
    if statement.words[0] == "OpSwitch":
        return range(2, max(len(statement.words) + 1, 3), 2)
    return _LABEL_WORDS.get(statement.words[0], range(0))


@query
def flow_of(facts: Facts, function: Statement) -> Flow:
    return Flow(facts.within(LABELS, function), facts.within(EXITS, function))


def ask(facts: Facts, function: Statement, question: Callable[[Flow, Any], Value], subject: Hashable) -> Value:
    """`question(flow, subject)`, for the many statements that each need one fact about a graph.

    A query for each would all be rerun by the engine after every branch edit. These are instead asked again in one
    loop, and only those whose answer differs wake their readers.
    """
    graph, answers = _watch(facts, function)
    key = (question, subject, function)
    facts.engine.read(key)
    if key not in answers:
        answers[key] = question(graph[0], subject)
    answer: Value = answers[key]
    return answer


_Watch = tuple[list[Flow], dict[tuple[Callable[[Flow, Any], Any], Hashable, Statement], Any]]


@query
def _new_watch(_facts: Facts, _function: Statement) -> _Watch:
    return [], {}


@query
def _watch(facts: Facts, function: Statement) -> _Watch:
    """Always the same object, so that it wakes nobody by itself."""
    watch = graph, answers = _new_watch(facts, function)
    graph[:] = [flow := flow_of(facts, function)]
    for key, answer in list(answers.items()):
        if not facts.engine.is_read(key) or key[0](flow, key[1]) != answer:
            del answers[key]
            facts.engine.changed(key)
    return watch


def is_visible(flow: Flow, blocks: tuple[str, str]) -> bool:
    """Whether what the first block defines may be used in the second."""
    if not flow.is_whole or blocks[0] not in flow.numbers or blocks[1] not in flow.numbers:
        return True
    defining, using = flow.numbers[blocks[0]], flow.numbers[blocks[1]]
    return flow.dominators.dominates(defining, using) or not flow.dominators.reaches(using)


def predecessors_of(flow: Flow, label: str) -> tuple[str, ...] | None:
    if not flow.is_whole or label not in flow.numbers:
        return None
    return tuple([flow.name(block) for block in flow.predecessors[flow.numbers[label]]])


def is_terminated(flow: Flow, label: str) -> bool:
    return label not in flow.numbers or flow.terminators[flow.numbers[label]] is not None
