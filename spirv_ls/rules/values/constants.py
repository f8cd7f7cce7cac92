"""Constants and specialisation constants. The types of a composite's constituents are checked with the composites."""

from __future__ import annotations

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import decoration
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import declared_by, expect_result, shape, type_rule
from spirv_ls.rules.framework.registry import RULES, general_rule, rule
from spirv_ls.rules.shared.operands import function_type_of
from spirv_ls.rules.values.operands import is_shaped
from spirv_ls.spec.opcodes import makes_constant, opcodes
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import plural, quote

CODE = "constant"

_NULLABLE_HANDLES = ("OpTypeEvent", "OpTypeDeviceEvent", "OpTypeReserveId", "OpTypeQueue")
_OTHER_CONSTITUENTS = ("OpUndef", "OpPoisonKHR", "OpGraphConstantARM", "OpAsmINTEL", "OpAsmTargetINTEL")

type_rule(CODE, "OpConstantTrue OpConstantFalse OpSpecConstantTrue OpSpecConstantFalse", p.BOOL)
type_rule(CODE, "OpConstantSampler", declared_by("OpTypeSampler"))
type_rule(CODE, "OpUndef OpPoisonKHR", shape("a value", lambda t: not t.is_void))
_TYPE_RULES = ("arithmetic-type", "logic-type", "conversion-type", "composite-type", "cooperative-matrix")
_KERNEL_ONLY = opcodes(
    "ConvertFToS ConvertFToU ConvertSToF ConvertUToF ConvertPtrToU ConvertUToPtr Bitcast GenericCastToPtr "
    "PtrCastToGeneric FNegate FAdd FSub FMul FDiv FRem FMod"
)


@rule(CODE, "OpConstantComposite OpConstantCompositeReplicateEXT")
@rule(CODE, "OpSpecConstantComposite OpSpecConstantCompositeReplicateEXT")
def constituents(cx: Context, inst: Instruction) -> None:
    for operand in inst.operands:
        opcode = cx.facts.opcode_of(operand)
        if opcode is None or not cx.facts.grammar.opcodes[opcode].has_type:
            continue
        if opcode.startswith("OpSpecConstant") and not inst.op.name.startswith("OpSpec"):
            cause = f"{quote(operand.text)} is a specialisation constant"
            cx.fail(operand, f"{cause}, so this must be an `OpSpec{inst.op.name[2:]}`", *cx.defined(operand))
        if not makes_constant(opcode) and opcode not in _OTHER_CONSTITUENTS:
            message = f"a constant is made of constants, but {quote(operand.text)} comes from `{opcode}`"
            cx.error(operand, message, *cx.defined(operand))


@rule(CODE, "OpConstantNull")
def null(cx: Context, inst: Instruction) -> None:
    result = cx.result_type
    if culprit := cx.facts.type_named(cx.facts.fold(_part_without_null, result)):
        reason = "" if culprit is result else f", because it contains `{culprit}`"
        cx.error(inst.result_type, f"`{result}` has no null value{reason}", *cx.defined(inst.result_type))


def _part_without_null(_: Facts, found: Type, parts: list[str]) -> str:
    """The name of a part of the type that has no null value. Empty if there is none."""
    if found.is_pointer:
        has_null = found.storage != "PhysicalStorageBuffer"
    elif found.op == "OpTypeTensorARM":
        has_null = is_shaped(found)
    else:
        has_null = found.op == "OpTypeArray" or (not found.is_array and found.is_composite)
    if has_null or found.is_scalar or found.op in _NULLABLE_HANDLES:
        return next(filter(None, parts), "")
    return found.name


@rule(CODE, "OpConstantDataKHR OpSpecConstantDataKHR")
def data(cx: Context, inst: Instruction) -> None:
    integers = shape("an array of integers", lambda t: t.op == "OpTypeArray" and t.element.is_int)
    result = expect_result(cx, inst, integers)
    if stride := decoration(cx.facts, result.name, "ArrayStride"):
        message = f"the data of `{inst.name}` is packed, so its type cannot have a stride"
        cx.error(inst.result_type, message, stride.related)
    if not inst.operands:
        cx.error(None, f"`{inst.name}` needs at least 1 word of data")
    elif result.count is not None and result.count > 0:
        wanted, given = -(-result.count * result.element.width // 32), len(inst.operands)
        if given != wanted:
            cx.error(inst.result_type, f"`{inst.name}` needs {plural(wanted, 'word')} for `{result}`, but has {given}")


@rule(CODE, "OpConstantFunctionPointerINTEL")
def function_pointer(cx: Context, inst: Instruction) -> None:
    to_function = shape("a function pointer", lambda t: t.is_typed_pointer and t.pointee.op == "OpTypeFunction")
    result, found = expect_result(cx, inst, to_function), function_type_of(cx, inst, inst.operands[0])
    if result.pointee is not found:
        cx.mismatch(inst.result_type, f"to give a pointer to {quote(found.name)}, the type of its function")


@general_rule(CODE, lambda op: op.name in ("OpConstant", "OpSpecConstant", "OpSwitch"))
def raw_literal(cx: Context, inst: Instruction) -> None:
    """Only a `!` word can set the unused high bits of a narrow literal, or give a literal a non-numeric type."""
    if inst.complete or inst.findings or len(inst.written) < 2 or not inst.written[0].is_id:
        return
    if inst.op.name == "OpSwitch":
        selector = cx.type_of(inst.written[0])
        for literal in inst.written[2::2] if selector.is_int and selector.width < 32 else ():
            _check_spare_bits(cx, literal, selector)
        return
    result = expect_result(cx, inst, shape("an integer or a float", lambda t: t.is_number))
    wanted, given = -(-result.width // 32), sum(len(operand.encoded) or 1 for operand in inst.operands)
    if given != wanted:
        cx.fail(inst.operands[-1], f"a literal of type `{result}` is {plural(wanted, 'word')} long, not {given}")
    _check_spare_bits(cx, inst.operands[-1], result)


def _check_spare_bits(cx: Context, word: Operand, found: Type) -> None:
    used = found.width % 32
    if used and word.text.startswith("!"):
        is_negative = found.is_signed and word.number >> used - 1 & 1
        if word.number >> used != (0xFFFFFFFF >> used if is_negative else 0):
            filling = "copies of its sign bit" if found.is_signed else "0"
            cx.error(word, f"the {32 - used} bits above a literal of type `{found}` must be {filling}")


@rule("missing-capability", "OpSpecConstantOp")
def operation_is_enabled(cx: Context, inst: Instruction) -> None:
    assert inst.inner is not None
    facts, name, at = cx.facts, inst.inner.name, inst.operands[0]
    capability = "Kernel" if name in _KERNEL_ONLY or "AccessChain" in name else ""
    if name == "OpQuantizeToF16":
        capability = "Shader"
    if capability and not facts.has_capability(capability):
        cx.error(at, f"in a specialisation constant, `{at.text}` needs the capability `{capability}`")
    elif name == "OpUConvert" and not facts.has_capability("Kernel"):
        is_enabled = facts.settings.version >= Version(1, 4) or facts.has_extension("SPV_AMD_gpu_shader_int16")
        if not is_enabled:
            needed = f"SPIR-V 1.4 (the module is {facts.settings.version}) or the capability `Kernel`"
            cx.error(at, f"in a specialisation constant, `{at.text}` needs {needed}", code="version-too-old")


@rule("constant", "OpSpecConstantOp")
def operation(cx: Context, inst: Instruction) -> None:
    """Run the rules about types that the operation has as an instruction of its own."""
    assert inst.inner is not None
    unwrapped = Instruction(inst.statement, inst.inner)
    unwrapped.written, unwrapped.complete = [inst.result_type, *inst.operands[1:]], True
    for own in RULES.own_rules(unwrapped):
        if own.code in _TYPE_RULES:
            cx.code = own.code
            with suppress(Unknown):
                own.check(cx, unwrapped)
