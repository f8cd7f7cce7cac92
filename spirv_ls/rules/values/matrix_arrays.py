"""Qualcomm's conversions between cooperative matrices and arrays, each of which holds one row or column."""

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Type, counts_agree
from spirv_ls.rules.framework.patterns import INT32, Pattern, check_types, shape, type_rule
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.shared.operands import require
from spirv_ls.rules.values.cooperative_matrices import CODE, KHR_MATRIX, SUBGROUP, USE_NAMES
from spirv_ls.rules.values.operands import ACCUMULATOR, COLUMNS, MATRIX_B, ROWS, SCOPE, USE
from spirv_ls.syntax.instruction import Instruction, Operand

_LINE_BITS = 256


def _is_component(found: Type, integer_width: int) -> bool:
    is_plain_float = found.is_float and not found.encoding and found.width in (16, 32)
    return is_plain_float or (found.is_int and found.width == integer_width)


def _bits(array: Type) -> int | None:
    return None if array.count is None else array.count * array.element.width


_ARRAY = shape("an array", lambda t: t.op == "OpTypeArray")
_NUMBERS = _ARRAY & shape("an array of 32-bit numbers or 16-bit floats", lambda t: _is_component(t.element, 32))
_SAME_BITS = Pattern("as many bits as its result type `{}`", lambda t, r: counts_agree(_bits(t), _bits(r)))
_SAME_ELEMENT = Pattern("the elements of its result type `{}`", lambda t, r: t.element is r.element)
_MATRIX = (
    KHR_MATRIX
    & shape("a matrix of scope `Subgroup`", lambda t: t.constant(SCOPE) in (SUBGROUP, None))
    & shape("an A, B or accumulator matrix", lambda t: t.constant(USE) in range(len(USE_NAMES)))
)

type_rule(CODE, "OpBitCastArrayQCOM", _NUMBERS, _NUMBERS & _SAME_BITS)


@rule(CODE, "OpExtractSubArrayQCOM")
def sub_array(cx: Context, inst: Instruction) -> None:
    check_types(cx, inst, _NUMBERS, (_ARRAY & _SAME_ELEMENT,))
    with Quirk.SUB_ARRAY_INDEX(cx, cx.type_of(inst.operands[1])):
        require(cx, inst.operands[1], INT32)


@rule(CODE, "OpCompositeConstructCoopMatQCOM")
def construct(cx: Context, inst: Instruction) -> None:
    (array,) = check_types(cx, inst, _MATRIX, (_ARRAY,))
    _check_line(cx, inst.result_type, cx.result_type, inst.operands[0], array)


@rule(CODE, "OpCompositeExtractCoopMatQCOM")
def extract(cx: Context, inst: Instruction) -> None:
    (matrix,) = check_types(cx, inst, _ARRAY, (_MATRIX,))
    _check_line(cx, inst.operands[0], matrix, inst.result_type, cx.result_type)


def _check_line(cx: Context, at_matrix: Operand, matrix: Type, at_array: Operand, array: Type) -> None:
    use, component, element = matrix.constant(USE) or 0, matrix.component, array.element
    integer_width = 32 if use == ACCUMULATOR else 8
    count = matrix.constant(ROWS if use == MATRIX_B else COLUMNS)
    if not _is_component(component, integer_width):
        wanted = f"{integer_width}-bit integers or 16- or 32-bit floats in a matrix with the use `{USE_NAMES[use]}`"
        cx.mismatch(at_matrix, wanted)
    elif use != ACCUMULATOR and not counts_agree(count, _LINE_BITS // component.width):
        sizes = f"{_LINE_BITS // component.width} {'rows' if use == MATRIX_B else 'columns'}"
        cx.mismatch(at_matrix, f"{sizes} ({_LINE_BITS} bits) in a matrix with the use `{USE_NAMES[use]}`")
    elif element is not component and not (element.is_unsigned and element.width == 32):
        cx.mismatch(at_array, f"an array of `{component}`, or of `u32` that pack them")
    elif count is not None and not counts_agree(array.count, length := count * component.width // element.width):
        builds_accumulator = use == ACCUMULATOR and at_matrix.index < at_array.index
        with Quirk.LINE_LENGTH(cx, builds_accumulator, array.count, count):
            cx.mismatch(at_array, f"an array of {length} `{element}` for a line of `{matrix}`")
