"""Where the offsets and strides of a type break a set of layout rules."""

from collections.abc import Iterator
from typing import NamedTuple

from spirv_ls.model.composites import declared, innermost, is_runtime_array
from spirv_ls.model.decorations import Decoration, lacks
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.layout import ROW, Extent, Member, Packing, array_stride
from spirv_ls.model.types import Type
from spirv_ls.syntax.statement import Related, Remedy
from spirv_ls.syntax.wording import quote

_MISSING = "missing-layout"
_OFFSET = "layout-offset"
_STRIDE = "layout-stride"
_RUNTIME_ARRAY = "StandaloneSpirv-OpTypeRuntimeArray-04680"


class Problem(NamedTuple):
    code: str
    at: Related
    message: str
    related: tuple[Related, ...] = ()
    vuid: str = ""
    subject: str = ""  # the decoration whose value is wrong or missing, as `Change.subject` names it
    remedy: Remedy | None = None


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
        problems = (*_missing_from_members(facts, found, packing), *_misplaced(facts, found, placed.start, packing))
        inner = [
            Placed(member.type.name, placed.start + (member.offset or 0), (found.name, at) if member.matrix else None)
            for at, member in enumerate(packing.members(facts, found.name))
            if (member.type.is_struct or member.type.is_array) and not _is_specialized(member)
        ]
    elif found is not None and found.is_array and found.parts:
        problems = tuple(_wrong_array_stride(facts, found, placed, packing))
        applied = array_stride(facts, found)
        stride = packing.bytes_given(facts, applied) if applied else 0
        if stride is None:
            return problems, ()
        count = packing.length(found) or packing.assumed_length
        steps = range(min(count, ROW) if found.element.is_struct or found.element.is_array else 0)
        inner = [Placed(found.element.name, placed.start + step * stride, placed.holder) for step in steps]
    else:
        return (), ()
    return problems, tuple(dict.fromkeys(_within_row(facts, each, packing) for each in inner))


def _is_specialized(member: Member) -> bool:
    """Whether its offset is known only after specialisation. Until then, what is inside it is not checked."""
    return member.placed_by is not None and member.offset is None


def _within_row(facts: Facts, placed: Placed, packing: Packing) -> Placed:
    """Only relaxed layout depends on the start. A misaligned one is reported, and is not held against the parts."""
    found = facts.type_named(placed.name)
    matters = packing.is_relaxed and found is not None and not placed.start % packing.extent(facts, found).alignment
    return placed._replace(start=placed.start % ROW if matters else 0)


def _missing_from_members(facts: Facts, struct: Type, packing: Packing) -> Iterator[Problem]:
    name, listed = struct.name, packing.members(facts, struct.name)
    unplaced = {m.number for m in listed if lacks(facts, name, "Offset", "OffsetIdEXT", member=m.number)}
    if len(unplaced) == len(listed) > 1:
        yield Problem(_MISSING, declared(struct), f"each member of {quote(name)} needs an `Offset`")
        return
    for member in listed:
        missing = {"Offset": "an `Offset`"} if member.number in unplaced else {}
        if innermost(facts, member.type).is_matrix and not _is_specialized(member):
            if lacks(facts, name, "MatrixStride", member=member.number):
                missing["MatrixStride"] = "a `MatrixStride`"
            if lacks(facts, name, "RowMajor", "ColMajor", member=member.number):
                missing["ColMajor"] = "`RowMajor` or `ColMajor`"
        if missing:
            at = Related(struct.declaration.statement, struct.operands[member.number].index, "")
            message = f"member {member.number} of {quote(name)} needs {', and '.join(missing.values())}"
            subject = "" if len(missing) > 1 else _of_member(struct, member, *missing)
            yield Problem(_MISSING, at, message, subject=subject)


def _of_member(struct: Type, member: Member, decoration: str) -> str:
    return f"OpMemberDecorate {struct.name} {member.number} {decoration}"


def _misplaced(facts: Facts, struct: Type, start: int, packing: Packing) -> Iterator[Problem]:
    """Members may be declared in any order. One that is misplaced is not held against the next."""
    free, previous = 0, None
    for member in packing.placed_members(facts, struct.name):
        assert member.offset is not None and member.placed_by is not None
        own, alignment = packing.extent(facts, member.type, member.matrix), packing.member_alignment(facts, member)
        offset, related = member.offset, [declared(struct)]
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
            free, previous = offset + packing.room(member, own), member
            # A runtime array that is not the last member to be declared is reported at the struct's declaration.
            if is_runtime_array(member.type) and member.number == len(struct.operands) - 1:
                _, last = max((other.offset or 0, other.number) for other in packing.members(facts, struct.name))
                if last != member.number:
                    message = f"{subject} is a runtime array, so it must lie after member {last}"
                    yield Problem(_OFFSET, member.placed_by.at_value, message, tuple(related), _RUNTIME_ARRAY)
        if member.matrix is not None and member.matrix.stride is not None:
            matrix, is_row_major = innermost(facts, member.type), member.matrix.is_row_major
            line = f"a {'row' if is_row_major else 'column'} of `{matrix}`"
            needed, wrong = packing.matrix_line(matrix, is_row_major), _of_member(struct, member, "MatrixStride")
            yield from _wrong_stride(facts, member.matrix.stride, line, needed, packing, wrong, struct, matrix)


def _straddles(position: int, size: int | None) -> bool:
    """A vector that fits in a row stays within one, and a longer one starts one."""
    return size is not None and position % ROW > max(ROW - size, 0)


def _wrong_array_stride(facts: Facts, array: Type, placed: Placed, packing: Packing) -> Iterator[Problem]:
    matrix = packing.members(facts, placed.holder[0])[placed.holder[1]].matrix if placed.holder else None
    needed = packing.extent(facts, array.element, matrix)
    needed = needed._replace(alignment=packing.extent(facts, array, matrix).alignment)
    subject = f"OpDecorate {array.name} ArrayStride"
    if applied := array_stride(facts, array):
        yield from _wrong_stride(facts, applied, f"`{array.element}`", needed, packing, subject, array)
    elif lacks(facts, array.name, "ArrayStride", "ArrayStrideIdEXT"):
        yield Problem(_MISSING, declared(array), f"{quote(array.name)} needs an `ArrayStride`", subject=subject)


def _wrong_stride(
    facts: Facts, applied: Decoration, element: str, needed: Extent, packing: Packing, subject: str, *types: Type
) -> Iterator[Problem]:
    stride = packing.bytes_given(facts, applied)
    if stride is None or (stride == 0 and applied.name == "ArrayStrideIdEXT"):  # that is wrong in any storage class
        return
    if not packing.accepts_stride(facts, applied, needed):
        fault = f"{element} takes up {needed.size or 'some'} bytes"
        if stride % needed.alignment:
            fault = f"{packing} layout steps over {element} by a multiple of {needed.alignment}"
        message = f"the stride is {stride}, but {fault}"
        yield Problem(_STRIDE, applied.at_value, message, tuple(map(declared, types)), subject=subject)
