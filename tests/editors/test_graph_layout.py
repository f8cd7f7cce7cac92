"""The graph's layout, run under Node on the server's graphs, misleads nobody."""

from copy import deepcopy
from random import Random

import pytest

from tests.editors.geometry import faults
from tests.editors.graphs import build_layout, graphs_of, structured, tangled, wide_switch, with_targets
from tests.mutants import corpus_samples, sample_of
from tests.tools import corpus


@pytest.fixture(scope="module")
def lay_out(tmp_path_factory):
    return build_layout(tmp_path_factory.mktemp("layout"))


def check(lay_out, graphs):
    drawings = lay_out(graphs)
    for graph, drawing in zip(graphs, drawings, strict=True):
        assert faults(drawing) == []
        among = [edge for edge in graph["edges"] if {edge["from"], edge["to"]} <= drawing["blocks"].keys()]
        assert [(edge["from"], edge["to"], edge["text"]) for edge in drawing["edges"]] == [
            (edge["from"], edge["to"], edge["label"]) for edge in among
        ]
    return drawings


def test_structured_functions_run_downwards_but_for_back_edges(lay_out):
    graphs = graphs_of(structured(Random(seed), 120 if seed < 2 else 30) for seed in range(16))
    assert len(graphs) == 16
    for graph, drawing in zip(graphs, check(lay_out, graphs), strict=True):
        order = [block["label"] for block in graph["blocks"]]
        for edge in drawing["edges"]:
            is_upwards = drawing["blocks"][edge["to"]]["y"] < drawing["blocks"][edge["from"]]["y"]
            assert is_upwards == (order.index(edge["to"]) < order.index(edge["from"])), edge


def test_tangled_functions(lay_out):
    graphs = graphs_of(tangled(Random(seed), 1 + seed % 14) for seed in range(42))
    assert any(edge["from"] == edge["to"] for graph in graphs for edge in graph["edges"])
    check(lay_out, graphs)


def test_real_functions(lay_out):
    texts = [(corpus() / "samples/faults/nested-loops.spvasm").read_text()]
    texts += [sample_of(case).text for case in Random(0).sample(corpus_samples(), 120)]
    graphs = [graph for graph in graphs_of(texts) if len(graph["blocks"]) > 3]
    assert len(graphs) > 20
    check(lay_out, graphs)


def test_of_a_wide_or_dense_function_the_part_around_the_cursor_is_drawn(lay_out):
    wide, dense = check(lay_out, graphs_of([wide_switch(1000), with_targets([range(40)] * 40)]))
    assert wide["blocks"].keys() == {"%b0", "%b1001", *(f"%b{number}" for number in range(442, 560))}
    cases = sorted(wide["blocks"].keys() - {"%b0", "%b1001"})
    assert sorted(cases, key=lambda case: wide["blocks"][case]["x"]) == cases
    assert "%b20" in dense["blocks"]
    assert 200 < len(dense["edges"]) <= 350


def test_each_kind_of_fault_is_noticed(lay_out):
    [good] = lay_out(graphs_of([with_targets([[1, 2], [2], []])]))

    def spoilt(change):
        drawing = deepcopy(good)
        change(drawing["blocks"], *drawing["edges"][:2])
        return faults(drawing)

    one, other = "%b0 -> %b1 true", "%b0 -> %b2 false"
    assert f"{other} passes behind %b1" in spoilt(lambda blocks, _, no: blocks["%b1"].update(x=no["label"]["x"]))
    assert f"{one} is off its edge" in spoilt(lambda _, yes, __: yes["label"].update(x=-100))
    assert f"{one} covers {other}" in spoilt(lambda _, yes, no: yes.update(label=no["label"]))
    assert f"{one} runs along {other}" in spoilt(lambda _, yes, no: yes.update(points=no["points"]))
    assert f"{one} does not reach %b1" in spoilt(lambda _, yes, no: yes.update(points=no["points"]))
