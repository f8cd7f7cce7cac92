"""Decorations sit on the right kind of target, once, and without contradicting each other."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from spirv_ls.analysis.context import Context
from spirv_ls.analysis.decorations import Decoration, decoration_in, decorations
from spirv_ls.analysis.types import Unknown
from spirv_ls.rules.registry import rule
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import plural, quote

_ON_ID = "OpDecorate OpDecorateId OpDecorateString"
_ON_MEMBER = "OpMemberDecorate OpMemberDecorateIdEXT OpMemberDecorateString"
_VARIABLES = ("OpVariable", "OpUntypedVariableKHR")


class Target(NamedTuple):
    wanted: str
    accepts: Callable[[Context, str, str], bool]  # given the id and its opcode


def _opcodes(wanted: str, *opcodes: str) -> Target:
    return Target(wanted, lambda _cx, _name, opcode: opcode in opcodes)


def _is_memory_object(cx: Context, name: str, opcode: str) -> bool:
    if opcode == "OpFunctionParameter":
        found = cx.facts.type_of(name)
        return found is None or found.is_pointer
    return opcode in (*_VARIABLES, "OpRawAccessChainNV", "OpBufferPointerEXT")


def _is_object(cx: Context, name: str, opcode: str) -> bool:
    found = cx.facts.type_of(name)
    return cx.facts.grammar.opcodes[opcode].has_type and opcode != "OpFunction" and not (found and found.is_void)


def _table(*rows: tuple[str, Target]) -> dict[str, Target]:
    return {name: target for names, target in rows for name in names.split()}


_WRAPPING = ("OpIAdd", "OpISub", "OpIMul", "OpShiftLeftLogical", "OpSNegate", "OpExtInst", "OpSpecConstantOp")
_SPEC_CONSTANTS = ("OpSpecConstant", "OpSpecConstantTrue", "OpSpecConstantFalse", "OpSpecConstantDataKHR")
_STRIDED = (
    "OpTypeArray",
    "OpTypeRuntimeArray",
    "OpTypeNodePayloadArrayAMDX",
    "OpTypePointer",
    "OpTypeUntypedPointerKHR",
)
_TARGETS = _table(
    ("SpecId", _opcodes("a scalar specialization constant", *_SPEC_CONSTANTS)),
    ("Block BufferBlock GLSLShared GLSLPacked CPacked", _opcodes("a struct type", "OpTypeStruct")),
    ("ArrayStride ArrayStrideIdEXT", _opcodes("an array or pointer type", *_STRIDED)),
    ("RowMajor ColMajor MatrixStride OffsetIdEXT", _opcodes("a struct member, with `OpMemberDecorate`")),
    ("BuiltIn Invariant Constant Location Index", _opcodes("a variable", *_VARIABLES)),
    ("Binding DescriptorSet InputAttachmentIndex", _opcodes("a variable", *_VARIABLES)),
    (
        "NoPerspective Flat Patch Centroid Sample Component Stream XfbBuffer XfbStride PerPrimitiveEXT "
        "Restrict Aliased RestrictPointer AliasedPointer Volatile Coherent NonWritable NonReadable",
        Target("a variable or a pointer parameter", _is_memory_object),
    ),
    ("Uniform UniformId", Target("a value", _is_object)),
    ("RelaxedPrecision", Target("anything but a type", lambda _cx, _name, opcode: not opcode.startswith("OpType"))),
    (
        "NoSignedWrap NoUnsignedWrap",
        _opcodes("an integer addition, subtraction, product, negation or left shift", *_WRAPPING),
    ),
)
_CONSTANT = Target("a constant", lambda _cx, _name, opcode: opcode.startswith(("OpConstant", "OpSpecConstant")))

_NEVER_ON_MEMBERS = frozenset(
    "SpecId Block BufferBlock ArrayStride ArrayStrideIdEXT GLSLShared GLSLPacked CPacked Aliased Constant Uniform "  # noqa: SIM905
    "UniformId SaturatedConversion Index Binding DescriptorSet FuncParamAttr FPRoundingMode FPFastMathMode "
    "LinkageAttributes NoContraction InputAttachmentIndex Alignment MaxByteOffset AlignmentId MaxByteOffsetId "
    "NoSignedWrap NoUnsignedWrap NonUniform RestrictPointer AliasedPointer CounterBuffer".split()
)

_REPEATABLE = ("UserSemantic", "FuncParamAttr", "AliasScopeINTEL", "NoAliasINTEL")
_ONCE_PER_CACHE_LEVEL = ("CacheControlLoadINTEL", "CacheControlStoreINTEL")
_RIVALS = {
    name: rival
    for pair in (
        ("Block", "BufferBlock"),
        ("RowMajor", "ColMajor"),
        ("Restrict", "Aliased"),
        ("RestrictPointer", "AliasedPointer"),
        ("FPFastMathMode", "NoContraction"),
    )
    for name, rival in (pair, pair[::-1])
}


@rule("decoration-target", _ON_ID)
def decoration_target(cx: Context, inst: Instruction) -> None:
    _check_target(cx, inst.operands[0], decoration_in(inst))


@rule("decoration-target", _ON_MEMBER)
def member_decoration_target(cx: Context, inst: Instruction) -> None:
    struct, member, decoration = inst.operands[:3]
    _check_member(cx, struct, member)
    if decoration.name in _NEVER_ON_MEMBERS:
        cx.error(decoration, f"`{decoration.text}` cannot decorate a struct member")


@rule("decoration-target", "OpGroupDecorate OpGroupMemberDecorate")
def group_decoration(cx: Context, inst: Instruction) -> None:
    group, *rest = inst.operands
    if cx.facts.opcode_of(group.text) not in (None, "OpDecorationGroup"):
        cx.fail(group, f"`{inst.name}` needs an `OpDecorationGroup`, but {cx.describe(group)}", *cx.defined(group))
    carried = [found[0] for found in decorations(cx.facts, group.text).values() if found]
    if inst.op.name == "OpGroupMemberDecorate":
        for struct, member in zip(rest[::2], rest[1::2], strict=True):
            _check_member(cx, struct, member)
        return
    for target in rest:
        if cx.facts.opcode_of(target.text) == "OpDecorationGroup":
            cx.error(target, f"{quote(target.text)} is a decoration group, and groups do not nest")
        for decoration in carried:
            _check_target(cx, target, decoration, is_sure=False)


def _check_target(cx: Context, target: Operand, decoration: Decoration, is_sure: bool = True) -> None:
    opcode = cx.facts.opcode_of(target.text)
    allowed, name = _TARGETS.get(decoration.name), decoration.operand.text
    if allowed is None or opcode is None or opcode == "OpDecorationGroup":
        return
    if decoration.name == "BuiltIn" and decoration.parameters[0].name == "WorkgroupSize":
        if not cx.facts.declares("Shader"):
            return
        allowed, name = _CONSTANT, "BuiltIn WorkgroupSize"
    if not allowed.accepts(cx, target.text, opcode):
        # spirv-val does not look through a group, so modules that are wrong in this way are in use.
        report = cx.error if is_sure else cx.warning
        report(target, f"`{name}` decorates {allowed.wanted}, but {cx.describe(target)}", *cx.defined(target))


@rule("no-such-member", "OpMemberName")
def named_member(cx: Context, inst: Instruction) -> None:
    _check_member(cx, *inst.operands[:2])


def _check_member(cx: Context, struct: Operand, member: Operand) -> None:
    found = cx.facts.type_named(struct.text)
    if cx.facts.opcode_of(struct.text) not in (None, "OpTypeStruct"):
        message = f"only a struct type has members, but {cx.describe(struct)}"
        cx.error(struct, message, *cx.defined(struct), code="no-such-member")
    elif found is not None and member.number >= len(found.operands):
        message = (
            f"there is no member {member.number}: {quote(struct.text)} has {plural(len(found.operands), 'member')}"
        )
        cx.error(member, message + ", counted from 0", *cx.defined(struct), code="no-such-member")
    else:
        return
    raise Unknown


@rule("decoration-repeated", f"{_ON_ID} {_ON_MEMBER}")
def repeated_or_in_conflict(cx: Context, inst: Instruction) -> None:
    target, own = inst.operands[0], decoration_in(inst)
    member = inst.operands[1].number if inst.op.name.startswith("OpMember") else None
    present, word = decorations(cx.facts, target.text, member), own.operand
    subject = quote(target.text) if member is None else f"member {member} of {quote(target.text)}"

    def earlier(others: list[Decoration]) -> Decoration | None:
        """What a group brings counts as coming first."""
        found = (o for o in others if o.statement.position < cx.statement.position or o.applied_by is not o.statement)
        return next(found, None)

    same = [] if own.name in _REPEATABLE else present.get(own.name, [])[:64]
    if own.name in _ONCE_PER_CACHE_LEVEL:
        same = [other for other in same if other.value == own.value]
    if first := earlier(same):
        # spirv-val lets the Id and String forms repeat, and does not look through groups.
        is_plain = inst.op is first.applied_by.op and inst.op.name in ("OpDecorate", "OpMemberDecorate")
        (cx.error if is_plain else cx.warning)(
            word, f"{subject} is already decorated with `{word.text}`", first.related
        )
    elif rival := earlier(present.get(_RIVALS.get(own.name, ""), [])[:64]):
        report = cx.error if rival.applied_by is rival.statement else cx.warning
        message = f"{subject} cannot be both `{rival.operand.text}` and `{word.text}`"
        report(word, message, rival.related, code="decoration-conflict")
