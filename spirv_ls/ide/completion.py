"""Completion of opcodes, and of the operand at the cursor."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.candidates import definitions_for, undefined_near
from spirv_ls.ide.slots import ANYTHING, Sort, Wanted, sort_of, wanted_in
from spirv_ls.spec.model import Enumerant, Form, Needs, Opcode, Slot
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.matcher import imported_set, match
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement
from spirv_ls.syntax.wording import printable, slot_title

MOST_OPCODES = 300  # the grammar lists the core ones first; another letter brings any other

_WORD_START = re.compile(r"[\w%.|]*")  # matched backwards from the cursor
_WORD_REST = re.compile(r"\w*")


class Category(Enum):
    OPCODE = auto()
    ENUMERANT = auto()


class Item(NamedTuple):
    label: str
    category: Category | Sort
    detail: str
    snippet: str = ""  # in LSP's snippet syntax; with none, the label is inserted


class Completions(NamedTuple):
    span: Span  # the word so far, which an item replaces
    items: list[Item]  # best first
    is_partial: bool = False  # the editor must ask again as the word changes


def complete(module: Module, line: int, column: int) -> Completions:
    text = module.source.lines[line]
    start = column - _length(_WORD_START, text[:column][::-1])
    span, prefix = Span(line, start, line, column), text[start:column]
    statement = module.source.statement_at(line, start)
    spans = module.source.spans(statement) if statement is not None else []
    count = sum(1 for word in spans if word[2:] <= (line, start))
    if _is_in_string_or_comment(text, spans, count, span):
        return Completions(span, [])

    before = _truncated(statement, count) if statement is not None and count else None
    starts_line = not text[:start].strip()
    if before is not None and before.words[1:] == ("=",) and not starts_line:
        return _opcodes(module, span, prefix, has_result=True)
    if before is not None and before.op is not None and count > (2 if before.op.has_result else 0):
        instruction = match(before, module.facts)
        slot = _next_slot(instruction)
        if slot is not None and (not starts_line or _continues(slot, prefix)):
            return _operand(module, instruction, slot, span, prefix)
    if prefix.startswith("%") and statement is not None:
        if starts_line:
            return Completions(span, [_awaited(name) for name in undefined_near(module, statement, prefix)], True)
        if statement.op is None:
            return _ids(module, statement, Wanted(ANYTHING), span, prefix)
    return _opcodes(module, span, prefix, has_result=False) if starts_line else Completions(span, [])


def word_end(module: Module, span: Span) -> int:
    """The column at which the name that is being completed ends."""
    return span.end_column + _length(_WORD_REST, module.source.lines[span.line][span.end_column :])


def _length(word: re.Pattern[str], text: str) -> int:
    found = word.match(text)
    return found.end() if found else 0


def _ends_line(module: Module, span: Span) -> bool:
    """Operands are filled in only where none are written yet."""
    return module.source.lines[span.line][span.end_column :].strip()[:1] in ("", ";")


def _continues(slot: Slot, prefix: str) -> bool:
    """Whether the first word of a line goes on with the instruction above: only if that lacks just such a word."""
    if slot.optional or prefix.startswith("Op"):
        return False
    if slot.kind.form is Form.ID:
        return prefix[:1] in ("", "%")
    if slot.kind.form in (Form.ENUMERANT, Form.MASK):
        return any(name.startswith(prefix.split("|")[0]) for name in slot.kind.enumerants) and prefix != "O"
    return slot.kind.form in (Form.EXTENDED_INSTRUCTION, Form.SPEC_OPERATION) and prefix[:1] not in ("%", "O")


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


def _opcodes(module: Module, span: Span, prefix: str, has_result: bool) -> Completions:
    opcodes, with_operands = module.source.grammar.opcodes, _ends_line(module, span)
    names = _matching(prefix, (name for name, op in opcodes.items() if op.has_result or not has_result))
    start = "op" + prefix.lower().removeprefix("op")
    ranked = sorted(names, key=lambda name: (not name.lower().startswith(start), opcodes[name].name != name))
    items = [_opcode_item(name, opcodes[name], not has_result, with_operands) for name in ranked[:MOST_OPCODES]]
    return Completions(span, items, len(items) < len(ranked))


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
        return _ids(module, instruction.statement, wanted_in(slot, instruction, module.facts), span, prefix)
    is_last = _ends_line(module, span)
    if form is Form.ENUMERANT or form is Form.MASK:
        *chosen, typed = prefix.split("|")
        enumerants = slot.kind.enumerants
        names = _matching(
            typed, (name for name in enumerants if name not in chosen and (not chosen or enumerants[name].value))
        )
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


def _ids(module: Module, at: Statement, wanted: Wanted, span: Span, prefix: str) -> Completions:
    found = definitions_for(module, at, wanted, "%" + prefix.removeprefix("%"))
    return Completions(
        span, [Item(each.result or "", sort_of(each.op), _describe(module, each)) for each in found], True
    )


def _awaited(name: str) -> Item:
    return Item(name, Sort.OTHER, "used, but not defined yet")


def _describe(module: Module, definition: Statement) -> str:
    name = definition.words[0]
    found = module.facts.type_named(name) or module.facts.type_of(name)
    if found is None:
        return printable(" ".join(definition.words[2:5])[:60])
    is_number = definition.op is not None and definition.op.name == "OpConstant" and len(definition.words) > 4
    return printable(f"{found} = {definition.words[4][:30]}" if is_number else str(found))
