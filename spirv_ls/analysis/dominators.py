"""Dominator trees, by Cooper, Harvey and Kennedy's iteration."""

from __future__ import annotations


class Dominators:
    """Of a graph whose nodes are numbered, from node 0."""

    def __init__(self, successors: list[list[int]]) -> None:
        self.order = reverse_postorder(successors)  # the reachable nodes, each after its dominators
        self.rank = rank = [-1] * len(successors)  # a node's place in `order`
        for place, node in enumerate(self.order):
            rank[node] = place
        parents = _parents_by_rank(self.order, rank, successors)
        self.parent = [self.order[parents[place]] if place > 0 else -1 for place in rank]

        # Each subtree gets an interval, so that a question is two comparisons.
        sizes = [1] * len(parents)
        for place in range(len(parents) - 1, 0, -1):
            sizes[parents[place]] += sizes[place]
        starts, free = [0] * len(parents), [1] * len(parents)
        for place in range(1, len(parents)):
            starts[place] = free[parents[place]]
            free[parents[place]] += sizes[place]
            free[place] = starts[place] + 1
        self._starts, self._sizes = starts, sizes

    def reaches(self, node: int) -> bool:
        return self.rank[node] >= 0

    def dominates(self, upper: int, lower: int) -> bool:
        """False if either is unreachable."""
        above, below = self.rank[upper], self.rank[lower]
        return above >= 0 and below >= 0 and 0 <= self._starts[below] - self._starts[above] < self._sizes[above]


def reverse_postorder(successors: list[list[int]]) -> list[int]:
    if not successors:
        return []
    seen, finished = [False] * len(successors), []
    waiting = [0]
    while waiting:
        node = waiting.pop()
        if node < 0:
            finished.append(~node)
        elif not seen[node]:
            seen[node] = True
            waiting.append(~node)
            waiting += successors[node][::-1]
    return finished[::-1]


def _parents_by_rank(order: list[int], rank: list[int], successors: list[list[int]]) -> list[int]:
    # Latest first: the common ancestor then climbs once, however many branches meet at a node.
    predecessors: list[list[int]] = [[] for _ in order]
    retreating = []
    for place in range(len(order) - 1, -1, -1):
        for successor in successors[order[place]]:
            predecessors[rank[successor]].append(place)
            if rank[successor] <= place:
                retreating.append(place)
    parents = [0] + [-1] * (len(order) - 1) if order else []
    is_changing = True
    while is_changing:
        is_changing = False
        for place in range(1, len(order)):
            common = -1
            for other in predecessors[place]:
                if parents[other] < 0:
                    continue
                while common >= 0 and other != common:
                    if other > common:
                        other = parents[other]
                    else:
                        common = parents[common]
                common = other
            if parents[place] != common:
                parents[place] = common
                is_changing = bool(retreating)  # without a loop, one pass is exact
    return parents
