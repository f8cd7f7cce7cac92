"""Instructions that combine the values of a workgroup or subgroup."""

from spirv_ls.checking.context import Context
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import vector_of
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.shared.operands import check_operands, refuse_value, require, require_constant, should_take, takes
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.wording import one_of

CODE = "group-operand"

_BALLOT = vector_of(4, p.UINT, "a vector of 4 unsigned integers")
_PARTITION = vector_of(4, p.INT, "a vector of 4 integers")
_SCANS = ("Reduce", "InclusiveScan", "ExclusiveScan")


def _opcodes(template: str, names: str) -> str:
    return " ".join(template.format(name) for name in names.split())


def _non_uniform(names: str) -> str:
    return _opcodes("OpGroupNonUniform{}", names)


takes(CODE, "OpGroupAll OpGroupAny", p.BOOL, p.BOOL)
takes(CODE, "OpGroupBroadcast", p.SCALARS, p.RESULT)
takes(CODE, _opcodes("OpGroup{}", "IAdd UMin SMin UMax SMax"), p.INTS, p.RESULT)
takes(CODE, _opcodes("OpGroup{}", "FAdd FMin FMax"), p.FLOATS, p.RESULT)

takes(CODE, _non_uniform("Elect All Any"), p.BOOL, p.BOOL)
takes(CODE, _non_uniform("AllEqual"), p.BOOL, p.SCALARS)
takes(CODE, _non_uniform("Ballot"), _BALLOT, p.BOOL)
takes(CODE, _non_uniform("InverseBallot BallotBitExtract"), p.BOOL, _BALLOT, p.UINT)
takes(CODE, _non_uniform("BallotBitCount BallotFindLSB BallotFindMSB"), p.UINT, _BALLOT)
takes(CODE, _non_uniform("Broadcast BroadcastFirst QuadBroadcast QuadSwap"), p.SCALARS, p.RESULT, p.UINT)
takes(CODE, _non_uniform("Shuffle ShuffleXor ShuffleUp ShuffleDown RotateKHR"), p.SCALARS, p.RESULT, p.UINT, p.UINT)

should_take(CODE, _opcodes("OpGroup{}NonUniformAMD", "IAdd UMin SMin UMax SMax"), p.INTS, p.RESULT)
should_take(CODE, _opcodes("OpGroup{}NonUniformAMD", "FAdd FMin FMax") + " OpGroupFMulKHR", p.FLOATS, p.RESULT)
should_take(CODE, _opcodes("OpGroup{}KHR", "IMul BitwiseAnd BitwiseOr BitwiseXor"), p.INTS, p.RESULT)
should_take(CODE, _opcodes("OpGroup{}KHR", "LogicalAnd LogicalOr LogicalXor"), p.BOOLS, p.RESULT)
should_take(CODE, _non_uniform("QuadAllKHR QuadAnyKHR") + " OpSubgroupAllKHR OpSubgroupAnyKHR", p.BOOL, p.BOOL)
should_take(CODE, _non_uniform("PartitionEXT"), _BALLOT, p.SCALARS)
should_take(CODE, "OpSubgroupAllEqualKHR", p.BOOL)
should_take(CODE, "OpSubgroupBallotKHR", vector_of(4, p.INT32, "a vector of 4 32-bit integers"), p.BOOL)
should_take(CODE, "OpSubgroupFirstInvocationKHR OpSubgroupReadInvocationKHR", p.ANY, p.RESULT, p.INT)

_ARITHMETIC = {
    **dict.fromkeys(_non_uniform("IAdd IMul SMin SMax BitwiseAnd BitwiseOr BitwiseXor").split(), p.INTS),
    **dict.fromkeys(_non_uniform("UMin UMax").split(), p.UINTS),
    **dict.fromkeys(_non_uniform("FAdd FMul FMin FMax").split(), p.FLOATS),
    **dict.fromkeys(_non_uniform("LogicalAnd LogicalOr LogicalXor").split(), p.BOOLS),
}


@rule(CODE, _ARITHMETIC)
def arithmetic(cx: Context, inst: Instruction) -> None:
    check_operands(cx, inst, _ARITHMETIC[inst.op.name], (p.RESULT,))
    _, operation, _, *rest = inst.operands
    is_partitioned = operation.name.startswith("Partitioned")
    if rest and is_partitioned:
        require(cx, rest[0], _PARTITION, role="the partition")
    elif rest:
        require(cx, rest[0], p.UINT)
        require_constant(cx, rest[0])
    elif operation.name not in _SCANS:
        missing = "the ballot of its partition" if is_partitioned else "the size of a cluster"
        cx.error(operation, f"`{operation.text}` needs one more operand after the value: {missing}")


@rule(CODE, _non_uniform("Broadcast QuadBroadcast QuadSwap"))
def fixed_source(cx: Context, inst: Instruction) -> None:
    if inst.op.name == "OpGroupNonUniformQuadSwap":
        require_constant(cx, inst.operands[2])
    elif cx.facts.settings.version < Version(1, 5):
        require_constant(cx, inst.operands[2], when=" before SPIR-V 1.5")


@rule(CODE, _non_uniform("BallotBitCount"))
def bit_count(cx: Context, inst: Instruction) -> None:
    operation = inst.operands[1]
    if operation.name not in _SCANS:
        message = f"`{inst.name}` counts with {one_of(_SCANS)}, not `{operation.text}`"
        cx.vulkan_error(operation, "StandaloneSpirv-OpGroupNonUniformBallotBitCount-04685", message)


@rule(CODE, _non_uniform("RotateKHR"))
def rotation_cluster(cx: Context, inst: Instruction) -> None:
    for operand in inst.operands[3:]:
        require_constant(cx, operand)
        size = cx.facts.integer_named(operand)
        if size is not None and size.bit_count() != 1:
            refuse_value(cx, operand, "a cluster's size is a power of two")
