"""Cooperative matrices: their types, loads and stores, products, reductions and conversions."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.entry_points import entry_points, modes
from spirv_ls.model.types import Type, Unknown, counts_agree
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import Pattern, check_types, declared_by, expect, expect_result, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import cited, need_capability
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.shared.operands import (
    by_role,
    constant_value,
    function_type_of,
    refuse_value,
    require_roles,
    require_type,
)
from spirv_ls.rules.values.declarations import NUMBER
from spirv_ls.rules.values.operands import ACCUMULATOR, COLUMNS, MATRIX_A, MATRIX_B, ROWS, SCOPE, USE
from spirv_ls.rules.values.small_floats import BFLOAT16, FLOAT8
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import one_of, quote

CODE = "cooperative-matrix"

USE_NAMES = ("MatrixAKHR", "MatrixBKHR", "MatrixAccumulatorKHR")
WORKGROUP, SUBGROUP = 2, 3  # scopes
KHR_MATRIX = declared_by("OpTypeCooperativeMatrixKHR")
_NV_MATRIX = declared_by("OpTypeCooperativeMatrixNV")
_CAPABILITIES = {BFLOAT16: "BFloat16CooperativeMatrixKHR", **dict.fromkeys(FLOAT8, "Float8CooperativeMatrixEXT")}
_STORAGE = ("Workgroup", "StorageBuffer", "PhysicalStorageBuffer")
_PLAIN_LAYOUTS = (0, 1)
_BLOCKED_LAYOUTS = {4202: COLUMNS, 4203: ROWS}  # with the size that the stride multiplies
_SIZE_NAMES = {SCOPE: "scope", ROWS: "rows", COLUMNS: "columns"}

SHARED_POINTER = p.POINTER & shape(f"a pointer into {one_of(_STORAGE)}", lambda t: t.storage in _STORAGE)
_TO_NUMBERS = shape(
    "a pointer to a numeric scalar or vector",
    lambda t: t.is_untyped_pointer or (t.pointee.element if t.pointee.is_vector else t.pointee).is_number,
)


def _matrix_for(inst: Instruction) -> Pattern:
    return KHR_MATRIX if inst.op.name.endswith("KHR") else _NV_MATRIX


def _used_as(use: int) -> Pattern:
    return KHR_MATRIX & shape(f"a matrix with the use `{USE_NAMES[use]}`", lambda t: t.constant(USE) in (use, None))


def _sized_like_result(size: int, result_size: int) -> Pattern:
    """A matrix whose scope, rows or columns equal one of those of the result."""
    own, other = _SIZE_NAMES[size], _SIZE_NAMES[result_size]
    wanted = f"the same {own} as" if size == result_size else f"as many {own} as there are {other} in"
    wanted += " its result type `{}`"
    return Pattern(wanted, lambda t, r: counts_agree(t.constant(size), r.constant(result_size)))


_SAME_SCOPE, _SAME_ROWS, _SAME_COLUMNS = (_sized_like_result(size, size) for size in _SIZE_NAMES)


@rule("type-declaration", "OpTypeCooperativeMatrixKHR OpTypeCooperativeMatrixNV")
def matrix_type(cx: Context, inst: Instruction) -> None:
    component, scope, *sizes = inst.operands
    with suppress(Unknown):
        found = require_type(cx, inst, component, NUMBER, "its components")
        if capability := _CAPABILITIES.get(found.encoding or ""):
            need_capability(cx, component, f"a cooperative matrix of `{found}`", capability)
    for size in sizes:
        with suppress(Unknown):
            constant_value(cx, size)
    value = constant_value(cx, scope)
    if value == WORKGROUP:
        _check_workgroup_size(cx, scope)
    elif value not in (None, SUBGROUP):
        wanted, vuid = "the scope `Subgroup` (3) or `Workgroup` (2)", cited(cx, "StandaloneSpirv-Scope-12243")
        message = f"a cooperative matrix has {wanted}, but {quote(scope.text)} is {value}{vuid}"
        cx.error(scope, message, *cx.defined(scope))


def _check_workgroup_size(cx: Context, scope: Operand) -> None:
    """A matrix that a workgroup shares is laid out by the workgroup's size, so that must be known first."""
    for entry in entry_points(cx.facts):
        found = modes(cx.facts, entry.function)
        if found.keys().isdisjoint(("LocalSize", "LocalSizeId", "?")):
            message = f"a matrix of scope `Workgroup` needs `LocalSize` or `LocalSizeId` on {quote(entry.function)}"
            cx.fail(scope, message, entry.related)
        for size in (size for mode in found.get("LocalSizeId", ()) for size in mode.operands[2:]):
            definition = cx.facts.definition(size.text)
            if definition is not None and definition.position > cx.statement.position:
                message = f"a matrix of scope `Workgroup` must be declared after the workgroup size {quote(size.text)}"
                cx.fail(scope, message, Related(definition, 0, "the size is defined here"))


@rule(CODE, "OpCooperativeMatrixLengthKHR OpCooperativeMatrixLengthNV")
def length(cx: Context, inst: Instruction) -> None:
    with suppress(Unknown):
        expect_result(cx, inst, p.U32)
    require_type(cx, inst, inst.operands[0], _matrix_for(inst), "what it measures")


def moved_type(cx: Context, inst: Instruction, pattern: Pattern) -> Type:
    """The type of what a load gives or a store takes."""
    return expect_result(cx, inst, pattern) if inst.op.has_type else expect(cx, by_role(inst)["Object"], pattern)


@rule(CODE, "OpCooperativeMatrixLoadNV OpCooperativeMatrixStoreNV")
def load_or_store_nv(cx: Context, inst: Instruction) -> None:
    with suppress(Unknown):
        moved_type(cx, inst, _NV_MATRIX)
    require_roles(cx, inst, {"Pointer": SHARED_POINTER & declared_by("OpTypePointer") & _TO_NUMBERS, "Stride": p.INT})
    constant_value(cx, by_role(inst)["Column Major"], p.BOOL)


@rule(CODE, "OpCooperativeMatrixLoadKHR OpCooperativeMatrixStoreKHR")
def load_or_store(cx: Context, inst: Instruction) -> None:
    with suppress(Unknown):
        moved_type(cx, inst, KHR_MATRIX)
    require_roles(cx, inst, {"Pointer": p.POINTER & _TO_NUMBERS, "Stride": p.INT})
    operands = by_role(inst)
    if not cx.findings:
        with cx.under_vulkan("StandaloneSpirv-OpCooperativeMatrixLoadKHR-08973"):
            expect(cx, operands["Pointer"], SHARED_POINTER)
    layout, stride = constant_value(cx, operands["MemoryLayout"]), operands.get("Stride")
    if stride is None and layout in (*_PLAIN_LAYOUTS, *_BLOCKED_LAYOUTS):
        cx.error(operands["MemoryLayout"], f"with memory layout {layout}, `{inst.name}` needs a stride after it")
    elif stride is not None and layout in _BLOCKED_LAYOUTS and not cx.findings:
        _check_blocks(cx, inst, stride, _BLOCKED_LAYOUTS[layout])


def _check_blocks(cx: Context, inst: Instruction, stride: Operand, interleaved: int) -> None:
    """Arm's layouts store blocks of 4 rows of 16 bytes. The stride says how many are interleaved, in one direction."""
    count, matrix = constant_value(cx, stride), moved_type(cx, inst, KHR_MATRIX)
    if count not in (1, 2, 4, None):
        refuse_value(cx, stride, "with a blocked layout, the stride is 1, 2 or 4")
    elif count is not None and matrix.component.width:
        for size, block in ((ROWS, 4), (COLUMNS, max(1, 128 // matrix.component.width))):
            unit = block * (count if size == interleaved else 1)
            if (matrix.constant(size) or 0) % unit:
                needed = f"with this layout and stride, the {_SIZE_NAMES[size]} must be a multiple of {unit}"
                cx.fail(stride, f"{needed}, but the matrix is `{matrix}`")


@rule(CODE, "OpCooperativeMatrixMulAddKHR OpCooperativeMatrixMulAddNV")
def multiply_add(cx: Context, inst: Instruction) -> None:
    is_khr = inst.op.name.endswith("KHR")
    a, b, c = (_used_as(use) if is_khr else _NV_MATRIX for use in (MATRIX_A, MATRIX_B, ACCUMULATOR))
    patterns = (a & _SAME_ROWS, b & _SAME_COLUMNS, c & _SAME_ROWS & _SAME_COLUMNS)
    left, right, added = check_types(cx, inst, _matrix_for(inst), [own & _SAME_SCOPE for own in patterns])
    with Quirk.ACCUMULATOR_RESULT(cx):
        expect_result(cx, inst, c)
    # Where specialisation sets a size of the result, the operands must still agree with each other.
    for place, found, size, other, other_size in (
        (1, right, ROWS, left, COLUMNS),
        (1, right, SCOPE, left, SCOPE),
        (2, added, ROWS, left, ROWS),
        (2, added, COLUMNS, right, COLUMNS),
        (2, added, SCOPE, left, SCOPE),
        (2, added, SCOPE, right, SCOPE),
    ):
        if not counts_agree(found.constant(size), other.constant(other_size)):
            wanted = f"{other.constant(other_size)} for the {_SIZE_NAMES[size]} here"
            cx.mismatch(inst.operands[place], f"{wanted}, to match the {_SIZE_NAMES[other_size]} of `{other}`")


def _halves(size: int) -> Pattern:
    def test(found: Type, result: Type) -> bool:
        whole = found.constant(size)
        return whole is None or counts_agree(whole // 2, result.constant(size))

    return Pattern(f"twice the {_SIZE_NAMES[size]} of its result type `{{}}`", test)


# By the value of the Reduce mask: how the operand's rows and columns relate to the result's.
_REDUCTIONS = {1: _SAME_ROWS, 2: _SAME_COLUMNS, 3: p.ANY, 4: _halves(ROWS) & _halves(COLUMNS)}


@rule(CODE, "OpCooperativeMatrixReduceNV")
def reduce(cx: Context, inst: Instruction) -> None:
    _, mask, function = inst.operands
    if mask.number not in _REDUCTIONS:
        cx.fail(mask, "a reduction is `Row`, `Column`, `Row|Column`, or `2x2` alone")
    accumulator = _used_as(ACCUMULATOR)
    check_types(cx, inst, accumulator, (accumulator & p.SAME_COMPONENT & _SAME_SCOPE & _REDUCTIONS[mask.number],))
    found, component = function_type_of(cx, inst, function), cx.result_type.component
    if [operand.text for operand in found.operands] != [component.name] * 3:
        message = f"{quote(function.text)} must take two `{component}` values and return one"
        cx.error(function, message, *cx.defined(function))


@rule(CODE, "OpCooperativeMatrixPerElementOpNV")
def per_element(cx: Context, inst: Instruction) -> None:
    _, function, *extra = inst.operands
    check_types(cx, inst, KHR_MATRIX, (p.IDENTICAL,))
    found, component = function_type_of(cx, inst, function), cx.result_type.component
    returned, *parameters = (found.part(place) for place in range(len(found.operands)))
    takes_place = len(parameters) >= 3 and all(index.is_int and index.width == 32 for index in parameters[:2])
    if not takes_place or parameters[2] is not component or returned is not component:
        message = f"{quote(function.text)} must take a 32-bit row and column, then `{component}`, and return that"
        cx.fail(function, message, *cx.defined(function))
    if (wanted := len(parameters) - 3) != len(extra):
        message = f"{quote(function.text)} takes {wanted} more after the element, but is given {len(extra)}"
        cx.fail(function, message, *cx.defined(function))
    for operand, parameter in zip(extra, parameters[3:], strict=True):
        if cx.type_of(operand) is not cx.result_type or parameter is not component:  # a matrix is passed by element
            p.expect_type(cx, operand, parameter, f"{{}} to pass on to {quote(function.text)}")


_TRANSPOSED = _SAME_SCOPE & _sized_like_result(ROWS, COLUMNS) & _sized_like_result(COLUMNS, ROWS)
_OTHER_USE = Pattern(
    "a conversion between an accumulator and an A or B matrix for its result type `{}`",
    lambda t, r: None in (uses := (t.constant(USE), r.constant(USE))) or uses.count(ACCUMULATOR) == 1,
)
_SAME_SIZE = _SAME_SCOPE & _SAME_ROWS & _SAME_COLUMNS

p.type_rule(CODE, "OpCooperativeMatrixConvertNV", KHR_MATRIX, KHR_MATRIX & p.SAME_COMPONENT & _SAME_SIZE & _OTHER_USE)
p.type_rule(CODE, "OpCooperativeMatrixTransposeNV", _used_as(MATRIX_B), _used_as(ACCUMULATOR) & _TRANSPOSED)
