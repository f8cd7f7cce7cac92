"""Questions about structs and arrays."""

from collections.abc import Iterator

from spirv_ls.model.decorations import Decoration, block_decoration, decoration, lacks
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.types import Type, Unknown
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import quote


def without_array(found: Type) -> Type:
    return found.element if found.is_array else found


def innermost(facts: Facts, found: Type) -> Type:
    """The type inside any arrays."""
    return facts.fold(_innermost, found) if found.is_array else found


def _innermost(_facts: Facts, found: Type, parts: list[Type]) -> Type:
    return parts[0] if found.is_array and parts else found


def is_block(facts: Facts, found: Type) -> bool:
    return found.is_struct and block_decoration(facts, found.name) is not None


def is_block_array(facts: Facts, found: Type) -> bool:
    return found.is_array and any(is_block(facts, element) for element in found.parts)


def is_runtime_array(found: Type) -> bool:
    return found.op == "OpTypeRuntimeArray"


def built_in_members(facts: Facts, found: Type | None) -> dict[int, Decoration]:
    return members_with(facts, found, "BuiltIn")


def members_with(facts: Facts, found: Type | None, name: str) -> dict[int, Decoration]:
    """A decoration on each member of a struct that has it."""
    return _members_with(facts, found.name, name) if found is not None and found.is_struct else {}


@query
def _members_with(facts: Facts, struct: str, name: str) -> dict[int, Decoration]:
    members = member_numbers(facts.type_named(struct))
    return {member: applied for member in members if (applied := decoration(facts, struct, name, member))}


@query
def members_lacking(facts: Facts, struct: str, *names: str) -> list[int]:
    """The members that surely have none of these decorations."""
    members = member_numbers(facts.type_named(struct))
    return [member for member in members if lacks(facts, struct, *names, member=member)]


def holds(facts: Facts, found: Type, *opcodes: str) -> bool:
    """Whether a type, or any part of it, is declared by one of these. Pointers are not followed."""
    return not facts.fold(_opcodes_within, found).isdisjoint(opcodes)


def _opcodes_within(_facts: Facts, found: Type, parts: list[frozenset[str]]) -> frozenset[str]:
    return frozenset({found.op}).union(*parts)


def declared(found: Type) -> Related:
    return Related(found.declaration.statement, 0, f"{quote(found.name)} is declared here")


def member_numbers(found: Type | None) -> range:
    """Empty for anything but a struct."""
    return range(len(found.operands) if found is not None and found.is_struct else 0)


def part_of(composite: Type, index: int | None) -> Type | None:
    """The member that an index selects, or the element whatever the index. None if there is no sound one."""
    try:
        if composite.is_struct:
            return composite.part(index) if index is not None and index in member_numbers(composite) else None
        return composite.element if composite.has_elements else None
    except Unknown:
        return None


def paired_parts(first: Type, second: Type) -> Iterator[tuple[Type, Type]]:
    """Two types, then their corresponding parts at any depth: each unequal pair once. A broken part raises Unknown."""
    waiting, seen = [(first, second)], set()
    while waiting:
        left, right = pair = waiting.pop()
        if left is not right and pair not in seen:
            seen.add(pair)
            yield pair
            count = min(len(side.operands) if side.is_struct else 1 if side.is_composite else 0 for side in pair)
            waiting += [(left.part(number), right.part(number)) for number in range(count)]


def match_logically(first: Type, second: Type) -> bool:
    """Whether two types differ in nothing but the declarations of their arrays and structs."""
    return all(
        left.op == right.op
        and left.op in ("OpTypeArray", "OpTypeStruct")
        and left.count == right.count
        and (left.is_struct or left.operands[1].text == right.operands[1].text)
        for left, right in paired_parts(first, second)
    )
