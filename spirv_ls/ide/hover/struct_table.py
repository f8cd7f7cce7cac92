"""A struct's members as a table, with their offsets, sizes and padding."""

from spirv_ls.analysis.module import Module
from spirv_ls.ide.display import shortened, type_text
from spirv_ls.ide.hover.page import Page
from spirv_ls.model.decorations import Decoration, decorations
from spirv_ls.model.facts import Facts
from spirv_ls.model.layout import SCALAR, Member, array_stride
from spirv_ls.model.names import member_names
from spirv_ls.syntax.wording import plural

_MOST_ROWS = 40


def decoration_texts(applied: dict[str, list[Decoration]]) -> list[str]:
    every = [each for group in applied.values() for each in group]
    return [" ".join(operand.text for operand in (each.operand, *each.parameters)) for each in every]


def describe_members(page: Page, module: Module, struct: str) -> None:
    facts = module.facts
    found, names = SCALAR.members(facts, struct), member_names(module, struct)
    is_placed = any(member.offset is not None for member in found)
    rows = [["#", "offset", "size", "name", "type", ""]]
    end: int | None = 0
    for member in sorted(found, key=lambda member: (member.offset is None, member.offset or 0))[:_MOST_ROWS]:
        size, shown_size = _size(facts, member) if is_placed else (None, "")
        if member.offset is not None and end is not None and member.offset != end:
            gap = "(padding)" if member.offset > end else "(overlap)"
            rows.append(["", str(min(end, member.offset)), str(abs(member.offset - end)), "", gap, ""])
        end = None if member.offset is None or size is None else max(member.offset + size, end or 0)
        applied = {key: each for key, each in decorations(facts, struct, member.number).items() if key != "Offset"}
        notes = decoration_texts(applied)
        if member.type.is_array and (stride := SCALAR.bytes_given(facts, array_stride(facts, member.type))):
            notes.append(f"stride {stride}")
        offset, name = "?" if member.offset is None else str(member.offset), names.get(member.number, "")
        rows.append([str(member.number), offset, shown_size, name, type_text(module, member.type), ", ".join(notes)])
    if found:
        shown = [True, is_placed, is_placed, bool(names), True, True]
        more = [f"… {len(found) - _MOST_ROWS} more"] if len(found) > _MOST_ROWS else []
        page.block(_aligned(rows, shown) + more)
    if is_placed and end is not None and len(found) <= _MOST_ROWS:
        page.paragraph(f"{plural(end, 'byte')} to the end of the last member")


def _size(facts: Facts, member: Member) -> tuple[int | None, str]:
    _, size, is_open = SCALAR.extent(facts, member.type, member.matrix)
    if size is None:
        return None, "?"
    return (None, f"{size}+" if size else "any") if is_open else (size, str(size))


def _aligned(rows: list[list[str]], shown: list[bool]) -> list[str]:
    columns = []
    for at, is_shown in enumerate(shown):
        cells = [shortened(row[at], 48) for row in rows]
        width = max(map(len, cells))
        if is_shown:
            columns.append([cell.rjust(width) if at < 3 else cell.ljust(width) for cell in cells])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
