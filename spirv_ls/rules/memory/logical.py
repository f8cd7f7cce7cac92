"""What may be done with a logical pointer, which has no address that the program could compute with."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.engine.skeleton import EXITS
from spirv_ls.model.composites import member_numbers, paired_parts
from spirv_ls.model.decorations import Decoration, decorations
from spirv_ls.model.environment import addressing_model
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.pointers import PHYSICAL, VARIABLE_POINTERS, is_logical_pointer, may_vary, restricts_pointers
from spirv_ls.model.types import Type
from spirv_ls.rules.framework.registry import general_rule, rule
from spirv_ls.rules.framework.reporting import a_or_an, is_otherwise_sound
from spirv_ls.rules.memory.variables import storage_and_type, type_operand
from spirv_ls.rules.shared.operands import takes_ids
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.opcodes import VARIABLES, opcodes
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related, Remedy, opcode_name
from spirv_ls.syntax.wording import quote

CODE = "logical-pointer"

_DERIVING = (
    "AccessChain InBoundsAccessChain UntypedAccessChainKHR UntypedInBoundsAccessChainKHR RawAccessChainNV CopyObject "
    "ImageTexelPointer UntypedImageTexelPointerEXT BufferPointerEXT"
)
_CHOOSING = "Select Phi PtrAccessChain UntypedPtrAccessChainKHR"
_GIVE = opcodes(
    f"{_DERIVING} Variable UntypedVariableKHR FunctionParameter AllocateNodePayloadsAMDX ConstantFunctionPointerINTEL"
)
_GIVE_VARIABLE = opcodes(f"{_CHOOSING} Load ConstantNull Function FunctionCall")
_TAKE_VARIABLE = opcodes(f"{_CHOOSING} PtrEqual PtrNotEqual PtrDiff")
_TAKE = opcodes(
    f"{_DERIVING} Load Store CopyMemory CopyMemorySized ArrayLength UntypedArrayLengthKHR FunctionCall ReturnValue "
    "Variable UntypedVariableKHR ExtInst ExtInstWithForwardRefsKHR EntryPoint ConditionalEntryPointINTEL "
    "GraphEntryPointARM Name Decorate DecorateId DecorateString GroupDecorate MemberDecorateIdEXT TraceRayKHR "
    "TraceMotionNV TraceRayMotionNV ExecuteCallableKHR EmitMeshTasksEXT EnqueueNodePayloadsAMDX "
    "FinishWritingNodePayloadAMDX NodePayloadArrayLengthAMDX IsNodePayloadValidAMDX TensorReadARM TensorWriteARM "
    "SpecConstantOp"
)
_FAMILIES_THAT_TAKE = ("OpAtomic", "OpRayQuery", "OpHitObject", "OpReorderThreadWithHitObject", "OpCooperative")
_PASSED_INTO = ("Function", "Private", "Workgroup", "AtomicCounter", "TileImageEXT", "ShaderRecordBufferKHR")
_DECLARATIONS = (*VARIABLES, "OpFunctionParameter")


def _why_not(pointer: Type) -> str:
    """The end of a message about a pointer that may not be a variable pointer."""
    if capability := VARIABLE_POINTERS.get(pointer.storage or ""):
        return f"a pointer into `{pointer.storage}` without the capability `{capability}`"
    return f"a pointer into `{pointer.storage}`: that is possible only for `StorageBuffer` and `Workgroup`"


def _remedy(pointer: Type) -> Remedy | None:
    capability = VARIABLE_POINTERS.get(pointer.storage or "")
    return Remedy(capabilities=(capability,)) if capability else None


def _refusal(facts: Facts, found: Type | None, if_variable: bool) -> str | None:
    if found is None or not is_logical_pointer(found) or (if_variable and may_vary(facts, found)):
        return None
    return _why_not(found) if if_variable else f"a logical pointer, such as this `{found}`"


def _may_give_wrongly(op: Opcode) -> bool:
    """A returned pointer is reported at the `OpFunction`, not at each call. An `OpConstant` is never a pointer."""
    return op.has_type and op.name not in _GIVE and op.name not in ("OpUndef", "OpFunctionCall", "OpConstant")


def _may_take_wrongly(op: Opcode) -> bool:
    return op.name not in _TAKE and not op.name.startswith(_FAMILIES_THAT_TAKE)


@general_rule(
    CODE, lambda op: not op.declares_type and (_may_give_wrongly(op) or (_may_take_wrongly(op) and takes_ids(op)))
)
def given_or_taken(cx: Context, inst: Instruction) -> None:
    facts, opcode = cx.facts, inst.op.name
    if not inst.complete:
        return
    if _may_give_wrongly(inst.op):
        refusal = _refusal(facts, facts.type_named(inst.result_type), opcode in _GIVE_VARIABLE)
        if refusal and restricts_pointers(facts) and is_otherwise_sound(cx, inst):
            if opcode == "OpFunction":
                cx.fail(inst.result_type, f"a function cannot return {refusal}", *_returns_and_calls(cx))
            remedy = _remedy(cx.result_type) if opcode in _GIVE_VARIABLE else None
            at = inst.result_type
            cx.fail(at, f"`{inst.name}` cannot give {refusal}", *cx.defined(at), remedy=remedy)
    if _may_take_wrongly(inst.op) and restricts_pointers(facts):
        for operand in inst.operands:
            if operand.is_id and (refusal := _refusal(facts, facts.type_of(operand), opcode in _TAKE_VARIABLE)):
                if is_otherwise_sound(cx, inst):
                    remedy = _remedy(cx.type_of(operand)) if opcode in _TAKE_VARIABLE else None
                    cx.error(operand, f"`{inst.name}` cannot take {refusal}", *cx.defined(operand), remedy=remedy)
                return


def _returns_and_calls(cx: Context) -> list[Related]:
    returns = [end for end in cx.facts.within(EXITS, cx.statement) if opcode_name(end) == "OpReturnValue"]
    calls = [user for user in cx.facts.users(cx.statement.name) if opcode_name(user) == "OpFunctionCall"]
    return [
        *(Related(found, 0, "the pointer is returned here") for found in returns[:1]),
        *(Related(found, found.opcode_index, "the function is called here") for found in calls[:1]),
    ]


@rule(CODE, "OpSelect OpPhi OpPtrEqual OpPtrNotEqual OpPtrDiff")
def chosen_or_compared(cx: Context, inst: Instruction) -> None:
    """These limits hold even under `relax-logical-pointer`."""
    is_comparison, model = inst.op.name.startswith("OpPtr"), addressing_model(cx.facts)
    at = inst.operands[0] if is_comparison else inst.result_type
    pointer = cx.type_of(at) if is_comparison else cx.result_type
    if not pointer.is_pointer or cx.findings:
        return
    has_none = not cx.facts.has_capability("VariablePointersStorageBuffer")
    if model == "Logical":
        is_refused = not may_vary(cx.facts, pointer) if is_comparison else has_none
    else:
        is_refused = model == "PhysicalStorageBuffer64" and is_comparison and has_none
    if is_refused:
        message = f"`{inst.name}` cannot {'take' if is_comparison else 'give'} {_why_not(pointer)}"
        cx.error(at, message, *cx.defined(at), remedy=_remedy(pointer))


@rule(CODE, "OpLoad OpStore")
def accessed(cx: Context, inst: Instruction) -> None:
    facts, operand = cx.facts, inst.operands[0]
    pointer = cx.type_of(operand)
    if not pointer.is_pointer or addressing_model(facts) != "Logical":
        return
    if restricts_pointers(facts) and is_logical_pointer(pointer):
        # Any other unfit pointer is refused where it is made.
        is_unfit = _has_undefined_value(facts, pointer.name) and facts.opcode_of(operand) == "OpUndef"
    else:
        opcode = facts.opcode_of(operand)
        is_variable = opcode in _GIVE_VARIABLE and facts.has_capability("VariablePointersStorageBuffer")
        is_unfit = not is_variable and opcode not in _GIVE
    if is_unfit:
        message = f"`{inst.name}` needs a pointer that leads to a variable, but {quote(operand.text)} comes from"
        cx.error(operand, f"{message} `{facts.opcode_of(operand)}`", *cx.defined(operand))


@query
def _has_undefined_value(facts: Facts, type_name: str) -> bool:
    """A query of its own, so that a new `OpUndef` wakes only the accesses through pointers of its type."""
    return type_name in _undefined_types(facts)


@query
def _undefined_types(facts: Facts) -> frozenset[str | None]:
    return frozenset(statement.result_type for statement in facts.statements("OpUndef"))


@rule(CODE, VARIABLES)
def held_pointer(cx: Context, inst: Instruction) -> None:
    storage, held = storage_and_type(cx, inst)
    at, facts = type_operand(inst), cx.facts
    if not facts.contains(held, is_logical_pointer) or not restricts_pointers(facts):
        return
    if unfit := facts.type_named(facts.fold(_unfit_pointer, held)):
        cx.error(at, f"a variable cannot hold {_why_not(unfit)}", *cx.defined(at))
    elif storage not in ("Function", "Private"):
        message = f"a logical pointer can be held only in `Function` or `Private`, not `{storage}`"
        cx.error(inst.operands[0], message, *cx.defined(at))


def _unfit_pointer(facts: Facts, found: Type, parts: list[str]) -> str:
    """The name of a pointer type within it that no variable may hold, or else ""."""
    return found.name if is_logical_pointer(found) and not may_vary(facts, found) else max(parts, default="")


@rule("pointer-argument", "OpFunctionCall")
def arguments(cx: Context, inst: Instruction) -> None:
    for argument in inst.operands[1:] if restricts_pointers(cx.facts) else ():
        pointer = cx.facts.type_of(argument)
        if pointer is not None and pointer.is_pointer and pointer.storage not in (PHYSICAL, "UniformConstant"):
            _check_argument(cx, argument, pointer)


def _check_argument(cx: Context, argument: Operand, pointer: Type) -> None:
    if may_vary(cx.facts, pointer):
        return
    name = quote(argument.text)
    if pointer.storage == "StorageBuffer":
        message = "passing a pointer into `StorageBuffer` needs the capability `VariablePointersStorageBuffer`"
    elif pointer.storage not in _PASSED_INTO:
        message = f"a function cannot be passed a pointer into `{pointer.storage}`; pass the value, or a copy of it"
    elif cx.facts.opcode_of(argument) not in _DECLARATIONS:
        message = f"a pointer argument must be a whole variable or parameter, and {name} is not; copy it to a variable"
    else:
        return
    cx.error(argument, message, *cx.defined(argument))


@rule("pointer-argument", "OpFunctionCall")
def legalized_arguments(cx: Context, inst: Instruction) -> None:
    """Before legalization, a pointer may be of another type than its parameter, but must have its decorations."""
    facts, (callee, *given) = cx.facts, inst.operands
    function = facts.definition(callee.text) if cx.has_option("before-hlsl-legalization") else None
    if function is None or facts.opcode_of(callee) != "OpFunction":
        return
    for argument, parameter in zip(given, facts.parameters_of(function), strict=False):
        found, wanted = facts.type_of(argument), facts.type_named(parameter.result_type or "")
        if found and wanted and (missing := _missing_decoration(facts, found, wanted)):
            message = f"the type of {quote(argument.text)} lacks {a_or_an(missing.name)} that its parameter's type has"
            cx.error(argument, message, missing.related)


def _missing_decoration(facts: Facts, found: Type, wanted: Type) -> Decoration | None:
    if not found.is_typed_pointer or not wanted.is_typed_pointer:
        return None
    for given, needed in ((found, wanted), *paired_parts(found.pointee, wanted.pointee)):
        present = _decorations_of(facts, given)
        for key, decoration in _decorations_of(facts, needed).items():
            if key not in present:
                return decoration
    return None


def _decorations_of(facts: Facts, found: Type) -> dict[tuple[object, ...], Decoration]:
    return {
        (member, name, *(parameter.encoded or parameter.text for parameter in decoration.parameters)): decoration
        for member in (None, *member_numbers(found))
        for name, applied in decorations(facts, found.name, member).items()
        for decoration in applied
    }
