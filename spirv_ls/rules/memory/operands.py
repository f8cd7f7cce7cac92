"""The memory operands of loads, stores and copies."""

from spirv_ls.checking.context import Context
from spirv_ls.model.facts import Facts
from spirv_ls.model.pointers import PHYSICAL
from spirv_ls.model.types import Type
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import cited
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import quote

CODE = "memory-operand"

_AVAILABLE, _VISIBLE = "MakePointerAvailable", "MakePointerVisible"
_SHARED = ("Uniform", "Workgroup", "CrossWorkgroup", "Generic", "Image", "StorageBuffer", PHYSICAL)
_LOADS = "OpLoad OpCooperativeMatrixLoadKHR OpCooperativeMatrixLoadNV OpCooperativeMatrixLoadTensorNV"
_STORES = "OpStore OpCooperativeMatrixStoreKHR OpCooperativeMatrixStoreNV OpCooperativeMatrixStoreTensorNV"
_ADDRESS_BYTES = 8
_VUID = "StandaloneSpirv-PhysicalStorageBuffer64"


def _masks(inst: Instruction) -> list[Operand]:
    return [operand for operand in inst.operands if operand.slot.kind.name == "MemoryAccess"]


@rule(CODE, f"{_LOADS} {_STORES} OpCooperativeVectorLoadNV OpCooperativeVectorStoreNV")
def load_or_store(cx: Context, inst: Instruction) -> None:
    masks = _masks(inst)
    if masks:
        _check_flags(cx, masks[0], _AVAILABLE if inst.op.has_type else _VISIBLE)
    if masks or inst.op.name in ("OpLoad", "OpStore"):
        _check_access(cx, inst, inst.operands[0], masks[0] if masks else None)


@rule(CODE, "OpCopyMemory OpCopyMemorySized")
def copy(cx: Context, inst: Instruction) -> None:
    masks, version = _masks(inst), cx.facts.settings.version
    if len(masks) > 1 and version < Version(1, 4):
        message = f"a second memory operand needs SPIR-V 1.4, but the module is {version}"
        cx.fail(masks[1], message, code="version-too-old")
    for mask, misplaced in zip(masks, (_VISIBLE, _AVAILABLE), strict=False):
        _check_flags(cx, mask, misplaced if len(masks) > 1 else None)
    # The first mask is for the target and the second for the source, but spirv-val refuses a module unless each suits
    # both pointers. So that is an error here too.
    for pointer in inst.operands[:2]:
        for given in masks or (None,):
            _check_access(cx, inst, pointer, given)


def _flags(mask: Operand | None) -> set[str]:
    return {bit.name for bit in mask.enumerants} if mask else set()


def _check_flags(cx: Context, mask: Operand, misplaced: str | None) -> None:
    flags = _flags(mask)
    if misplaced in flags:
        meant, right = ("written", _VISIBLE) if misplaced == _AVAILABLE else ("read", _AVAILABLE)
        cx.fail(mask, f"`{misplaced}` is for memory that is {meant}; this access takes `{right}`")
    for flag in (_AVAILABLE, _VISIBLE):
        if flag in flags and "NonPrivatePointer" not in flags:
            cx.fail(mask, f"`{flag}` needs `NonPrivatePointer` as well")


def _check_access(cx: Context, inst: Instruction, pointer: Operand, mask: Operand | None) -> None:
    storage, flags = cx.type_of(pointer).storage, _flags(mask)
    if storage is None:
        return
    if "NonPrivatePointer" in flags and storage not in _SHARED:
        message = f"`NonPrivatePointer` is for shared memory, but {quote(pointer.text)} points into `{storage}`"
        cx.fail(mask, message, *cx.defined(pointer))
    if mask and "Aligned" in flags:
        # `Aligned` is the lowest bit that has a parameter, so its parameter comes first.
        alignment = inst.written[inst.written.index(mask) + 1]
        if alignment.number.bit_count() != 1:
            cx.fail(alignment, f"an alignment is a power of two, and {alignment.number} is not")
        if storage == PHYSICAL and alignment.number < (needed := _needed_alignment(cx, inst, cx.type_of(pointer))):
            message = f"the access has {needed}-byte scalars, so its alignment must be at least {needed}"
            cx.fail(alignment, message + cited(cx, f"{_VUID}-06314"))
    elif storage == PHYSICAL:
        message = f"an access to `{PHYSICAL}` needs the memory operand `Aligned`"
        cx.fail(mask or pointer, message + cited(cx, f"{_VUID}-04708"))


def _needed_alignment(cx: Context, inst: Instruction, pointer: Type) -> int:
    if inst.op.name == "OpLoad":
        accessed = cx.result_type
    elif inst.op.name == "OpStore":
        accessed = cx.type_of(inst.operands[1])
    elif inst.op.name.startswith("OpCopyMemory") and pointer.is_typed_pointer:
        accessed = pointer.pointee
    else:
        return 0
    return cx.facts.fold(_largest_scalar, accessed)


def _largest_scalar(_: Facts, found: Type, parts: list[int]) -> int:
    return _ADDRESS_BYTES if found.is_pointer else max(parts, default=found.width // 8)
