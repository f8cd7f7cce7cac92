"""Dominator trees, by Lengauer and Tarjan's algorithm, which no shape of graph makes slow."""

from __future__ import annotations


class Dominators:
    """Of a graph whose nodes are numbered, from node 0."""

    def __init__(self, successors: list[list[int]]) -> None:
        entered, came_from, finished = depth_first(successors)
        self.order = finished[::-1]  # the reachable nodes, each after its dominators
        self.rank = _places(self.order, len(successors))
        self._numbers = numbers = _places(entered, len(successors))
        predecessors: dict[int, list[int]] = {}  # besides the one that the search came from
        for number, node in enumerate(entered):
            for successor in successors[node]:
                if came_from[numbers[successor]] != number:
                    predecessors.setdefault(numbers[successor], []).append(number)
        parents = _immediate_dominators(predecessors, came_from)
        self.parent = [entered[parents[number]] if number > 0 else -1 for number in numbers]

        # Each subtree gets an interval, so that a question is two comparisons.
        sizes = [1] * len(parents)
        for number in range(len(parents) - 1, 0, -1):
            sizes[parents[number]] += sizes[number]
        starts, free = [0] * len(parents), [1] * len(parents)
        for number in range(1, len(parents)):
            starts[number] = free[parents[number]]
            free[parents[number]] += sizes[number]
            free[number] = starts[number] + 1
        self._starts, self._sizes = starts, sizes

    def reaches(self, node: int) -> bool:
        return self.rank[node] >= 0

    def dominates(self, upper: int, lower: int) -> bool:
        """False if either is unreachable."""
        above, below = self._numbers[upper], self._numbers[lower]
        return above >= 0 and below >= 0 and 0 <= self._starts[below] - self._starts[above] < self._sizes[above]


def reverse_postorder(successors: list[list[int]]) -> list[int]:
    return depth_first(successors)[2][::-1]


def depth_first(successors: list[list[int]]) -> tuple[list[int], list[int], list[int]]:
    """From node 0: the nodes in preorder, the place in that list of each one's parent, and the nodes in postorder."""
    if not successors:
        return [], [], []
    entered, came_from, current = [0], [0], 0
    finished: list[int] = []
    edges_taken = [-1] * len(successors)  # by node; -1 until it is entered
    edges_taken[0] = 0
    while len(finished) < len(entered):
        node = entered[current]
        targets, taken = successors[node], edges_taken[node]
        while taken < len(targets) and edges_taken[targets[taken]] >= 0:
            taken += 1
        edges_taken[node] = taken
        if taken == len(targets):
            finished.append(node)
            current = came_from[current]
        else:
            edges_taken[targets[taken]] = 0
            came_from.append(current)
            current = len(entered)
            entered.append(targets[taken])
    return entered, came_from, finished


def _places(nodes: list[int], count: int) -> list[int]:
    places = [-1] * count
    for place, node in enumerate(nodes):
        places[node] = place
    return places


def _immediate_dominators(predecessors: dict[int, list[int]], came_from: list[int]) -> list[int]:
    """Nodes are numbered here in the order in which the search entered them."""
    if not predecessors:
        return came_from
    semi, parents = came_from.copy(), came_from.copy()
    forest = _Forest(came_from, semi)
    unsettled: dict[int, list[int]] = {}  # by semidominator
    for node in range(len(came_from) - 1, -1, -1):
        if node in unsettled:
            for below in unsettled.pop(node):
                least = forest.least_above(below, node)
                parents[below] = least if semi[least] < node else node
        if node in predecessors:
            for other in predecessors[node]:
                candidate = other if other <= node else semi[forest.least_above(other, node)]
                if candidate < semi[node]:
                    semi[node] = candidate
            if semi[node] != came_from[node]:
                unsettled.setdefault(semi[node], []).append(node)
    for node in range(1, len(parents)):
        if parents[node] != semi[node]:
            parents[node] = parents[parents[node]]
    return parents


class _Forest:
    """The search's tree, whose paths are cut short as they are walked."""

    def __init__(self, came_from: list[int], semi: list[int]) -> None:
        self._above = came_from.copy()
        self._least = list(range(len(came_from)))
        self._semi = semi

    def least_above(self, node: int, floor: int) -> int:
        """Of a node and its ancestors numbered above `floor`, the one with the least semidominator."""
        above, least, semi = self._above, self._least, self._semi
        if above[node] <= floor:
            return least[node]
        path: list[int] = []
        while above[node] > floor:
            path.append(node)
            node = above[node]
        while path:
            lower = path.pop()
            if semi[least[node]] < semi[least[lower]]:
                least[lower] = least[node]
            above[lower] = above[node]
            node = lower
        return least[node]
