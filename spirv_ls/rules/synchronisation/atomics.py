"""Atomic instructions."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import expect, expect_result, expect_result_type, expect_type, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import need_capability
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import one_of, quote

CODE = "atomic-type"


def is_half_vector(found: Type) -> bool:
    return found.is_vector and found.count in (2, 4) and found.element.is_float and found.element.width == 16


_FLAG = shape(
    "a pointer to a 32-bit integer", lambda t: t.is_typed_pointer and t.pointee.is_int and t.pointee.width == 32
)

_INTEGER_OPERATIONS = (
    "CompareExchange CompareExchangeWeak IIncrement IDecrement IAdd ISub SMin UMin SMax UMax And Or Xor"
)
# Each with its part of a capability's name, as in `AtomicFloat32AddEXT`.
_FLOAT_OPERATIONS = {"OpAtomicFAddEXT": "Add", "OpAtomicFMinEXT": "MinMax", "OpAtomicFMaxEXT": "MinMax"}
_RESULTS = {
    **{f"OpAtomic{operation}": p.INT for operation in _INTEGER_OPERATIONS.split()},
    **dict.fromkeys(_FLOAT_OPERATIONS, p.FLOAT),
    "OpAtomicLoad": p.NUMBER,
    "OpAtomicExchange": p.NUMBER,
}

_SHARED_STORAGE = ("StorageBuffer", "Workgroup", "Uniform", "Image", "PhysicalStorageBuffer", "TaskPayloadWorkgroupEXT")
_STORAGE = (*_SHARED_STORAGE, "CrossWorkgroup", "Generic", "AtomicCounter", "Function")
_OPENCL_STORAGE = ("Function", "Workgroup", "CrossWorkgroup", "Generic")


@rule(CODE, _RESULTS)
def read_or_modify(cx: Context, inst: Instruction) -> None:
    target, name = inst.operands[0], inst.op.name
    takes_vectors = name in _FLOAT_OPERATIONS or name == "OpAtomicExchange"
    held = cx.result_type
    if takes_vectors and is_half_vector(held):
        need_capability(cx, inst.result_type, f"`{inst.name}` of `{held}`", "AtomicFloat16VectorNV")
    else:
        expect_result(cx, inst, _RESULTS[name])
    pointer = _pointer(cx, target)
    if pointer.is_typed_pointer and pointer.pointee is not held:
        expect(cx, target, shape(f"a pointer to `{held}`", lambda t: t.pointee.is_number))
        expect_result_type(cx, inst, pointer.pointee, f"{{}}, which {quote(target.text)} points to")
        return
    _check_width(cx, inst, inst.result_type, held)
    for operand in inst.operands[1:]:
        if operand.slot.kind.name == "IdRef":
            expect_type(cx, operand, held, f"its result type {{}} for {operand.slot.name}")


@rule(CODE, "OpAtomicStore")
def store(cx: Context, inst: Instruction) -> None:
    target, *_, value = inst.operands
    pointer = _pointer(cx, target)
    if pointer.is_typed_pointer:
        expect(cx, target, shape("a pointer to an integer or float scalar", lambda t: t.pointee.is_number))
        expect_type(cx, value, pointer.pointee, f"{{}}, which {quote(target.text)} points to")
    _check_width(cx, inst, value, pointer.pointee if pointer.is_typed_pointer else expect(cx, value, p.NUMBER))


@rule(CODE, "OpAtomicFlagTestAndSet OpAtomicFlagClear")
def flag(cx: Context, inst: Instruction) -> None:
    if inst.op.has_type:
        with suppress(Unknown):
            expect_result(cx, inst, p.BOOL)
    expect(cx, inst.operands[0], _FLAG)
    _pointer(cx, inst.operands[0])


def _check_width(cx: Context, inst: Instruction, at: Operand, held: Type) -> None:
    what = f"`{inst.name}` of `{held}`"
    if held.is_int and held.width == 64:
        need_capability(cx, at, what, "Int64Atomics")
    # If the module has none of the opcode's capabilities, the general rule on capabilities reports that.
    operation = _FLOAT_OPERATIONS.get(inst.op.name)
    if operation and held.width in (16, 32, 64) and cx.facts.has_capability(*inst.op.needs.capabilities):
        need_capability(cx, at, what, f"AtomicFloat{held.width}{operation}EXT")


def _pointer(cx: Context, operand: Operand) -> Type:
    pointer = expect(cx, operand, p.POINTER)
    found, related = f"{quote(operand.text)} points into `{pointer.storage}`", cx.defined(operand)
    allowed: tuple[str, ...]
    if cx.target_is("opencl"):
        allowed = _OPENCL_STORAGE[:-1] if cx.facts.settings.target == "opencl1.2" else _OPENCL_STORAGE
    else:
        allowed = _STORAGE[:-1] if cx.facts.declares("Shader") else _STORAGE
    if pointer.storage not in allowed and not cx.target_is("vulkan"):
        cx.error(operand, f"atomics work on {one_of(allowed)}, but {found}", *related, code="atomic-storage")
    elif pointer.storage not in _SHARED_STORAGE:
        message = f"atomics work on {one_of(_SHARED_STORAGE)}, but {found}"
        cx.vulkan_error(operand, "StandaloneSpirv-None-04686", message, *related, code="atomic-storage")
    return pointer
