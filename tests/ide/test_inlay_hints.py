import re

import pytest

from spirv_ls.ide.inlay_hints import hints
from spirv_ls.ide.sources.source_map import SourceFile, origin_in_force, origin_of, place_in_file, place_in_module
from spirv_ls.ide.sources.source_text import SourceText
from spirv_ls.steps import finish
from spirv_ls.syntax.matcher import match
from tests.ide.support import SHADER, hinted, no_file
from tests.support import analyse

NESTED = """
    OpName %buffer "{}"
    OpMemberName %Light 0 "colour"
    OpMemberName %Scene 0 "lights"
    %int = OpTypeInt 32 1
    %zero = OpConstant %int 0
    %v4 = OpTypeVector %int 4
    %Light = OpTypeStruct %v4
    %lights = OpTypeRuntimeArray %Light
    %Scene = OpTypeStruct %lights
    %p_Scene = OpTypePointer StorageBuffer %Scene
    %p_Light = OpTypePointer StorageBuffer %Light
    %buffer = OpVariable %p_Scene StorageBuffer
    %light = OpAccessChain %p_Light %buffer %zero %i
    %loaded = OpLoad %Light %light
    %alpha = OpCompositeExtract %int %loaded 0 3
    %changed = OpCompositeInsert %Light %zero %loaded 0 1
    %length = OpArrayLength %int %buffer 0
    %stepped = OpPtrAccessChain %p %light %i %zero
    %untyped = OpUntypedAccessChainKHR %p %Light %raw %zero
    %past_the_end = OpCompositeExtract %int %loaded 1
"""
DEBUG_INFO = """
    %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    %name = OpString "C:\\\\src\\\\a.hlsl"
    %head = OpString "one
    tw"
    %tail = OpString "o
    three"
    %uint = OpTypeInt 32 0
    %n2 = OpConstant %uint 2
    %n3 = OpConstant %uint 3
    %n9 = OpConstant %uint 9
    %source = OpExtInst %void %debug DebugSource %name %head
    %rest = OpExtInst %void %debug DebugSourceContinued %tail
    %a = OpExtInst %void %debug DebugLine %source %n2 %n2 %n2 %n2
    %b = OpExtInst %void %debug DebugLine %source %n2 %n2 %n3 %n3
    %c = OpExtInst %void %debug DebugLine %source %n9 %n9 %n2 %n2
    %d = OpExtInst %void %debug DebugLine %source %n3 %n3 %n2 %n2
"""


def said(lines):
    return [line.partition("«")[2].removesuffix("»") for line in lines]


def on_disk(text):
    return lambda path: SourceFile("file:///a", SourceText(text, path))


def test_member_names_and_paths():
    assert hinted(SHADER, "members")[2:] == [
        "OpMemberDecorate %Params 2«count» Offset 28",
        "%slot = OpAccessChain %p_int %u %2«u.count»",
    ]


def test_paths_go_on_from_earlier_chains_and_loads():
    assert said(hinted(NESTED.format("scene"), "members")) == [
        "scene.lights[%i]",
        "scene.lights[%i].colour.w",
        "scene.lights[%i].colour.y",
        "scene.lights",
        "scene.lights[%i][%i].colour",
        "%raw.colour",
    ]


def test_members_of_a_nameless_block_stand_alone():
    assert said(hinted(NESTED.format(""), "members"))[0] == "lights[%i]"


def test_values_behind_numeric_ids():
    text = """
        OpName %7 "total"
        %1 = OpTypeFloat 32
        %2 = OpConstant %1 0.99000001
        %3 = OpTypeVector %1 2
        %4 = OpConstantComposite %3 %2 %named
        %5 = OpSpecConstant %1 4
        %named = OpConstant %1 1
        %7 = OpFAdd %float %5 %named
        OpStore %7 %4
    """
    assert hinted(text, "values")[2:] == [
        "%4 = OpConstantComposite %3«vec2<f32>» %2«0.99» %named",
        "%5 = OpSpecConstant %1«f32» 4",
        "%named = OpConstant %1«f32» 1",
        "%7 = OpFAdd %float %5«default 4.0» %named",
        "OpStore %7«total» %4«(0.99, 1.0)»",
    ]


def test_flags_take_the_place_of_values():
    expected = "OpControlBarrier %2«Workgroup» %2«Workgroup» %264«AcquireRelease|WorkgroupMemory»"
    assert hinted(SHADER, "flags") == [expected]
    assert expected in hinted(SHADER, "flags", "values")


def test_ray_flags_with_an_unknown_bit():
    text = "%u = OpTypeInt 32 0\n%f = OpConstant %u 0x10001\n%none = OpConstantNull %u\n"
    lines = hinted(text + "OpTraceRayKHR %a %f %f\nOpRayQueryInitializeKHR %q %a %none", "flags")
    assert lines == ["OpTraceRayKHR %a %f«OpaqueKHR|0x10000» %f", "OpRayQueryInitializeKHR %q %a %none«NoneKHR»"]


def test_operand_names_where_they_add_something():
    text = "OpStore %p %v\n%s = OpIAdd %t %a %b\n%c = OpAccessChain %t %b %i %j\n%l = OpLoad %t %p"
    assert hinted(text, "operands") == [
        "OpStore «pointer:»%p «object:»%v",
        "%c = OpAccessChain %t «base:»%b «indexes:»%i %j",
    ]


def test_block_roles_unless_the_name_says_it():
    assert said(hinted(SHADER, "blocks")) == [
        "loop header",
        "true branch of %loop, switch header",
        "case 1, 2 of %body",
        "switch merge of %body",
        "continue target of %loop",
        "loop merge of %loop",
        "entry",
    ]


def test_only_the_lines_asked_for():
    module = analyse(SHADER)
    line = module.source.lines.index("%loop = OpLabel\n")
    assert [hint.text for hint in finish(hints(module, line, line + 3, ["blocks"], no_file))] == ["loop header"]
    assert finish(hints(module, line + 1, line + 3, ["blocks"], no_file)) == []


def test_source_lines_from_embedded_text():
    assert hinted(SHADER, "source") == ["OpLine %file 3 1«a.comp:3  count = twice(count);»"]


def test_continued_sources_are_joined_and_a_line_is_not_repeated():
    assert said(hinted(DEBUG_INFO, "source")) == ["a.hlsl:2  two", "a.hlsl:9", "a.hlsl:3  three"]


def test_line_directives_renumber_a_source():
    source = '// made by a tool\n#line 1\nfirst\n#line 1 \\"other.h\\"\nforeign\n#line 20 \\"a.c\\"\nlast'
    text = f'%f = OpString "a.c"\nOpSource GLSL 1 %f "{source}"\nOpLine %f 1 0\nOpLine %f 20 0'
    assert said(hinted(text, "source")) == ["a.c:1  first", "a.c:20  last"]


PARTS = """float shade(float x) {
  return x * 2.0;
}
#line 1
void main() {
  colour = shade(0.5);
}"""


@pytest.mark.parametrize(
    ("name", "expected"),
    [("shade(f1;", ["a.c:2  return x * 2.0;"]), ("main", ["a.c:2  colour = shade(0.5);"]), ("other", [])],
)
def test_function_tells_which_part_a_repeated_number_is_in(name, expected):
    text = f'%f = OpString "a.c"\nOpSource GLSL 1 %f "// a preamble\n//\n#line 1\n{PARTS}"\nOpName %g "{name}"\n'
    text += "%g = OpFunction %void None %type\n%entry = OpLabel\nOpLine %f 2 0\nOpReturn\nOpFunctionEnd"
    assert said(hinted(text, "source")) == expected


def test_included_file_is_found_in_the_preprocessed_source():
    source = 'own\n#line 7 \\"lib/b.h\\"\nincluded\n#line 2 \\"a.c\\"\nagain'
    text = f'%f = OpString "a.c"\n%h = OpString "lib/b.h"\nOpSource GLSL 1 %f "{source}"\nOpLine %h 7 0\nOpLine %h 1 0'
    assert said(hinted(text, "source")) == ["b.h:7  included"]


def test_line_is_hinted_once_for_a_run_however_long():
    blocks = "".join(f"%b{n} = OpLabel\nOpLine %f {line} {n}\n" + 20 * "OpNop\n" for n, line in enumerate([1, 1, 2, 1]))
    text = f'%f = OpString "a.c"\nOpSource GLSL 1 %f "x\ny"\n%g = OpFunction %void None %type\n{blocks}'
    assert said(hinted(text, "source")) == ["a.c:1  x", "a.c:2  y", "a.c:1  x"]


@pytest.mark.parametrize(
    ("start", "line"),
    [("%g", 1), ("%entry", 2), ("%early", None), ("%a", 2), ("%b", None), ("%next", 3), ("%c", 3), ("%last", None)],
)
def test_line_in_force(start, line):
    text = (
        '%f = OpString "a.c"\nOpLine %f 1 0\n%g = OpFunction %void None %type\n%entry = OpLabel\n%early = OpUndef %t\n'
    )
    text += "OpLine %f 2 0\n%a = OpUndef %t\nOpNoLine\n%b = OpUndef %t\n%next = OpLabel\nOpLine %f 3 0\nOpNop\n"
    module = analyse(text + "%c = OpUndef %t\n%last = OpLabel\nOpFunctionEnd\nOpLine %f 4 0")
    origin = origin_in_force(module, module.facts.definition(start))
    assert (origin and origin.number) == line


@pytest.mark.parametrize(
    ("variable", "member", "expected"),
    [
        ("u", "colour", ["ptr<Private,…", "u.lights[%light_number].colour"]),
        ("perFrameSceneParameters", "colour", ["perFrameSceneParameters.lights[…].colour"]),
        ("perFrameSceneParameters", "specularIntensity", ["ptr<Private, f…", "…lights[…].specularIntensity"]),
        ("u", "x" * 50, ["…" + "x" * 50]),
    ],
)
def test_long_path_keeps_its_member_within_what_vs_code_shows(variable, member, expected):
    text = f'''OpName %u "{variable}"
        OpMemberName %outer 0 "lights"
        OpMemberName %inner 0 "{member}"
        %float = OpTypeFloat 32
        %int = OpTypeInt 32 1
        %zero = OpConstant %int 0
        %light_number = OpUndef %int
        %inner = OpTypeStruct %float
        %array = OpTypeRuntimeArray %inner
        %outer = OpTypeStruct %array
        %pointer = OpTypePointer Private %outer
        %9 = OpTypePointer Private %float
        %u = OpVariable %pointer Private
        %p = OpAccessChain %9 %u %zero %light_number %zero'''
    shown = re.findall("«(.*?)»", hinted(text, "members", "values")[-1])
    assert shown == expected


def test_the_file_serves_when_nothing_is_embedded():
    text = '%f = OpString "a.c"\nOpLine %f 2 0\nOpLine %f 7 0'
    assert said(hinted(text, "source", find_file=on_disk("a\n\tb \x1b[2J\n"))) == ["a.c:2  b \\x1b[2J"]


def test_the_jump_leaves_a_changed_file_for_the_embedded_text():
    module = analyse(DEBUG_INFO.replace("\n    ", "\n"))
    origin = origin_of(module, match(module.facts.definition("%d"), module.facts))
    assert place_in_file(origin, on_disk("1\n2\nthree")) == ("file:///a", 2)
    assert place_in_file(origin, on_disk("1\n2\n3")) is None
    assert module.source.lines[place_in_module(module, origin).line] == 'three"\n'
