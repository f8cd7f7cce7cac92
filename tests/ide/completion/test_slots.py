"""What completion works out from the place, the types and the graph."""

import pytest

from spirv_ls.ide.completion.complete import complete
from tests.ide.choosing import chosen, errors, labels
from tests.ide.cursor import at_cursor
from tests.support import completed, module_with

PARTS = {
    "head": '%glsl = OpExtInstImport "GLSL.std.450"',
    "annotations": 'OpMemberName %record 0 "count"\nOpMemberName %record 1 "normal"\nOpMemberName %outer 3 "inner"',
    "declarations": """
        %outer = OpTypeStruct %f32 %f32 %f32 %record
        %p_outer = OpTypePointer Private %outer
        %global = OpVariable %p_outer Private
        %whole = OpConstantNull %outer
        %measure = OpTypeFunction %f64 %v2f32 %i32
    """,
    "functions": """
        %length = OpFunction %f64 None %measure
        %vector = OpFunctionParameter %v2f32
        %power = OpFunctionParameter %i32
        %start = OpLabel
        OpReturnValue %d0
        OpFunctionEnd
    """,
}
DIAMOND = """
%above = OpNot %u32 %u0
OpSelectionMerge %merge None
OpBranchConditional %true %left %right
%left = OpLabel
%in_left = OpNot %u32 %above
OpBranch %merge
%right = OpLabel
%in_right = OpNot %u32 %above
OpBranch %merge
%merge = OpLabel
"""


def in_body(line):
    return module_with(f"%local = OpVariable %p_record Function\n{line}", **PARTS)


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("Op$0", "OpCapability"),
        ("OpCapability Shader\nOpMem$0", "OpMemoryModel"),
        (module_with(annotations="OpMem$0"), "OpMemberName"),
        (module_with("OpMem$0"), "OpMemoryBarrier"),
        (module_with("OpS$0"), "OpStore"),
        (module_with("%x = OpT$0"), "OpTranspose"),
        (module_with("%x = OpCo$0"), "OpCompositeConstruct"),
        (module_with(declarations="%x = OpCo$0"), "OpConstant"),
        (module_with("OpReturn\n%x = $0"), "OpLabel"),
        (module_with("OpSelectionMerge %a None\nOpS$0"), "OpSwitch"),
        (module_with(functions="%x = $0"), "OpFunction"),
        (module_with(functions="%x = OpFunction %void None %procedure\n%y = OpF$0"), "OpFunctionParameter"),
    ],
    ids=lambda value: value[-30:],
)
def test_opcodes_are_ranked_by_section_and_result(text, best):
    assert labels(text)[0] == best


@pytest.mark.parametrize(
    ("line", "best"),
    [
        ("%x = OpLoad $0 %local", "%record"),
        ("%x = OpLoad %$0result_type %global", "%outer"),
        ("%x = OpAccessChain $0 %local %u0", "%p_u32"),
        ("%x = OpInBoundsAccessChain $0 %local %u1 %u2", "%p_f32"),
        ("%x = OpPtrAccessChain $0 %local %u1 %u0", "%p_u32"),
        ("%x = OpCompositeExtract $0 %whole 3 1", "%v3f32"),
        ("%x = OpFunctionCall $0 %length", "%f64"),
        ("%x = OpLoad $0", "%record"),
        ("%y = OpFNegate %v2f32 %v2\n%x = OpCompositeExtract $0", "%f32"),
        ("%x = OpFAdd $0 %v2 %v2", "%v2f32"),
        ("%x = OpFunctionCall %f64 $0", "%length"),
        ("%x = OpFunctionCall %f64 %length $0", "%v2"),
        ("%x = OpFunctionCall %f64 %length %v2 $0", "%i0"),
        ("%x = OpCompositeConstruct %record %u0 $0", "%v3"),
        ("%x = OpAccessChain %p_u32 $0", "%local"),
        ("%x = OpVariable %p_outer $0", "Private"),
        ("%x = OpExtInst %f32 %glsl sin$0", "Sin"),
    ],
)
def test_what_the_other_words_call_for_comes_first(line, best):
    assert labels(in_body(line))[0] == best


def test_result_type_is_the_last_tab_stop_where_the_operands_settle_it():
    [item, *_] = complete(*at_cursor(in_body("%x = OpAccessChain$0"))).items
    assert item.snippet == "OpAccessChain ${3:%result_type} ${1:%base} ${2:%indexes}"


def test_missing_pointer_type_is_declared():
    text = chosen(in_body("%x = OpAccessChain $0 %global %u0"))
    assert "%x = OpAccessChain %_ptr_Private_f32 %global %u0" in text
    assert errors(text) == []


@pytest.mark.parametrize(
    ("line", "label", "written"),
    [
        ("%x = OpAccessChain %p_u32 %local $0", "count", "%local %i0"),
        ("%x = OpAccessChain %p_f32 %local %norm$0 %u0", "normal", "%local %u1 %u0"),
        ("%x = OpAccessChain %p_f32 %local %u1 $0", "z", "%local %u1 %u2"),
        ("%x = OpCompositeExtract %record %whole inn$0", "inner", "%whole 3"),
        ("%x = OpCompositeExtract %f32 %whole $0", "2", "%whole 2"),
        ("%x = OpCompositeInsert %outer %v3 %whole 3 $0", "normal", "%whole 3 1"),
    ],
)
def test_members_by_name(line, label, written):
    text = chosen(in_body(line), label)
    assert f"{written}\n" in text
    assert errors(text) == []


def test_members_of_a_decorated_struct():
    assert labels(completed('OpMemberName %record 1 "normal"\nOpMemberDecorate %record $0')) == ["0", "normal"]


def test_missing_index_constant_is_declared():
    parts = PARTS | {"declarations": PARTS["declarations"] + "%p = OpTypePointer Private %record"}
    text = chosen(module_with("%x = OpAccessChain %p %global in$0", **parts))
    assert "%int_3 = OpConstant %i32 3" in text
    assert errors(text) == []


def test_values_that_dominate_come_first():
    found = labels(module_with(DIAMOND + "%x = OpNot %u32 %$0"))
    assert found[0] == "%above"
    assert found.index("%u2") < found.index("%f0") < min(map(found.index, ["%in_left", "%in_right"]))


def test_phi_takes_predecessors_and_their_values():
    assert labels(module_with(DIAMOND + "%x = OpPhi %u32 $0 %left"))[:2] == ["%in_left", "%above"]
    assert labels(module_with(DIAMOND + "%x = OpPhi %u32 %in_left $0"))[:2] == ["%left", "%right"]
    assert labels(module_with(DIAMOND + "%x = OpPhi %u32 %in_left %left %in_right $0"))[0] == "%right"


def test_huge_graph_is_used_only_once_the_checks_have_built_it():
    blocks = "".join(f"OpBranch %b{n}\n%b{n} = OpLabel\n" for n in range(400))
    module, *place = at_cursor(module_with(blocks + DIAMOND + "%x = OpNot %u32 %$0"))
    assert complete(module, *place).items[0].label == "%in_right"
    module.check()
    assert complete(module, *place).items[0].label == "%above"


def test_label_that_awaits_its_block_is_offered():
    assert "%later" in labels(module_with("OpSelectionMerge %later None\nOpBranchConditional %true %l$0"))


@pytest.mark.parametrize(
    ("fragment", "label", "added"),
    [
        ("%x = OpDPdxFi$0 %f32 %f0", "OpDPdxFine", ["OpCapability DerivativeControl"]),
        ("%x = OpReadClock$0 %u64 %u1", "OpReadClockKHR", ["OpCapability ShaderClockKHR", "SPV_KHR_shader_clock"]),
        ("%t = OpTypeImage %f32 Buff$0 0 0 0 1 Unknown", "Buffer", ["OpCapability SampledBuffer"]),
        ("OpCapability RayQuery$0", "RayQueryKHR", ['OpExtension "SPV_KHR_ray_query"']),
    ],
)
def test_choosing_adds_what_it_needs(fragment, label, added):
    is_global = "OpType" in fragment or "OpCapability" in fragment
    part = "body" if not is_global else "declarations" if "OpType" in fragment else "head"
    text = chosen(module_with(**{part: fragment}), label)
    assert all(line in text for line in added)
    assert [error for error in errors(text) if "capability" in error or "extension" in error] == []


def test_nothing_is_added_twice():
    text = module_with("%x = OpDPdxFi$0 %f32 %f0", head="OpCapability DerivativeControl")
    assert chosen(text).count("DerivativeControl") == 1


def test_addition_at_the_word_itself_is_part_of_its_text():
    [item, *_] = complete(*at_cursor("OpCapability RayQueryKHR$0")).items
    assert (item.text, item.edits) == ('RayQueryKHR\nOpExtension "SPV_KHR_ray_query"', ())


@pytest.mark.parametrize("typed", ["$0", '"$0', '"$0"', '"SPV_KHR_r$0"', "ray$0", '"ray$0'])
def test_extension_that_a_capability_calls_for_comes_first(typed):
    start = "OpCapability RayQueryKHR\nOpExtension "
    assert chosen(f"{start}{typed}\n") == f'{start}"SPV_KHR_ray_query"\n'


def test_imports():
    assert labels("OpCapability Kernel\n%std = OpExtInstImport $0")[0] == "OpenCL.std"
    text = chosen("; Version: 1.3\n" + module_with(head='%printf = OpExtInstImport "NonSemantic.DebugP$0"'))
    assert 'OpExtension "SPV_KHR_non_semantic_info"\n%printf = OpExtInstImport "NonSemantic.DebugPrintf"\n' in text
    assert errors(text) == []


def test_each_import_that_is_offered_is_known():
    for name in labels("%set = OpExtInstImport $0"):
        assert errors(chosen(module_with(head="%set = OpExtInstImport $0"), name)) == []


def test_parameter_takes_its_type_from_the_function():
    text = module_with(**PARTS).replace("OpFunctionParameter %i32", "OpFunctionParameter $0")
    assert labels(text)[0] == "%i32"


@pytest.mark.parametrize("line", ["OpStor$0", "%x = OpExtInst %f32 %glsl Sin$0"])
def test_instruction_has_a_summary(line):
    assert complete(*at_cursor(in_body(line))).items[0].summary
