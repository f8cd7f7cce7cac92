"""The offsets and strides that would put a block right. Messages advise these, and fixes write them."""

from contextlib import suppress
from typing import NamedTuple

from spirv_ls.model.decorations import Decoration, decoration, lacks
from spirv_ls.model.environment import options_in_force, vulkan_release
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.layout import ADDRESS_SPACE, ROW, Extent, Member, Packing, array_stride, packing_for, round_up
from spirv_ls.model.layout_problems import problems_within
from spirv_ls.model.types import Type, Unknown


class Change(NamedTuple):
    subject: str  # the decoration without its last word, such as "OpDecorate %array ArrayStride"
    value: int | str
    replaces: Decoration | None = None

    def __str__(self) -> str:
        return f"{self.subject} {self.value}"


class Plan(NamedTuple):
    packing: Packing
    changes: tuple[Change, ...]
    is_complete: bool  # false if it stops at a size that is not known


@query
def plan_for(facts: Facts, name: str, storage: str, as_buffer_block: bool = False) -> Plan:
    """With `as_buffer_block`, the type is taken for a `BufferBlock` though it is not yet decorated so."""
    is_buffer_block = as_buffer_block or not lacks(facts, name, "BufferBlock")
    planner, root = _Planner(facts, _packing(facts, name, storage, is_buffer_block)), facts.type_named(name)
    if root is not None:
        with suppress(Unknown):
            planner.lay_out(root)
            return Plan(planner.packing, tuple(planner.changes), is_complete=True)
    return Plan(planner.packing, tuple(planner.changes), is_complete=False)


def _packing(facts: Facts, name: str, storage: str, is_buffer_block: bool) -> Packing:
    """With no target, every device feature is assumed. A plan relies on one only if the block already does."""
    release, given = vulkan_release(facts) or 0, facts.settings.options
    assumed = options_in_force(facts.settings)
    choices = (given, given | (assumed & {"uniform-buffer-standard-layout"}), assumed)
    *stricter, loosest = dict.fromkeys(packing_for(storage, is_buffer_block, release, each) for each in choices)

    def faults(packing: Packing) -> set[object]:
        return {problem.at for problem in problems_within(facts, name, packing, set())}

    return next((packing for packing in stricter if faults(packing) <= faults(loosest)), loosest)


class _Planner:
    """Keeps each offset and stride that can stay. A new value never relies on relaxed layout."""

    def __init__(self, facts: Facts, packing: Packing) -> None:
        self.changes: list[Change] = []
        self.packing = packing
        self._facts = facts
        self._structs: dict[str, Extent] = {}
        self._strides: dict[str, int] = {}

    def lay_out(self, root: Type) -> None:
        for struct in _structs_within(root):
            self._structs[struct.name] = self._struct(struct, struct is root)
        self._extent(root, None)

    def _struct(self, struct: Type, is_root: bool) -> Extent:
        facts, packing = self._facts, self.packing
        listed = packing.members(facts, struct.name)
        if len(listed) < len(struct.operands):
            raise Unknown
        extents = [self._extent(member.type, (struct, member)) for member in listed]
        alignment = max([packing.least_alignment, *[own.alignment for own in extents]])
        # An inner struct may come to start at any multiple of its alignment.
        boundary = ROW if is_root else min(alignment, ROW)
        free, size, is_open = 0, 0, False
        for member in self._in_order(struct, extents):
            own = extents[member.number]
            if is_open or own.size is None or (member.placed_by and member.offset is None):
                raise Unknown
            offset = member.offset
            if offset is None or offset < free or not self._is_aligned(member, own, offset, boundary):
                # A misaligned offset is rounded down if there is room, so a gap that the author left stays.
                offset = round_up(max(free, (offset or 0) - own.alignment + 1), own.alignment)
                self._set(f"OpMemberDecorate {struct.name} {member.number} Offset", member.placed_by, offset)
            free, size, is_open = offset + packing.room(member, own), offset + own.size, own.is_open
        return Extent(alignment, size, is_open)

    def _in_order(self, struct: Type, extents: list[Extent]) -> list[Member]:
        """By offset. A member with none follows the one declared before it if it fits there, and else goes last."""
        listed = self.packing.members(self._facts, struct.name)
        placed = self.packing.placed_members(self._facts, struct.name)
        following = dict(zip([-1, *[member.number for member in placed]], placed, strict=False))
        keys: dict[int, tuple[bool, int]] = {}
        free, limit = 0, following[-1].offset if placed else None
        for member, own in zip(listed, extents, strict=True):
            start = round_up(free, own.alignment) if member.offset is None else member.offset
            free = start + self.packing.room(member, own)
            if member.offset is not None:
                limit = following[member.number].offset if member.number in following else None
            fits = member.offset is not None or (limit is not None and free <= limit)
            keys[member.number] = own.is_open, start if fits else ADDRESS_SPACE
        return sorted(listed, key=lambda member: keys[member.number])

    def _is_aligned(self, member: Member, own: Extent, offset: int, boundary: int) -> bool:
        stays_within = offset % boundary + (own.size or 0) <= boundary
        is_relaxed = self.packing.is_relaxed and member.type.is_vector and stays_within
        return not offset % (self.packing.member_alignment(self._facts, member) if is_relaxed else own.alignment)

    def _extent(self, found: Type, holder: tuple[Type, Member] | None) -> Extent:
        arrays = []
        while found.is_array:
            arrays.append(found)
            found = found.element
        if found.is_struct:
            inner = self._structs[found.name]
        elif found.is_matrix and holder is not None:
            inner = self._matrix(found, *holder)
        else:
            inner = self.packing.extent(self._facts, found)
        for array in reversed(arrays):
            inner = self._array(array, inner)
        return inner

    def _array(self, array: Type, element: Extent) -> Extent:
        if element.size is None or element.is_open:
            raise Unknown
        alignment = round_up(element.alignment, self.packing.least_alignment)
        if array.name not in self._strides:
            subject, applied = f"OpDecorate {array.name} ArrayStride", array_stride(self._facts, array)
            self._strides[array.name] = self._stride(subject, applied, Extent(alignment, element.size))
        count = self.packing.length(array)
        if count is None:
            return Extent(alignment, 0, is_open=True)
        return Extent(alignment, (count - 1) * self._strides[array.name] + element.size)

    def _matrix(self, matrix: Type, struct: Type, member: Member) -> Extent:
        facts, start = self._facts, f"OpMemberDecorate {struct.name} {member.number}"
        if lacks(facts, struct.name, "RowMajor", "ColMajor", member=member.number):
            self.changes.append(Change(start, "ColMajor"))
        is_row_major = member.matrix is not None and member.matrix.is_row_major
        line = self.packing.matrix_line(matrix, is_row_major)
        if line.size is None:
            raise Unknown
        applied = decoration(facts, struct.name, "MatrixStride", member.number)
        return self.packing.matrix_extent(matrix, is_row_major, self._stride(f"{start} MatrixStride", applied, line))

    def _stride(self, subject: str, applied: Decoration | None, element: Extent) -> int:
        stride = self.packing.bytes_given(self._facts, applied)
        if stride is None or not self.packing.accepts_stride(self._facts, applied, element):
            stride = self.packing.least_stride(element)
            self._set(subject, applied, stride)
        return stride

    def _set(self, subject: str, applied: Decoration | None, value: int) -> None:
        if not 0 <= value < ADDRESS_SPACE:
            raise Unknown
        self.changes.append(Change(subject, value, applied))


def _structs_within(root: Type) -> list[Type]:
    """Each after those that it holds."""
    waiting, seen = [root], {root}
    while waiting:
        fresh = set(waiting.pop().parts) - seen
        seen |= fresh
        waiting += fresh
    return sorted((found for found in seen if found.is_struct), key=lambda found: found.declaration.statement.position)
