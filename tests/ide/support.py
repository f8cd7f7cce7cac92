"""A shader with one of everything, and ways to read it."""

from textwrap import dedent

from spirv_ls.ide.hover.contents import Surroundings, hover
from spirv_ls.ide.hover.id_numbers import Numbering
from spirv_ls.ide.inlay_hints import hints
from spirv_ls.steps import finish
from tests.ide.cursor import at_cursor
from tests.support import analyse

SHADER = """\
OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %u
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "shaders/a.comp"
OpSource GLSL 450 %file "#version 450
void main() {
  count = twice(count);
}"
OpName %u "u"
OpName %9 "twice"
OpMemberName %Params 0 "gain"
OpMemberName %Params 1 "light"
OpMemberName %Params 2 "count"
OpDecorate %Params Block
OpMemberDecorate %Params 0 Offset 0
OpMemberDecorate %Params 1 Offset 16
OpMemberDecorate %Params 2 Offset 28
OpDecorate %u DescriptorSet 0
OpDecorate %u Binding 3
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%v3 = OpTypeVector %float 3
%Params = OpTypeStruct %float %v3 %int
%p_Params = OpTypePointer Uniform %Params
%p_int = OpTypePointer Uniform %int
%procedure = OpTypeFunction %void
%unary = OpTypeFunction %int %int
%2 = OpConstant %int 2
%264 = OpConstant %int 264
%u = OpVariable %p_Params Uniform
%main = OpFunction %void None %procedure
%entry = OpLabel
OpLine %file 3 1
%slot = OpAccessChain %p_int %u %2
%count = OpLoad %int %slot
OpBranch %loop
%loop = OpLabel
%more = OpSLessThan %bool %count %2
OpLoopMerge %done %next None
OpBranchConditional %more %body %done
%body = OpLabel
%a = OpFunctionCall %int %9 %count
%b = OpFunctionCall %int %9 %a
OpSelectionMerge %join None
OpSwitch %b %join 1 %low 2 %low
%low = OpLabel
OpBranch %join
%join = OpLabel
OpBranch %next
%next = OpLabel
OpBranch %loop
%done = OpLabel
OpControlBarrier %2 %2 %264
OpReturn
OpFunctionEnd
%9 = OpFunction %int None %unary
%x = OpFunctionParameter %int
%start = OpLabel
%y = OpExtInst %int %glsl SAbs %x
OpReturnValue %y
OpFunctionEnd
"""


def no_file(path):
    return None


def place_of(marked, text=SHADER):
    """The line and column of the `$0` in a piece of the text."""
    before = text[: text.index(marked.replace("$0", "")) + marked.index("$0")]
    return before.count("\n"), len(before.rpartition("\n")[2])


def shader_at(marked):
    return analyse(SHADER, editable=True), *place_of(marked)


def hover_in(module, line, column, is_markdown=False, find_file=no_file):
    found = finish(hover(module, line, column, Surroundings(is_markdown, Numbering(module).number, find_file)))
    return found and found.text


def hovered(text, is_markdown=False):
    return hover_in(*at_cursor(text), is_markdown)


def hinted(text, *kinds, find_file=no_file):
    """The lines that have hints, with the hints put in."""
    module = analyse(dedent(text))
    lines = module.source.lines[:]
    for line, column, said, _ in finish(hints(module, 0, len(lines), kinds, find_file))[::-1]:
        lines[line] = f"{lines[line][:column]}«{said}»{lines[line][column:]}"
    return [line.strip() for line in lines if "«" in line]


def text_in(module, span):
    lines = module.source.lines[span.line : span.end_line + 1]
    return "".join([*lines[:-1], lines[-1][: span.end_column]])[span.column :]
