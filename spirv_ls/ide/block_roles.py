"""What a block is for, in words. Only its neighbours are read, so it is quick in a function of any size."""

from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.model.functions import Block, Edge, block_around, edges_of
from spirv_ls.model.indexed import mentions_by
from spirv_ls.spec.opcodes import MERGES
from spirv_ls.syntax.statement import Statement

_MOST_CASES = 4


class Role(NamedTuple):
    title: str
    header: str = ""  # the label of the construct that gives the block this role

    def __str__(self) -> str:
        return f"{self.title} of {self.header}" if self.header else self.title


class Roles:
    """Remembers the switches that it has read, so make a new one after an edit."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._edges: dict[Statement, dict[str, list[Edge]]] = {}

    def text(self, block: Block) -> str:
        return ", ".join(map(str, self.of(block)))

    def of(self, block: Block) -> list[Role]:
        module, name = self._module, block.name
        declared = [
            role
            for op in sorted(MERGES)
            for merge in mentions_by(module, op, name)[:_MOST_CASES]
            for role in self._declared_by(merge, name)
        ]
        roles = [Role("entry")] if block.is_entry else declared or self._arms(name)
        return [*roles, Role(f"{kind} header")] if (kind := block.header_kind) else roles

    def _declared_by(self, merge: Statement, name: str) -> list[Role]:
        header = block_around(self._module, merge)
        if header is None:
            return []
        titles = {"merge": f"{header.header_kind} merge", "continue": "continue target"}
        return [Role(titles[edge.kind], header.name) for edge in edges_of(merge) if edge.target == name]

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
            titles.append(f"case {', '.join(cases[:_MOST_CASES])}{', …' if len(cases) > _MOST_CASES else ''}")
        return [Role(" and ".join(titles), header.name)] if titles else []

    def _by_target(self, branch: Statement) -> dict[str, list[Edge]]:
        if branch not in self._edges:
            self._edges[branch] = {}
            for edge in edges_of(branch):
                self._edges[branch].setdefault(edge.target, []).append(edge)
        return self._edges[branch]
