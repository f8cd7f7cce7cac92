"""What is wrong with the offsets and strides of one struct or array."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from spirv_ls.model.composites import declared, innermost
from spirv_ls.model.decorations import Decoration, lacks
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.layout import (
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
    round_up,
)
from spirv_ls.model.types import Type
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import quote

_MISSING = "missing-layout"
_OFFSET = "layout-offset"
_STRIDE = "layout-stride"


class Problem(NamedTuple):
    code: str
    at: Related
    message: str
    related: tuple[Related, ...] = ()
    vuid: str = ""
    subject: str = ""  # the decoration whose value is wrong or missing, as a plan names it
    is_tolerated: bool = False  # by spirv-val, though not by the specification
    is_of_version: bool = False  # an older one allows it


class Placed(NamedTuple):
    """A struct or an array, with what its layout depends on from outside."""

    name: str
    start: int = 0  # how far into a 16-byte row it starts, where that matters
    holder: tuple[str, int] | None = None  # for an array of matrices: the struct, and its place among `members`


def problems_within(facts: Facts, name: str, packing: Packing, seen: set[tuple[Placed, Packing]]) -> Iterator[Problem]:
    """Those of a type and all its parts, but for the parts that have been `seen`."""
    waiting = [Placed(name)]
    while waiting:
        placed = waiting.pop()
        if (placed, packing) not in seen:
            seen.add((placed, packing))
            problems, inner = _inspect(facts, placed, packing)
            waiting += inner
            yield from problems


@query
def _inspect(facts: Facts, placed: Placed, packing: Packing) -> tuple[tuple[Problem, ...], tuple[Placed, ...]]:
    """Its own problems, and the structs and arrays that are directly in it."""
    found = facts.type_named(placed.name)
    if found is not None and found.is_struct:
        problems = (*_missing_from_members(facts, found), *_misplaced(facts, found, placed.start, packing))
        inner = [
            Placed(member.type.name, placed.start + (member.offset or 0), (found.name, at) if member.matrix else None)
            for at, member in enumerate(members(facts, found.name))
            if (member.type.is_struct or member.type.is_array) and not _is_specialized(member)
        ]
    elif found is not None and found.is_array and found.parts:
        problems = tuple(_wrong_array_stride(facts, found, placed, packing))
        applied = array_stride(facts, found)
        stride = bytes_given(facts, applied) if applied else 0
        if stride is None:
            return problems, ()
        # Where the length is not fixed, spirv-val looks at the first element alone.
        count = found.count or (1 if packing.is_lenient else ROW)
        steps = range(min(count, ROW) if found.element.is_struct or found.element.is_array else 0)
        inner = [Placed(found.element.name, placed.start + step * stride, placed.holder) for step in steps]
    else:
        return (), ()
    return problems, tuple(dict.fromkeys(_within_row(facts, each, packing) for each in inner))


def _is_specialized(member: Member) -> bool:
    """Whether its place is known only after specialisation, which is when spirv-val first looks inside it."""
    return member.placed_by is not None and member.offset is None


def _within_row(facts: Facts, placed: Placed, packing: Packing) -> Placed:
    """A start that is itself misaligned is reported, and should not make what is inside look wrong too."""
    found = facts.type_named(placed.name)
    matters = packing.is_relaxed and found is not None and not placed.start % extent(facts, found, packing).alignment
    return placed._replace(start=placed.start % ROW if matters else 0)


def _missing_from_members(facts: Facts, struct: Type) -> Iterator[Problem]:
    name, listed = struct.name, members(facts, struct.name)
    unplaced = {m.number for m in listed if lacks(facts, name, "Offset", "OffsetIdEXT", member=m.number)}
    if len(unplaced) == len(listed) > 1:
        yield Problem(_MISSING, declared(struct), f"each member of {quote(name)} needs an `Offset`")
        return
    for member in listed:
        missing = ["an `Offset`"] if member.number in unplaced else []
        if innermost(facts, member.type).is_matrix and not _is_specialized(member):
            if lacks(facts, name, "MatrixStride", member=member.number):
                missing.append("a `MatrixStride`")
            if lacks(facts, name, "RowMajor", "ColMajor", member=member.number):
                missing.append("`RowMajor` or `ColMajor`")
        if missing:
            at = Related(struct.declaration.statement, struct.operands[member.number].index, "")
            message = f"member {member.number} of {quote(name)} needs {', and '.join(missing)}"
            lacking = (
                {"an `Offset`": "Offset", "a `MatrixStride`": "MatrixStride"}.get(missing[0])
                if not missing[1:]
                else None
            )
            yield Problem(_MISSING, at, message, subject=_of_member(struct, member, lacking) if lacking else "")


def _of_member(struct: Type, member: Member, decoration: str) -> str:
    return f"OpMemberDecorate {struct.name} {member.number} {decoration}"


def _misplaced(facts: Facts, struct: Type, start: int, packing: Packing) -> Iterator[Problem]:
    """Members may be declared in any order. One that is misplaced is not held against the next."""
    placed = sorted((m for m in members(facts, struct.name) if m.offset is not None), key=lambda m: m.offset or 0)
    free, previous = 0, None
    for member in placed:
        assert member.offset is not None and member.placed_by is not None
        own, alignment = extent(facts, member.type, packing, member.matrix), member_alignment(facts, member, packing)
        offset, related = member.offset, [declared(struct)]
        if packing.is_lenient and offset + (own.size or 1) >= ADDRESS_SPACE:  # its sums wrap around
            return
        row_size = own.size if packing.is_relaxed and member.type.is_vector else None
        if offset % alignment:
            fault = f"but {packing} layout aligns `{member.type}` to {alignment} bytes"
        elif offset < free and previous is not None and previous.placed_by is not None:
            fault = f"but in {packing} layout member {previous.number} takes up bytes {previous.offset} to {free - 1}"
            related.append(previous.placed_by.at_value._replace(message=f"member {previous.number} is placed here"))
        elif _straddles(start + offset, row_size):
            inside = f" when the struct starts {start} bytes past one" if start else ""
            fault = f"where `{member.type}` crosses a {ROW}-byte boundary{inside}"
        else:
            fault = ""
        subject = f"member {member.number} of {quote(struct.name)}"
        if fault:
            message, wrong = f"{subject} is at offset {offset}, {fault}", _of_member(struct, member, "Offset")
            yield Problem(_OFFSET, member.placed_by.at_value, message, tuple(related), subject=wrong)
            previous = None
        else:
            free, previous = offset + room(member, own, packing), member
            if member.type.op == "OpTypeRuntimeArray" and member is not placed[-1]:
                message = f"{subject} is a runtime array, so it must lie after member {placed[-1].number}"
                vuid = "StandaloneSpirv-OpTypeRuntimeArray-04680"
                if member.number == len(struct.operands) - 1:  # else the struct's declaration is at fault
                    yield Problem(_OFFSET, member.placed_by.at_value, message, tuple(related), vuid)
        if member.matrix is not None and member.matrix.stride is not None:
            matrix, is_row_major = innermost(facts, member.type), member.matrix.is_row_major
            line = f"a {'row' if is_row_major else 'column'} of `{matrix}`"
            needed = matrix_line(matrix, packing, is_row_major)
            for problem in _wrong_stride(facts, member.matrix.stride, line, needed, packing, struct, matrix):
                yield problem._replace(subject=_of_member(struct, member, "MatrixStride"))


def _straddles(position: int, size: int | None) -> bool:
    """A vector that fits in a row stays within one, and a longer one starts one."""
    return size is not None and position % ROW > max(ROW - size, 0)


def room(member: Member, own: Extent, packing: Packing) -> int:
    """Only scalar layout lets a member use the padding that ends a struct, an array or a matrix."""
    # spirv-val overlooks that of a matrix, which only a row-major one has.
    is_padded = member.type.is_struct or member.type.is_array or (member.type.is_matrix and not packing.is_lenient)
    return round_up(own.size or 0, own.alignment if is_padded and packing.base != "scalar" else 1)


def _wrong_array_stride(facts: Facts, array: Type, placed: Placed, packing: Packing) -> Iterator[Problem]:
    matrix = members(facts, placed.holder[0])[placed.holder[1]].matrix if placed.holder else None
    needed = extent(facts, array.element, packing, matrix)
    needed = needed._replace(alignment=extent(facts, array, packing, matrix).alignment)
    subject = f"OpDecorate {array.name} ArrayStride"
    if applied := array_stride(facts, array):
        if packing.is_lenient and bytes_given(facts, applied) == ADDRESS_SPACE - 1:  # it takes this for "not yet known"
            return
        for problem in _wrong_stride(facts, applied, f"`{array.element}`", needed, packing, array):
            yield problem._replace(subject=subject)
    elif lacks(facts, array.name, "ArrayStride", "ArrayStrideIdEXT"):
        yield Problem(_MISSING, declared(array), f"{quote(array.name)} needs an `ArrayStride`", subject=subject)


def _wrong_stride(
    facts: Facts, applied: Decoration, element: str, needed: Extent, packing: Packing, *types: Type
) -> Iterator[Problem]:
    stride = bytes_given(facts, applied)
    if stride is None or (stride == 0 and applied.name == "ArrayStrideIdEXT"):  # that is wrong in any storage class
        return
    if stride % needed.alignment:
        fault = f"{packing} layout steps over {element} by a multiple of {needed.alignment}"
    elif stride < (needed.size or 1):
        fault = f"{element} takes up {needed.size or 'some'} bytes"
    else:
        return
    yield Problem(_STRIDE, applied.at_value, f"the stride is {stride}, but {fault}", tuple(map(declared, types)))
