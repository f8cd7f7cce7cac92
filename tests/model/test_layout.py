import pytest

from spirv_ls.model.constants import Constants
from spirv_ls.model.layout import SCALAR, Extent, Packing
from spirv_ls.model.layout_plan import plan_for
from spirv_ls.syntax.scanner import Span
from tests.support import analyse, completed

TEXT = completed("""
    OpDecorate %n SpecId 7
    OpDecorate %floats ArrayStride 4
    OpMemberDecorate %s 0 Offset 0
    OpMemberDecorate %s 1 Offset 16
    OpMemberDecorate %by_id 0 Offset 0
    OpMemberDecorateIdEXT %by_id 1 OffsetIdEXT %twice
    %n = OpSpecConstant %u32 4
    %twice = OpSpecConstantOp %u32 IMul %n %u2
    %floats = OpTypeArray %f32 %twice
    %s = OpTypeStruct %v3f32 %floats
    %by_id = OpTypeStruct %f32 %f32
""")


def extent(facts, name, packing):
    return packing.extent(facts, facts.type_named(name))


def test_without_specialisation_only_the_fixed_part_is_known():
    facts = analyse(TEXT).facts
    assert extent(facts, "%s", Packing("std430")) == Extent(16, 16, is_open=True)
    assert extent(facts, "%by_id", SCALAR) == Extent(4, None)


@pytest.mark.parametrize(("overrides", "twice"), [(None, 8), ({7: 6}, 12), ({"%n": 2}, 4)])
def test_specialisation_sets_lengths_and_offsets(overrides, twice):
    facts = analyse(TEXT).facts
    packing = Packing("std430", specialised=Constants(facts, overrides).specialised())
    assert extent(facts, "%s", packing) == Extent(16, 16 + 4 * twice)
    assert extent(facts, "%by_id", packing) == Extent(4, twice + 4)


@pytest.mark.parametrize(("base", "stride"), [("std140", 16), ("std430", 8), ("scalar", 8)])
def test_least_stride(base, stride):
    packing = Packing(base)
    assert packing.least_stride(extent(analyse(TEXT).facts, "%v2f32", packing)) == stride


def test_a_half_typed_line_leaves_a_size_right_or_unknown():
    module = analyse(TEXT, editable=True)
    sizes = set()
    for number, line in enumerate(TEXT.split("\n")):
        if "%floats" in line or "%twice" in line or "%s " in line:
            for cut in (at for at, letter in enumerate(line) if letter == " "):
                module.edit(Span(number, cut, number, len(line)), "")
                facts = module.facts
                packing = Packing("std430", specialised=Constants(facts).specialised())
                if (struct := facts.type_named("%s")) and len(struct.operands) == 2:
                    found = packing.extent(facts, struct)
                    sizes.add(None if found.is_open else found.size)
                module.edit(Span(number, cut, number, cut), line[cut:])
    assert sizes == {48, None}


def test_a_plan_stops_at_a_broken_member():
    facts = analyse(completed("%s = OpTypeStruct %f32 %nowhere %f32")).facts
    assert not plan_for(facts, "%s", "StorageBuffer").is_complete
