"""Variables and pointer types: their storage classes, what they may hold, and initializers."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import holds, member_numbers, members_lacking
from spirv_ls.model.decorations import lacks
from spirv_ls.model.facts import Facts
from spirv_ls.model.pointers import IN_OR_OUT, PHYSICAL, RAY_DATA
from spirv_ls.model.types import COOPERATIVE_MATRICES, Type, Unknown
from spirv_ls.rules.framework.patterns import TYPED_POINTER, UNTYPED_POINTER, expect_result, expect_type
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import cited
from spirv_ls.spec.opcodes import VARIABLES, makes_constant
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import quote

_NEVER_INITIALIZED = ("Input", "TaskPayloadWorkgroupEXT", "HitObjectAttributeNV", "HitObjectAttributeEXT")
_VULKAN_INITIALIZED = ("Output", "Private", "Function", "Workgroup")
_HOLD_BOOL = (
    *("Workgroup", "CrossWorkgroup", "Private", "Function", "UniformConstant"),
    *("NodePayloadAMDX", "TaskPayloadWorkgroupEXT", *RAY_DATA),
)


def storage_and_type(cx: Context, inst: Instruction) -> tuple[str, Type]:
    """A variable's storage class and the type that it holds. If its declaration is unsound, the rule ends."""
    pointer, storage = cx.result_type, inst.operands[0].name
    is_typed = inst.op.name == "OpVariable"
    if pointer.storage != storage or pointer.is_typed_pointer != is_typed or (not is_typed and len(inst.operands) < 2):
        raise Unknown
    return storage, pointer.pointee if is_typed else cx.type_named(inst.operands[1])


def type_operand(inst: Instruction) -> Operand:
    """The operand that says what a variable holds."""
    return inst.result_type if inst.op.name == "OpVariable" else inst.operand("Data Type")


def _is_misplaced(cx: Context, storage: Operand) -> bool:
    """Whether it is `Function` outside a function, or another class inside one. The rules on order report that."""
    return (storage.name == "Function") != (cx.facts.function_around(cx.statement) is not None)


@rule("storage-class", VARIABLES, naming=["Generic", PHYSICAL])
def storage_class(cx: Context, inst: Instruction) -> None:
    storage = inst.operands[0]
    if not _is_misplaced(cx, storage):
        cx.fail(storage, f"`{storage.text}` is only for pointers: no variable can be declared in it")


@rule("memory-type", VARIABLES)
def variable_type(cx: Context, inst: Instruction) -> None:
    storage, is_typed = inst.operands[0], inst.op.name == "OpVariable"
    pointer = expect_result(cx, inst, TYPED_POINTER if is_typed else UNTYPED_POINTER)
    if pointer.storage != storage.name:
        if _is_misplaced(cx, storage):
            return
        message = f"`{inst.name}` needs the storage class of its result type `{pointer}`, not `{storage.text}`"
        cx.fail(storage, message, *cx.defined(inst.result_type))
    if not is_typed and len(inst.operands) > 1:
        cx.type_named(inst.operands[1])
    elif not is_typed:
        message = f"an untyped variable in `{storage.text}` needs a data type"
        if storage.name in ("Function", "Private", "Workgroup"):
            cx.error(storage, message)
        elif storage.name != "UniformConstant":
            cx.vulkan_error(storage, "StandaloneSpirv-OpUntypedVariableKHR-11167", message)
        elif lacks(cx.facts, cx.statement.name, "BuiltIn"):
            cx.vulkan_error(storage, "StandaloneSpirv-OpUntypedVariableKHR-11347", f"{message}, unless it is a heap")


@rule("variable-initializer", VARIABLES)
def initializer(cx: Context, inst: Instruction) -> None:
    if len(inst.operands) < (2 if inst.op.name == "OpVariable" else 3):
        return
    (storage, held), value = storage_and_type(cx, inst), inst.operands[-1]
    cx.type_of(value)
    opcode, refusal = cx.facts.opcode_of(value) or "", f"a variable in `{storage}` cannot have an initializer"
    if storage in _NEVER_INITIALIZED:
        cx.fail(value, refusal)
    is_global = opcode in VARIABLES and cx.type_of(value).storage != "Function"
    if not is_global and not makes_constant(opcode):
        message = f"an initializer is a constant or a global variable, and {quote(value.text)} is neither"
        cx.fail(value, message, *cx.defined(value))
    expect_type(cx, value, held, "an initializer of the type that it holds, {}")
    if storage not in _VULKAN_INITIALIZED:
        cx.vulkan_error(value, "StandaloneSpirv-OpVariable-04651", refusal)
    elif storage == "Workgroup" and opcode != "OpConstantNull":
        message = "a variable in `Workgroup` can be initialized only by an `OpConstantNull`"
        cx.vulkan_error(value, "StandaloneSpirv-OpVariable-04734", message, *cx.defined(value))


@rule("variable-type", VARIABLES)
def held_type(cx: Context, inst: Instruction) -> None:
    storage, held = storage_and_type(cx, inst)
    at, facts = type_operand(inst), cx.facts
    if storage not in ("Function", "Private") and holds(facts, held, *COOPERATIVE_MATRICES):
        message = f"a cooperative matrix can be held only in `Function` or `Private`, not `{storage}`"
        cx.fail(at, message, *cx.defined(at))
    if storage in _HOLD_BOOL or not facts.fold(_has_bool, held):
        return
    if storage not in IN_OR_OUT:
        message = f"`bool` has no layout, so `{storage}` cannot hold `{held}`; use an integer"
        cx.error(at, message, *cx.defined(at))
    elif facts.fold(_has_own_bool, held) and lacks(facts, cx.statement.name, "BuiltIn"):
        vuid = cited(cx, "StandaloneSpirv-Input-07290")
        cx.error(at, f"in `{storage}`, only a built-in can be or contain a `bool`{vuid}", *cx.defined(at))


def _has_bool(_: Facts, found: Type, parts: list[bool]) -> bool:
    return found.is_bool or (any(parts) and found.op != "OpTypeTensorARM")  # a tensor is only a handle


def _has_own_bool(facts: Facts, found: Type, parts: list[bool]) -> bool:
    """Whether it contains a `bool` outside any struct of built-ins."""
    return found.is_bool or (
        any(parts) and len(members_lacking(facts, found.name, "BuiltIn")) == len(member_numbers(found))
    )


@rule("not-a-type", "OpTypePointer")
def pointee(cx: Context, inst: Instruction) -> None:
    cx.type_named(inst.operands[1])


@rule("forward-pointer", "OpTypeForwardPointer")
def forward_pointer(cx: Context, inst: Instruction) -> None:
    named, storage = inst.operands
    pointer, where = cx.type_named(named), cx.defined(named)
    if not pointer.is_typed_pointer:
        cx.fail(named, f"`{inst.name}` announces an `OpTypePointer`, but {cx.describe(named)}", *where)
    if pointer.storage != storage.name:
        if _is_misplaced(cx, storage):
            return
        cx.fail(storage, f"{quote(named.text)} points into `{pointer.storage}`, not `{storage.text}`", *where)
    if not pointer.pointee.is_struct:
        cx.fail(named, f"only a pointer to a struct can be announced, but {cx.describe(named)}", *where)
    if storage.name != PHYSICAL:
        message = f"only a pointer into `{PHYSICAL}` can be announced, not one into `{storage.text}`"
        cx.vulkan_error(storage, "StandaloneSpirv-OpTypeForwardPointer-04711", message)
