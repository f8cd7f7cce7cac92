import pytest

from spirv_ls.model.entry_points import entry_points
from spirv_ls.model.locations import footprint, locations_in_use
from spirv_ls.model.variables import listed_variables
from tests.support import analyse, completed

TEXT = """
    OpEntryPoint {model} %main "main" %pairs %nowhere %half %position %pairs
    OpDecorate %pairs Location 3
    OpDecorate %position BuiltIn Position
    %v3f64 = OpTypeVector %f64 3
    %broken = OpTypeStruct %f32 %missing %f32
    %p_pair = OpTypePointer Input %pair
    %pairs = OpVariable %p_pair Input
    %position = OpVariable %p_pair Input
    %half = OpVariable %p_pair
"""


def facts_for(model="Vertex"):
    return analyse(completed(TEXT.format(model=model))).facts


@pytest.mark.parametrize(
    ("name", "locations", "components"),
    [("%f32", 1, 1), ("%v3f64", 2, 6), ("%m3x2", 3, 0), ("%pair", 2, 1), ("%record", 2, 0), ("%broken", 2, 0)],
)
def test_footprint(name, locations, components):
    facts = facts_for()
    assert footprint(facts, facts.type_named(name))[:2] == (locations, components)


def test_an_interface_lists_each_sound_variable_once():
    facts = facts_for()
    assert [variable.name for variable in listed_variables(facts, *entry_points(facts))] == ["%pairs", "%position"]


@pytest.mark.parametrize(("model", "used"), [("Vertex", range(3, 5)), ("Geometry", range(3, 4))])
def test_a_per_vertex_array_takes_the_locations_of_one_element(model, used):
    facts = facts_for(model)
    assert locations_in_use(facts, entry_points(facts), "Input") == [used]
    assert locations_in_use(facts, entry_points(facts), "Output") == []
