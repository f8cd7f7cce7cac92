import re

import pytest

from spirv_ls.ide.hover.reference import summaries
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.scanner import Span
from tests.ide.support import SHADER, hover_in, hovered, shader_at
from tests.support import analyse


def test_the_shader_is_valid():
    assert analyse(SHADER).diagnostics() == []


def test_a_variable_shows_its_type_name_decorations_and_members():
    assert hover_in(*shader_at("%p_int $0%u")) == (
        "%u = OpVariable %p_Params Uniform\n\n"
        "- Type: ptr<Uniform, struct %Params>\n- Name: u\n- Decorations: DescriptorSet 0, Binding 3\n\n"
        "#  offset  size  name   type\n"
        "0       0     4  gain   f32\n"
        "        4    12         (padding)\n"
        "1      16    12  light  vec3<f32>\n"
        "2      28     4  count  i32\n\n"
        "32 bytes to the end of the last member\n\n"
        "Used by 2 instructions · assembling would make it id 3"
    )


@pytest.mark.parametrize(
    ("place", "said"),
    [
        ("$0%Params = ", "Used by 1 instruction "),
        ("$0%slot = ", "Member: u.count"),
        ("$0%main = ", "Entry point: GLCompute"),
        ("$0%9 = ", "Type: fn(i32) -> i32"),
        ("$0%loop = ", "Role: loop header\n- Predecessors: %entry, %next\n- Successors: %body, %done"),
        ("$0%entry = ", "Role: entry\n- Predecessors: none"),
        ("$0%low = ", "Role: case 1, 2 of %body\n- Predecessors: %body\n"),
        ("%2 %2 $0%264", "Value: 264 (bits 0x00000108)\n- Semantics: AcquireRelease|WorkgroupMemory"),
        ("$0OpAccessChain", "%result = OpAccessChain %result_type %base [%indexes]...\n\nGives a pointer to a part"),
        ("OpAccessChain$0", "SPIRV.html#OpAccessChain>"),
        ("$0SAbs", "SAbs %x\n\nGives a signed integer's magnitude.\n\nInstruction 5 of GLSL.std.450"),
        ("$0LocalSize", "LocalSize <x_size> <y_size> <z_size>"),
        ("OpTypePointer $0Uniform", "Needs capability Shader\n\nStorage class 2 · Specification <"),
        ("OpTypePointer $0Uniform", "#Storage_Class>"),
        ("OpCapability $0Shader", "Implies Matrix"),
        ("LocalSize 1 $01", "Operand y size"),
        ("$0OpLine", "shaders/a.comp:3\n\n  1  #version 450\n  2  void main() {\n> 3    count = twice(count);\n"),
    ],
)
def test_hover_says(place, said):
    assert said in hover_in(*shader_at(place))


@pytest.mark.parametrize(
    ("declared", "literal", "value"),
    [
        ("Float 8 Float8E4M3EXT", "256", "256.0 (bits 0x78)"),
        ("Float 16 BFloat16KHR", "1.5", "1.5 (bits 0x3fc0)"),
        ("Float 16", "0.3", "0.2998046875 (bits 0x34cc)"),
        ("Float 32", "0x1p+128", "infinity (bits 0x7f800000)"),
        ("Float 32", "0x1.8p+128", "NaN (bits 0x7fc00000)"),
        ("Float 32", "-0.0", "-0.0 (bits 0x80000000)"),
        ("Float 64", "0x1p+128", "3.402823669209385e+38 (bits 0x47f0000000000000)"),
        ("Float 64", "-0x1p+1024", "-infinity (bits 0xfff0000000000000)"),
        ("Int 16 1", "-2", "-2 (bits 0xfffe)"),
    ],
)
def test_a_constant_shows_what_is_stored(declared, literal, value):
    assert f"- Value: {value}\n" in hovered(f"%t = OpType{declared}\n$0%c = OpConstant %t {literal}")
    assert hovered(f"%t = OpType{declared}\n%c = OpConstant %t $0{literal}") == f"Value: {value}"


def test_an_expression_of_spec_constants_is_evaluated():
    text = "%t = OpTypeInt 32 0\n%n = OpSpecConstant %t 3\n$0%square = OpSpecConstantOp %t IMul %n %n"
    assert "Value by default: 9\n" in hovered(text)
    assert "Multiplies integers" in hovered(text.replace("$0", "").replace("IMul", "$0IMul"))


def test_a_constant_that_doubles_at_each_level_is_cut_short():
    levels = "".join(f"%t{n + 1} = OpTypeStruct %t{n} %t{n}\n" for n in range(2000))
    assert re.search(r"Value: \(+…\n", hovered(f"%t0 = OpTypeBool\n{levels}$0%c = OpConstantNull %t2000"))


def test_a_struct_shows_overlaps_open_arrays_and_missing_offsets():
    said = hovered("""
        OpDecorate %rest ArrayStride 8
        OpMemberDecorate %S 0 Offset 0
        OpMemberDecorate %S 1 Offset 4
        OpMemberDecorate %S 2 Offset 8
        %long = OpTypeInt 64 0
        %int = OpTypeInt 32 0
        %rest = OpTypeRuntimeArray %int
        $0%S = OpTypeStruct %long %int %rest %int
    """)
    rows = [row.split() for row in said.split("\n")]
    assert ["4", "4", "(overlap)"] in rows
    assert ["2", "8", "any", "array<u32>", "stride", "8"] in rows
    assert rows.index(["3", "?", "4", "u32"]) == rows.index(["2", "8", "any", "array<u32>", "stride", "8"]) + 1
    assert "to the end" not in said


def test_layout_follows_an_edit_before_the_checks_do():
    module, line, column = shader_at("$0%Params = ")
    module.check()
    edited = module.source.lines.index("OpMemberDecorate %Params 2 Offset 28\n")
    module.edit(Span(edited, 34, edited, 36), "40")
    assert "44 bytes" in hover_in(module, line, column)


def test_each_bit_of_a_mask_has_its_own_hover():
    said = hovered("OpStore %p %v Volatile|Ali$0gned 4")
    assert said.startswith("Aligned <integer>") and "Memory access 0x2" in said and "#Memory_Operands" in said


def test_requirements_name_versions_extensions_and_aliases():
    said = hovered("%a = $0OpSDotKHR %t %b %c")
    assert "In SPIR-V 1.6 and later, or SPV_KHR_integer_dot_product <" in said and "also written OpSDotKHR" in said
    assert "In SPIR-V 1.0 to 1.3" in hovered("OpDecorate %a $0BufferBlock")
    assert "/EXT/SPV_EXT_mesh_shader.html" in hovered("$0OpSetMeshOutputsEXT %a %b")


@pytest.mark.parametrize("text", ["$0", "OpNop ; a $0comment", "OpReturnValue $0%nowhere", "$0OpNoSuchThing"])
def test_nothing_to_say(text):
    assert hovered(text) is None


def test_a_broken_definition_still_has_a_hover():
    assert hovered("%a = OpLaod %t\nOpStore $0%a %a").startswith("%a = OpLaod %t\n\nUsed by 1 instruction")


def test_names_stay_text_in_markdown():
    said = hovered('OpName %a "`[x](http://x)\n```\n<img>"\n$0%a = OpString "\n```\n# title"', is_markdown=True)
    assert said.startswith('````spirv\n%a = OpString "\\n```\\n# title"\n````\n')
    assert "- Name: ```` `[x](http://x)\\n```\\n<img> ````\n" in said
    assert hovered('OpExtension $0"SPV_KHR_a)[x](http://x"', is_markdown=True) is None


def test_no_summary_is_missing_or_left_over():
    grammar = bundled_grammar()
    vendors = re.compile(r"(NV|INTEL|AMDX?|ARM|QCOM|ALTERA|VALVE)$")
    assert set(summaries()["core"]) == {op.name for op in grammar.opcodes.values() if not vendors.search(op.name)}
    for name in ("GLSL.std.450", "OpenCL.std"):
        assert set(summaries()[name]) == set(grammar.instruction_set(name).instructions)
    for name in ("StorageClass", "Decoration"):
        assert set(summaries()[name]) <= set(grammar.kinds[name].enumerants)
    assert all(len(line) < 120 and "\n" not in line for table in summaries().values() for line in table.values())
