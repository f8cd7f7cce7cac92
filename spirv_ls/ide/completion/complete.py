"""Completion: finds the slot that the cursor is in, and what would fill it."""

import re

from spirv_ls.analysis.module import Module
from spirv_ls.diagnostics.suggestions import declaration_for
from spirv_ls.ide.aligning import alignment_edits
from spirv_ls.ide.completion.candidates import definitions_for, undefined_near
from spirv_ls.ide.completion.items import Category, Completions, Item, matching
from spirv_ls.ide.completion.members import member_items
from spirv_ls.ide.completion.names import NAMING_OPCODES, enumerant_items, operation_items, string_items
from spirv_ls.ide.completion.opcodes import opcode_items
from spirv_ls.ide.completion.preferences import Wanted, wanted_in
from spirv_ls.ide.completion.snippets import snippet_items
from spirv_ls.ide.completion.variable_snippets import variable_items
from spirv_ls.ide.cursor import Cursor, length_of, next_slot
from spirv_ls.ide.fixes.declaring import Declarations
from spirv_ls.ide.fixes.moving import first_declaration_using
from spirv_ls.ide.insertion import fresh_name, insert_lines
from spirv_ls.ide.results import Result, parameter_types, result_of
from spirv_ls.model.imports import set_named
from spirv_ls.model.indexed import mentions_by
from spirv_ls.model.sorts import ANYTHING, VALUES, Sort, sort_of
from spirv_ls.spec.model import Form, Slot
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement, opcode_name
from spirv_ls.syntax.terminals import ID
from spirv_ls.syntax.wording import printable

_WORD_REST = re.compile(r"\w*")
_GUESSES = 4
_AS_TYPED = "as typed"
# The first operand of instructions whose result type follows from it, and the likeliest further ones.
_TAKES: dict[str, tuple[Wanted, list[str]]] = {
    "OpLoad": (Wanted(VALUES, lambda found: found.is_pointer), []),
    "OpCompositeExtract": (Wanted(VALUES, lambda found: found.is_composite), ["0"]),
    "OpFunctionCall": (Wanted(frozenset({Sort.FUNCTION})), []),
    "OpCopyObject": (Wanted(VALUES), []),
}


def complete(module: Module, line: int, column: int) -> Completions:
    found = _complete(Cursor(module, line, column))
    typed = module.source.lines[line][found.span.column : column]
    # Many editors take the first item on Enter, so a word that is typed in full comes before longer ones.
    items = sorted(found.items, key=lambda item: not typed or typed not in (item.label, item.text))
    return found._replace(items=[_kept_apart(item, found.span) if item.edits else item for item in items])


def word_end(module: Module, span: Span) -> int:
    """The column at which the name that is being completed ends."""
    return span.end_column + length_of(_WORD_REST, module.source.lines[span.line][span.end_column :])


def _complete(cursor: Cursor) -> Completions:
    statement, prefix, nothing = cursor.statement, cursor.prefix, Completions(cursor.span, [])
    if cursor.is_in_comment or cursor.touches_word_before:
        return nothing
    instruction = cursor.instruction(cursor.count)
    slot = next_slot(instruction) if instruction is not None else None
    if instruction is not None and slot is not None and (not cursor.starts_line or _continues(slot, prefix)):
        if slot.kind.form is Form.STRING and instruction.op.name in NAMING_OPCODES:
            return string_items(cursor, instruction.op.name)
        return nothing if cursor.is_within_word else _operand(cursor, instruction, slot)
    if cursor.is_within_word:
        return nothing
    if statement is not None and statement.words[1 : cursor.count] == ("=",) and not cursor.starts_line:
        return _instructions(cursor, has_result=True)
    if prefix.startswith("%") and statement is not None:
        if cursor.starts_line:
            return Completions(cursor.span, _awaited(undefined_near(cursor.module, statement, prefix)), True)
        if statement.op is None:
            return Completions(cursor.span, _ids(cursor, statement, Wanted(ANYTHING)), True)
    return _instructions(cursor, has_result=False) if cursor.starts_line else nothing


def _instructions(cursor: Cursor, has_result: bool) -> Completions:
    opcodes, is_partial = opcode_items(cursor, has_result)
    if has_result and (aligning := alignment_edits(cursor.module.source, cursor.span.line, is_new=False)):
        # Typing quickly cancels the alignment on `=`, and a snippet may not be followed by Enter, so the item aligns.
        opcodes = [
            item._replace(edits=(*item.edits, *aligning)) if item.snippet not in ("", item.label) else item
            for item in opcodes
        ]
    variables = variable_items(cursor)
    snippets = ([] if has_result else snippet_items(cursor)) + variables
    lead = bool(cursor.prefix) or not cursor.module.source.statements
    leading = [item for item in snippets if lead and item.label.startswith(cursor.prefix)]
    rest = [item for item in snippets if item not in leading]
    return Completions(cursor.span, leading + opcodes + rest, is_partial or bool(variables))


def _kept_apart(item: Item, span: Span) -> Item:
    """The protocol forbids further edits that touch the completed word, so those become part of the item's text."""
    edges = span[:2], span[2:]
    touching = [edit for edit in item.edits if edit.span[:2] in edges and edit.span[2:] in edges]
    if not touching:
        return item
    after = "".join(edit.text for edit in touching if edit.text[0] in "\r\n")
    before = "".join(edit.text for edit in touching if edit.text[0] not in "\r\n")
    return item._replace(
        text=before + (item.text or item.label) + after,
        snippet=f"{before}{item.snippet or item.text or item.label}$0{after}",
        edits=tuple(edit for edit in item.edits if edit not in touching),
    )


def _continues(slot: Slot, prefix: str) -> bool:
    """Whether the first word of a line continues the instruction above, because that still needs such a word."""
    if slot.optional or prefix.startswith("Op"):
        return False
    if slot.kind.form is Form.ID:
        return prefix[:1] in ("", "%")
    if slot.kind.form in (Form.ENUMERANT, Form.MASK):
        return any(name.startswith(prefix.split("|")[0]) for name in slot.kind.enumerants) and prefix != "O"
    return slot.kind.form in (Form.EXTENDED_INSTRUCTION, Form.SPEC_OPERATION) and prefix[:1] not in ("%", "O")


def _operand(cursor: Cursor, instruction: Instruction, slot: Slot) -> Completions:
    module, form, grammar = cursor.module, slot.kind.form, cursor.module.source.grammar
    if form is Form.ID:
        wanted = wanted_in(slot, instruction, module.facts, cursor.words_after)
        items = _id_operand(cursor, instruction, slot, wanted)
        return Completions(cursor.span, _unlisted_id(cursor, wanted, items) + items, True)
    if form is Form.ENUMERANT or form is Form.MASK:
        return enumerant_items(cursor, instruction, slot)
    if form is Form.SPEC_OPERATION:
        return operation_items(cursor, instruction, grammar.spec_operations, "core")
    if form is Form.EXTENDED_INSTRUCTION:
        imported = set_named(module.facts, instruction.statement.operand("Set"))
        return operation_items(cursor, instruction, imported.instructions, imported.name)
    members = member_items(cursor, instruction, slot)
    if members and cursor.prefix.isdigit() and all(item.text != cursor.prefix for item in members):
        members.append(Item(cursor.prefix, Category.MEMBER, _AS_TYPED))
    return Completions(cursor.span, members, bool(members))


def _unlisted_id(cursor: Cursor, wanted: Wanted, listed: list[Item]) -> list[Item]:
    """The id as it is typed, if it can be declared from its name, or may be complete although it is not listed."""
    module, name = cursor.module, cursor.prefix
    is_listed = any(name in (item.label, item.text) for item in listed)
    if is_listed or not ID.fullmatch(name) or word_end(module, cursor.span) > cursor.span.end_column:
        return []
    declarations = Declarations(module)
    found = declaration_for(name, wanted.sorts, declarations)
    if found and found.result == name and (edits := declarations.edits(first_declaration_using(module, name))):
        return [Item(name, sort_of(found.op), f"{' '.join(found.words[2:])} (declares it)", edits=tuple(edits))]
    may_come_later = wanted.looks_ahead or wanted.sorts & {Sort.LABEL, Sort.FUNCTION}
    is_known = found or len(module.index.mentions[name]) > 1
    return [Item(name, Sort.OTHER, _AS_TYPED)] if listed and (may_come_later or is_known) else []


def _id_operand(cursor: Cursor, instruction: Instruction, slot: Slot, wanted: Wanted) -> list[Item]:
    module, at = cursor.module, instruction.statement
    if slot.kind.name == "IdResultType":
        if result := result_of(module.facts, instruction.op, cursor.words_after):
            return _result_types(cursor, at, wanted, result)
        wanted = wanted._replace(first=wanted.first or _likely_results(module, instruction))
    items = member_items(cursor, instruction, slot) + _ids(cursor, at, wanted)
    if wanted.sorts == {Sort.LABEL}:
        items += _awaited(undefined_near(module, at, "%" + cursor.prefix.removeprefix("%")))
    return items


def _likely_results(module: Module, instruction: Instruction) -> tuple[str, ...]:
    """Before any operand is typed: the result type for each of the nearest values that could be the first operand."""
    op, facts = instruction.op, module.facts
    if op.name == "OpFunctionParameter":
        if (function := facts.function_around(instruction.statement)) is None:
            return ()
        earlier = sum(other.position < instruction.statement.position for other in facts.parameters_of(function))
        return tuple(parameter_types(facts, function.name)[earlier : earlier + 1])
    if op.name not in _TAKES:
        return ()
    wanted, indices = _TAKES[op.name]
    nearest = definitions_for(module, instruction.statement, wanted, "%", most=_GUESSES)
    if op.name == "OpCopyObject":
        return tuple(found.result_type or "" for found in nearest)
    results = [result_of(facts, op, [found.name, *indices]) for found in nearest]
    return tuple(result.type.name for result in results if result is not None)


def _result_types(cursor: Cursor, at: Statement, wanted: Wanted, result: Result) -> list[Item]:
    """First the one that the operands call for. If that is a pointer type which the module lacks, it is declared."""
    module, pointee = cursor.module, result.type.name
    names = [pointee]
    if result.storage is not None:
        pointers = mentions_by(module, "OpTypePointer", pointee)
        names = [s.name for s in pointers if s.operands_from("StorageClass") == (result.storage, pointee)]
    items = _ids(cursor, at, wanted._replace(prefers=result.is_met_by, first=tuple(names)))
    wish = f"%_ptr_{result.storage}_{pointee[1:]}"
    if names or not ID.fullmatch(wish):
        return items
    is_only_here = module.index.mentions[wish] == [cursor.statement]
    name = wish if is_only_here and wish != at.result else fresh_name(module, wish)
    edits = insert_lines(module, [f"{name} = OpTypePointer {result.storage} {pointee}"], cursor.statement)
    detail = printable(f"ptr<{result.storage}, {result.type}> (declares it)")
    new = [Item(name, Sort.TYPE, detail, edits=tuple(edits)) for name in matching(cursor.prefix, [name])]
    return new + items


def _ids(cursor: Cursor, at: Statement, wanted: Wanted) -> list[Item]:
    module = cursor.module
    found = definitions_for(module, at, wanted, "%" + cursor.prefix.removeprefix("%"))
    return [Item(each.result or "", sort_of(each.op), _describe(module, each)) for each in found]


def _awaited(names: list[str]) -> list[Item]:
    return [Item(name, Sort.OTHER, "used, but not defined yet") for name in names]


def _describe(module: Module, definition: Statement) -> str:
    name = definition.name
    found = module.facts.type_named(name) or module.facts.type_of(name)
    if found is None:
        return printable(" ".join(definition.words[2:5])[:60])
    value = definition.operand("Value") if opcode_name(definition) == "OpConstant" else ""
    return printable(f"{found} = {value[:30]}" if value else str(found))
