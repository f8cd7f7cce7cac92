"""Types in conversions."""

from spirv_ls.checking.context import Context
from spirv_ls.model.environment import addressing_model
from spirv_ls.model.pointers import PHYSICAL
from spirv_ls.model.types import Type, counts_agree
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import Pattern, check_types, expect, expect_result, lanes
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.values.operands import ACCUMULATOR, ID_VECTOR, USE
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import one_of

CODE = "conversion-type"

_OTHER_WIDTH = Pattern(
    "an operand of another width than its result type `{}`", lambda found, r: found.component.width != r.component.width
)
_OTHER_COMPONENT = Pattern(
    "an operand of another width or encoding than its result type `{}`",
    lambda found, r: found.component is not r.component,
)
_SAME_SIZE = Pattern(
    "the scope, rows and columns of its result type `{}`",
    lambda found, r: found.op == r.op and all(counts_agree(found.constant(i), r.constant(i)) for i in range(1, USE)),
)
_SAME_VECTOR_KIND = Pattern(
    "a cooperative vector on both sides or on neither, given its result type `{}`",
    lambda found, r: (found.op == ID_VECTOR) == (r.op == ID_VECTOR),
)
_NUMERIC = {
    "OpConvertFToU": (p.UINTS_OR_TILE, p.FLOATS_OR_TILE),
    "OpConvertFToS": (p.INTS_OR_TILE, p.FLOATS_OR_TILE),
    "OpConvertSToF": (p.FLOATS_OR_TILE, p.INTS_OR_TILE),
    "OpConvertUToF": (p.FLOATS_OR_TILE, p.INTS_OR_TILE),
    "OpUConvert": (p.UINTS_OR_TILE, p.INTS_OR_TILE & _OTHER_WIDTH),
    "OpSConvert": (p.INTS_OR_TILE, p.INTS_OR_TILE & _OTHER_WIDTH),
    "OpFConvert": (p.FLOATS_OR_TILE, p.FLOATS_OR_TILE & _OTHER_COMPONENT),
}

p.type_rule(CODE, "OpQuantizeToF16", p.FLOATS32, p.SAME)
p.type_rule(CODE, "OpSatConvertSToU OpSatConvertUToS", p.INTS, p.INTS & p.SAME_COUNT)
p.type_rule(CODE, "OpConvertUToAccelerationStructureKHR", p.declared_by("OpTypeAccelerationStructureKHR"), p.BITS64)


@rule(CODE, _NUMERIC)
def numeric_conversion(cx: Context, inst: Instruction) -> None:
    result_pattern, operand_pattern = _NUMERIC[inst.op.name]
    result, operand = expect_result(cx, inst, result_pattern), inst.operands[0]
    found = expect(cx, operand, operand_pattern, result)
    is_accumulator = found.op == "OpTypeCooperativeMatrixKHR" and found.constant(USE) in (ACCUMULATOR, None)
    may_change_use = is_accumulator and cx.facts.has_capability("CooperativeMatrixConversionsNV")
    expect(cx, operand, _SAME_SIZE if may_change_use else p.SAME_COUNT & _SAME_VECTOR_KIND, result)


@rule(CODE, "OpConvertPtrToU OpConvertUToPtr")
def address_conversion(cx: Context, inst: Instruction) -> None:
    takes_vectors = cx.facts.has_capability("MaskedGatherScatterINTEL")
    pointer = lanes("a pointer", lambda t: t.is_pointer) if takes_vectors else p.POINTER
    if inst.op.name == "OpConvertUToPtr":
        check_types(cx, inst, pointer, (p.INTS if takes_vectors else p.INT,))
        _check_addressing(cx, inst, inst.result_type, inst.operands[0])
    else:
        integer = p.UINTS if takes_vectors else p.UINT
        check_types(cx, inst, integer, (pointer,))
        _check_addressing(cx, inst, inst.operands[0], inst.result_type)
    with Quirk.ADDRESS_COUNT(cx, cx.result_type):
        expect(cx, inst.operands[0], p.SAME_COUNT, cx.result_type)


def _check_addressing(cx: Context, inst: Instruction, pointer: Operand, integer: Operand) -> None:
    def scalar(operand: Operand) -> Type:
        return (cx.result_type if operand is inst.result_type else cx.type_of(operand)).component

    model = addressing_model(cx.facts)
    if model == "Logical":
        cx.error(None, f"`{inst.name}` needs physical addressing: with `Logical`, a pointer has no address")
    elif model == "PhysicalStorageBuffer64":
        if scalar(pointer).storage != PHYSICAL:
            cx.mismatch(pointer, f"a pointer into `{PHYSICAL}`, as no other has an address here")
        elif scalar(integer).width != 64:
            with cx.under_vulkan("StandaloneSpirv-PhysicalStorageBuffer64-04710"):
                cx.mismatch(integer, "a 64-bit integer for an address")


def _pointer_into(*storage: str) -> Pattern:
    return lanes(f"a pointer into {one_of(storage)}", lambda t: t.storage in storage)


_GENERIC = _pointer_into("Generic")
_NAMED_STORAGE = ("Workgroup", "CrossWorkgroup", "Function", "CodeSectionINTEL")
_SPECIFIC = _pointer_into(*_NAMED_STORAGE)
_SAME_POINTEE = Pattern(
    "a pointer to what its result type `{}` points to",
    lambda found, r: not (found.is_typed_pointer and r.is_typed_pointer) or found.pointee is r.pointee,
)

p.type_rule(CODE, "OpPtrCastToGeneric", _GENERIC, _SPECIFIC & _SAME_POINTEE)
p.type_rule(CODE, "OpGenericCastToPtr", _SPECIFIC, _GENERIC & _SAME_POINTEE)


@rule(CODE, "OpGenericCastToPtrExplicit")
def explicit_cast(cx: Context, inst: Instruction) -> None:
    storage = inst.operands[1]
    if storage.name not in _NAMED_STORAGE:
        cx.fail(storage, f"`{inst.name}` casts to {one_of(_NAMED_STORAGE)}, not to `{storage.text}`")
    check_types(cx, inst, _pointer_into(storage.name), (_GENERIC & _SAME_POINTEE,))


_CASTABLE = lanes("a pointer, or a numeric scalar or vector", lambda t: t.is_number or t.is_pointer, cooperative=True)


@rule(CODE, "OpBitcast")
def bitcast(cx: Context, inst: Instruction) -> None:
    (found,), result, operand = check_types(cx, inst, _CASTABLE, (_CASTABLE,)), cx.result_type, inst.operands[0]
    if ID_VECTOR in (found.op, result.op) and not cx.facts.has_capability("LongVectorEXT"):
        expect(cx, operand, _SAME_VECTOR_KIND, result)
    if found.is_cooperative_matrix or result.is_cooperative_matrix:
        expect(cx, operand, p.SAME_COUNT, result)
        with Quirk.COOPERATIVE_BITCAST(cx):
            expect(cx, operand, p.SAME_WIDTH, result)
    elif found.component.is_pointer != result.component.is_pointer:
        other = result if found.component.is_pointer else found
        extensions = ("SPV_KHR_physical_storage_buffer", "SPV_EXT_physical_storage_buffer")
        takes_vectors = cx.facts.settings.version >= Version(1, 5) or cx.facts.has_extension(*extensions)
        if not other.component.is_int or (other.is_vector and not (takes_vectors and other.element.width == 32)):
            wanted = "an integer scalar or a vector of 32-bit integers" if takes_vectors else "an integer scalar"
            cx.mismatch(inst.result_type if other is result else operand, f"{wanted} on the other side of a pointer")
    elif not found.component.is_pointer and not counts_agree(_bits(found), _bits(result)):
        cx.mismatch(operand, f"{_bits(result)} bits for its result type `{result}`")


def _bits(found: Type) -> int | None:
    return None if found.count is None else found.count * found.component.width
