"""What any instruction may name: a value where it needs one, and a function type only for a function."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.imports import import_named
from spirv_ls.rules.framework.registry import general_rule
from spirv_ls.rules.framework.reporting import is_otherwise_sound
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.shared.operands import takes_ids
from spirv_ls.spec.model import Form, Opcode
from spirv_ls.spec.opcodes import EXTENDED_OPCODES, opcodes
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import quote

_NAME_ANYTHING = frozenset({"Debug", "Annotation", "Mode-Setting"})
# Their own rules know which operands are values.
_TAKE_OTHER_IDS = opcodes(
    "Function Phi Branch BranchConditional Switch LoopMerge SelectionMerge TypeForwardPointer GraphEntryPointARM "
    "SizeOf ConstantSizeOfEXT CooperativeMatrixLengthKHR CooperativeMatrixLengthNV AbortKHR AsmINTEL BufferPointerEXT "
    "UntypedVariableKHR UntypedAccessChainKHR UntypedInBoundsAccessChainKHR UntypedPtrAccessChainKHR "
    "UntypedInBoundsPtrAccessChainKHR UntypedArrayLengthKHR UntypedImageTexelPointerEXT "
    "UntypedVariableLengthArrayINTEL TypeStructContinuedINTEL AliasDomainDeclINTEL AliasScopeDeclINTEL "
    "AliasScopeListDeclINTEL ConditionalEntryPointINTEL"
)
# The grammar's names for the operands that are functions.
_FUNCTION_ROLES = frozenset({"Function", "Invoke", "Func", "CombineFunc"})
_TAKE_FUNCTIONS = opcodes("CooperativeMatrixLoadTensorNV TaskSequenceCreateALTERA")
# The literal of a constant already needs a number type.
_ANY_RESULT = opcodes("AsmINTEL Constant SpecConstant")
_NO_VALUES = opcodes("Label String ExtInstImport DecorationGroup")


def _takes_values(op: Opcode) -> bool:
    return not (op.declares_type or op.category in _NAME_ANYTHING or op.name in _TAKE_OTHER_IDS)


@general_rule("not-a-value", lambda op: _takes_values(op) and takes_ids(op))
def operands_are_values(cx: Context, inst: Instruction) -> None:
    op = inst.inner if inst.op.name == "OpSpecConstantOp" and inst.inner is not None else inst.op
    if not inst.complete or not _takes_values(op):
        return
    if op.category == "Extension" and not _computes(cx, inst):
        return
    for operand in inst.operands[op.category == "Extension" :]:
        if operand.slot.kind.form is Form.ID:
            _check_value(cx, inst, operand)


def _computes(cx: Context, inst: Instruction) -> bool:
    """Whether it is an extended instruction that is neither non-semantic nor debug information."""
    imported = import_named(cx.facts, inst.written[1].text) if inst.op.name in EXTENDED_OPCODES else None
    return imported is not None and not imported.non_semantic and "DebugInfo" not in imported.family


def _check_value(cx: Context, inst: Instruction, operand: Operand) -> None:
    found = cx.facts.type_of(operand)
    if found is not None:
        if found.is_void and inst.op.name != "OpAsmCallINTEL" and is_otherwise_sound(cx, inst):
            message = f"`{inst.name}` needs a value here, but {quote(operand.text)} is `void`"
            with Quirk.VOID_OPERAND(cx):
                cx.error(operand, message, *cx.defined(operand))
        return
    opcode = cx.facts.opcode_of(operand) or ""
    is_misplaced = opcode == "OpFunction" and operand.slot.name not in _FUNCTION_ROLES
    is_no_value = opcode in _NO_VALUES or opcode.startswith("OpType")
    if (is_no_value or (is_misplaced and inst.op.name not in _TAKE_FUNCTIONS)) and is_otherwise_sound(cx, inst):
        with Quirk.NOT_A_VALUE(cx, opcode):
            cx.error(operand, f"`{inst.name}` needs a value here, but {cx.describe(operand)}", *cx.defined(operand))


@general_rule(
    "type-declaration", lambda op: takes_ids(op) if op.declares_type else op.has_type and op.name not in _ANY_RESULT
)
def function_type_use(cx: Context, inst: Instruction) -> None:
    op = inst.op
    if not inst.complete:
        return
    takes_types = op.declares_type or op.name.startswith("OpUntyped")
    for operand in inst.written if takes_types else inst.written[:1]:
        found = cx.facts.type_named(operand) if operand.is_id else None
        if found is None or found.op != "OpTypeFunction":
            continue
        if op.name == "OpTypePointer" and cx.facts.has_capability("FunctionPointersINTEL"):
            return
        if is_otherwise_sound(cx, inst):
            message = f"{quote(operand.text)} is a function type, which only describes an `OpFunction`"
            cx.fail(operand, message, *cx.defined(operand))
