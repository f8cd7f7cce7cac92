import pytest

from spirv_ls.ide import navigation
from spirv_ls.ide.control_flow_graph import MOST_LINES, default_function, graph_of, graphviz
from spirv_ls.ide.outline.ranges import folds, selections
from spirv_ls.ide.outline.symbols import outline, rank
from spirv_ls.ide.semantic_tokens import MODIFIERS, TYPES, tokens
from spirv_ls.steps import finish
from tests.ide.support import SHADER, shader_at, text_in
from tests.support import analyse


def folded(text):
    module = analyse(text)
    lines = [line.strip() for line in module.source.lines]
    return [(kind, lines[first][:17], lines[last][:17]) for first, last, kind in finish(folds(module))]


def graph(text):
    module = analyse(text)
    return finish(graph_of(module, default_function(module)))


def test_outline():
    found = {symbol.name: [child.name for child in symbol.children] for symbol in finish(outline(analyse(SHADER)))}
    assert {name: " ".join(children) for name, children in found.items()} == {
        "Capabilities and imports": "",
        "Entry points": "main",
        "Debug names and sources": "",
        "Annotations": "",
        "Types, constants and globals": "%void %bool %int %float %v3 %Params %p_Params %p_int %procedure %unary %u",
        "%main": "%entry %loop %body %low %join %next %done",
        "%9 twice": "%start",
    }


def test_header_holds_the_blocks_of_its_construct():
    module = analyse(SHADER)
    [blocks] = [symbol.children for symbol in finish(outline(module)) if symbol.name == "%main"]
    assert [(block.name, block.depth, text_in(module, block.span).count("OpLabel")) for block in blocks] == [
        ("%entry", 0, 1),
        ("%loop", 0, 5),
        ("%body", 1, 2),
        ("%low", 2, 1),
        ("%join", 1, 1),
        ("%next", 1, 1),
        ("%done", 0, 1),
    ]


def test_an_unclosed_function_ends_before_the_next():
    module = analyse("%a = OpFunction\n%l = OpLabel\nOpRet\n%b = OpFunction")
    assert [text_in(module, symbol.span) for symbol in finish(outline(module))] == [
        "%a = OpFunction\n%l = OpLabel\nOpRet",
        "%b = OpFunction",
    ]


def test_ranks():
    assert [rank("%Main", name) for name in ("%main", "%main2", "%domain", "%make_int", "%other")] == [4, 3, 2, 1, 0]


def test_folds():
    assert folded(SHADER) == [
        ("section", "OpCapability Shad", "OpMemoryModel Log"),
        ("section", "OpEntryPoint GLCo", "OpExecutionMode %"),
        ("section", "%file = OpString ", "OpMemberName %Par"),
        ("string", "OpSource GLSL 450", '}"'),
        ("section", "OpDecorate %Param", "OpDecorate %u Bin"),
        ("section", "%void = OpTypeVoi", "%u = OpVariable %"),
        ("function", "%main = OpFunctio", "OpFunctionEnd"),
        ("construct", "%loop = OpLabel", "OpBranch %loop"),
        ("construct", "OpSelectionMerge ", "OpBranch %join"),
        ("function", "%9 = OpFunction %", "OpFunctionEnd"),
    ]


def test_runs_of_debug_instructions_fold():
    body = "OpLine %f 1 1\nOpNop\n%a = OpExtInst %v %d DebugNoScope\nOpNoLine\n%p = OpExtInst %v %print DebugPrintf"
    imports = '%d = OpExtInstImport "DebugInfo"\n%print = OpExtInstImport "NonSemantic.DebugPrintf"'
    assert folded(f"{imports}\n%m = OpFunction\n{body}")[2:] == [("debug", "%a = OpExtInst %v", "OpNoLine")]


def test_selections_grow_from_the_word_to_the_module():
    module, line, column = shader_at("%low = OpLabel\nOpBranch %jo$0in")
    texts = [text_in(module, span).split("\n") for span in finish(selections(module, line, column))]
    assert [(lines[0][:15], lines[-1]) for lines in texts] == [
        ("%join", "%join"),
        ("OpBranch %join", "OpBranch %join"),
        ("%low = OpLabel", "OpBranch %join"),
        ("%body = OpLabel", "OpBranch %join"),
        ("%loop = OpLabel", "OpBranch %loop"),
        ("%main = OpFunct", "OpFunctionEnd"),
        ("OpCapability Sh", "OpFunctionEnd"),
    ]


def test_a_selection_starts_at_the_bit_of_a_mask():
    module = analyse("%a = OpLoad %t %p Volatile|Nontemporal")
    assert [text_in(module, span) for span in finish(selections(module, 0, 30))][:3] == [
        "Nontemporal",
        "Volatile|Nontemporal",
        "OpLoad %t %p Volatile|Nontemporal",
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("%count", "%int"), ("%u", "%Params"), ("%9", "%unary"), ("%v3", "%float"), ("%loop", None), ("%none", None)],
)
def test_type_of_an_id(name, expected):
    assert navigation.type_name(analyse(SHADER), name) == expected


def test_calls_in_both_directions():
    module, line, column = shader_at("OpFunctionCall %int $0%9")
    twice, main = navigation.function_at(module, line, column), navigation.function_at(module, line, 0)
    assert (twice.name, main.name) == ("%9", "%main")
    calls = finish(navigation.callers(module, twice))
    assert [span.line for span in calls[main]] == [line, line + 1]
    assert finish(navigation.callees(module, main)) == {twice: calls[main]}
    assert finish(navigation.callers(module, main)) == {}


def test_tokens_tell_ids_apart():
    module = analyse(SHADER + "OpName %undefined")
    kinds = {}
    for span, kind, bits in [token for found in tokens(module, 0, 99) for token in found]:
        names = [name for place, name in enumerate(MODIFIERS) if bits >> place & 1]
        kinds.setdefault(text_in(module, span), set()).add(" ".join([TYPES[kind], *names]))
    assert kinds["%int"] == {"type", "type declaration"}
    assert "%undefined" not in kinds
    assert [min(kinds[name], key=len) for name in ("%Params", "%2", "%u", "%count", "%x", "%9", "%loop", "%glsl")] == [
        "struct",
        "enumMember readonly",
        "variable mutable",
        "variable",
        "parameter",
        "function",
        "label",
        "namespace",
    ]


def test_graph():
    found = graph(SHADER)
    assert found.blocks[0].lines == [
        "%slot = OpAccessChain %p_int %u %2",
        "%count = OpLoad %int %slot",
        "OpBranch %loop",
    ]
    assert [" ".join(edge).strip() for edge in found.edges] == [
        "%entry %loop branch",
        "%loop %done merge merge",
        "%loop %next continue continue",
        "%loop %body true true",
        "%loop %done false false",
        "%body %join merge merge",
        "%body %join default default",
        "%body %low case 1, 2",
        "%low %join branch",
        "%join %next branch",
        "%next %loop branch",
    ]


def test_a_long_block_keeps_its_ends_and_a_dangling_edge_is_left_out():
    found = graph("%f = OpFunction\n%a = OpLabel\n" + "OpNop\n" * 99 + "OpBranch %gone")
    lines = found.blocks[0].lines
    assert (len(lines), lines[-4], lines[-1], found.edges) == (MOST_LINES, "… 89 more", "OpBranch %gone", [])


def test_strings_stay_text_in_graphviz():
    text = graphviz(graph('%f = OpFunction\n%a = OpLabel\nOpName %a "\\"];\\N&lt;\x1b"'))
    assert r'\l  OpName %a \"\\\"];\\N&amp;lt;\\x1b\"\l"];' in text
