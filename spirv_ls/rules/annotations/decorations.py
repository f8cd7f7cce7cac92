"""A decoration has the right form and suits its target, even through a group."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import Decoration, decoration_in, decorations
from spirv_ls.model.types import ARRAYS, Unknown
from spirv_ls.rules.annotations.dispatch import ON_ID, ON_MEMBER, run_decoration_rules
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.spec.opcodes import VARIABLES, makes_constant
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import plural, quote

_GROUP_CODE = "decoration-group"
_GROUP = "OpDecorationGroup"


class Target(NamedTuple):
    wanted: str
    accepts: Callable[[Context, str, str], bool]  # given the id and its opcode


def _opcodes(wanted: str, *opcodes: str) -> Target:
    return Target(wanted, lambda _cx, _name, opcode: opcode in opcodes)


def _is_memory_object(cx: Context, name: str, opcode: str) -> bool:
    if opcode == "OpFunctionParameter":
        found = cx.facts.type_of(name)
        return found is None or found.is_pointer
    return opcode in VARIABLES or opcode in ("OpRawAccessChainNV", "OpBufferPointerEXT")


def _is_object(cx: Context, name: str, opcode: str) -> bool:
    definition = cx.facts.definition(name)
    found = cx.facts.type_named(definition.result_type or "") if definition is not None else None
    return cx.facts.grammar.opcodes[opcode].has_type and not (found and found.is_void)


def _is_byte_array(cx: Context, name: str, opcode: str) -> bool:
    found = cx.facts.type_named(name)
    return opcode in ARRAYS and (found is None or all(part.is_int and part.width == 8 for part in found.parts))


def _table(*rows: tuple[str, Target]) -> dict[str, Target]:
    return {name: target for names, target in rows for name in names.split()}


_WRAPPING = ("OpIAdd", "OpISub", "OpIMul", "OpShiftLeftLogical", "OpSNegate", "OpExtInst")
_SPEC_CONSTANTS = ("OpSpecConstant", "OpSpecConstantTrue", "OpSpecConstantFalse", "OpSpecConstantDataKHR")
_MAY_WRAP = _opcodes("an integer addition, subtraction, product, negation or left shift", *_WRAPPING)
_NOT_A_TYPE = Target("anything but a type", lambda _cx, _name, opcode: not opcode.startswith("OpType"))
_TARGETS = _table(
    ("SpecId", _opcodes("a scalar specialization constant", *_SPEC_CONSTANTS)),
    ("Block BufferBlock GLSLShared GLSLPacked CPacked", _opcodes("a struct type", "OpTypeStruct")),
    ("ArrayStride", _opcodes("an array or pointer type", *ARRAYS, "OpTypePointer", "OpTypeUntypedPointerKHR")),
    ("ArrayStrideIdEXT", _opcodes("an array type", *ARRAYS)),
    ("UTFEncodedKHR", Target("an array type of 8-bit integers", _is_byte_array)),
    ("RowMajor ColMajor MatrixStride OffsetIdEXT", _opcodes("a struct member, with `OpMemberDecorate`")),
    ("BuiltIn Invariant Constant Location Index", _opcodes("a variable", *VARIABLES)),
    ("Binding DescriptorSet InputAttachmentIndex", _opcodes("a variable", *VARIABLES)),
    (
        "NoPerspective Flat Patch Centroid Sample Component Stream XfbBuffer XfbStride PerPrimitiveEXT "
        "Restrict Aliased RestrictPointer AliasedPointer Volatile Coherent NonWritable NonReadable",
        Target("a variable or a pointer parameter", _is_memory_object),
    ),
    ("Uniform UniformId", Target("a value", _is_object)),
    ("RelaxedPrecision", _NOT_A_TYPE),
    ("NoSignedWrap NoUnsignedWrap", _MAY_WRAP),
)
_CONSTANT = Target("a constant", lambda _cx, _name, opcode: makes_constant(opcode))

_NEVER_ON_MEMBERS = frozenset(
    "SpecId Block BufferBlock ArrayStride ArrayStrideIdEXT GLSLShared GLSLPacked CPacked Aliased Constant Uniform "  # noqa: SIM905
    "UniformId SaturatedConversion Index Binding DescriptorSet FuncParamAttr FPRoundingMode FPFastMathMode "
    "LinkageAttributes NoContraction InputAttachmentIndex Alignment MaxByteOffset AlignmentId MaxByteOffsetId "
    "NoSignedWrap NoUnsignedWrap NonUniform RestrictPointer AliasedPointer CounterBuffer".split()
)


@rule("decoration-target", ON_ID)
def decorated_id(cx: Context, inst: Instruction) -> None:
    target, applied = inst.written[0], decoration_in(inst)
    if inst.op.name != "OpDecorate" or (applied.parameters and applied.parameters[0].is_id):
        _check_form(cx, inst, applied)
    if _check_target(cx, target, applied):
        if inst.op.name == "OpDecorateId":
            _check_order(cx, target, applied)
        run_decoration_rules(cx, target, applied)


@rule("decoration-target", ON_MEMBER)
def decorated_member(cx: Context, inst: Instruction) -> None:
    struct, member, word = inst.written[:3]
    _check_member(cx, inst, struct, member)
    if word.name in _NEVER_ON_MEMBERS and inst.op.name != "OpMemberDecorateString":
        cx.fail(word, f"`{word.text}` cannot decorate a struct member")
    if inst.op.name != "OpMemberDecorate" or inst.written[-1].is_id:
        _check_form(cx, inst, decoration_in(inst))
    if inst.op.name == "OpMemberDecorateIdEXT":
        _check_order(cx, struct, decoration_in(inst))


@rule("no-such-member", "OpMemberName")
def named_member(cx: Context, inst: Instruction) -> None:
    _check_member(cx, inst, *inst.operands[:2])


def _check_form(cx: Context, inst: Instruction, applied: Decoration) -> None:
    """There is an instruction for decorations that take ids, one for strings, and one for the rest."""
    opcode, word, code = inst.op.name, applied.operand, "decoration-form"
    ids = [parameter for parameter in applied.parameters if parameter.is_id]
    plain = "OpMemberDecorate" if opcode.startswith("OpMember") else "OpDecorate"
    with_ids = "OpDecorateId" if plain == "OpDecorate" else "OpMemberDecorateIdEXT"
    if opcode.endswith("String"):
        if not applied.takes_string:
            message = f"`{word.text}` takes no string, so it may be ignored here: use `{with_ids if ids else plain}`"
            with Quirk.DECORATION_FORM(cx):
                cx.error(word, message, code=code)
        raise Unknown
    if applied.name == "ConditionalINTEL":  # its extension applies it with the plain instructions
        ids = []
    if opcode == "OpMemberDecorateIdEXT" and applied.name != "OffsetIdEXT":
        cx.fail(word, f"`{inst.name}` applies only `OffsetIdEXT`, not `{word.text}`", code=code)
    elif opcode == "OpMemberDecorate" and ids:
        with Quirk.DECORATION_FORM(cx):
            cx.error(word, f"`{word.text}` takes an id, which `{inst.name}` is not meant to carry", code=code)
    elif opcode == "OpDecorate" and ids:
        cx.fail(word, f"`{word.text}` takes an id: use `OpDecorateId`", code=code)
    elif opcode == with_ids and not ids:
        cx.fail(word, f"`{inst.name}` is for decorations that take an id: use `{plain}`", code=code)


def _check_order(cx: Context, target: Operand, applied: Decoration) -> None:
    decorated = cx.facts.definition(target.text)
    for operand in applied.parameters:
        definition = cx.facts.definition(operand.text)
        if definition is not None and decorated is not None and definition.position >= decorated.position:
            message = f"{quote(operand.text)} must be defined before {quote(target.text)}, which it helps to decorate"
            cx.error(operand, message, *cx.defined(operand), *cx.defined(target), code="decoration-value")


def _check_target(cx: Context, target: Operand, applied: Decoration) -> bool:
    """Whether the target is one id, of a kind that the decoration is for."""
    allowed, name = _TARGETS.get(applied.name), applied.operand.text
    if allowed in (None, _NOT_A_TYPE) and cx.facts.type_of(target) is not None:
        return True  # any value will do, and not asking which one lets like statements share the result
    opcode = cx.facts.opcode_of(target)
    if opcode is None or opcode == "OpDecorationGroup":
        return False
    if applied.name == "BuiltIn" and applied.parameters[0].name == "WorkgroupSize" and cx.facts.declares("Shader"):
        allowed, name = _CONSTANT, "BuiltIn WorkgroupSize"
    if allowed is None or allowed.accepts(cx, target.text, opcode):
        return True
    message = f"`{name}` decorates {allowed.wanted}, but {cx.describe(target)}"
    with Quirk.GROUP_TARGET(cx, applied):
        cx.error(target, message, *cx.defined(target), code="decoration-target")
    return False


def _check_member(cx: Context, inst: Instruction, struct: Operand, member: Operand) -> None:
    """If there is no such member, the rule ends."""
    found = cx.facts.type_named(struct)
    if found is not None and found.is_struct and member.number >= len(found.operands):
        count = plural(len(found.operands), "member")
        at, message = member, f"there is no member {member.number}: {quote(struct.text)} has {count}, counted from 0"
    elif cx.facts.opcode_of(struct) not in (None, "OpTypeStruct"):
        at, message = struct, f"only a struct type has members, but {cx.describe(struct)}"
    else:
        return
    with Quirk.NO_SUCH_MEMBER(cx, inst.op.name):
        cx.error(at, message, *cx.defined(struct), code="no-such-member")
    raise Unknown


@rule(_GROUP_CODE, "OpDecorateId OpDecorateString")
def added_to_group(cx: Context, inst: Instruction) -> None:
    target = inst.operands[0]
    if cx.facts.opcode_of(target) == _GROUP:
        cx.error(target, f"only `OpDecorate` can add to the decoration group {quote(target.text)}", *cx.defined(target))


@rule(_GROUP_CODE, "OpGroupDecorate")
def applied_to_ids(cx: Context, inst: Instruction) -> None:
    carried, seen = _carried(cx, inst), set()
    for target in inst.operands[1:]:
        if cx.facts.opcode_of(target) == _GROUP:
            cx.error(target, f"{quote(target.text)} is a decoration group, and groups do not nest", code=_GROUP_CODE)
        elif target.text in seen:
            cx.error(target, f"{quote(target.text)} is already among the targets", code=_GROUP_CODE)
        else:
            for applied in carried:
                if _check_target(cx, target, applied):
                    run_decoration_rules(cx, target, applied)
        seen.add(target.text)


@rule(_GROUP_CODE, "OpGroupMemberDecorate")
def applied_to_members(cx: Context, inst: Instruction) -> None:
    misfits = [applied for applied in _carried(cx, inst) if applied.name in _NEVER_ON_MEMBERS]
    for struct, member in zip(inst.operands[1::2], inst.operands[2::2], strict=True):
        with suppress(Unknown):
            _check_member(cx, inst, struct, member)
            for applied in misfits:
                message = f"the group brings `{applied.operand.text}`, which cannot decorate a struct member"
                with Quirk.GROUP_ON_MEMBER(cx, applied.name):
                    cx.error(struct, message, applied.related, *cx.defined(struct), code="decoration-target")


def _carried(cx: Context, inst: Instruction) -> list[Decoration]:
    group = inst.operands[0]
    if cx.facts.opcode_of(group) not in (None, _GROUP):
        cx.fail(group, f"`{inst.name}` needs an `{_GROUP}`, but {cx.describe(group)}", *cx.defined(group))
    carried = []
    for applied in (each[0] for each in decorations(cx.facts, group.text).values() if each):
        if applied.statement.position < cx.statement.position:
            carried.append(applied._replace(group_use=cx.statement))
        else:
            message = f"`{applied.operand.text}` joins {quote(group.text)} too late to be applied here"
            with Quirk.LATE_IN_GROUP(cx):
                cx.error(group, message, Related(applied.statement, 0, f"move this above the `{_GROUP}`"))
    return carried
