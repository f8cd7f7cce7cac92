"""Where things lie in explicitly laid out memory: offsets, strides, sizes and alignments."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from spirv_ls.model.composites import innermost, member_numbers, part_of
from spirv_ls.model.decorations import Decoration, decoration, decorations
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.types import Type, Unknown
from spirv_ls.syntax.matcher import match

ROW = 16  # the bytes of a four-component vector, which std140 rounds up to
ADDRESS_SPACE = 1 << 32
# Most have a size that only the device knows.
HANDLES = ("OpTypeImage", "OpTypeSampler", "OpTypeSampledImage")


class MatrixLayout(NamedTuple):
    """The decorations of a struct member that is a matrix, or an array of matrices."""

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


class _Nest(NamedTuple):
    """Any number of arrays around a leaf type. A matrix leaf has no extent until a member says how it is laid out."""

    leaf: Type
    leaf_extent: Extent
    last_leaf: int | None  # the offset of the last leaf that is surely there
    has_leaves: bool  # false if the length of an array is not fixed
    strides: int  # the bitwise or of the arrays' strides, which an alignment divides only if it divides each


class Packing:
    """A set of layout rules. Answers are memoised for each instance, so keep one rather than making it anew."""

    # How many elements to check in an array whose length is not fixed. Their places within a row repeat after these.
    assumed_length = ROW

    def __init__(self, base: str, is_relaxed: bool = False, specialised: Mapping[str, int] | None = None) -> None:
        """`specialised` comes from `Constants.specialised`. Without it, what specialisation can change is unknown."""
        self.base = base  # "std140", "std430" or "scalar"
        self.is_relaxed = is_relaxed  # a vector member needs only the alignment of its components
        self.least_alignment = ROW if base == "std140" else 1  # of an array, a struct or a matrix
        self._specialised = specialised or {}

    def __str__(self) -> str:
        return f"relaxed {self.base}" if self.is_relaxed else self.base

    def bytes_given(self, facts: Facts, applied: Decoration | None) -> int | None:
        """The value of an offset or a stride."""
        if applied is None:
            return None
        given = applied.parameters[0]
        value = self._specialised.get(given.text, facts.integer_named(given)) if given.is_id else given.number
        return None if value is None else value % ADDRESS_SPACE

    def length(self, found: Type) -> int | None:
        """That of an array or a vector."""
        return self._specialised.get(found.operands[-1].text, found.count)

    def members(self, facts: Facts, struct: str) -> tuple[Member, ...]:
        """Those whose types are sound."""
        return _members(facts, struct, self)

    def placed_members(self, facts: Facts, struct: str) -> list[Member]:
        """Those whose offsets are known, lowest first."""
        placed = (member for member in self.members(facts, struct) if member.offset is not None)
        return sorted(placed, key=lambda member: member.offset or 0)

    def extent(self, facts: Facts, found: Type, matrix: MatrixLayout | None = None) -> Extent:
        """Its alignment is the one that it needs as an element: `member_alignment` may ask for less."""
        nest = facts.fold(self._nest, found)
        alignment, size, is_open = self._matrix(facts, nest.leaf, matrix) if nest.leaf.is_matrix else nest.leaf_extent
        if found.is_array:
            alignment = round_up(alignment, self.least_alignment)
        if size is None or nest.last_leaf is None or nest.strides % alignment:
            return Extent(alignment, None)
        size = nest.last_leaf + (size if nest.has_leaves else 0)
        return Extent(alignment, size if size < ADDRESS_SPACE else None, is_open or not nest.has_leaves)

    def member_alignment(self, facts: Facts, member: Member) -> int:
        component = part_of(member.type, 0) if self.is_relaxed and member.type.is_vector else None
        return self.extent(facts, component or member.type, member.matrix).alignment

    def struct_alignment(self, facts: Facts, struct: Type) -> int:
        extents = (self.extent(facts, member.type, member.matrix) for member in self.members(facts, struct.name))
        return max([self.least_alignment, *(each.alignment for each in extents)])

    def room(self, member: Member, own: Extent) -> int:
        """The bytes before the next member may start. Only scalar layout lets it use a composite's trailing padding."""
        is_padded = member.type.is_struct or member.type.is_array or member.type.is_matrix
        return round_up(own.size or 0, own.alignment if is_padded and self.base != "scalar" else 1)

    def accepts_stride(self, facts: Facts, applied: Decoration | None, element: Extent) -> bool:
        stride = self.bytes_given(facts, applied)
        return stride is not None and not stride % element.alignment and stride >= (element.size or 1)

    def least_stride(self, element: Extent) -> int:
        return round_up(element.size or 1, round_up(element.alignment, self.least_alignment))

    def matrix_line(self, matrix: Type, is_row_major: bool) -> Extent:
        """A column, or a row if it is row-major: what `MatrixStride` steps over."""
        try:
            line = self._vector(matrix.component, matrix.count if is_row_major else matrix.element.count)
        except Unknown:
            return Extent(1, None)
        return Extent(round_up(line.alignment, self.least_alignment), line.size)

    def matrix_extent(self, matrix: Type, is_row_major: bool, stride: int | None) -> Extent:
        alignment, line, _ = self.matrix_line(matrix, is_row_major)
        if line is None or stride is None:
            return Extent(alignment, None)
        if is_row_major:
            return Extent(alignment, ((matrix.element.count or 1) - 1) * stride + line)
        return Extent(alignment, (matrix.count or 1) * stride)

    def _matrix(self, facts: Facts, matrix: Type, given: MatrixLayout | None) -> Extent:
        if given is None:
            return Extent(min(self.matrix_line(matrix, by_rows).alignment for by_rows in (False, True)), None)
        is_valid = self.accepts_stride(facts, given.stride, self.matrix_line(matrix, given.is_row_major))
        return self.matrix_extent(matrix, given.is_row_major, given.stride.value if given.stride and is_valid else None)

    def _vector(self, component: Type, count: int | None) -> Extent:
        size = component.width // 8
        if not size or not count:
            return Extent(size or 1, None)
        return Extent(size if self.base == "scalar" else size * (count if count < 3 else 4), size * count)

    def _nest(self, facts: Facts, found: Type, parts: list[_Nest]) -> _Nest:
        if not found.is_array or not parts:
            return _Nest(found, self._leaf(facts, found), 0, True, 0)
        inner, count = parts[0], self.length(found)
        stride = self.bytes_given(facts, array_stride(facts, found)) or 0
        inner = inner._replace(strides=inner.strides | stride)
        if count is None or count < 1:
            return inner._replace(last_leaf=0, has_leaves=False)
        is_known = stride and inner.last_leaf is not None
        return inner._replace(last_leaf=(count - 1) * stride + (inner.last_leaf or 0) if is_known else None)

    def _leaf(self, facts: Facts, found: Type) -> Extent:
        if found.is_struct:
            return self._struct(facts, found)
        if found.is_vector and found.parts:
            return self._vector(found.element, self.length(found))
        if found.is_pointer:
            size = 8 if found.storage == "PhysicalStorageBuffer" else 0
        else:
            size = (_handle_width(facts) if found.op in HANDLES else found.width) // 8
        if not size and (descriptor := facts.settings.descriptor_layout(found.op)):
            return Extent(alignment=descriptor[1], size=descriptor[0])
        return Extent(size or 1, size or None)

    def _struct(self, facts: Facts, struct: Type) -> Extent:
        listed, size, is_open = self.members(facts, struct.name), 0, False
        is_known = len(listed) == len(struct.operands)
        for member in listed:
            own = self.extent(facts, member.type, member.matrix)
            is_open |= own.is_open
            if member.offset is None or own.size is None or member.offset % self.member_alignment(facts, member):
                is_known = False
            else:
                size = max(size, member.offset + own.size)
        return Extent(self.struct_alignment(facts, struct), size if is_known else None, is_open)


# Sizes follow from the decorations, and this accepts the most of them.
SCALAR = Packing("scalar")
_kept = cache(Packing)


def packing_for(storage: str, is_buffer_block: bool, vulkan_release: int, options: frozenset[str]) -> Packing:
    if ("workgroup-scalar-block-layout" if storage == "Workgroup" else "scalar-block-layout") in options:
        return SCALAR
    is_std140 = storage == "Uniform" and not is_buffer_block and "uniform-buffer-standard-layout" not in options
    return _kept("std140" if is_std140 else "std430", vulkan_release > 0 or "relax-block-layout" in options)


def round_up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple


def array_stride(facts: Facts, array: Type) -> Decoration | None:
    return decoration(facts, array.name, "ArrayStride") or decoration(facts, array.name, "ArrayStrideIdEXT")


@query
def _members(facts: Facts, name: str, packing: Packing) -> tuple[Member, ...]:
    struct, found = facts.type_named(name), []
    for number in member_numbers(struct):
        if struct is not None and (member := part_of(struct, number)):
            present = {key: each[0] for key, each in decorations(facts, name, number).items() if each}
            placed_by, matrix = present.get("Offset") or present.get("OffsetIdEXT"), None
            if innermost(facts, member).is_matrix and ("RowMajor" in present) != ("ColMajor" in present):
                matrix = MatrixLayout("RowMajor" in present, present.get("MatrixStride"))
            found.append(Member(number, member, placed_by, packing.bytes_given(facts, placed_by), matrix))
    return tuple(found)


@query
def _handle_width(facts: Facts) -> int:
    """Bindless textures make images and samplers into numbers of a declared width."""
    found = (match(statement, facts) for statement in facts.statements("OpSamplerImageAddressingModeNV"))
    return next((inst.written[0].number for inst in found if inst.complete), 0)
