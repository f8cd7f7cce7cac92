"""The fast graph algorithms agree with the definitions."""

from random import Random

from benchmarks.shapes import each, function, shader
from spirv_ls.graphs.dominators import Dominators
from spirv_ls.model.entry_points import entry_points_reaching
from tests.support import analyse


def random_graph(seed):
    random = Random(seed)
    size = random.randint(3, 12)
    return [random.choices(range(size), k=random.choice([0, 1, 1, 2, 2, 3])) for _ in range(size)]


def reached(graph, start, avoiding=None):
    found = [] if start == avoiding else [start]
    for node in found:
        found += set(graph[node]) - {*found, avoiding}
    return set(found)


def test_a_node_dominates_those_that_cannot_be_reached_without_it():
    for graph in map(random_graph, range(1500)):
        tree, nodes = Dominators(graph), range(len(graph))
        for upper in nodes:
            expected = reached(graph, 0) - reached(graph, 0, avoiding=upper)
            assert {lower for lower in nodes if tree.dominates(upper, lower)} == expected


def test_entry_points_reach_what_they_call_and_find_its_cycles():
    for graph in map(random_graph, range(60)):
        bodies = ["\n".join(f"%c{n}_{c} = OpFunctionCall %void %f{c}" for c in set(row)) for n, row in enumerate(graph)]
        functions = "".join(function(f"f{n}", body) for n, body in enumerate(bodies))
        module = analyse(shader(entry=each(3, 'OpEntryPoint Vertex %f{n} "f{n}"'), functions=functions))
        for callee in range(len(graph)):
            expected = [f"%f{entry}" for entry in range(3) if callee in reached(graph, entry)]
            assert [entry.function for entry in entry_points_reaching(module.facts, f"%f{callee}")] == expected
        recursive = {node for node, row in enumerate(graph) if any(node in reached(graph, callee) for callee in row)}
        blaming = {found.related[0].statement.words[2] for found in module.findings() if found.code == "recursion"}
        assert blaming == {f"%f{entry}" for entry in range(3) if recursive & reached(graph, entry)}
