"""Completion of opcodes, and of the operand at the cursor."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.slots import ANYTHING, Sort, sort_of, sorts_for
from spirv_ls.spec.model import Enumerant, Form, Needs, Opcode, Slot
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.matcher import imported_set, match
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement, position_of
from spirv_ls.syntax.terminals import ID
from spirv_ls.syntax.wording import printable, slot_title

MOST_IDS = 100
_MOST_SEARCHED = 1000  # statements in each direction; a typed prefix finds any other id

_WORD_CHARACTERS = re.compile(r"[\w%.|]*")


class Category(Enum):
    OPCODE = auto()
    ENUMERANT = auto()


class Item(NamedTuple):
    label: str
    category: Category | Sort
    detail: str
    snippet: str = ""  # in LSP's snippet syntax; with none, the label is inserted


class Completions(NamedTuple):
    span: Span  # what an item replaces
    items: list[Item]  # best first
    is_partial: bool = False


def complete(module: Module, line: int, column: int) -> Completions:
    text = module.source.lines[line]
    start = column - _word_length(text[:column][::-1])
    end = column + _word_length(text[column:])
    span, prefix = Span(line, start, line, column), text[start:column]
    statement = module.source.statement_at(line, start)
    spans = module.source.spans(statement) if statement is not None else []
    count = sum(1 for word in spans if word[2:] <= (line, start))
    if _is_in_string_or_comment(text, spans, count, span):
        return Completions(span, [])

    is_last = text[end:].strip()[:1] in ("", ";")
    before = _truncated(statement, count) if statement is not None and count else None
    starts_line = not text[:start].strip()
    if before is not None and before.words[1:] == ("=",) and not starts_line:
        return Completions(span, _opcodes(module, prefix, has_result=True, with_operands=is_last))
    if before is not None and before.op is not None and count > before.opcode_index:
        instruction = match(before, module.facts)
        slot = _next_slot(instruction)
        # At the start of a line, a word goes on with the instruction above only if that cannot end.
        if slot is not None and (not starts_line or (not slot.optional and not prefix.startswith("O"))):
            return _operand(module, instruction, slot, span, prefix)
    if prefix.startswith("%"):
        is_readable = statement is None or statement.op is not None or starts_line
        return Completions(span, []) if is_readable else _ids(module, statement, ANYTHING, span, prefix)
    return Completions(span, _opcodes(module, prefix, has_result=False, with_operands=is_last) if starts_line else [])


def _word_length(text: str) -> int:
    found = _WORD_CHARACTERS.match(text)
    return found.end() if found else 0


def _is_in_string_or_comment(text: str, spans: list[Span], count: int, cursor: Span) -> bool:
    if count < len(spans) and spans[count][:2] < cursor[:2]:
        return True
    previous = spans[count - 1] if count else None
    gap = text[previous.end_column if previous and previous.end_line == cursor.line else 0 : cursor.column]
    return ";" in gap or (not gap and cursor.column > 0)


def _truncated(statement: Statement, count: int) -> Statement:
    line_starts = tuple(index for index in statement.line_starts if index < count)
    return Statement(statement.words[:count], statement.op, statement.result, statement.position, False, line_starts)


def _next_slot(instruction: Instruction) -> Slot | None:
    read = instruction.statement.opcode_index + 1 + len(instruction.written)
    if read < len(instruction.statement.words) or not instruction.expected:
        return None
    slot = instruction.expected[-1]
    if slot.kind.parts:
        first = slot.kind.parts[0]
        return Slot(first.kind, first.name, "?" if slot.optional else "")
    return slot


def _matching(prefix: str, names: Iterator[str]) -> Iterator[str]:
    """The names that have the typed letters in order, as editors filter them."""
    letters = re.compile("".join(f"[^{re.escape(c)}]*+{re.escape(c)}" for c in prefix[:100]), re.IGNORECASE)
    return filter(letters.match, names)


# Opcodes


def _opcodes(module: Module, prefix: str, has_result: bool, with_operands: bool) -> list[Item]:
    opcodes = module.source.grammar.opcodes
    names = _matching(prefix, (name for name, op in opcodes.items() if op.has_result or not has_result))
    ranked = sorted(names, key=lambda name: (not name.startswith(prefix), opcodes[name].name != name))
    return [_opcode_item(name, opcodes[name], not has_result, with_operands) for name in ranked]


@cache
def _opcode_item(name: str, op: Opcode, with_result: bool, with_operands: bool) -> Item:
    if not with_operands:
        return Item(name, Category.OPCODE, _outline(op.slots))
    head = [f"%${{1:result}} = {name}"] if with_result and op.has_result else [name]
    return Item(name, Category.OPCODE, _outline(op.slots), _snippet(head, op.slots, 1 + (head != [name])))


def _outline(slots: tuple[Slot, ...]) -> str:
    return ", ".join(slot_title(slot) + ("..." if slot.repeats else "?" * slot.optional) for slot in slots)


def _snippet(head: list[str], slots: tuple[Slot, ...], first_stop: int = 1) -> str:
    """A tab stop for each operand that must be there."""
    required = [slot for slot in slots if not slot.optional]
    for number, slot in enumerate(required, first_stop):
        name = re.sub(r"\W+", "_", slot_title(slot).lower()).strip("_")
        if slot.kind.form is Form.ID:
            head.append(f"${{{number}:%{name}}}")
        else:
            head.append(f'"${{{number}:{name}}}"' if slot.kind.form is Form.STRING else f"${{{number}:{name}}}")
    return " ".join(head)


# Operands


def _operand(module: Module, instruction: Instruction, slot: Slot, span: Span, prefix: str) -> Completions:
    form, grammar = slot.kind.form, module.source.grammar
    if form is Form.ID:
        is_debug_info = instruction.inner is not None and instruction.inner.name.startswith("Debug")
        return _ids(module, instruction.statement, sorts_for(instruction.op, slot, is_debug_info), span, prefix)
    is_last = module.source.lines[span.line][span.end_column :].strip()[:1] in ("", ";")
    if form is Form.ENUMERANT or form is Form.MASK:
        *chosen, typed = prefix.split("|")
        enumerants = slot.kind.enumerants
        names = _matching(typed, (name for name in enumerants if name not in chosen))
        items = [_enumerant_item(name, enumerants[name], is_last and form is Form.ENUMERANT) for name in names]
        return Completions(span._replace(column=span.end_column - len(typed)), items)
    table: dict[str, Opcode] = grammar.spec_operations if form is Form.SPEC_OPERATION else {}
    if form is Form.EXTENDED_INSTRUCTION and (definition := module.facts.definition(instruction.written[1].text)):
        imported = imported_set(definition, grammar)
        table = imported.instructions if imported else {}
    items = []
    for name in _matching(prefix, iter(table)):
        slots = table[name].slots[table[name].has_type :]
        items.append(Item(name, Category.OPCODE, _outline(slots), _snippet([name], slots) if is_last else ""))
    return Completions(span, items)


def _enumerant_item(name: str, enumerant: Enumerant, with_parameters: bool) -> Item:
    detail = "; ".join(filter(None, (_outline(enumerant.parameters), _requirements(enumerant.needs))))
    snippet = _snippet([name], enumerant.parameters) if with_parameters and enumerant.parameters else ""
    return Item(name, Category.ENUMERANT, detail, snippet)


def _requirements(needs: Needs) -> str:
    return " or ".join(needs.extensions[:2] or needs.capabilities[:2])


def _ids(module: Module, at: Statement | None, sorts: frozenset[Sort], span: Span, prefix: str) -> Completions:
    index, typed = module.index, "%" + prefix.removeprefix("%")
    own_bound = index.bound_before(at.position) if at is not None else None
    is_local = own_bound is not None and sorts is not ANYTHING
    named = (index.definitions[name][0] for name in islice(index.names.starting_with(typed), _MOST_SEARCHED))
    lowered, found = typed.lower(), {}
    for statement in chain(_nearby(module, at, sorts), named if len(typed) > 1 else ()):
        name = statement.result
        if name is None or name in found or not name.lower().startswith(lowered):
            continue
        sort = sort_of(statement)
        if sort not in sorts or not ID.fullmatch(name):
            continue
        if at is not None and name == at.result and at.op is not None and at.op.name != "OpPhi":
            continue
        if (
            is_local
            and sort in (Sort.VALUE, Sort.LABEL)
            and index.bound_before(statement.position) not in (own_bound, None)
        ):
            continue
        found[name] = Item(name, sort, _describe(module, statement))
        if len(found) == MOST_IDS:
            break
    # Partial in any case: the list is cut by the exact prefix, so the editor must ask again as that changes.
    return Completions(span, list(found.values()), True)


def _nearby(module: Module, at: Statement | None, sorts: frozenset[Sort]) -> Iterator[Statement]:
    """Definitions, likeliest first: up to the function's start, the module's globals, then what lies below."""
    statements, bounds = module.source.statements, module.index.function_bounds
    if sorts == {Sort.FUNCTION}:
        yield from bounds[: 2 * _MOST_SEARCHED]
        return

    def place(statement: Statement | None, default: int) -> int:
        return default if statement is None else bisect_left(statements, statement.position, key=position_of)

    here = place(at, 0)
    top = place(module.index.bound_before(at.position) if at is not None else None, 0)
    globals_end = place(bounds[0] if bounds else None, len(statements))
    below = statements[here : here + _MOST_SEARCHED]
    if sorts == {Sort.LABEL}:
        yield from below
    yield from reversed(statements[max(top, here - _MOST_SEARCHED) : here])
    yield from reversed(statements[max(globals_end - _MOST_SEARCHED, 0) : globals_end] if here > globals_end else ())
    yield from statements[: min(_MOST_SEARCHED, globals_end)]
    yield from below


def _describe(module: Module, definition: Statement) -> str:
    name = definition.words[0]
    found = module.facts.type_named(name) or module.facts.type_of(name)
    if found is None:
        return printable(" ".join(definition.words[2:5])[:60])
    is_number = definition.op is not None and definition.op.name == "OpConstant" and len(definition.words) > 4
    return printable(f"{found} = {definition.words[4][:30]}" if is_number else str(found))
