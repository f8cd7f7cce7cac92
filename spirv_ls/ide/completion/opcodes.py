"""Completion of opcodes, those first that can stand at the cursor."""

from collections.abc import Callable
from functools import cache

from spirv_ls.ide.completion.items import Category, Enabler, Item, matching, outline, required, tab_stops
from spirv_ls.ide.completion.names import set_names
from spirv_ls.ide.cursor import Cursor
from spirv_ls.ide.hover.reference import summary_of
from spirv_ls.ide.insertion import global_section
from spirv_ls.ide.results import INFERRED
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.opcodes import BRANCHES, MERGES, TERMINATORS
from spirv_ls.spec.sections import ALSO_GLOBAL, Section, section_of
from spirv_ls.syntax.source import index_of

MOST_OPCODES = 150  # typing more of a name reaches the others
_NEIGHBOURS = 20
_FRAMING = frozenset({"OpFunction", "OpFunctionParameter", "OpFunctionEnd"})
# The only opcodes that can follow each of these.
_FOLLOWERS = {
    **dict.fromkeys(TERMINATORS, frozenset({"OpLabel", "OpFunctionEnd"})),
    **dict.fromkeys(("OpFunction", "OpFunctionParameter"), frozenset({"OpLabel", *_FRAMING} - {"OpFunction"})),
    **dict.fromkeys(MERGES, BRANCHES),
    "OpFunctionEnd": frozenset({"OpFunction"}),
}


def opcode_items(cursor: Cursor, has_result: bool) -> tuple[list[Item], bool]:
    """The best of them, and whether there are more."""
    module, prefix = cursor.module, cursor.prefix
    opcodes, uses, enabler = module.source.grammar.opcodes, module.index.by_opcode, Enabler(module)
    start, belongs = "op" + prefix.lower().removeprefix("op"), _belonging(cursor)

    def rough(name: str) -> tuple[bool, ...]:
        op, folded = opcodes[name], name.lower()
        return folded != start, not folded.startswith(start), not belongs(op), op.has_result != has_result

    def fine(name: str) -> tuple[int, ...]:
        op = opcodes[name]
        return *ranks[name], op.name != name, enabler.distance(op), -len(uses.get(name, ())), _home(op)

    names = matching(prefix, [name for name, op in opcodes.items() if op.has_result or not has_result])
    ranks = {name: rough(name) for name in names}
    # The grammar lists the core ones first, so only vendor opcodes that the module does not use are cut off.
    shortlist = sorted(ranks, key=lambda name: (ranks[name], not uses.get(name)))[:MOST_OPCODES]
    items = []
    for name in sorted(shortlist, key=fine):
        item = _item(name, opcodes[name], not has_result, cursor.ends_line)
        if name == "OpExtInstImport":
            item = item._replace(snippet=item.snippet.replace(":name}", f"|{','.join(set_names(module))}|}}"))
        items.append(enabler.enabling(item, opcodes[name]))
    return items, len(items) < len(ranks)


def neighbours(cursor: Cursor) -> tuple[Opcode | None, Opcode | None]:
    """The opcodes before and after the one being typed, but for those that may stand anywhere."""
    source, at = cursor.module.source, cursor.statement
    above = below = 0
    if at is not None:
        below = index_of(source, at) + 1
        above = below - (cursor.count <= at.opcode_index)
    sides = source.statements[max(above - _NEIGHBOURS, 0) : above][::-1], source.statements[below : below + _NEIGHBOURS]
    before, after = [next((s.op for s in side if s.op and "Line" not in s.op.name), None) for side in sides]
    return before, after


def is_in_block(cursor: Cursor) -> bool:
    before = neighbours(cursor)[0]
    is_in_function = cursor.statement is not None and cursor.module.facts.function_around(cursor.statement) is not None
    return is_in_function and before is not None and before.name not in _FOLLOWERS


def _belonging(cursor: Cursor) -> Callable[[Opcode], bool]:
    before, after = neighbours(cursor)
    if before is not None and before.name in _FOLLOWERS:
        followers = _FOLLOWERS[before.name]
        return lambda op: op.name in followers
    if is_in_block(cursor):
        return _is_local
    first = global_section(before) if before else Section.CAPABILITIES
    last = global_section(after) if after else Section.DECLARATIONS
    has_model = bool(cursor.module.index.by_opcode.get("OpMemoryModel"))
    if not has_model and first < Section.MEMORY_MODEL:
        last = min(last, Section.MEMORY_MODEL)
    sections = {first, *(section for section in Section if first <= section <= last)}
    sections -= {Section.MEMORY_MODEL} if has_model else set()
    if Section.DECLARATIONS in sections and (after is None or after.name == "OpFunction"):
        return lambda op: _home(op) in sections or op.name == "OpFunction"
    return lambda op: _home(op) in sections


@cache
def _is_local(op: Opcode) -> bool:
    return section_of(op) is Section.FUNCTIONS and op.name not in _FRAMING


@cache
def _home(op: Opcode) -> Section:
    return Section.DECLARATIONS if op.name in ALSO_GLOBAL else section_of(op)


@cache
def _item(name: str, op: Opcode, with_result: bool, with_operands: bool) -> Item:
    item = Item(name, Category.OPCODE, outline(op.slots), summary=summary_of(op))
    if not with_operands:
        return item
    head = ["%${1:result} =", name] if with_result and op.has_result else [name]
    if op.name in INFERRED:
        # The result type is visited last, when it follows from the operands.
        slots = [slot for slot in op.slots[1:] if not slot.optional or slot.name == "Indexes"]
        stops = tab_stops([*slots, op.slots[0]], len(head))
        return item._replace(snippet=" ".join([*head, stops[-1], *stops[:-1]]))
    return item._replace(snippet=" ".join(head + tab_stops(required(op.slots), len(head))))
