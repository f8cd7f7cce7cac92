"""Floats with an encoding (bfloat16, and those of 8 bits or fewer) are for storage, conversion and a few products."""

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Type
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import need_capability
from spirv_ls.rules.values.logic import FLOAT_COMPARISONS, FLOAT_TESTS
from spirv_ls.syntax.instruction import Instruction

CODE = "encoded-float"

BFLOAT16 = "BFloat16KHR"
FLOAT8 = ("Float8E4M3EXT", "Float8E5M2EXT")

_SUBGROUP = "RotateKHR Broadcast BroadcastFirst Shuffle ShuffleXor ShuffleUp ShuffleDown QuadBroadcast QuadSwap"
_BY_RESULT = (
    "OpFNegate OpFAdd OpFSub OpFMul OpFDiv OpFRem OpFMod OpFmaKHR OpOuterProduct OpVectorTimesScalar",
    "OpMatrixTimesScalar OpVectorTimesMatrix OpMatrixTimesVector OpMatrixTimesMatrix",
    "OpAtomicLoad OpAtomicExchange OpAtomicFAddEXT OpAtomicFMinEXT OpAtomicFMaxEXT",
    *(f"Op{slope}{way}" for slope in ("DPdx", "DPdy", "Fwidth") for way in ("", "Fine", "Coarse")),
    *(f"OpGroupNonUniform{name}" for name in (*_SUBGROUP.split(), "FAdd", "FMul", "FMin")),
)
# These give a Boolean, so the float type is that of the operand with this index.
_BY_OPERAND = {**dict.fromkeys(f"{FLOAT_TESTS} {FLOAT_COMPARISONS}".split(), 0), "OpGroupNonUniformAllEqual": 1}


def is_microscaling(found: Type) -> bool:
    return found.component.encoding not in (None, BFLOAT16, *FLOAT8)


@rule(CODE, " ".join((*_BY_RESULT, *_BY_OPERAND, "OpDot")))
def computes(cx: Context, inst: Instruction) -> None:
    place = _BY_OPERAND.get(inst.op.name)
    at = inst.result_type if place is None else inst.operands[place]
    scalar = (cx.result_type if place is None else cx.type_of(at)).component
    if scalar.encoding is None or cx.findings:
        return
    if inst.op.name == "OpDot" and scalar.encoding == BFLOAT16:
        need_capability(cx, at, f"`{inst.name}` of `{scalar}`", "BFloat16DotProductKHR")
    else:
        cx.error(at, f"`{inst.name}` cannot work on `{scalar}`; convert it with `OpFConvert` first", *cx.defined(at))


@rule(CODE, "OpConvertFToU OpConvertFToS OpConvertSToF OpConvertUToF OpFConvert")
def converts(cx: Context, inst: Instruction) -> None:
    result, operand = cx.result_type, inst.operands[0]
    if cx.findings:
        return
    if is_microscaling(result):
        cx.vulkan_error(inst.result_type, "", f"`{inst.name}` cannot give the microscaling type `{result.component}`")
    elif is_microscaling(found := cx.type_of(operand)) and inst.op.name != "OpFConvert":
        cx.vulkan_error(operand, "", f"only `OpFConvert` converts from the microscaling type `{found.component}`")
