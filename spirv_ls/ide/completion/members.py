"""Completion of indices by the names of the members that they select."""

from itertools import islice

from spirv_ls.analysis.module import Module
from spirv_ls.ide.completion.items import Category, Item, matching
from spirv_ls.ide.cursor import Cursor
from spirv_ls.ide.insertion import Edit, fresh_name, insert_lines
from spirv_ls.model.access_paths import access_path
from spirv_ls.model.composites import part_of
from spirv_ls.model.names import member_names
from spirv_ls.model.types import Type
from spirv_ls.spec.model import Form, Slot
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import position_of
from spirv_ls.syntax.terminals import ID
from spirv_ls.syntax.wording import printable

_MOST_MEMBERS = 50
_MOST_NEW_CONSTANTS = 8  # each costs a search for its place; typing a name reaches the others


def member_items(cursor: Cursor, instruction: Instruction, slot: Slot) -> list[Item]:
    module, composite = cursor.module, _indexed(cursor.module, instruction, slot)
    if composite is None:
        return []
    names = _part_names(module, composite)
    mark = "%" if cursor.prefix.startswith("%") else ""
    typed = cursor.prefix.removeprefix("%")
    keys = {f"{name} {index}": index for index, name in enumerate(names)}
    indices = [keys[key] for key in islice(matching(typed, keys), _MOST_MEMBERS)]
    literals: dict[int, tuple[str, list[Edit]]] = {index: (str(index), []) for index in indices}
    written = _constants(cursor, indices) if slot.kind.form is Form.ID else literals
    items = []
    for index, (word, edits) in written.items():
        detail = f"{word}: {part_of(composite, index) or 'unknown'}"
        key = mark + (str(index) if typed.isdigit() else names[index])
        items.append(Item(names[index], Category.MEMBER, printable(detail), text=word, edits=tuple(edits), key=key))
    return items


def _indexed(module: Module, instruction: Instruction, slot: Slot) -> Type | None:
    """The composite that the next operand selects from."""
    facts, op = module.facts, instruction.op
    operands = [operand.text for operand in instruction.operands]
    if op.name == "OpSpecConstantOp" and instruction.inner is not None:
        op, operands = instruction.inner, operands[1:]
    if slot.name == "Member" and operands:
        return facts.type_named(operands[-1])
    path = access_path(facts, op, operands) if slot.name in ("Indexes", "Array member") else None
    return path.selected if path else None


def _part_names(module: Module, composite: Type) -> list[str]:
    if composite.op == "OpTypeVector" and (composite.count or 0) <= 4:
        return list("xyzw"[: composite.count])
    if not composite.is_struct:
        return []
    names = member_names(module, composite.name)
    return [printable(names.get(index, str(index))[:80]) for index in range(len(composite.operands))]


def _constants(cursor: Cursor, values: list[int]) -> dict[int, tuple[str, list[Edit]]]:
    """A 32-bit constant for each value, with the edits that declare it if there is none."""
    module = cursor.module
    declared = module.index.by_opcode.get("OpTypeInt", [])
    # Compilers index with signed constants where the module has any.
    types = {s.name: sign for sign in "10" for s in declared if s.operands_from("Width") == ("32", sign)}
    wanted = set(map(str, values))
    constants = module.index.by_opcode.get("OpConstant", ()) if values else ()
    found = [s for s in constants if s.words[-1] in wanted and ID.fullmatch(s.name)]
    existing = {s.operands_from("IdResultType"): s.name for s in sorted(found, key=position_of, reverse=True)}
    words: dict[int, tuple[str, list[Edit]]] = {}
    room = _MOST_NEW_CONSTANTS
    for value in values:
        if name := next(filter(None, (existing.get((kind, str(value))) for kind in types)), None):
            words[value] = name, []
        elif room:
            room -= 1
            kind = next(iter(types), None) or fresh_name(module, "%int")
            wish = f"%{'uint' if types.get(kind) == '0' else 'int'}_{value}"
            name = wish if wish == cursor.prefix and wish not in module.index.definitions else fresh_name(module, wish)
            lines = [] if types else [f"{kind} = OpTypeInt 32 1"]
            lines.append(f"{name} = OpConstant {kind} {value}")
            words[value] = name, insert_lines(module, lines, cursor.statement)
    return words
