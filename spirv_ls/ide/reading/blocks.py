"""What a block is for, and the edges that leave it. It asks only the neighbours, so it is quick in any function."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.engine.skeleton import BOUNDS, EXITS, LABELS
from spirv_ls.ide.reading.places import block_around, function_around, mentions_by
from spirv_ls.model.flow import label_words
from spirv_ls.spec.opcodes import BRANCHES, MERGES
from spirv_ls.syntax.statement import Statement, opcode_name, position_of

# The kind of edge that each label of an instruction makes. The last kind repeats.
_EDGE_KINDS: Final = {
    "OpBranch": ("branch",),
    "OpBranchConditional": ("true", "false"),
    "OpSwitch": ("default", "case"),
    "OpSelectionMerge": ("merge",),
    "OpLoopMerge": ("merge", "continue"),
}
_MOST_CASES: Final = 4


class Edge(NamedTuple):
    target: str
    kind: str
    literal: str  # of a case


class Role(NamedTuple):
    title: str
    header: str = ""  # the label of the construct that gives the block this role

    def __str__(self) -> str:
        return f"{self.title} of {self.header}" if self.header else self.title


def edges_of(statement: Statement) -> Iterator[Edge]:
    words, kinds = statement.words, _EDGE_KINDS.get(opcode_name(statement), ())
    for number, place in enumerate(label_words(statement) if kinds else ()):
        if place < len(words):
            kind = kinds[min(number, len(kinds) - 1)]
            yield Edge(words[place], kind, words[place - 1] if kind == "case" else "")


def predecessors(module: Module, name: str) -> list[str]:
    branches = sorted((found for op in BRANCHES for found in mentions_by(module, op, name)), key=position_of)
    labels = (block_around(module, branch) for branch in branches)
    return list(dict.fromkeys(label.words[0] for label in labels if label is not None))


def successors(module: Module, label: Statement) -> list[str]:
    last = _exits(module, label)[-1:]
    return list(dict.fromkeys(edge.target for each in last if opcode_name(each) in BRANCHES for edge in edges_of(each)))


class Roles:
    """Remembers the switches that it has read, so make a new one after an edit."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._edges: dict[Statement, dict[str, list[Edge]]] = {}

    def of(self, label: Statement) -> list[Role]:
        module, name = self._module, label.words[0]
        function = function_around(module, label)
        is_entry = function is not None and module.index.skeleton.after(LABELS, function.position) is label
        declared = [
            role
            for op in sorted(MERGES)
            for merge in mentions_by(module, op, name)[:_MOST_CASES]
            for role in self._declared_by(merge, name)
        ]
        roles = [Role("entry")] if is_entry else declared or self._arms(name)
        kind = _construct_kind(_exits(module, label))
        return [*roles, Role(f"{kind} header")] if kind else roles

    def _declared_by(self, merge: Statement, name: str) -> list[Role]:
        header = block_around(self._module, merge)
        if header is None:
            return []
        titles = {"merge": f"{_construct_kind(_exits(self._module, header))} merge", "continue": "continue target"}
        return [Role(titles[edge.kind], header.words[0]) for edge in edges_of(merge) if edge.target == name]

    def _arms(self, name: str) -> list[Role]:
        module = self._module
        choices = mentions_by(module, "OpBranchConditional", name) + mentions_by(module, "OpSwitch", name)
        header = block_around(module, choices[0]) if len(choices) == 1 else None
        if header is None:
            return []
        edges = self._by_target(choices[0]).get(name, [])
        if len(edges) > 1 and edges[0].kind == "true":
            return []
        titles = [f"{edge.kind} branch" for edge in edges if edge.kind in ("true", "false")]
        titles += ["default" for edge in edges if edge.kind == "default"]
        if cases := [edge.literal for edge in edges if edge.kind == "case"]:
            titles.append(f"case {', '.join(cases[:_MOST_CASES])}{', …' * (len(cases) > _MOST_CASES)}")
        return [Role(" and ".join(titles), header.words[0])] if titles else []

    def _by_target(self, branch: Statement) -> dict[str, list[Edge]]:
        if branch not in self._edges:
            self._edges[branch] = {}
            for edge in edges_of(branch):
                self._edges[branch].setdefault(edge.target, []).append(edge)
        return self._edges[branch]


def _exits(module: Module, label: Statement) -> list[Statement]:
    """A block's merge instruction and terminator, as far as it has them."""
    skeleton = module.index.skeleton
    first = skeleton.after(EXITS, label.position)
    second = skeleton.after(EXITS, first.position) if first is not None and opcode_name(first) in MERGES else None
    ends = [end.position for kind in (LABELS, BOUNDS) if (end := skeleton.after(kind, label.position))]
    return [found for found in (first, second) if found is not None and all(found.position < end for end in ends)]


def _construct_kind(exits: list[Statement]) -> str:
    names = [opcode_name(statement) for statement in exits]
    if "OpSelectionMerge" in names:
        return "switch" if "OpSwitch" in names else "selection"
    return "loop" if "OpLoopMerge" in names else ""
