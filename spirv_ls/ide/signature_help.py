"""Signature help: an instruction's operands, as far as the words that are written decide them."""

from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.cursor import Cursor, is_read_whole
from spirv_ls.ide.hover.reference import summary_of
from spirv_ls.ide.results import parameter_types
from spirv_ls.model.functions import function_named
from spirv_ls.model.imports import import_of
from spirv_ls.spec.model import Form, Kind, Slot
from spirv_ls.syntax.instruction import UNCHECKED_ID, UNCHECKED_LITERAL, Instruction, Operand
from spirv_ls.syntax.wording import kind_title, one_of, printable, slot_title, with_article

_MOST_CHOICES_NAMED = 8
_MOST_PARAMETERS = 255
_FORMS = {
    Form.ID: "an id",
    Form.INTEGER: "an integer",
    Form.FLOAT: "a float",
    Form.STRING: "a string",
    Form.CONSTANT: "a number of the result type",
    Form.CASE: "a number of the selector's type",
    Form.EXTENDED_INSTRUCTION: "an instruction of the set",
    Form.SPEC_OPERATION: "an opcode without its `Op`",
}

_ARGUMENT = Kind("IdRef", Form.ID)  # of a call; the name of its slot is shown whole


class Parameter(NamedTuple):
    start: int  # in the signature's label
    end: int
    description: str  # only the grammar's own words, with names in backticks


class Signature(NamedTuple):
    label: str  # `<required> [optional] [repeated]...`
    parameters: list[Parameter]
    active: int
    summary: str  # in plain text; of the extended instruction, once that is written


def signature_at(module: Module, line: int, column: int) -> Signature | None:
    """None unless an operand is, or could be, at the cursor."""
    cursor = Cursor(module, line, column)
    statement = cursor.statement
    if statement is None or cursor.is_in_comment or cursor.count <= statement.opcode_index:
        return None
    at = cursor.count - cursor.touches_word_before
    # Read as many words as possible, then fewer, since those from the cursor on may be half typed.
    readings = (cursor.instruction(count) for count in dict.fromkeys([len(statement.words), at + 1, at]))
    instruction = next((found for found in readings if found is not None and _is_sound(found, at)), None)
    if instruction is None or at <= statement.opcode_index:
        return None
    index, pending = at - statement.opcode_index - 1, instruction.expected[::-1]
    if cursor.starts_line and index >= len(instruction.written) and all(slot.optional for slot in pending):
        return None  # the next instruction starts here
    return _signature(module, instruction, pending, index)


def _is_sound(instruction: Instruction, at: int) -> bool:
    is_unchecked = any(operand.slot in (UNCHECKED_ID, UNCHECKED_LITERAL) for operand in instruction.written[-1:])
    is_guessed = any(found.word >= at for found in instruction.findings)
    return is_read_whole(instruction) and not is_unchecked and not is_guessed


def _signature(module: Module, instruction: Instruction, pending: list[Slot], index: int) -> Signature | None:
    written: list[tuple[Slot, Operand | None]] = [(operand.slot, operand) for operand in instruction.written]
    filling = written + [(part, None) for slot in pending for part in slot.kind.parts or (slot,)]
    pairs = {part: slot for slot in instruction.op.slots for part in slot.kind.parts}
    arguments = _arguments(module, instruction)
    label, parameters, active = instruction.name, list[Parameter](), None
    places: dict[Slot, int] = {}  # of what repeats, and so is shown once
    for number, (slot, operand) in enumerate(filling[:2] + arguments if arguments else filling):
        if slot not in places:
            opening, name, closing = _shown(slot, operand, pairs.get(slot))
            start = len(label) + 1 + len(opening)
            label += f" {opening}{name}{closing}"
            parameters.append(Parameter(start, start + len(name), _description(slot)))
            if slot.repeats or slot in pairs:
                places[slot] = len(parameters) - 1
        if number == index:
            active = places.get(slot, len(parameters) - 1)
    imported = import_of(module.facts, instruction.statement) if instruction.inner else None
    summary = summary_of(instruction.inner or instruction.op, imported.set.name if imported else "core")
    return None if active is None else Signature(label, parameters, active, summary)


def _arguments(module: Module, instruction: Instruction) -> list[tuple[Slot, Operand | None]]:
    """A call's operands are its function's parameters."""
    if instruction.op.name != "OpFunctionCall" or len(instruction.written) < 2:
        return []
    facts, callee = module.facts, instruction.written[1]
    types, function = parameter_types(facts, callee.text)[:_MOST_PARAMETERS], function_named(module, callee.text)
    names = [parameter.name for parameter in function.parameters] if function and types else []
    names += [f"Argument {number}" for number in range(len(names), len(types))]
    titles = [f"{name}: {facts.type_named(kind) or kind}" for name, kind in zip(names, types, strict=False)]
    return [(Slot(_ARGUMENT, printable(title)), None) for title in titles]


def _shown(slot: Slot, operand: Operand | None, pair: Slot | None) -> tuple[str, str, str]:
    name = slot.name if slot.kind is _ARGUMENT else slot_title(slot)
    if pair is not None:
        is_first = slot is pair.kind.parts[0]
        return ("[", name, "") if is_first else ("", name, "]...")
    if operand is not None and slot.kind.leads_on:
        return "", printable(operand.text), ""  # it decides what follows
    if slot.repeats:
        return "[", name.removesuffix(" 0").removesuffix(" 1"), "]..."
    return ("[", name, "]") if slot.optional else ("<", name, ">")


def _description(slot: Slot) -> str:
    kind = slot.kind
    if kind.name == "IdResultType":
        return "the id of a type"
    if kind.name in ("IdScope", "IdMemorySemantics"):
        return f"the id of an integer that holds {'a scope' if kind.name == 'IdScope' else 'memory semantics'}"
    if kind.form in _FORMS:
        return _FORMS[kind.form]
    names = [enumerant.name for enumerant in kind.by_value.values()]
    choices = f": {one_of(names)}" if 0 < len(names) <= _MOST_CHOICES_NAMED else ""
    several = ", or several joined by `|`" if kind.form is Form.MASK else ""
    return with_article(kind_title(kind.name)) + several + choices
