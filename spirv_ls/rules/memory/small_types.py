"""8- and 16-bit types that a shader declares only a storage capability for: it may move them, but not compute."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import without_array
from spirv_ls.model.decorations import lacks
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.pointers import PHYSICAL, forward_pointers, pointee_of
from spirv_ls.model.types import Type
from spirv_ls.rules.framework.registry import general_rule, rule
from spirv_ls.rules.framework.reporting import cited, is_otherwise_sound
from spirv_ls.rules.memory.variables import storage_and_type, type_operand
from spirv_ls.rules.shared.operands import takes_ids
from spirv_ls.spec.opcodes import VARIABLES, makes_constant, opcodes
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Remedy
from spirv_ls.syntax.wording import one_of, quote

CODE = "storage-only-type"

# By width and storage class, the capability that lets a type of that width be stored there.
_STORAGE = {
    8: {
        "StorageBuffer": "StorageBuffer8BitAccess",
        PHYSICAL: "StorageBuffer8BitAccess",
        "Uniform": "UniformAndStorageBuffer8BitAccess",
        "PushConstant": "StoragePushConstant8",
        "Workgroup": "WorkgroupMemoryExplicitLayout8BitAccessKHR",
    },
    16: {
        "StorageBuffer": "StorageBuffer16BitAccess",
        PHYSICAL: "StorageBuffer16BitAccess",
        "Uniform": "UniformAndStorageBuffer16BitAccess",
        "PushConstant": "StoragePushConstant16",
        "Input": "StorageInputOutput16",
        "Output": "StorageInputOutput16",
        "Workgroup": "WorkgroupMemoryExplicitLayout16BitAccessKHR",
    },
}
# By the capability that lifts the limits: the width, and what else lets the type be declared.
_SMALL = {
    "Int8": (8, ()),
    "Int16": (16, ("SPV_AMD_gpu_shader_int16",)),
    "Float16": (16, ("SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch")),
}

_TAKE = opcodes("Decorate DecorateId CopyObject Store FConvert UConvert SConvert")
_NEVER_GIVE = opcodes(
    "Undef ConvertFToU ConvertFToS ConvertSToF ConvertUToF Bitcast CompositeConstruct CompositeExtract CompositeInsert "
    "VectorExtractDynamic VectorInsertDynamic VectorShuffle CopyLogical Transpose CompositeConstructReplicateEXT"
)


@query
def _lacking(facts: Facts) -> frozenset[str]:
    """The capabilities for arithmetic that are missing. A type that cannot even be declared is reported there."""
    return frozenset(
        capability
        for capability, (width, extensions) in _SMALL.items()
        if facts.declares("Shader")
        and not facts.has_capability(capability)
        and (facts.has_capability("Float16Buffer", *_STORAGE[width].values()) or facts.has_extension(*extensions))
    )


def _needs_of(_: Facts, found: Type, parts: list[frozenset[str]]) -> frozenset[str]:
    if found.is_number and found.encoding is None:
        return frozenset({f"{'Int' if found.is_int else 'Float'}{found.width}"})
    return frozenset() if found.op == "OpTypeTensorARM" else frozenset().union(*parts)  # a tensor is only a handle


def _needs_with_pointees(facts: Facts, found: Type, parts: list[frozenset[str]]) -> frozenset[str]:
    """A pointee's types count too, unless the pointer is declared forward and so may close a cycle."""
    if found.is_typed_pointer and found.name not in forward_pointers(facts):
        pointee = pointee_of(facts, found)
        return facts.fold(_needs_of, pointee) if pointee is not None else frozenset()
    return _needs_of(facts, found, parts)


def _missing(facts: Facts, found: Type | None, opcode: str = "") -> list[str]:
    """The capabilities that an instruction would take to compute with a type."""
    lacking = _lacking(facts)
    if not lacking or found is None or (found.is_pointer and opcode not in ("OpBitcast", "OpCopyMemory")):
        return []
    return sorted(facts.fold(_needs_with_pointees, found) & lacking)


def _refuse(cx: Context, at: Operand, doing: str, capability: str) -> None:
    message = f"{doing} needs the capability `{capability}`; without it the type is only for storage"
    cx.fail(at, message, *cx.defined(at), remedy=Remedy(capabilities=(capability,)))


def _never_gives(opcode: str) -> bool:
    return opcode in _NEVER_GIVE or makes_constant(opcode)


@general_rule(CODE, lambda op: _never_gives(op.name) or (op.name not in _TAKE and takes_ids(op)))
def computed(cx: Context, inst: Instruction) -> None:
    facts, opcode = cx.facts, inst.op.name
    if not _lacking(facts) or not inst.complete:
        return
    if _never_gives(opcode):
        result = facts.type_named(inst.result_type) if inst.op.has_type else None
        if (missing := _missing(facts, result, opcode)) and is_otherwise_sound(cx, inst):
            _refuse(cx, inst.result_type, f"making `{result}` with `{inst.name}`", missing[0])
    for operand in inst.operands if opcode not in _TAKE else ():
        found = facts.type_of(operand) if operand.is_id else None
        if missing := _missing(facts, found, opcode):
            if is_otherwise_sound(cx, inst):
                _refuse(cx, operand, f"using `{found}` in `{inst.name}`", missing[0])
            return


@rule(CODE, "OpFunctionCall")
def returned(cx: Context, inst: Instruction) -> None:
    if not cx.findings and (missing := _missing(cx.facts, cx.result_type)):
        _refuse(cx, inst.result_type, f"calling a function that returns `{cx.result_type}`", missing[0])


@rule(CODE, "OpLoad OpStore OpCopyMemory")
def moved_whole(cx: Context, inst: Instruction) -> None:
    if not _lacking(cx.facts) or cx.findings:
        return
    if inst.op.name == "OpCopyMemory":
        at = inst.operands[0]
        moved = cx.type_of(at).pointee if cx.type_of(at).is_typed_pointer else None
    else:
        at = inst.result_type if inst.op.has_type else inst.operands[1]
        moved = cx.result_type if inst.op.has_type else cx.type_of(at)
        if moved.is_scalar or moved.is_vector or moved.is_matrix:
            return
    if missing := _missing(cx.facts, moved, inst.op.name):
        _refuse(cx, at, f"moving a whole `{moved}` with `{inst.name}`", missing[0])


@rule(CODE, VARIABLES)
def held(cx: Context, inst: Instruction) -> None:
    facts = cx.facts
    storage, found = storage_and_type(cx, inst)
    if found.is_typed_pointer:
        storage, found = found.operands[0].name, found.pointee
    for capability in _missing(facts, found):
        kept_by = _STORAGE[_SMALL[capability][0]]
        is_buffer = storage == "Uniform" and not lacks(facts, without_array(found).name, "BufferBlock")
        enabling = kept_by.get("StorageBuffer" if is_buffer else storage)
        if enabling is None or not facts.has_capability(enabling):
            needed = (enabling, capability) if enabling else (capability,)
            at = type_operand(inst)
            message = f"keeping `{found}` in `{storage}` needs the capability {one_of(needed)}"
            cx.fail(at, message, *cx.defined(at), remedy=Remedy(capabilities=needed))


@rule(CODE, "OpCopyMemorySized")
def copied_bytes(cx: Context, inst: Instruction) -> None:
    facts, size = cx.facts, inst.operands[2]
    if not facts.declares("Shader") or cx.findings or cx.type_of(size).width != 32:
        return
    storages = [cx.type_of(pointer).storage or "" for pointer in inst.operands[:2]]

    def moves(width: int, storage: str) -> bool:
        return storage != PHYSICAL and facts.has_capability(f"Int{width}", _STORAGE[width].get(storage, ""))

    unit = max(1 if moves(8, storage) else 2 if moves(16, storage) else 4 for storage in storages)
    if (value := facts.integer_named(size)) is not None and value % unit:
        vuid = cited(cx, "RuntimeSpirv-Size-11165")
        message = f"{quote(size.text)} is {value}, but with no capability for narrower types in these storage classes"
        cx.error(size, f"{message} the size must be a multiple of {unit}{vuid}", *cx.defined(size))
