"""The declarations of numbers, vectors, matrices, arrays, structs and function types."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import innermost
from spirv_ls.model.decorations import lacks
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.layout import HANDLES
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import shape
from spirv_ls.rules.framework.registry import general_rule, rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.shared.operands import constant_value, refuse_value, require_type
from spirv_ls.spec.opcodes import opcodes
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related, Statement
from spirv_ls.syntax.wording import quote

CODE = "type-declaration"

SCALAR = shape("a scalar type", lambda t: t.is_scalar)
NUMBER = shape("an integer or float type", lambda t: t.is_number)
_SCALAR_OR_POINTER = shape("a scalar or pointer type", lambda t: t.is_scalar or t.is_pointer)
_NOT_VOID = shape("a type other than `void`", lambda t: not t.is_void)

_RUNTIME_ARRAY_VUID = "StandaloneSpirv-OpTypeRuntimeArray-04680"
_REPEATABLE = opcodes(
    "TypeArray TypeRuntimeArray TypeNodePayloadArrayAMDX TypeStruct TypePointer TypeUntypedPointerKHR"
)
_OPAQUE_TYPES = opcodes(
    "TypeImage TypeSampler TypeSampledImage TypeOpaque TypeEvent TypeDeviceEvent TypeReserveId TypeQueue TypePipe "
    "TypePipeStorage TypeNamedBarrier"
)


@rule(CODE, "OpTypeInt")
def integer_type(cx: Context, inst: Instruction) -> None:
    width, signedness = inst.operands
    if width.number == 0:
        cx.error(width, "an integer type needs at least 1 bit")
    elif width.number not in (4, 8, 16, 32, 64) and not cx.facts.has_capability("ArbitraryPrecisionIntegersALTERA"):
        cx.error(width, f"integers are 8, 16, 32 or 64 bits wide, not {width.number}")
    with Quirk.SIGNEDNESS(cx, width.number):
        if signedness.number > 1:
            cx.error(signedness, f"signedness is 0 for unsigned or 1 for signed, not {signedness.number}")
        elif signedness.number and cx.facts.declares("Kernel"):
            cx.error(signedness, "with the capability `Kernel`, signedness is 0: each instruction says what it means")


@rule(CODE, "OpTypeFloat")
def float_type(cx: Context, inst: Instruction) -> None:
    width, *encoding = inst.operands
    if not encoding and width.number in (4, 6, 8):
        cx.error(width, f"{width.number}-bit floats come in several formats, so this needs an encoding after it")
    elif not encoding and width.number not in (16, 32, 64):
        cx.error(width, f"floats are 16, 32 or 64 bits wide, not {width.number}")


@rule(CODE, "OpTypeVector OpTypeVectorIdEXT")
def vector_type(cx: Context, inst: Instruction) -> None:
    component, count = inst.operands
    with suppress(Unknown):
        takes_pointers = not count.is_id and cx.facts.has_capability("MaskedGatherScatterINTEL")
        takes_bool = not count.is_id or cx.facts.has_capability("LongVectorEXT")
        wanted = _SCALAR_OR_POINTER if takes_pointers else SCALAR if takes_bool else NUMBER
        require_type(cx, inst, component, wanted, "its components")
    if count.is_id and constant_value(cx, count, p.INT32) == 0:
        refuse_value(cx, count, "a vector needs at least 1 component")
    elif not count.is_id and count.number == 0:
        cx.error(count, "a vector cannot have 0 components")


@rule(CODE, "OpTypeMatrix")
def matrix_type(cx: Context, inst: Instruction) -> None:
    column, count = inst.operands
    if not 2 <= count.number <= 4:
        cx.error(count, f"a matrix has 2, 3 or 4 columns, not {count.number}")
    wanted = shape(p.FLOAT_VECTOR.wanted, lambda t: t.op == "OpTypeVector" and t.element.is_float)
    require_type(cx, inst, column, wanted, "its columns")


@rule(CODE, "OpTypeArray OpTypeRuntimeArray")
def array_element(cx: Context, inst: Instruction) -> None:
    element = inst.operands[0]
    if require_type(cx, inst, element, _NOT_VOID, "its elements").op == "OpTypeRuntimeArray":
        message = f"the elements of an array cannot be runtime arrays, and {quote(element.text)} is one"
        cx.vulkan_error(element, _RUNTIME_ARRAY_VUID, message, *cx.defined(element))


@rule(CODE, "OpTypeNodePayloadArrayAMDX")
def payload_element(cx: Context, inst: Instruction) -> None:
    cx.type_named(inst.operands[0])


@rule(CODE, "OpTypeArray")
def array_length(cx: Context, inst: Instruction) -> None:
    length = constant_value(cx, inst.operands[1])
    if length is not None and length < 1:
        refuse_value(cx, inst.operands[1], "an array needs at least 1 element")


@rule(CODE, "OpTypeStruct")
def struct_type(cx: Context, inst: Instruction) -> None:
    for member in inst.operands:
        with suppress(Unknown):
            found = require_type(cx, inst, member, _NOT_VOID, "a member")
            if not found.is_scalar and cx.vulkan:
                _check_vulkan_member(cx, inst, member, found)


def _check_vulkan_member(cx: Context, inst: Instruction, member: Operand, found: Type) -> None:
    facts, name = cx.facts, inst.statement.name
    if found.op == "OpTypeRuntimeArray":
        if member is not inst.operands[-1] and facts.is_defined(inst.operands[-1]):
            message = f"a runtime array must be the last member of its struct, and {quote(member.text)} is not"
            cx.vulkan_error(member, _RUNTIME_ARRAY_VUID, message, *cx.defined(member))
        elif lacks(facts, name, "Block", "BufferBlock"):
            message = f"{quote(name)} ends in a runtime array, so it needs the decoration `Block` or `BufferBlock`"
            cx.vulkan_error(member, _RUNTIME_ARRAY_VUID, message)
    if "before-hlsl-legalization" in facts.settings.options:
        return
    # An inner struct is reported at its own member.
    opaque = innermost(facts, found).op
    if opaque not in _OPAQUE_TYPES or (opaque in HANDLES and facts.has_capability("BindlessTextureNV")):
        return
    has_heaps = facts.has_capability("DescriptorHeapEXT")
    if not has_heaps or opaque not in ("OpTypeImage", "OpTypeSampler"):
        vuid = "DescriptorHeapEXT-11482" if has_heaps else "None-04667"
        message = f"a struct cannot hold an opaque type, and {quote(member.text)} has an `{opaque}`"
        cx.vulkan_error(member, f"StandaloneSpirv-{vuid}", message, *cx.defined(member))


@rule(CODE, "OpTypeFunction")
def function_type(cx: Context, inst: Instruction) -> None:
    returned, *parameters = inst.operands
    with suppress(Unknown):
        cx.type_named(returned)
    for parameter in parameters:
        with suppress(Unknown):
            require_type(cx, inst, parameter, _NOT_VOID, "a parameter")


@general_rule("duplicate-type", lambda op: op.declares_type and op.name not in _REPEATABLE)
def duplicate_type(cx: Context, inst: Instruction) -> None:
    first = _repeated(cx.facts, inst.op.name).get(cx.statement) if inst.complete else None
    if first is not None and not cx.facts.has_extension("SPV_VALIDATOR_ignore_type_decl_unique"):
        message = f"this type is already declared as {quote(first.name)}; only arrays, structs and pointers may repeat"
        cx.error(0, message, Related(first, 0, "it is first declared here"))


@query
def _repeated(facts: Facts, opcode: str) -> dict[Statement, Statement]:
    """Maps each repeated type declaration to the first that declares that type."""
    firsts: dict[tuple[object, ...], Statement] = {}
    repeats = {}
    for statement in facts.statements(opcode):
        if (found := facts.type_named(statement.name)) is not None:
            first = firsts.setdefault(tuple(operand.encoded or operand.text for operand in found.operands), statement)
            if first is not statement:
                repeats[statement] = first
    return repeats
