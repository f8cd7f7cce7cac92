"""NonSemantic.ClspvReflection."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.entry_points import entry_points_at
from spirv_ls.model.names import string_named
from spirv_ls.model.types import Unknown
from spirv_ls.rules.extended import references as r
from spirv_ls.rules.extended.references import STRING, U32, expect_reference, made
from spirv_ls.rules.extended.sets import Call, call_named, extended_rule
from spirv_ls.rules.framework.reporting import a_or_an
from spirv_ls.syntax.literals import parse_string
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.wording import one_of, quote

CODE = "reflection-operand"
CLSPV = "NonSemantic.ClspvReflection"

# Each version of the set added instructions at its end. These are the first that each version added.
_FIRST_OF_VERSION = {
    "SpecConstantSubgroupMaxSize": 2,
    "ArgumentPointerPushConstant": 3,
    "ArgumentStorageTexelBuffer": 4,
    "ConstantDataPointerPushConstant": 5,
}
_UNCHECKED = ("NormalizedSamplerMaskPushConstant", "WorkgroupVariableSize")
_KERNEL_PROPERTIES_VERSION = 5

# By the operand's name in the grammar. All others are numbers.
_OPERANDS = {
    **dict.fromkeys(("Name", "Type Name", "Attributes", "Data", "FormatString"), STRING),
    **dict.fromkeys(("Kernel", "Decl"), made("Kernel")),
    "ArgInfo": made("ArgumentInfo"),
}


@extended_rule(CODE, CLSPV)
def operands(cx: Context, call: Call) -> None:
    r.expect_void(cx, call)
    number, numbered = call.selector.number, call.imported.set.by_number
    if number not in numbered or call.name in _UNCHECKED:
        return
    first = max(_FIRST_OF_VERSION.get(op.name, 1) for earlier, op in numbered.items() if earlier <= number)
    r.expect_version(cx, call, call.selector, f"`{call.name}`", first)
    arguments = r.known_arguments(call)
    for operand in arguments[1:] if call.name == "Kernel" else arguments:
        with suppress(Unknown):
            maker = expect_reference(cx, call, operand, _OPERANDS.get(operand.slot.name, U32), CLSPV)
            if not maker.startswith("Op") and (other := call_named(cx.facts, operand.text).set.text) != call.set.text:
                wanted = f"{quote(operand.text)} must be from the same import, {quote(call.set.text)}"
                cx.error(operand, f"{wanted}, not {quote(other)}", *cx.defined(operand))


@extended_rule(CODE, CLSPV, "Kernel")
def kernel(cx: Context, call: Call) -> None:
    function, name, *properties = call.arguments
    expect_reference(cx, call, function, made("OpFunction"))
    entries = entry_points_at(cx.facts, function.text)
    if not entries:
        if all(match(statement, cx.facts).complete for statement in cx.facts.statements("OpEntryPoint")):
            cx.error(function, f"`Kernel` describes an entry point, and {quote(function.text)} is not one")
        return
    for entry in entries:
        if entry.model != "GLCompute":
            message = f"`Kernel` describes a `GLCompute` entry point, not {a_or_an(entry.model)} one"
            cx.fail(function, message, entry.related)
    names = [parse_string(entry.statement.operand("Name")) for entry in entries]
    given = string_named(cx.facts, name.text)
    if given is not None and given not in names:
        message = f"{quote(name.text)} is {quote(given)}, but the entry point is named {one_of(names)}"
        cx.error(name, message, entries[0].related, *cx.defined(name))
    if properties:
        r.expect_version(cx, call, properties[0], r.role(properties[0]), _KERNEL_PROPERTIES_VERSION)
