"""Types in conversions."""

from __future__ import annotations

from spirv_ls.analysis.context import Context
from spirv_ls.analysis.types import Type, counts_agree
from spirv_ls.rules import patterns as p
from spirv_ls.rules.patterns import Pattern, check_signature, expect, expect_result, lanes, shape, signature
from spirv_ls.rules.registry import rule
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.wording import one_of

CODE = "conversion-type"

_OTHER_WIDTH = Pattern(
    "an operand of another width than its result type `{}`", lambda found, r: found.component.width != r.component.width
)
_OTHER_COMPONENT = Pattern(
    "an operand of another width or encoding than its result type `{}`",
    lambda found, r: found.component is not r.component,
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

signature(CODE, "OpQuantizeToF16", lanes("an `f32` scalar or vector", lambda t: t.is_float and t.width == 32), p.SAME)
signature(CODE, "OpSatConvertSToU OpSatConvertUToS", p.INTS, p.INTS & p.SAME_COUNT)


@rule(CODE, " ".join(_NUMERIC))
def numeric_conversion(cx: Context, inst: Instruction) -> None:
    result_pattern, operand_pattern = _NUMERIC[inst.op.name]
    result, operand = expect_result(cx, inst, result_pattern), inst.operands[0]
    found = expect(cx, operand, operand_pattern, result)
    # That capability lets a conversion also change what a cooperative matrix is used for, and transpose it.
    changes_use = found.is_cooperative_matrix and cx.facts.has_capability("CooperativeMatrixConversionsNV")
    if not (changes_use and result.is_cooperative_matrix):
        expect(cx, operand, p.SAME_COUNT, result)


@rule(CODE, "OpConvertPtrToU OpConvertUToPtr")
def address_conversion(cx: Context, inst: Instruction) -> None:
    takes_vectors = cx.facts.has_capability("MaskedGatherScatterINTEL")
    pointer = lanes("a pointer", lambda t: t.is_pointer) if takes_vectors else p.POINTER
    if inst.op.name == "OpConvertUToPtr":
        check_signature(cx, inst, pointer, ((p.INTS if takes_vectors else p.INT) & p.SAME_COUNT,))
    else:
        integer = p.UINTS if takes_vectors else shape("an unsigned integer scalar", lambda t: t.is_unsigned)
        check_signature(cx, inst, integer, (pointer & p.SAME_COUNT,))


def _pointer_into(*storage: str) -> Pattern:
    return lanes(f"a pointer into {one_of(storage)}", lambda t: t.storage in storage)


_GENERIC = _pointer_into("Generic")
_NAMED_STORAGE = ("Workgroup", "CrossWorkgroup", "Function", "CodeSectionINTEL")
_SPECIFIC = _pointer_into(*_NAMED_STORAGE)
_SAME_POINTEE = Pattern(
    "a pointer to what its result type `{}` points to",
    lambda found, r: not (found.is_typed_pointer and r.is_typed_pointer) or found.pointee is r.pointee,
)

signature(CODE, "OpPtrCastToGeneric", _GENERIC, _SPECIFIC & _SAME_POINTEE)
signature(CODE, "OpGenericCastToPtr", _SPECIFIC, _GENERIC & _SAME_POINTEE)


@rule(CODE, "OpGenericCastToPtrExplicit")
def explicit_cast(cx: Context, inst: Instruction) -> None:
    storage = inst.operands[1]
    if storage.name not in _NAMED_STORAGE:
        cx.fail(storage, f"`{inst.name}` casts to {one_of(_NAMED_STORAGE)}, not to `{storage.text}`")
    check_signature(cx, inst, _pointer_into(storage.name), (_GENERIC & _SAME_POINTEE,))


_CASTABLE = lanes("a pointer, or a numeric scalar or vector", lambda t: t.is_number or t.is_pointer, cooperative=True)


@rule(CODE, "OpBitcast")
def bitcast(cx: Context, inst: Instruction) -> None:
    (found,), result, operand = check_signature(cx, inst, _CASTABLE, (_CASTABLE,)), cx.result_type, inst.operands[0]
    if found.is_cooperative_matrix or result.is_cooperative_matrix:
        expect(cx, operand, p.SAME_COUNT & p.SAME_WIDTH, result)
    elif found.component.is_pointer != result.component.is_pointer:
        other = result if found.component.is_pointer else found
        extensions = ("SPV_KHR_physical_storage_buffer", "SPV_EXT_physical_storage_buffer")
        takes_vectors = cx.facts.settings.version >= Version(1, 5) or cx.facts.has_extension(*extensions)
        if not other.component.is_int or (other.is_vector and not takes_vectors):
            wanted = "an integer scalar or vector" if takes_vectors else "an integer scalar"
            cx.mismatch(inst.result_type if other is result else operand, f"{wanted} on the other side of a pointer")
    elif not found.component.is_pointer and not counts_agree(_bits(found), _bits(result)):
        cx.mismatch(operand, f"{_bits(result)} bits for its result type `{result}`")


def _bits(found: Type) -> int | None:
    return None if found.count is None else found.count * found.component.width
