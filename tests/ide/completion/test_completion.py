import pytest

from spirv_ls.ide.completion.candidates import MOST_IDS
from spirv_ls.ide.completion.complete import complete
from tests.ide.cursor import at_cursor
from tests.support import analyse, module_with
from tests.tools import EXAMPLES

OTHER_FUNCTION = """
%other = OpFunction %void None %procedure
%other_entry = OpLabel
%other_value = OpIAdd %u32 %u0 %u1
OpReturn
OpFunctionEnd
"""


def offered(body="", **parts):
    text = module_with(body, head='%glsl = OpExtInstImport "GLSL.std.450"', functions=OTHER_FUNCTION, **parts)
    return {item.label: item for item in complete(*at_cursor(text)).items}


@pytest.mark.parametrize(
    ("line", "label", "snippet"),
    [
        ("OpSto$0", "OpStore", "OpStore ${1:%pointer} ${2:%object}"),
        ("OpIAd$0", "OpIAdd", "%${1:result} = OpIAdd ${2:%result_type} ${3:%operand_1} ${4:%operand_2}"),
        ("%x = iadd$0", "OpIAdd", "OpIAdd ${1:%result_type} ${2:%operand_1} ${3:%operand_2}"),
        ("OpName$0 ; why", "OpName", 'OpName ${1:%target} "${2:name}"'),
        ("%x = OpISu$0 %u32 %u0 %u1", "OpISub", ""),
        ("%x = OpISu$0b", "OpISub", ""),
        ("OpExecutionMode %main LocalSiz$0", "LocalSize", "LocalSize ${1:x_size} ${2:y_size} ${3:z_size}"),
        ("OpExecutionMode %main LocalSiz$0 1 1 1", "LocalSize", ""),
        ("%x = OpExtInst %f32 %glsl FMin$0", "FMin", "FMin ${1:%x} ${2:%y}"),
    ],
)
def test_best_item_and_its_snippet(line, label, snippet):
    best = next(iter(offered(line).values()))
    assert (best.label, best.snippet) == (label, snippet)


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("%x = $0", "OpLoad", "OpStore"),
        ("OpCapability $0", "Shader", "OpStore"),
        ("OpDecorate %u0 BuiltIn $0", "Position", "Flat"),
        ("OpStore %p %u0 Volatile|$0", "Aligned", "Volatile"),
        ("OpStore %p %u0 Volatile|$0", "Nontemporal", "None"),
        ("OpStore %p %u0 Aligned|MakePointerAvailable 4 $0", "%u1", "%u32"),
        ("%x = OpSpecConstantOp %u32 $0", "IAdd", "OpIAdd"),
        ("%x = OpExtInst %f32 $0", "%glsl", "%f0"),
        ("%x = OpIAdd $0", "%u32", "%u0"),
        ("%x = OpIAdd %u32 $0 %u1", "%u0", "%u32"),
        ("%x = OpIAdd %u32 %$0", "%u0", "%x"),
        ("%x = OpIAdd %u32 u$0", "%u0", "%f0"),
        ("%x = OpUndef %rec$0", "%p_record", "%u32"),
        ("%a = OpUndef %u32\n%x = OpNot %u32 %$0\n%later = OpUndef %u32", "%a", "%later"),
        ("%x = OpPhi %u32 %$0\n%later = OpUndef %u32", "%later", "%other_value"),
        ("%x = OpPhi %u32 %u0 $0", "%entry", "%u0"),
        ("%other_one = OpUndef %u32\n%x = OpNot %u32 %other_$0", "%other_one", "%other_value"),
        ("%a = OpUndef %u32\n%x = OpNot %u32 %other_value$0", None, "%other_value"),
        ("%call = OpFunctionCall %void %other\nOpStore %p $0", "%u0", "%call"),
        ("OpBranch $0\n%next = OpLabel", "%next", "%other_entry"),
        ("OpSwitch %u0 %entry 1 $0", "%entry", "%u0"),
        ("%x = OpFunctionCall %void $0", "%other", "%entry"),
        ("%x = OpMisspelt %u$0", "%u0", "OpStore"),
        # On a new line
        ("%x = OpCompositeConstruct %v2f32 %f0 %f0\n$0", "OpStore", "%f0"),
        ("%x = OpCompositeConstruct %v2f32 %f0 %f0\nO$0", "OpStore", "%f0"),
        ("OpStore %p %u0\nSto$0", "OpStore", "Volatile"),
        ("%x = OpIAdd %u32 %u0\n  %$0", "%u1", "OpStore"),
        ("%x = OpIAdd %u32 %u0\nO$0", "OpStore", "%u1"),
        ("%x = OpIAdd %u32 %u0\nstore$0", "OpStore", "%u1"),
        ("%x = OpConstant %u32\n$0", "OpStore", "%u1"),
        ("OpMemoryModel Logical\n  GL$0", "GLSL450", "OpStore"),
        ("OpBranch %awaited\n%$0", "%awaited", "%entry"),
        ("OpBranch %awaited\n%aw$0", "%awaited", "%aw"),
    ],
)
def test_what_is_offered(text, present, absent):
    items = offered(text)
    assert present in items if present else not items
    assert absent not in items


@pytest.mark.parametrize(
    ("line", "best"),
    [
        ("%x = OpFMul %f32 $0", "%f0"),
        ("%x = OpFOrdEqual %bool %d0 $0", "%d0"),
        ("%x = OpIEqual $0", "%bool"),
        ("%x = OpVariable $0", "%p_f32"),
        ("%x = OpLoad %u32 $0", "%integer"),
        ("OpStore %real $0", "%f0"),
        ("OpBranchConditional $0", "%true"),
        ("%x = OpCompositeConstruct %v3f32 $0", "%f0"),
        ("%x = OpVectorTimesScalar %v3f32 %v3 $0", "%f0"),
        ("%near = OpUndef %u32\n%x = OpNot %u32 $0", "%near"),
    ],
)
def test_ids_of_a_fitting_type_come_first(line, best):
    variables = "%integer = OpVariable %p_u32 Function\n%real = OpVariable %p_f32 Function\n"
    assert next(iter(offered(variables + line))) == best


@pytest.mark.parametrize("name", ["%record", "%other", "%other_value", "%entry"])
def test_names_and_decorations_take_any_id(name):
    assert name in offered(annotations="OpName $0")


def test_debug_info_takes_other_debug_info_and_constants():
    head = '%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"\n%file = OpString "a.hlsl"'
    start = "%source = OpExtInst %void %debug DebugSource %file\n%x = OpExtInst %void %debug DebugLine "
    assert next(iter(offered(start + "$0", annotations=head))) == "%source"
    assert next(iter(offered(start + "%source $0", annotations=head))) == "%u0"


@pytest.mark.parametrize("filler", ["OpNoLine", "OpMisspelt"])
def test_lines_without_results_do_not_hide_the_types_above_them(filler):
    assert "%f32" in offered("%x = OpUndef $0", declarations=f"{filler}\n" * 200)


def test_detail_shows_type_and_value():
    assert offered("OpStore %p $0")["%u2"].detail == "u32 = 2"


@pytest.mark.parametrize(
    "line",
    [
        "; Op$0",
        ";$0",
        "OpStore %p ; %$0",
        "OpCapability ;$0",
        'OpName %u0 "Op$0"',
        'OpName %u0 "$0"',
        'OpName %u0 "a b %$0',
        'OpName %u0 "a\nOp$0\n"',
        'OpName %u0 "a\n$0\n"',
        'OpEntryPoint Vertex %main "main"$0',
        'OpEntryPoint Vertex %main "ma $0',
        "OpReturn $0",
        "%x $0= OpLabel",
        "%x = OpConstant %u32 $0",
    ],
)
def test_nothing_is_offered(line):
    assert offered(line) == {}


def test_long_list_of_opcodes_is_partial_and_a_prefix_finds_the_rest():
    everything, narrowed = complete(*at_cursor("Op$0")), complete(*at_cursor("OpTraceRay$0"))
    assert (everything.is_partial, narrowed.is_partial) == (True, False)
    assert "OpReturn" in [item.label for item in everything.items]
    assert "OpTraceRayKHR" in [item.label for item in narrowed.items]


def test_only_the_bit_after_the_bar_is_replaced():
    assert complete(*at_cursor("OpStore %p %v Volatile|Al$0")).span == (0, 23, 0, 25)


def test_large_module_gives_a_short_list_in_which_a_prefix_finds_any_id():
    names = "".join(f'OpName %c{n} "c"\n' for n in range(2000))
    constants = "".join(f"%c{n} = OpConstant %u32 {n}\n" for n in range(3000))
    assert len(offered("OpStore %p $0", declarations=constants)) == MOST_IDS
    assert "%c1500" in offered("OpStore %p %c150$0", declarations=constants)
    assert "%f32" in offered("%x = OpUndef $0", annotations=names, declarations=constants)


def test_every_column_of_the_example_has_an_answer_on_its_line():
    module = analyse((EXAMPLES / "double.spvasm").read_text(), editable=True)
    for line, text in enumerate(module.source.lines):
        for column in range(len(text)):
            assert complete(module, line, column).span[2:] == (line, column)


def test_every_name_in_the_example_is_offered_after_its_first_character():
    module = analyse((EXAMPLES / "double.spvasm").read_text(), editable=True)
    for statement in module.source.statements:
        for word, span in list(zip(statement.words, module.source.spans(statement), strict=True))[
            statement.opcode_index :
        ]:
            if word[0] == "%" or word[0].isalpha():
                assert word in [item.label for item in complete(module, span.line, span.column + 1).items], statement
