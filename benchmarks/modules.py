"""Generated shaders of any length, valid for Vulkan, with the mix of instructions that compilers emit."""

_HEAD = """\
; SPIR-V
; Version: 1.3
OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
{names}
OpDecorate %floats ArrayStride 4
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%v2float = OpTypeVector %float 2
%floats = OpTypeRuntimeArray %float
%Data = OpTypeStruct %floats
%ptr_Data = OpTypePointer StorageBuffer %Data
%ptr_float = OpTypePointer StorageBuffer %float
%procedure = OpTypeFunction %void
%uint_0 = OpConstant %uint 0
%uint_1 = OpConstant %uint 1
%float_1 = OpConstant %float 1
%float_2 = OpConstant %float 2
%data = OpVariable %ptr_Data StorageBuffer
"""

_STEP = """\
%index_{n} = OpIAdd %uint {index} %uint_1
%slot_{n} = OpAccessChain %ptr_float %data %uint_0 %index_{n}
%old_{n} = OpLoad %float %slot_{n}
%product_{n} = OpFMul %float %old_{n} %float_2
%pair_{n} = OpCompositeConstruct %v2float %old_{n} %product_{n}
%scaled_{n} = OpVectorTimesScalar %v2float %pair_{n} %float_2
%part_{n} = OpCompositeExtract %float %scaled_{n} 1
%number_{n} = OpConvertUToF %float %index_{n}
%sum_{n} = OpFAdd %float %part_{n} %number_{n}
%small_{n} = OpFOrdLessThan %bool %sum_{n} %float_1
OpSelectionMerge %join_{n} None
OpBranchConditional %small_{n} %then_{n} %else_{n}
%then_{n} = OpLabel
%root_{n} = OpExtInst %float %glsl Sqrt %sum_{n}
OpBranch %join_{n}
%else_{n} = OpLabel
%less_{n} = OpFSub %float %sum_{n} %float_1
OpBranch %join_{n}
%join_{n} = OpLabel
%new_{n} = OpPhi %float %root_{n} %then_{n} %less_{n} %else_{n}
OpStore %slot_{n} %new_{n}
"""
_STEP_LINES = _STEP.count("\n")
_STEPS_IN_A_FUNCTION = 5


def _function(name, body):
    return f"{name} = OpFunction %void None %procedure\n{name}_entry = OpLabel\n{body}OpReturn\nOpFunctionEnd\n"


def _steps(numbers):
    return "".join(_STEP.format(n=n, index="%uint_0" if n == numbers[0] else f"%index_{n - 1}") for n in numbers)


def _aligned(line):
    result, _, rest = line.partition(" = ")
    return f"{result:>12} = {rest}" if rest else line if line[0] == ";" else " " * 15 + line


def _module(names, functions):
    return "".join(map(_aligned, (_HEAD.format(names=names) + functions).splitlines(keepends=True)))


def one_function(lines):
    return _module('OpName %main "main"', _function("%main", _steps(range(max(lines // _STEP_LINES - 1, 1)))))


def many_functions(lines):
    size = _STEPS_IN_A_FUNCTION
    numbers = range(max(lines // (_STEP_LINES * size + 6), 1))
    names = "\n".join(f'OpName %helper_{n} "helper_{n}"' for n in numbers)
    helpers = "".join(_function(f"%helper_{n}", _steps(range(n * size, (n + 1) * size))) for n in numbers)
    calls = "".join(f"%call_{n} = OpFunctionCall %void %helper_{n}\n" for n in numbers)
    return _module(names, helpers + _function("%main", calls))
