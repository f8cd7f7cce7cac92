"""Functions, their blocks and the constructs around those, in text that may be broken.

A `Function` or a `Block` only holds its first statement. Each property is a search of the index, so it is quick
however large the function is.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from spirv_ls.engine.skeleton import BOUNDS, CALLS, EXITS, LABELS, PARAMETERS
from spirv_ls.graphs.constructs import LOOP, SELECTION, SWITCH
from spirv_ls.model.flow import flow_of, label_words
from spirv_ls.model.indexed import Indexed, mentions_by
from spirv_ls.spec.opcodes import BRANCHES, MERGES
from spirv_ls.syntax.source import index_of
from spirv_ls.syntax.statement import Statement, opcode_name, position_of

# The kind of edge that each label of an instruction makes. The last kind repeats.
_EDGE_KINDS = {
    "OpBranch": ("branch",),
    "OpBranchConditional": ("true", "false"),
    "OpSwitch": ("default", "case"),
    "OpSelectionMerge": ("merge",),
    "OpLoopMerge": ("merge", "continue"),
}


class Edge(NamedTuple):
    target: str
    kind: str
    literal: str  # of a case


class Function(NamedTuple):
    """A function, or a graph of `SPV_ARM_graph`."""

    module: Indexed
    start: Statement

    @property
    def name(self) -> str:
        return self.start.name

    @property
    def last(self) -> Statement:
        """Its `OpFunctionEnd`. If that is missing, it ends before the next function."""
        bound = self.module.index.skeleton.after(BOUNDS, self.start.position)
        return bound if bound is not None and bound.result is None else statement_above(self.module, bound)

    @property
    def parameters(self) -> list[Statement]:
        return self.module.index.skeleton.within(PARAMETERS, self.start)

    @property
    def calls(self) -> list[Statement]:
        return self.module.index.skeleton.within(CALLS, self.start)

    @property
    def blocks(self) -> Iterator[Block]:
        """In the order of the text."""
        return (Block(self.module, label) for label in self.module.index.skeleton.within(LABELS, self.start))

    @property
    def entry(self) -> Block | None:
        """Its first block. None if it is only declared."""
        label = self.module.index.skeleton.after(LABELS, self.start.position)
        is_own = label is not None and self.module.index.bound_before(label.position) is self.start
        return Block(self.module, label) if label is not None and is_own else None


class Block(NamedTuple):
    """The statements from a label up to the next label, or to the end of the function."""

    module: Indexed
    label: Statement

    @property
    def name(self) -> str:
        return self.label.name

    @property
    def function(self) -> Function | None:
        return function_around(self.module, self.label)

    @property
    def is_entry(self) -> bool:
        """Whether it is its function's first block."""
        skeleton, position = self.module.index.skeleton, self.label.position
        label, bound = skeleton.before(LABELS, position), skeleton.before(BOUNDS, position)
        return bound is not None and bound.result is not None and (label is None or label.position < bound.position)

    @property
    def last(self) -> Statement:
        return statement_above(self.module, self._end())

    @property
    def statements(self) -> list[Statement]:
        """Those after the label."""
        source = self.module.source
        return source.statements[index_of(source, self.label) + 1 : index_of(source, self.last) + 1]

    @property
    def merge(self) -> Statement | None:
        """Its `OpSelectionMerge` or `OpLoopMerge`."""
        found = self.module.index.skeleton.after(EXITS, self.label.position)
        return self._if_inside(found) if opcode_name(found) in MERGES else None

    @property
    def terminator(self) -> Statement | None:
        return self._terminator_after(self.merge or self.label)

    @property
    def header_kind(self) -> str:
        """The kind of construct that it is the header of. Empty if it has no merge instruction."""
        if (merge := self.merge) is None:
            return ""
        if opcode_name(merge) == "OpLoopMerge":
            return LOOP
        return SWITCH if opcode_name(self._terminator_after(merge)) == "OpSwitch" else SELECTION

    @property
    def merge_block(self) -> Block | None:
        merge = self.merge
        return merge_block_of(self.module, merge) if merge is not None else None

    @property
    def successors(self) -> list[str]:
        """The labels that it branches to, each once, whether they are defined or not."""
        terminator = self.terminator
        return list(dict.fromkeys(edge.target for edge in edges_of(terminator))) if terminator is not None else []

    @property
    def predecessors(self) -> list[str]:
        branches = [found for opcode in BRANCHES for found in mentions_by(self.module, opcode, self.name)]
        blocks = (block_around(self.module, branch) for branch in sorted(branches, key=position_of))
        return list(dict.fromkeys(block.name for block in blocks if block is not None))

    def constructs(self) -> Iterator[Construct]:
        """Those that hold it, innermost first. A header is in its own construct.

        This needs the whole function's graph, which the checks have usually built already.
        """
        if (function := self.function) is None:
            return
        module, flow = self.module, flow_of(self.module.facts, function.start)
        found = flow.constructs().inside[flow.block_at(self.label.position)]
        while found is not None:
            numbers = found.header, found.entry, found.merge
            yield Construct(found.kind, *[Block(module, flow.labels[number]) for number in numbers])
            found = found.outer

    def _terminator_after(self, statement: Statement) -> Statement | None:
        found = self.module.index.skeleton.after(EXITS, statement.position)
        return None if opcode_name(found) in MERGES else self._if_inside(found)

    def _end(self) -> Statement | None:
        skeleton, position = self.module.index.skeleton, self.label.position
        label, bound = skeleton.after(LABELS, position), skeleton.after(BOUNDS, position)
        return bound if label is None or (bound is not None and bound.position < label.position) else label

    def _if_inside(self, later: Statement | None) -> Statement | None:
        end = self._end()
        return later if later is not None and (end is None or later.position < end.position) else None


class Construct(NamedTuple):
    kind: str  # one of those in `graphs.constructs`
    header: Block
    entry: Block  # the header, a case's target or the continue target
    merge_block: Block


def functions(module: Indexed) -> list[Function]:
    return [Function(module, bound) for bound in module.index.function_bounds if bound.result is not None]


def globals_end(module: Indexed) -> int:
    """How many statements come before the first function."""
    bounds = module.index.function_bounds
    return index_of(module.source, bounds[0]) if bounds else len(module.source.statements)


def function_named(module: Indexed, name: str | None) -> Function | None:
    starts = [found for found in module.index.definitions.get(name or "") if opcode_name(found) == "OpFunction"]
    return Function(module, starts[0]) if starts else None


def function_around(module: Indexed, statement: Statement) -> Function | None:
    """The one that a statement starts, ends or is in."""
    bound = module.index.bound_before(statement.position + 1)
    if bound is statement and statement.result is None:
        bound = module.index.bound_before(statement.position)
    return Function(module, bound) if bound is not None and bound.result is not None else None


def block_around(module: Indexed, statement: Statement) -> Block | None:
    """The one that a statement starts or is in."""
    label, bound = (module.index.skeleton.before(kind, statement.position + 1) for kind in (LABELS, BOUNDS))
    return Block(module, label) if label is not None and (bound is None or bound.position < label.position) else None


def merge_block_of(module: Indexed, merge: Statement) -> Block | None:
    """The block that a merge instruction names, if that is in the same function."""
    label = module.facts.definition(merge.operand("Merge Block"))
    if label is None or opcode_name(label) != "OpLabel":
        return None
    bound = module.index.skeleton.after(BOUNDS, min(label.position, merge.position))
    return Block(module, label) if bound is None or bound.position > max(label.position, merge.position) else None


def edges_of(statement: Statement) -> Iterator[Edge]:
    """The labels that a branch or a merge instruction names, as far as they are typed."""
    words, kinds = statement.words, _EDGE_KINDS.get(opcode_name(statement), ())
    for number, place in enumerate(label_words(statement) if kinds else ()):
        if place < len(words):
            kind = kinds[min(number, len(kinds) - 1)]
            yield Edge(words[place], kind, words[place - 1] if kind == "case" else "")


def statement_above(module: Indexed, statement: Statement | None) -> Statement:
    """The statement above one, or with None the last of the module."""
    return module.source.statements[-1 if statement is None else index_of(module.source, statement) - 1]
