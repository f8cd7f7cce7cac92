"""Types in functions, their parameters, calls and returns."""

from __future__ import annotations

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import match_logically
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework.patterns import expect_result_type, expect_type
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Statement, at_operand, first_from
from spirv_ls.syntax.wording import plural, quote

CODE = "call-type"


def _function_type(cx: Context, function: Statement | None) -> Type:
    """The type of a function whose own declaration agrees with it."""
    if function is None or (found := cx.facts.type_named(function.operand("Function Type"))) is None:
        raise Unknown
    if found.op != "OpTypeFunction" or found.operands[0].text != function.result_type:
        raise Unknown
    return found


@rule(CODE, "OpFunction")
def function(cx: Context, inst: Instruction) -> None:
    operand = inst.operands[1]
    found = cx.type_named(operand)
    if found.op != "OpTypeFunction":
        cx.fail(operand, f"`{inst.name}` needs a function type, but {cx.describe(operand)}", *cx.defined(operand))
    if found.part(0) is not cx.result_type:
        expect_result_type(cx, inst, found.part(0), f"{{}}, which {quote(operand.text)} returns")
    parameters = cx.facts.parameters_of(cx.statement)
    wanted, given = len(found.operands) - 1, len(parameters)
    if given != wanted:
        message = f"{quote(operand.text)} has {plural(wanted, 'parameter')}, but the function declares {given}"
        declared, listed = [each.result_type for each in parameters], [each.text for each in found.operands[1:]]
        with Quirk.PARAMETER_COUNT(cx, declared, listed):
            cx.error(operand, message, *cx.defined(operand))


@rule(CODE, "OpFunctionParameter")
def parameter(cx: Context, inst: Instruction) -> None:
    owner = cx.facts.function_around(cx.statement)
    found = _function_type(cx, owner)
    parameters = cx.facts.parameters_of(owner) if owner else []
    if len(parameters) == len(found.operands) - 1:
        number = first_from(parameters, cx.statement.position) + 1
        if (wanted := found.part(number)) is not cx.result_type:
            expect_result_type(cx, inst, wanted, f"{{}}, which is parameter {number} of {quote(found.name)}")


@rule(CODE, "OpFunctionCall")
def call(cx: Context, inst: Instruction) -> None:
    callee, *arguments = inst.operands
    if cx.facts.opcode_of(callee) not in (None, "OpFunction"):
        cx.fail(callee, f"`{inst.name}` needs a function, but {cx.describe(callee)}", *cx.defined(callee))
    found, name = _function_type(cx, cx.facts.definition(callee.text)), quote(callee.text)
    with suppress(Unknown):
        expect_result_type(cx, inst, found.part(0), f"{{}}, which {name} returns")
    wanted = len(found.operands) - 1
    if len(arguments) != wanted:
        if all(cx.facts.is_defined(argument) for argument in arguments):
            at = arguments[wanted] if len(arguments) > wanted else callee
            message = f"{name} takes {plural(wanted, 'argument')}, but is given {len(arguments)}"
            cx.error(at, message, *cx.defined(callee))
        return
    for number, argument in enumerate(arguments, 1):
        with suppress(Unknown):
            given, parameter_type = cx.type_of(argument), found.part(number)
            if given is not parameter_type and not _is_legalized_later(cx, given, parameter_type):
                expect_type(cx, argument, parameter_type, f"{{}} for argument {number} of {name}")


def _is_legalized_later(cx: Context, given: Type, wanted: Type) -> bool:
    are_pointers = given.is_typed_pointer and wanted.is_typed_pointer
    is_allowed = are_pointers and "before-hlsl-legalization" in cx.facts.settings.options
    return is_allowed and match_logically(given.pointee, wanted.pointee)


@rule(CODE, "OpReturn OpReturnValue")
def returned_value(cx: Context, inst: Instruction) -> None:
    owner = cx.facts.function_around(cx.statement)
    returned = _function_type(cx, owner).part(0)
    assert owner is not None
    if (cx.facts.type_of(inst.written[0]) is returned and not returned.is_void) if inst.written else returned.is_void:
        return  # as nearly always, and wording the messages would take most of the time
    name, declared = quote(owner.name), at_operand(owner, "IdResultType", "the return type is declared here")
    if inst.op.name == "OpReturn":
        cx.error(None, f"{name} returns `{returned}`: use `OpReturnValue`", declared)
    elif returned.is_void:
        cx.error(inst.operands[0], f"{name} returns nothing: use `OpReturn`", declared)
    else:
        expect_type(cx, inst.operands[0], returned, f"{{}}, which {name} returns")
