"""Hover: what there is to say of the word under the cursor."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.engine.index import DECORATIONS, mentioned_ids
from spirv_ls.ide import display
from spirv_ls.ide.block_roles import Role, Roles
from spirv_ls.ide.hover import reference
from spirv_ls.ide.hover.id_numbers import Forecast
from spirv_ls.ide.hover.page import Page
from spirv_ls.ide.hover.struct_table import decoration_texts, describe_members
from spirv_ls.ide.navigation import id_at
from spirv_ls.ide.operand_meanings import Paths, decoded_flags
from spirv_ls.ide.places import Word, mask_bit_at, word_at
from spirv_ls.ide.sources.source_map import FindFile, Origin, line_of, origin_of, place_in_file
from spirv_ls.model.composites import innermost
from spirv_ls.model.constants import OVERRIDABLE, Constants
from spirv_ls.model.decorations import decorations
from spirv_ls.model.entry_points import entry_points
from spirv_ls.model.functions import Block
from spirv_ls.model.imports import import_of
from spirv_ls.model.indexed import mentions_by
from spirv_ls.model.names import DESCRIBING, debug_name, describes, text_in
from spirv_ls.model.scalars import Scalar
from spirv_ls.model.types import Type, Unknown
from spirv_ls.spec.model import Form
from spirv_ls.steps import Steps
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement, opcode_name
from spirv_ls.syntax.wording import plural, slot_title

_CONTEXT_LINES = 2
_LONGEST_VALUE = 140


class Hover(NamedTuple):
    span: Span
    text: str


class Surroundings(NamedTuple):
    """What hover needs from outside the module."""

    is_markdown: bool
    number_of: Callable[[str], Steps[int | None]]
    find_file: FindFile


def hover(module: Module, line: int, column: int, around: Surroundings) -> Steps[Hover | None]:
    word = word_at(module.source, line, column)
    if word is None:
        return None
    page, span = Page(around.is_markdown), word.span
    instruction = match(word.statement, module.facts)
    operand = next((found for found in instruction.written if found.index == word.place), None)
    if (name := id_at(module, line, column)) is not None:
        if name in module.index.definitions:
            flags = decoded_flags(module, instruction, operand) if operand is not None else None
            used_as = f"{slot_title(operand.slot)}: {page.code(flags)}" if operand is not None and flags else ""
            _describe_id(page, module, name, used_as, around.find_file)
            number = yield from around.number_of(name)
            said = "assembling would make it id {}" if isinstance(number, Forecast) else "id {} in the binary"
            page.paragraph(_uses(module, name), said.format(number) if number else "")
    elif operand is not None and operand.enumerants:
        bit, span = mask_bit_at(word, column)
        if enumerant := operand.slot.kind.enumerants.get(bit):
            reference.describe_enumerant(page, module.source.grammar, operand.slot.kind, enumerant)
    else:
        _describe_origin(page, origin_of(module, instruction), around.find_file)
        _describe_word(page, module, instruction, word, operand)
    return Hover(span, str(page)) if str(page) else None


def _describe_word(page: Page, module: Module, instruction: Instruction, word: Word, operand: Operand | None) -> None:
    grammar, text, inner = module.source.grammar, word.statement.words[word.place], instruction.inner
    if operand is None:
        if text in grammar.opcodes:
            reference.describe_opcode(page, grammar, grammar.opcodes[text])
        return
    form = operand.slot.kind.form
    if form is Form.SPEC_OPERATION and inner is not None and text in grammar.spec_operations:
        reference.describe_opcode(page, grammar, inner)
    elif form is Form.EXTENDED_INSTRUCTION and (imported := import_of(module.facts, word.statement)):
        if op := imported.set.instructions.get(imported.called_by(word.statement)):
            reference.describe_extended(page, grammar, imported.set, op)
    elif form is Form.CONSTANT and word.statement.result is not None:
        page.paragraph(_value(page, module, word.statement.result))
    elif instruction.op.name == "OpExtension":
        page.paragraph(reference.extension_link(page, text_in(text) or "", "Specification"))
    elif operand.slot.name and form in (Form.INTEGER, Form.FLOAT, Form.CASE):
        page.paragraph(f"Operand {page.code(slot_title(operand.slot))}", _path(page, module, instruction))


def _describe_id(page: Page, module: Module, name: str, used_as: str, find_file: FindFile) -> None:
    facts, definitions = module.facts, module.index.definitions[name]
    definition, instruction = definitions[0], facts.instruction(name)
    page.block([display.instruction_text(each) for each in definitions[:3]], "spirv")
    found = facts.type_named(name) or facts.type_of(name)
    shown_type = display.type_text(module, found) if found is not None else ""
    if opcode_name(definition) == "OpFunction":
        shown_type = display.function_type_text(module, definition)
    known_as = debug_name(module, name)
    applied = decoration_texts(decorations(facts, name))
    models = [entry.model for entry in entry_points(facts) if entry.function == name]
    page.items(
        [
            f"Type: {page.code(shown_type)}" if shown_type not in ("", name, "void") else "",
            _value(page, module, name),
            used_as,
            _path(page, module, instruction) if instruction is not None else "",
            f"Name: {page.code(known_as)}" if known_as else "",
            f"Decorations: {page.listed(applied)}" if applied else "",
            f"Entry point: {page.listed(models)}" if models else "",
            *(_block_facts(page, module, Block(module, definition)) if opcode_name(definition) == "OpLabel" else ()),
        ]
    )
    if found is not None and (struct := _struct_in(module, found, definition)) is not None:
        describe_members(page, module, struct.name)
    if instruction is not None:
        _describe_origin(page, origin_of(module, instruction), find_file)


def _struct_in(module: Module, found: Type, definition: Statement) -> Type | None:
    """A struct itself, or the one that a variable holds."""
    if opcode_name(definition) == "OpVariable" and found.is_typed_pointer:
        with suppress(Unknown):
            held = innermost(module.facts, found.pointee)
            return held if held.is_struct else None
    return found if found.is_struct and found.name == definition.result else None


def _path(page: Page, module: Module, instruction: Instruction) -> str:
    path = Paths(module).member_path(instruction)
    return f"Member: {page.code(path)}" if path else ""


def _value(page: Page, module: Module, name: str) -> str:
    value = Constants(module.facts).value(name) if module.index.is_constant(name) else None
    if value is None:
        return ""
    op = opcode_name(module.facts.definition(name))
    title = "Default value" if op in OVERRIDABLE else "Value by default" if op.startswith("OpSpec") else "Value"
    if not isinstance(value, Scalar):
        return f"{title}: {page.code(display.value_text(value, _LONGEST_VALUE))}"
    bits = display.bits_text(value)
    return f"{title}: {page.code(display.exact_text(value))}{bits and f' (bits {page.code(bits)})'}"


def _block_facts(page: Page, module: Module, block: Block) -> list[str]:
    roles = [
        str(Role(page.code(title) if title.startswith(("case", "default")) else title, header and page.code(header)))
        for title, header in Roles(module).of(block)
    ]
    before, after = block.predecessors, block.successors
    return [
        f"Role: {', '.join(roles)}" if roles else "",
        f"Predecessors: {page.listed(before) or 'none'}",
        f"Successors: {page.listed(after)}" if after else "",
    ]


def _uses(module: Module, name: str) -> str:
    """Naming or decorating an id does not use it."""
    index = module.index
    mentions = index.mentions[name]
    others = {*index.definitions[name], *index.filed.get((DECORATIONS, name, None), ())}
    others.update(each for op in DESCRIBING for each in mentions_by(module, op, name) if describes(each, name))
    count = len(mentions) - sum(name in mentioned_ids(other) for other in others)
    return f"Used by {plural(count, 'instruction')}" if count else "Not used"


def _describe_origin(page: Page, origin: Origin | None, find_file: FindFile) -> None:
    if origin is None:
        return
    title, place = page.code(f"{origin.path[-120:]}:{origin.number}"), place_in_file(origin, find_file)
    page.paragraph(title, page.link("open", f"{place[0]}#L{place[1] + 1}") if place else "")
    if (found := line_of(origin, find_file)) is not None:
        text, row = found
        width = len(str(origin.number + _CONTEXT_LINES))
        page.block(
            f"{'>' if number == origin.number else ' '} {number:{width}}  {line[:200].expandtabs(4)}".rstrip()
            for number, line in text.around(row, _CONTEXT_LINES)
        )
