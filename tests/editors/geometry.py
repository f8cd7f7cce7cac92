"""What would mislead the reader of a drawn graph.

A drawing has `blocks`, a box for each label, and `edges`, each with `from`, `to`, `points`, `text` and a box `label`.
"""

from itertools import combinations, pairwise
from typing import NamedTuple

APART = 3  # lines that are nearer to each other look like one


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def grown(self, by):
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def shared(self, other):
        """The width and height of what is in both; negative for a gap."""
        across = min(self.right, other.right) - max(self.left, other.left)
        return across, min(self.bottom, other.bottom) - max(self.top, other.top)

    def meets(self, other):
        return min(self.shared(other)) >= 0


def box(shape):
    return Box(shape["x"], shape["y"], shape["x"] + shape.get("width", 0), shape["y"] + shape.get("height", 0))


def stretches(edge):
    """The box around each piece of the route. Pieces are level or upright, but for the small corners."""
    return [
        Box(min(a["x"], b["x"]), min(a["y"], b["y"]), max(a["x"], b["x"]), max(a["y"], b["y"]))
        for a, b in pairwise(edge["points"])
    ]


def run_together(one, other):
    gap, length = sorted(one.shared(other))
    return gap > -APART and length > APART


def faults(drawing):
    blocks = {name: box(shape) for name, shape in drawing["blocks"].items()}
    edges = {f"{edge['from']} -> {edge['to']} {edge['text']}".strip(): edge for edge in drawing["edges"]}
    routes = {name: stretches(edge) for name, edge in edges.items()}
    labels = {name: box(edge["label"]) for name, edge in edges.items() if edge["text"]}
    found = [
        f"{a} covers {b}" for (a, one), (b, other) in combinations((blocks | labels).items(), 2) if one.meets(other)
    ]
    for name, edge in edges.items():
        ends = (edge["from"], edge["to"])
        for end, point in zip(ends, (edge["points"][0], edge["points"][-1]), strict=True):
            if not blocks[end].grown(1).meets(box(point)):
                found.append(f"{name} does not reach {end}")
        for other, shape in (blocks | labels).items():
            room = shape.grown(-1 if other in ends else APART if other in blocks else 0)
            if other != name and any(map(room.meets, routes[name])):
                found.append(f"{name} passes behind {other}")
    found += [
        f"{name} is off its edge" for name, at in labels.items() if not any(map(at.grown(-APART).meets, routes[name]))
    ]
    for (a, one), (b, other) in combinations(routes.items(), 2):
        if any(run_together(piece, each) for piece in one for each in other):
            found.append(f"{a} runs along {b}")
    return found
