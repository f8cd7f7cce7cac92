"""Snippets: a whole module in an empty file, and structured control flow in a block."""

import re
from itertools import count

from spirv_ls.graphs.constructs import LOOP
from spirv_ls.ide.completion.candidates import definitions_for
from spirv_ls.ide.completion.items import Category, Item, matching, with_defaults
from spirv_ls.ide.completion.opcodes import is_in_block, neighbours
from spirv_ls.ide.completion.preferences import Preference, Wanted
from spirv_ls.ide.cursor import Cursor
from spirv_ls.ide.formatting import format_text
from spirv_ls.ide.insertion import Edit, aligned, fresh_name
from spirv_ls.model.functions import block_around
from spirv_ls.model.indexed import mentions_by
from spirv_ls.model.sorts import VALUES
from spirv_ls.syntax.source import index_of
from spirv_ls.syntax.statement import Statement

_SHADER_HEAD = """\
; SPIR-V
; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
"""
_VOID = """\
%void = OpTypeVoid
%fn_void = OpTypeFunction %void
"""
_MAIN = """\
%main = OpFunction %void None %fn_void
%entry = OpLabel
"""
_END = """
OpReturn
OpFunctionEnd
"""
_COMPUTE = f"""\
{_SHADER_HEAD}OpEntryPoint GLCompute %main "${{1:main}}" %gl_GlobalInvocationID
OpExecutionMode %main LocalSize ${{2:64}} ${{3:1}} ${{4:1}}
OpDecorate %gl_GlobalInvocationID BuiltIn GlobalInvocationId
{_VOID}%uint = OpTypeInt 32 0
%v3uint = OpTypeVector %uint 3
%_ptr_Input_v3uint = OpTypePointer Input %v3uint
%gl_GlobalInvocationID = OpVariable %_ptr_Input_v3uint Input
{_MAIN}%invocation = OpLoad %v3uint %gl_GlobalInvocationID
%index = OpCompositeExtract %uint %invocation 0$0{_END}"""
_PASS_THROUGH = f"""\
{_VOID}%float = OpTypeFloat 32
%v4float = OpTypeVector %float 4
%_ptr_Input_v4float = OpTypePointer Input %v4float
%_ptr_Output_v4float = OpTypePointer Output %v4float
INPUT = OpVariable %_ptr_Input_v4float Input
OUTPUT = OpVariable %_ptr_Output_v4float Output
{_MAIN}%value = OpLoad %v4float INPUT$0
OpStore OUTPUT %value{_END}"""
_VERTEX = f"""\
{_SHADER_HEAD}OpEntryPoint Vertex %main "${{1:main}}" %position %gl_Position
OpDecorate %position Location ${{2:0}}
OpDecorate %gl_Position BuiltIn Position
{_PASS_THROUGH.replace("INPUT", "%position").replace("OUTPUT", "%gl_Position")}"""
_FRAGMENT = f"""\
{_SHADER_HEAD}OpEntryPoint Fragment %main "${{1:main}}" %in_color %out_color
OpExecutionMode %main OriginUpperLeft
OpDecorate %in_color Location ${{2:0}}
OpDecorate %out_color Location ${{3:0}}
{_PASS_THROUGH.replace("INPUT", "%in_color").replace("OUTPUT", "%out_color")}"""
_KERNEL = f"""\
; SPIR-V
; Version: 1.0
OpCapability Addresses
OpCapability Kernel
OpCapability Int64
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "${{1:run}}" %global_id
OpDecorate %global_id BuiltIn GlobalInvocationId
OpDecorate %global_id Constant
%void = OpTypeVoid
%float = OpTypeFloat 32
%ulong = OpTypeInt 64 0
%v3ulong = OpTypeVector %ulong 3
%_ptr_Input_v3ulong = OpTypePointer Input %v3ulong
%_ptr_CrossWorkgroup_float = OpTypePointer CrossWorkgroup %float
%fn_kernel = OpTypeFunction %void %_ptr_CrossWorkgroup_float
%global_id = OpVariable %_ptr_Input_v3ulong Input
%main = OpFunction %void None %fn_kernel
%data = OpFunctionParameter %_ptr_CrossWorkgroup_float
%entry = OpLabel
%invocation = OpLoad %v3ulong %global_id
%index = OpCompositeExtract %ulong %invocation 0
%element = OpInBoundsPtrAccessChain %_ptr_CrossWorkgroup_float %data %index$0{_END}"""

_SKELETONS = {
    "compute": ("a Vulkan compute shader", _COMPUTE),
    "vertex": ("a Vulkan vertex shader", _VERTEX),
    "fragment": ("a Vulkan fragment shader", _FRAGMENT),
    "kernel": ("an OpenCL kernel", _KERNEL),
}

# `@name` is a fresh label. What followed the cursor goes on in the last block.
_IF = """\
OpSelectionMerge @if_end None
OpBranchConditional ${1:VALUE} @then @if_end
@then = OpLabel$0
OpBranch @if_end
@if_end = OpLabel"""
_IF_ELSE = """\
OpSelectionMerge @if_end None
OpBranchConditional ${1:VALUE} @then @else
@then = OpLabel$2
OpBranch @if_end
@else = OpLabel$0
OpBranch @if_end
@if_end = OpLabel"""
_LOOP = """\
OpBranch @loop
@loop = OpLabel
OpLoopMerge @loop_end @loop_continue None
OpBranch @loop_test
@loop_test = OpLabel
OpBranchConditional ${1:VALUE} @loop_body @loop_end
@loop_body = OpLabel$0
OpBranch @loop_continue
@loop_continue = OpLabel
OpBranch @loop
@loop_end = OpLabel"""
_SWITCH = """\
OpSelectionMerge @switch_end None
OpSwitch ${1:VALUE} @default ${2:0} @case
@case = OpLabel$3
OpBranch @switch_end
@default = OpLabel$0
OpBranch @switch_end
@switch_end = OpLabel"""

_CONSTRUCTS = {
    "if": ("a selection with one arm", _IF),
    "ifelse": ("a selection with two arms", _IF_ELSE),
    "loop": ("a loop that tests first", _LOOP),
    "switch": ("a switch with a case and a default", _SWITCH),
}
_LABEL = re.compile(r"@(\w+)")


def snippet_items(cursor: Cursor) -> list[Item]:
    if not cursor.ends_line:
        return []
    statements = cursor.module.source.statements
    if len(statements) <= 1 and all(statement.op is None for statement in statements):
        names = matching(cursor.prefix, _SKELETONS)
        return [whole_lines(cursor, name, _SKELETONS[name][0], format_text(_SKELETONS[name][1]), []) for name in names]
    at, constructs = cursor.statement, list(matching(cursor.prefix, _CONSTRUCTS))
    if at is None or not constructs or not can_add_code(cursor):
        return []
    block = block_around(cursor.module, at)
    if block and block.header_kind == LOOP and block.merge and at.position < block.merge.position:
        return []  # a loop's header must stay the block that its back edge goes to
    return [_construct(cursor, at, name) for name in constructs]


def can_add_code(cursor: Cursor) -> bool:
    """Variables and OpPhi must stay at the start of their block."""
    after = neighbours(cursor)[1]
    return is_in_block(cursor) and not (after is not None and (after.name == "OpPhi" or "Variable" in after.name))


def _construct(cursor: Cursor, at: Statement, name: str) -> Item:
    module, (detail, template) = cursor.module, _CONSTRUCTS[name]
    labels = list(dict.fromkeys(_LABEL.findall(template)))
    # One suffix for all, so that the labels of a construct are seen to belong together.
    suffixes = ("" if number == 1 else f"_{number}" for number in count(1))
    suffix = next(s for s in suffixes if all(f"%{label}{s}" not in module.index.mentions for label in labels))
    if name == "switch":
        value = nearest_value(cursor, at, lambda found: found.is_int) or fresh_name(module, "%selector")
    else:
        value = nearest_value(cursor, at, lambda found: found.is_bool) or fresh_name(module, "%condition")
    lines = _LABEL.sub(rf"%\1{suffix}", template).replace("VALUE", value).split("\n")
    snippet = "\n".join(aligned(module.source, index_of(module.source, at) + 1, lines))
    return whole_lines(cursor, name, detail, snippet, _moved_parents(cursor, at, lines[-1].split()[0]))


def nearest_value(cursor: Cursor, at: Statement, test: Preference) -> str | None:
    module = cursor.module
    found = definitions_for(module, at, Wanted(VALUES, test), "%", most=1, after=cursor.count > 0)
    kind = module.facts.type_of(found[0].name) if found else None
    return found[0].result if kind is not None and test(kind) else None


def _moved_parents(cursor: Cursor, at: Statement, last_label: str) -> list[Edit]:
    """The block's terminator ends up under a new label, which each OpPhi must name in place of the old."""
    source, block = cursor.module.source, block_around(cursor.module, at)
    name = block.name if block is not None else ""
    phis = mentions_by(cursor.module, "OpPhi", name)
    words = (pair for phi in phis for pair in zip(phi.words, source.spans(phi), strict=True))
    return sorted(Edit(span, last_label) for word, span in words if word == name)


def whole_lines(cursor: Cursor, name: str, detail: str, snippet: str, edits: list[Edit]) -> Item:
    # The lines bring their own indentation, to which editors would add that of the cursor's line.
    indent = cursor.span._replace(column=int(cursor.text.startswith("\ufeff")), end_column=cursor.span.column)
    edits = [Edit(indent, ""), *edits] if indent.column < indent.end_column else edits
    return Item(name, Category.SNIPPET, detail, snippet, with_defaults(snippet), tuple(edits))
