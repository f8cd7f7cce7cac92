"""A function's control-flow graph, built whole from the skeleton, and small questions about it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import lru_cache
from itertools import compress, count
from operator import is_not
from typing import Any, Final

from spirv_ls.engine.recording import Value
from spirv_ls.engine.skeleton import EXITS, LABELS
from spirv_ls.graphs.constructs import ConstructTree, structural_edges
from spirv_ls.graphs.dominators import Dominators
from spirv_ls.model.facts import Facts, query
from spirv_ls.spec.opcodes import MERGES
from spirv_ls.syntax.statement import Statement, first_from, opcode_name

_MOST_SHARING_BLOCKS: Final = 32
_ANSWERS_FOR_A_BLOCK: Final = 4  # past this, those that nobody waits for are dropped


class Derived:
    """What follows from the edges alone. Graphs with the same edges share one."""

    def __init__(self) -> None:
        self.predecessors: list[list[int]] | None = None
        self.dominators: Dominators | None = None
        self.constructs: ConstructTree | None = None
        self.is_known_structured = False


@lru_cache(maxsize=512)
def _derived_for(_edges: tuple[int, ...]) -> Derived:
    """A module's small functions have few distinct graphs."""
    return Derived()


class Flow:
    """Blocks are numbered in the order of the text, and each list has an entry per block."""

    def __init__(self, labels: list[Statement], exits: list[Statement], previous: Flow | None = None) -> None:
        self.labels = labels
        self.numbers: dict[str, int]
        self.merges: list[Statement | None]
        self.terminators: list[Statement | None]
        self.successors: list[list[int]]
        self.declared: list[list[int]]  # the merge block, and for a loop then the continue target
        self.derived = Derived()
        self._exits = exits
        self._has_every_target = True
        self._has_sound_blocks = True
        if previous is None or not self._patch(previous):
            self._build()
        # Whether every block and edge is known. If not, the cause has its own error, and nothing is concluded.
        self.is_whole = self._has_every_target and self._has_sound_blocks

    @property
    def predecessors(self) -> list[list[int]]:
        """Each only once."""
        if self.derived.predecessors is None:
            found: list[list[int]] = [[] for _ in self.labels]
            for block, successors in enumerate(self.successors):
                for successor in successors:
                    if not found[successor] or found[successor][-1] != block:
                        found[successor].append(block)
            self.derived.predecessors = found
        return self.derived.predecessors

    @property
    def dominators(self) -> Dominators:
        if self.derived.dominators is None:
            self.derived.dominators = Dominators(self.successors)
        return self.derived.dominators

    def switches(self) -> set[int]:
        """The blocks that end in `OpSwitch`."""
        return {n for n, last in enumerate(self.terminators) if opcode_name(last) == "OpSwitch"}

    def constructs(self, structural: Dominators | None = None) -> ConstructTree:
        """A caller that already has the dominators of the structural edges passes them."""
        if self.derived.constructs is None:
            declared = self.declared if self.is_whole else [self._partly_declared(n) for n in range(len(self.labels))]
            structural = structural or Dominators(structural_edges(self.successors, declared))
            self.derived.constructs = ConstructTree(self.successors, declared, self.switches(), structural)
        return self.derived.constructs

    def _partly_declared(self, block: int) -> list[int]:
        """A construct needs its merge block. A loop that lacks its continue target is given its header for one."""
        merge = self.merges[block]
        if merge is None or merge.operand("Merge Block") not in self.numbers:
            return []
        continuing = [self.numbers.get(merge.operand("Continue Target"), block)] if len(label_words(merge)) > 1 else []
        return [self.numbers[merge.operand("Merge Block")], *continuing]

    def block_at(self, position: int) -> int:
        """-1 before the first label."""
        return first_from(self.labels, position + 1) - 1

    def name(self, block: int) -> str:
        return self.labels[block].name

    def _build(self) -> None:
        block, labels = -1, self.labels
        self.numbers = {label.name: number for number, label in enumerate(labels)}
        self.merges, self.terminators = [None] * len(labels), [None] * len(labels)
        self._has_sound_blocks = len(self.numbers) == len(labels)
        for statement in self._exits:
            while block + 1 < len(labels) and labels[block + 1].position < statement.position:
                block += 1
            is_merge = statement.word(0) in MERGES
            if block < 0 or self.terminators[block] is not None or (is_merge and self.merges[block] is not None):
                self._has_sound_blocks = False
            else:
                (self.merges if is_merge else self.terminators)[block] = statement
        self.successors = [self._targets(terminator) for terminator in self.terminators]
        self.declared = [self._targets(merge) if merge else [] for merge in self.merges]
        if len(labels) <= _MOST_SHARING_BLOCKS and self._has_every_target and self._has_sound_blocks:
            self.derived = _derived_for(self._edges())

    def _edges(self) -> tuple[int, ...]:
        edges: list[int] = []
        for block, terminator in enumerate(self.terminators):
            edges += self.successors[block]
            edges.append(-2 if opcode_name(terminator) == "OpSwitch" else -1)
            edges += self.declared[block]
            edges.append(-1)
        return tuple(edges)

    def _patch(self, previous: Flow) -> bool:
        """Start from the graph before an edit, if all that it did was to change the operands of one exit."""
        if not previous.is_whole or len(previous._exits) != len(self._exits) or previous.labels != self.labels:
            return False
        changed = list(compress(count(), map(is_not, previous._exits, self._exits)))
        if len(changed) != 1:
            return False
        old, new = previous._exits[changed[0]], self._exits[changed[0]]
        block, is_merge = first_from(self.labels, new.position) - 1, new.word(0) in MERGES
        if (
            old.op is not new.op
            or block < 0
            or (previous.merges if is_merge else previous.terminators)[block] is not old
        ):
            return False
        self.numbers = previous.numbers
        self.merges, self.terminators = previous.merges.copy(), previous.terminators.copy()
        self.successors, self.declared = previous.successors.copy(), previous.declared.copy()
        (self.merges if is_merge else self.terminators)[block] = new
        edges, targets = self.declared if is_merge else self.successors, self._targets(new)
        if targets == edges[block] and self._has_every_target:
            self.derived = previous.derived
        edges[block] = targets
        return True

    def _targets(self, statement: Statement | None) -> list[int]:
        found: list[int] = []
        if statement is None or statement.has_raw_words:
            self._has_every_target = False
            return found
        for index in label_words(statement):
            name = statement.word(index)
            number = self.numbers.get(name, -1)
            if number >= 0:
                found.append(number)
            else:
                self._has_every_target = False
                if not name:
                    return []
        return found


_LABEL_WORDS: Final = {
    "OpBranch": [1],
    "OpBranchConditional": [2, 3],
    "OpSelectionMerge": [1],
    "OpLoopMerge": [1, 2],
}


def label_words(statement: Statement) -> list[int]:
    """Where a merge or a terminator should name labels. A half-typed one has fewer words."""
    opcode = statement.word(0)
    if opcode == "OpSwitch":
        return list(range(2, max(len(statement.words) + 1, 3), 2))
    return _LABEL_WORDS.get(opcode) or []


class _Kept:
    """What outlives the edits of a function."""

    def __init__(self) -> None:
        self.flow: Flow | None = None
        self.answered_from: Flow | None = None
        self.answers: dict[tuple[Callable[[Flow, Any], Any], Hashable, Statement], Any] = {}


@query
def _kept(_facts: Facts, _function: Statement) -> _Kept:
    return _Kept()


@query
def flow_of(facts: Facts, function: Statement) -> Flow:
    kept = _kept(facts, function) if facts.engine.records else _Kept()
    kept.flow = Flow(facts.within(LABELS, function), facts.within(EXITS, function), kept.flow)
    return kept.flow


def ask(facts: Facts, function: Statement, question: Callable[[Flow, Any], Value], subject: Hashable) -> Value:
    """`question(flow, subject)`, for the many statements that each need one fact about a graph's edges.

    A query for each would all be rerun by the engine after every branch edit. These are instead asked again in one
    loop, and only those whose answer differs wake their readers.
    """
    if not facts.engine.records:
        return question(flow_of(facts, function), subject)
    kept, key = _watch(facts, function), (question, subject, function)
    facts.engine.read(key)
    if key not in kept.answers and kept.flow is not None:
        kept.answers[key] = question(kept.flow, subject)
    answer: Value = kept.answers[key]
    return answer


@query
def _watch(facts: Facts, function: Statement) -> _Kept:
    """Always the same object, so that it wakes nobody by itself."""
    kept, flow = _kept(facts, function), flow_of(facts, function)
    before, kept.answered_from = kept.answered_from, flow
    if before is None or before.derived is not flow.derived or before.numbers is not flow.numbers:
        outdated = [key for key, answer in kept.answers.items() if key[0](flow, key[1]) != answer]
        if len(kept.answers) > _ANSWERS_FOR_A_BLOCK * len(flow.labels):
            outdated += [key for key in kept.answers if not facts.engine.is_read(key)]
        for key in outdated:
            kept.answers.pop(key, None)
            facts.engine.changed(key)
    return kept


def is_visible(flow: Flow, blocks: tuple[str, str]) -> bool:
    """Whether what the first block defines may be used in the second."""
    defining, using = flow.numbers.get(blocks[0], -1), flow.numbers.get(blocks[1], -1)
    if defining < 0 or using < 0 or not flow.is_whole:
        return True
    tree = flow.dominators
    return tree.parent[using] == defining or tree.dominates(defining, using) or not tree.reaches(using)


def has_predecessors(flow: Flow, blocks: tuple[str, ...]) -> bool:
    """Whether the first block is branched to by just the others, or may be."""
    block = flow.numbers.get(blocks[0], -1)
    if block < 0 or not flow.is_whole:
        return True
    return sorted([flow.numbers.get(name, -1) for name in blocks[1:]]) == flow.predecessors[block]


def predecessors_of(flow: Flow, label: str) -> dict[str, int] | None:
    """Their names, numbered so that answers in different orders are not equal."""
    if not flow.is_whole or label not in flow.numbers:
        return None
    return {flow.name(block): order for order, block in enumerate(flow.predecessors[flow.numbers[label]])}


def is_terminated(flow: Flow, label: str) -> bool:
    return label not in flow.numbers or flow.terminators[flow.numbers[label]] is not None


@query
def has_body(facts: Facts, function: Statement) -> bool:
    """A function that has lost its only label still ends a block."""
    return bool(facts.within(LABELS, function) or facts.within(EXITS, function))


def branches(facts: Facts, function: Statement) -> bool:
    """Whether it has a graph to speak of. Most small functions are one block that returns."""
    blocks = len(facts.within(LABELS, function))
    return blocks > 1 or (blocks == 1 and any(label_words(each) for each in facts.within(EXITS, function)))
