"""Offsets, strides and `Block`. One change can call for others, so each fix lays out the whole of a block."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from spirv_ls.analysis.context import has_option, vulkan_release
from spirv_ls.analysis.decorations import Decoration, decoration, lacks
from spirv_ls.analysis.layout import (
    ADDRESS_SPACE,
    ROW,
    Extent,
    Member,
    Packing,
    array_stride,
    bytes_given,
    extent,
    matrix_line,
    member_alignment,
    members,
    packing_for,
    round_up,
)
from spirv_ls.analysis.module import Module
from spirv_ls.analysis.types import Type, Unknown
from spirv_ls.ide.fixes.model import Fix, Trust, certain_if, decorate, replace_word
from spirv_ls.ide.insertion import Edit
from spirv_ls.rules.annotations.layout import laid_out_type
from spirv_ls.rules.annotations.layout_problems import next_offset, room
from spirv_ls.rules.annotations.layout_uses import BLOCK_DECORATIONS, uses, variable_uses
from spirv_ls.rules.interfaces.built_in_blocks import built_in_members
from spirv_ls.rules.shared.composites import without_array
from spirv_ls.rules.shared.variables import variable_named
from spirv_ls.settings import VALIDATOR_OPTIONS
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.statement import Finding, Statement
from spirv_ls.syntax.wording import plural, quote

_LAST_WITH_BUFFER_BLOCK = Version(1, 3)


def offsets_and_strides(module: Module, finding: Finding) -> Iterator[Fix]:
    place = finding.related[-1][:2] if finding.related else None
    use = next((use for use in uses(module.facts) if use.related[:2] == place), None)
    root = laid_out_type(module.facts, use) if use is not None else None
    if use is None or root is None:
        return
    with suppress(Unknown):
        plan = _plan(module, root, use.storage, not lacks(module.facts, root.name, "BufferBlock"), finding.statement)
        if len(plan.changes) == 1:
            yield Fix(plan.changes[0], plan.edits())
        elif plan.changes:
            changes = plural(len(plan.changes), "change")
            yield Fix(f"Lay out {quote(root.name)} as {plan.packing.base} ({changes})", plan.edits())


def block(module: Module, finding: Finding) -> Iterator[Fix]:
    """With the layout that a block then needs."""
    facts = module.facts
    name = finding.statement.result or ""
    if (struct := facts.type_named(name)) is not None:
        last = facts.opcode_of(finding.statement.words[-1])
        if finding.word != len(finding.statement.words) - 1 or last != "OpTypeRuntimeArray":
            return
        holders = (
            use
            for use in variable_uses(facts)
            if struct is use.type or (use.type.is_array and struct in use.type.parts)
        )
        name = next((use.statement.words[0] for use in holders), "")
    variable = variable_named(facts, name)
    if variable is None or variable.data is None:
        return
    with suppress(Unknown):
        struct, storage = without_array(variable.data), variable.storage
        if not struct.is_struct or not lacks(facts, struct.name, "Block"):
            return
        if storage not in BLOCK_DECORATIONS:
            if built_in_members(facts, struct):
                line = f"OpDecorate {struct.name} Block"
                yield Fix(f"Add {quote(line)}", decorate(module, [line]), Trust.CERTAIN)
            return
        if older := decoration(facts, struct.name, "BufferBlock"):
            if storage == "StorageBuffer" and older.applied_by is older.statement:
                edit = replace_word(module.source, older.statement, older.operand.index, "Block")
                yield Fix("Change `BufferBlock` to `Block`", [edit])
            return
        is_older = module.settings.version <= _LAST_WITH_BUFFER_BLOCK and not built_in_members(facts, struct)
        kinds = BLOCK_DECORATIONS[storage] if is_older else ("Block",)
        is_unsized = any(part.op == "OpTypeRuntimeArray" for part in struct.parts)
        for kind in kinds[is_unsized and storage == "Uniform" :]:
            plan = _plan(module, struct, storage, kind == "BufferBlock", None)
            line = f"OpDecorate {struct.name} {kind}"
            title = f"Add {quote(line)}" + " and lay it out" * bool(plan.changes)
            yield Fix(title, plan.edits(line), certain_if(len(kinds) == 1 and not plan.changes))


def pointer_stride(module: Module, finding: Finding) -> Iterator[Fix]:
    """That of an array of what it points to."""
    facts = module.facts
    pointer = facts.type_of(finding.statement.words[finding.word])
    if (
        pointer is None
        or not pointer.is_typed_pointer
        or not lacks(facts, pointer.name, "ArrayStride", "ArrayStrideIdEXT")
    ):
        return
    with suppress(Unknown):
        packing = packing_for(pointer.storage or "", False, 0, module.settings.options)
        alignment, size, is_open = extent(facts, pointer.pointee, packing)
        if size and not is_open and finding.related[:1] and finding.related[0].statement.result == pointer.name:
            stride = round_up(size, max(alignment, ROW if packing.base == "std140" else 1))
            line = f"OpDecorate {pointer.name} ArrayStride {stride}"
            yield Fix(f"Add {quote(line)}", decorate(module, [line]))


def _plan(module: Module, root: Type, storage: str, is_buffer_block: bool, blamed: Statement | None) -> _Plan:
    """With no target the rules assume every relaxation. A fix relies on one only to leave more values as they are."""
    release, settings = vulkan_release(module.facts) or 0, module.settings
    allowed = frozenset(option for option in VALIDATOR_OPTIONS if has_option(settings, option))
    packings = dict.fromkeys(packing_for(storage, is_buffer_block, release, o) for o in (settings.options, allowed))
    return min((_Plan(module, root, packing, blamed) for packing in packings), key=lambda plan: len(plan.replaced))


class _Plan:
    """Keeps each offset and stride that can stay. Raises Unknown if the rest cannot be worked out or written."""

    def __init__(self, module: Module, root: Type, packing: Packing, blamed: Statement | None) -> None:
        self.changes: list[str] = []
        self._module, self._facts, self.packing, self._blamed = module, module.facts, packing, blamed
        self._added: list[str] = []
        self.replaced: list[Edit] = []
        self._structs: dict[str, Extent] = {}
        self._strides: dict[str, int] = {}
        for struct in _structs_within(root):
            self._structs[struct.name] = self._struct(struct)
        self._extent(root, None)

    def edits(self, *first: str) -> list[Edit]:
        return decorate(self._module, [*first, *self._added]) + self.replaced

    def _struct(self, struct: Type) -> Extent:
        facts, packing = self._facts, self.packing
        listed = members(facts, struct.name)
        if len(listed) < len(struct.operands):
            raise Unknown
        extents = [self._extent(member.type, (struct, member)) for member in listed]
        free, size, is_open = 0, 0, False
        for member in self._in_order(listed, extents):
            own = extents[member.number]
            if is_open or own.size is None or (member.placed_by and member.offset is None):
                raise Unknown
            offset = member.offset
            if offset is None or not self._may_stay(member, own, offset, free):
                # A gap that the author left stays, but a member does not move up if there is room below.
                offset = round_up(max(free, (offset or 0) - own.alignment + 1), own.alignment)
                self._set(f"OpMemberDecorate {struct.name} {member.number} Offset", member.placed_by, offset)
            free, size, is_open = offset + room(member, own, packing), offset + own.size, own.is_open
        alignment = max([ROW if packing.base == "std140" else 1, *[own.alignment for own in extents]])
        return Extent(alignment, size, is_open)

    def _in_order(self, listed: tuple[Member, ...], extents: list[Extent]) -> list[Member]:
        """By offset. A new member goes after the one above it if there is room, and else last, to move no other."""
        placed = sorted((member for member in listed if member.offset is not None), key=lambda m: m.offset or 0)
        following = dict(zip([-1, *[member.number for member in placed]], placed, strict=False))
        keys: dict[int, tuple[bool, int]] = {}
        free, limit = 0, following[-1].offset if placed else None
        for member, own in zip(listed, extents, strict=True):
            start = round_up(free, own.alignment) if member.offset is None else member.offset
            free = start + room(member, own, self.packing)
            if member.offset is not None:
                limit = following[member.number].offset if member.number in following else None
            fits = member.offset is not None or (limit is not None and free <= limit)
            keys[member.number] = own.is_open, start if fits else ADDRESS_SPACE
        return sorted(listed, key=lambda member: keys[member.number])

    def _may_stay(self, member: Member, own: Extent, offset: int, free: int) -> bool:
        is_blamed = member.placed_by is not None and member.placed_by.statement is self._blamed
        if member.type.is_vector and self.packing.is_relaxed and not is_blamed:
            alignment = member_alignment(self._facts, member, self.packing)
            return offset == next_offset(max(offset, free), alignment, 0, own.size)
        return offset >= free and not offset % own.alignment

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
            inner = extent(self._facts, found, self.packing)
        for array in reversed(arrays):
            inner = self._array(array, inner)
        return inner

    def _array(self, array: Type, element: Extent) -> Extent:
        if element.size is None or element.is_open:
            raise Unknown
        alignment = round_up(element.alignment, ROW) if self.packing.base == "std140" else element.alignment
        if array.name not in self._strides:
            line, applied = f"OpDecorate {array.name} ArrayStride", array_stride(self._facts, array)
            self._strides[array.name] = self._stride(line, applied, alignment, element.size)
        count = array.count
        if count is None:
            return Extent(alignment, 0, is_open=True)
        return Extent(alignment, (count - 1) * self._strides[array.name] + element.size)

    def _matrix(self, matrix: Type, struct: Type, member: Member) -> Extent:
        facts, start = self._facts, f"OpMemberDecorate {struct.name} {member.number}"
        if lacks(facts, struct.name, "RowMajor", "ColMajor", member=member.number):
            self._add(f"{start} ColMajor")
        is_row_major = member.matrix is not None and member.matrix.is_row_major
        alignment, line, _ = matrix_line(matrix, self.packing, is_row_major)
        if line is None:
            raise Unknown
        applied = decoration(facts, struct.name, "MatrixStride", member.number)
        stride = self._stride(f"{start} MatrixStride", applied, alignment, line)
        if is_row_major:
            return Extent(alignment, ((matrix.element.count or 1) - 1) * stride + line)
        return Extent(alignment, (matrix.count or 1) * stride)

    def _stride(self, line: str, applied: Decoration | None, alignment: int, size: int) -> int:
        stride = bytes_given(self._facts, applied)
        if stride is None or stride % alignment or stride < max(size, 1):
            stride = round_up(max(size, 1), alignment)
            self._set(line, applied, stride)
        return stride

    def _set(self, line: str, applied: Decoration | None, value: int) -> None:
        if not 0 <= value < ADDRESS_SPACE:
            raise Unknown
        if applied is None:
            self._add(f"{line} {value}")
        elif applied.applied_by is not applied.statement or applied.parameters[0].is_id:
            raise Unknown  # others share the group or the constant
        else:
            word = applied.parameters[0].index
            self.replaced.append(replace_word(self._module.source, applied.statement, word, str(value)))
            self.changes.append(f"Change to {quote(f'{line} {value}')}")

    def _add(self, line: str) -> None:
        self._added.append(line)
        self.changes.append(f"Add {quote(line)}")


def _structs_within(root: Type) -> list[Type]:
    """Each after those that it holds."""
    waiting, seen = [root], {root}
    while waiting:
        fresh = set(waiting.pop().parts) - seen
        seen |= fresh
        waiting += fresh
    return sorted((found for found in seen if found.is_struct), key=lambda found: found.declaration.statement.position)
