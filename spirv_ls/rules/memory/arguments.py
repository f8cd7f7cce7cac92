"""Pointers that are passed to functions."""

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import member_numbers, paired_parts
from spirv_ls.model.decorations import Decoration, decorations
from spirv_ls.model.facts import Facts
from spirv_ls.model.pointers import PHYSICAL, may_vary, restricts_pointers
from spirv_ls.model.types import Type
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import a_or_an
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import quote

_PASSED_INTO = ("Function", "Private", "Workgroup", "AtomicCounter", "TileImageEXT", "ShaderRecordBufferKHR")
_DECLARATIONS = (*VARIABLES, "OpFunctionParameter")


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
