"""Where things lie in explicitly laid out memory: offsets, strides, sizes and alignments."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Final, NamedTuple

from spirv_ls.model.composites import innermost
from spirv_ls.model.decorations import Decoration, decoration, decorations
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.types import Type, Unknown
from spirv_ls.syntax.matcher import match

ROW: Final = 16  # the bytes of a four-component vector, which std140 rounds up to

# Most have a size that only the device knows.
HANDLES: Final = ("OpTypeImage", "OpTypeSampler", "OpTypeSampledImage")
ADDRESS_SPACE: Final = 1 << 32


class Packing(NamedTuple):
    """A set of layout rules."""

    base: str  # "std140", "std430" or "scalar"
    is_relaxed: bool = False  # a vector member needs only the alignment of its components
    # As spirv-val has it: a relaxed vector lowers the alignment of its struct too, and an empty struct has none.
    is_lenient: bool = False

    def __str__(self) -> str:
        return f"relaxed {self.base}" if self.is_relaxed else self.base


class MatrixLayout(NamedTuple):
    """What a struct member says of the matrix that it is, or is an array of."""

    is_row_major: bool
    stride: Decoration | None


class Extent(NamedTuple):
    alignment: int
    size: int | None  # without trailing padding; None if the device sets it, or a decoration is missing or wrong
    is_open: bool = False  # an array whose length is not fixed adds to the size


class Member(NamedTuple):
    number: int
    type: Type
    placed_by: Decoration | None  # its Offset or OffsetIdEXT
    offset: int | None
    matrix: MatrixLayout | None


class _Shape(NamedTuple):
    """What a type settles by itself. The layout of a matrix is left to the member that holds it."""

    leaf: Type  # the type inside any arrays
    leaf_extent: Extent
    last_leaf: int | None  # the offset of the last of those that are surely there
    has_leaves: bool  # false if the length of an array is not fixed
    strides: int  # the bitwise or of the arrays' strides, which an alignment divides only if it divides each


def packing_for(storage: str, is_buffer_block: bool, vulkan_release: int, options: frozenset[str]) -> Packing:
    if ("workgroup-scalar-block-layout" if storage == "Workgroup" else "scalar-block-layout") in options:
        return Packing("scalar")
    is_std140 = storage == "Uniform" and not is_buffer_block and "uniform-buffer-standard-layout" not in options
    return Packing("std140" if is_std140 else "std430", vulkan_release > 0 or "relax-block-layout" in options)


def round_up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple


def bytes_given(facts: Facts, applied: Decoration | None) -> int | None:
    """The value of an offset or a stride, unless specialisation can change it."""
    if applied is None:
        return None
    value = facts.integer_named(applied.parameters[0].text) if applied.parameters[0].is_id else applied.value
    return None if value is None else value % ADDRESS_SPACE


def array_stride(facts: Facts, array: Type) -> Decoration | None:
    return decoration(facts, array.name, "ArrayStride") or decoration(facts, array.name, "ArrayStrideIdEXT")


@query
def members(facts: Facts, name: str) -> tuple[Member, ...]:
    """Those of a struct whose types are sound."""
    struct, found = facts.type_named(name), []
    for number in range(len(struct.operands) if struct is not None else 0):
        assert struct is not None
        try:
            member = struct.part(number)
        except Unknown:
            continue
        present = {key: each[0] for key, each in decorations(facts, name, number).items() if each}
        placed_by = present.get("Offset") or present.get("OffsetIdEXT")
        matrix = None
        if innermost(facts, member).is_matrix and ("RowMajor" in present) != ("ColMajor" in present):
            matrix = MatrixLayout("RowMajor" in present, present.get("MatrixStride"))
        found.append(Member(number, member, placed_by, bytes_given(facts, placed_by), matrix))
    return tuple(found)


def extent(facts: Facts, found: Type, packing: Packing, matrix: MatrixLayout | None = None) -> Extent:
    """Its alignment is the one that it needs as an element: `member_alignment` may ask for less."""
    shape = facts.fold(_shape_under(packing), found)
    alignment, size, is_open = (
        _matrix_extent(shape.leaf, packing, matrix) if shape.leaf.is_matrix else shape.leaf_extent
    )
    if found.is_array and packing.base == "std140":
        alignment = round_up(alignment, ROW)
    if size is None or shape.last_leaf is None or shape.strides % alignment:
        return Extent(alignment, None)
    size = shape.last_leaf + (size if shape.has_leaves else 0)
    return Extent(alignment, size if size < ADDRESS_SPACE else None, is_open or not shape.has_leaves)


def member_alignment(facts: Facts, member: Member, packing: Packing) -> int:
    aligned_as = member.type.parts if packing.is_relaxed and member.type.is_vector else None
    return extent(facts, aligned_as[0] if aligned_as else member.type, packing, member.matrix).alignment


def matrix_line(found: Type, packing: Packing, is_row_major: bool) -> Extent:
    """A column, or a row if it is row-major: what `MatrixStride` steps over."""
    try:
        line = _vector_extent(found.component, found.count if is_row_major else found.element.count, packing)
    except Unknown:
        return Extent(1, None)
    return Extent(round_up(line.alignment, ROW), line.size) if packing.base == "std140" else line


def _matrix_extent(found: Type, packing: Packing, matrix: MatrixLayout | None) -> Extent:
    if matrix is None:
        return Extent(min(matrix_line(found, packing, by_rows).alignment for by_rows in (False, True)), None)
    alignment, line, _ = matrix_line(found, packing, matrix.is_row_major)
    stride = matrix.stride.value if matrix.stride is not None else None
    if line is None or stride is None or stride % alignment or stride < line:
        return Extent(alignment, None)
    if matrix.is_row_major:
        return Extent(alignment, ((found.element.count or 1) - 1) * stride + line)
    return Extent(alignment, (found.count or 1) * stride)


def _vector_extent(component: Type, count: int | None, packing: Packing) -> Extent:
    size = component.width // 8
    if not size or not count:
        return Extent(size or 1, None)
    return Extent(size if packing.base == "scalar" else size * (count if count < 3 else 4), size * count)


@cache
def _shape_under(packing: Packing) -> Callable[[Facts, Type, list[_Shape]], _Shape]:
    def shape(facts: Facts, found: Type, parts: list[_Shape]) -> _Shape:
        if not found.is_array or not parts:
            return _Shape(found, _leaf_extent(facts, found, packing), 0, True, 0)
        inner, count = parts[0], found.count
        stride = bytes_given(facts, array_stride(facts, found)) or 0
        inner = inner._replace(strides=inner.strides | stride)
        if count is None or count < 1:
            return inner._replace(last_leaf=0, has_leaves=False)
        is_known = stride and inner.last_leaf is not None
        return inner._replace(last_leaf=(count - 1) * stride + (inner.last_leaf or 0) if is_known else None)

    return shape


def _leaf_extent(facts: Facts, found: Type, packing: Packing) -> Extent:
    if found.is_struct:
        return _struct_extent(facts, found, packing)
    if found.is_vector and found.parts:
        return _vector_extent(found.element, found.count, packing)
    if found.is_pointer:
        size = 8 if found.storage == "PhysicalStorageBuffer" else 0
    else:
        size = (_handle_width(facts) if found.op in HANDLES else found.width) // 8
    if not size and (descriptor := facts.settings.descriptor_layout(found.op)):
        return Extent(alignment=descriptor[1], size=descriptor[0])
    return Extent(size or 1, size or None)


def _struct_extent(facts: Facts, struct: Type, packing: Packing) -> Extent:
    if packing.is_lenient and not struct.operands:
        return Extent(1, 0)
    alignment, size, is_open = ROW if packing.base == "std140" else 1, 0, False
    is_known = len(members(facts, struct.name)) == len(struct.operands)
    for member in members(facts, struct.name):
        inner, needed = extent(facts, member.type, packing, member.matrix), member_alignment(facts, member, packing)
        alignment, is_open = max(alignment, needed if packing.is_lenient else inner.alignment), is_open or inner.is_open
        if member.offset is None or inner.size is None or member.offset % needed:
            is_known = False
        else:
            size = max(size, member.offset + inner.size)
    return Extent(alignment, size if is_known else None, is_open)


@query
def _handle_width(facts: Facts) -> int:
    """Bindless textures make images and samplers into numbers of a declared width."""
    found = (match(statement, facts) for statement in facts.statements("OpSamplerImageAddressingModeNV"))
    return next((inst.written[0].number for inst in found if inst.complete), 0)
