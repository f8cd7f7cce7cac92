"""The tree of structured control-flow constructs. Any graph has one, whether or not it obeys the rules."""

from __future__ import annotations

from typing import Final

from spirv_ls.graphs.dominators import Dominators

SELECTION: Final = "selection"
SWITCH: Final = "switch"
CASE: Final = "case"
LOOP: Final = "loop"
CONTINUE: Final = "continue construct"


class Construct:
    __slots__ = ("depth", "entry", "header", "kind", "loop", "merge", "outer", "switch")

    def __init__(self, kind: str, header: int, merge: int, entry: int, outer: Construct | None) -> None:
        self.kind = kind
        self.header = header  # the block with the merge instruction
        self.merge = merge  # the merge block that the header declares
        self.entry = entry  # its first block: the header, a case's target or the continue target
        self.outer = outer
        self.depth: int = (outer.depth if outer else 0) + (kind != CASE)
        # The innermost loop or continue construct, and the innermost switch inside that. A break leaves one of these.
        self.loop: Construct | None = self if kind in (LOOP, CONTINUE) else outer and outer.loop
        self.switch: Construct | None = (
            self if kind == SWITCH else None if self.loop is self else outer and outer.switch
        )


def structural_edges(successors: list[list[int]], declared: list[list[int]]) -> list[list[int]]:
    """The branches, and an edge from each header to the merge block and the continue target that it declares."""
    return [branches + targets for branches, targets in zip(successors, declared, strict=True)]


class ConstructTree:
    """Each block's innermost construct, found by one walk down the dominator tree of the structural edges.

    A continue construct stands beside its loop, not inside it. While a branch is being typed, blocks are often
    unreachable; such a block goes with the header that names it, or else with the block above it.
    """

    def __init__(
        self, successors: list[list[int]], declared: list[list[int]], switches: set[int], dominators: Dominators
    ) -> None:
        count = len(successors)
        self.around: list[Construct | None] = [None] * count  # for a header, the one around its own construct
        self.inside: list[Construct | None] = [None] * count  # for a header, its own construct; else as `around`
        self.switches = switches  # the blocks that end in `OpSwitch`
        self._declared = declared
        self._cases = {(header, case) for header in switches for case in successors[header]}
        for block in dominators.order:
            self._place(block, dominators.parent[block])
        headers: dict[int, int] = {}
        for block in range(count if len(dominators.order) < count else 0):
            if not dominators.reaches(block):
                self._place(block, headers.get(block, block - 1))
                if declared[block]:
                    for target in declared[block] + successors[block]:
                        headers.setdefault(target, block)

    def _place(self, block: int, parent: int) -> None:
        around = self.inside[parent] if parent >= 0 else None
        if around is not None and (declared := self._declared[parent]):
            if block == declared[0]:
                around = self.around[parent]
            elif block in declared:
                around = Construct(CONTINUE, parent, declared[0], block, self.around[parent])
            elif around.kind == SWITCH and (parent, block) in self._cases:
                around = Construct(CASE, parent, declared[0], block, around)
        self.around[block] = self.inside[block] = around
        if declared := self._declared[block]:
            kind = LOOP if len(declared) == 2 else SWITCH if block in self.switches else SELECTION
            self.inside[block] = Construct(kind, block, declared[0], block, around)
