import struct

from spirv_ls.binary.listing import Style, disassemble
from spirv_ls.spec.grammar import bundled_grammar
from tests.support import binary_of

# Has a loop, a switch, a block that nothing reaches, and most kinds of operand.
SAMPLE = """\
; Version: 1.3
OpCapability Shader
OpCapability Int64
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %id
OpExecutionMode %main LocalSize 8 1 1
OpSource GLSL 450
OpName %main "main"
OpName %total "100% \\"total\\""
OpDecorate %id BuiltIn GlobalInvocationId
OpDecorate %limit SpecId 3
OpDecorate %total RelaxedPrecision
%void = OpTypeVoid
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%i64 = OpTypeInt 64 1
%f32 = OpTypeFloat 32
%v3u32 = OpTypeVector %u32 3
%p_id = OpTypePointer Input %v3u32
%p_f32 = OpTypePointer Function %f32
%procedure = OpTypeFunction %void
%id = OpVariable %p_id Input
%zero = OpConstant %u32 0
%far = OpConstant %i64 -5000000000
%tenth = OpConstant %f32 0.1
%limit = OpSpecConstant %u32 4
%twice = OpSpecConstantOp %u32 IAdd %limit %limit
%main = OpFunction %void None %procedure
%entry = OpLabel
%total = OpVariable %p_f32 Function
OpBranch %loop
%loop = OpLabel
%again = OpULessThan %bool %zero %twice
OpLoopMerge %done %next Unroll|DependencyLength 2
OpBranchConditional %again %body %done
%dead = OpLabel
OpUnreachable
%done = OpLabel
OpReturn
%body = OpLabel
OpSelectionMerge %joined None
OpSwitch %far %joined -1 %second 7 %first
%first = OpLabel
%root = OpExtInst %f32 %glsl Sqrt %tenth
OpStore %total %root Volatile|Aligned 4
OpBranch %joined
%second = OpLabel
OpBranch %joined
%joined = OpLabel
OpBranch %next
%next = OpLabel
OpBranch %loop
OpFunctionEnd
"""


def words(binary):
    return list(struct.unpack(f"<{len(binary) // 4}I", binary))


def packed(values, order="<"):
    return struct.pack(f"{order}{len(values)}I", *values)


def with_word(binary, index, value):
    return binary[: 4 * index] + packed([value]) + binary[4 * index + 4 :]


def numbered(text):
    """The binary in which each `%N` is id N."""
    return binary_of(text, preserve_numeric_ids=True)


def listed(binary, **style):
    return disassemble(binary, bundled_grammar(), Style(**style))


def lines_of(binary):
    """The instructions of the listing, without the comments on their faults."""
    text = listed(binary, header=False, indent=False).text
    return [line.split("  ;")[0].rstrip() for line in text.splitlines() if line[0] != ";"]
