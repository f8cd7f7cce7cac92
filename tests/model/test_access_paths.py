import pytest

from spirv_ls.model.access_paths import origin, path_in, paths_leading_to
from tests.support import analyse, module_with

DECLARATIONS = """
%records = OpTypeArray %record %u2
%outer = OpTypeStruct %f32 %records
%p_outer = OpTypePointer Function %outer
%untyped = OpTypeUntypedPointerKHR Function
%whole = OpConstantNull %outer
%broken = OpTypeStruct %f32 %nowhere
%p_broken = OpTypePointer Function %broken
"""
START = "%v = OpVariable %p_outer Function\n%w = OpVariable %p_broken Function\n%i = OpUndef %u32\n"


def facts_with(body):
    return analyse(module_with(START + body, declarations=DECLARATIONS)).facts


def walk(instruction):
    facts = facts_with(f"%x = {instruction}")
    return path_in(facts, facts.definition("%x"))


@pytest.mark.parametrize(
    ("instruction", "base", "element", "numbers"),
    [
        ("OpAccessChain %p_u32 %v %u1 %i %u0", "%v", None, [1, None, 0]),
        ("OpInBoundsPtrAccessChain %p_u32 %v %i %u1 %u1 %u0", "%v", "%i", [1, None, 0]),
        ("OpUntypedAccessChainKHR %untyped %outer %w %u1 %i %u0", "%w", None, [1, None, 0]),
        ("OpUntypedPtrAccessChainKHR %untyped %outer %w %u2 %u1 %i %u0", "%w", "%u2", [1, None, 0]),
        ("OpCompositeExtract %u32 %whole 1 1 0", "%whole", None, [1, 1, 0]),
        ("OpCompositeInsert %outer %u0 %whole 1 0x1 0", "%whole", None, [1, 1, 0]),
    ],
)
def test_every_form_takes_the_same_steps(instruction, base, element, numbers):
    path = walk(instruction)
    assert (path.base, path.element, path.selected.name) == (base, element, "%u32")
    assert [step.composite.name for step in path.steps] == ["%outer", "%records", "%record"]
    assert [step.number for step in path.steps] == numbers


@pytest.mark.parametrize("instruction", ["OpArrayLength %u32 %v 1", "OpUntypedArrayLengthKHR %u32 %outer %v 1"])
def test_an_array_length_selects_its_array(instruction):
    assert walk(instruction).selected.name == "%records"


@pytest.mark.parametrize(
    ("operands", "entered"),
    [
        ("%v %i %u0", ["%outer"]),
        ("%v %u2 %u0", ["%outer"]),
        ("%v %u0 %u0 %u0", ["%outer", "%f32"]),
        ("%v %u1 %i %", ["%outer", "%records", "%record"]),
        ("%w %u1 %u0", ["%broken"]),
        ("%nowhere %u0", []),
        ("%whole %u0", []),
    ],
)
def test_the_steps_end_at_the_index_that_selects_nothing(operands, entered):
    path = walk(f"OpAccessChain %p_u32 {operands}")
    assert [step.composite.name for step in path.steps] == entered
    assert path.selected is None


@pytest.mark.parametrize(
    "instruction", ["OpAccessChain", "OpAccessChain %p_u32", "OpPtrAccessChain %p_u32 %v", "OpLoad %u32 %v", "OpLabel"]
)
def test_no_path_without_the_operands_before_the_indices(instruction):
    assert walk(instruction) is None


def test_paths_lead_back_through_loads():
    facts = facts_with(
        "%a = OpAccessChain %p_record %v %u1 %i\n%b = OpLoad %record %a\n%c = OpCompositeExtract %u32 %b 0"
    )
    base, paths = paths_leading_to(facts, facts.instruction("%c"))
    assert (base, [path.selected.name for path in paths]) == ("%v", ["%record", "%u32"])
    assert paths_leading_to(facts, facts.instruction("%b")) == ("", [])


def test_the_origin_of_a_pointer():
    facts = facts_with(
        "%a = OpCopyObject %p_outer %v\n%b = OpAccessChain %p_f32 %a %u0\n"
        "%cycle = OpCopyObject %p_f32 %cycle\n%half = OpAccessChain %p_f32"
    )
    assert origin(facts, "%b").name == "%v"
    assert origin(facts, "%b", through=["OpAccessChain"]).name == "%a"
    assert origin(facts, "%cycle") is origin(facts, "%half") is None
