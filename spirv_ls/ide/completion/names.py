"""Completion of the names that the grammar gives: enumerants, operations, extensions and instruction sets."""

import re
from collections import Counter
from functools import cache
from itertools import islice

from spirv_ls.analysis.module import Module
from spirv_ls.ide.completion.items import Category, Completions, Enabler, Item, matching, outline, required, tab_stops
from spirv_ls.ide.cursor import Cursor, length_of
from spirv_ls.ide.fixes.enabling import extension_lines
from spirv_ls.ide.hover.reference import summary_of
from spirv_ls.model.imports import NON_SEMANTIC, needs_of_set
from spirv_ls.model.sorts import Sort
from spirv_ls.spec.grammar import SET_FILES, Grammar
from spirv_ls.spec.model import Form, Opcode, Slot
from spirv_ls.syntax.instruction import Instruction

NAMING_OPCODES = frozenset({"OpExtension", "OpConditionalExtensionINTEL", "OpExtInstImport"})

_SET_VERSIONS = {"NonSemantic.Shader.DebugInfo.": "100", "NonSemantic.ClspvReflection.": "6"}
_SAMPLE = 200  # of the statements with an opcode, to see which names the module uses
_NAME = re.compile(r"[\w.]*")


def enumerant_items(cursor: Cursor, instruction: Instruction, slot: Slot) -> Completions:
    *chosen, typed = cursor.prefix.split("|")
    table, enabler = slot.kind.enumerants, Enabler(cursor.module)
    taken = {table[name].value for name in chosen if name in table} | ({0} if chosen else set())
    uses = _uses(cursor, instruction) if slot.kind.name != "Capability" else Counter()
    implied = _storage_of(cursor.module, instruction) if slot.kind.name == "StorageClass" else None

    def rank(name: str) -> tuple[int, ...]:
        is_alias, misses = table[name].name != name, not name.lower().startswith(typed.lower())
        return name != typed, misses, name != implied, is_alias, enabler.distance(table[name]), -uses[name]

    items = []
    for name in sorted(matching(typed, [name for name in table if table[name].value not in taken]), key=rank):
        parameters = table[name].parameters
        stops = tab_stops(required(parameters)) if cursor.ends_line and slot.kind.form is Form.ENUMERANT else []
        item = Item(name, Category.ENUMERANT, outline(parameters), " ".join([name, *stops]) if stops else "")
        items.append(enabler.enabling(item, table[name]))
    return Completions(cursor.span._replace(column=cursor.span.end_column - len(typed)), items)


def _storage_of(module: Module, instruction: Instruction) -> str | None:
    """A variable repeats the storage class of its type."""
    pointer = module.facts.type_named(instruction.statement.result_type or "")
    return pointer.storage if pointer is not None else None


def operation_items(cursor: Cursor, instruction: Instruction, table: dict[str, Opcode], set_name: str) -> Completions:
    enabler, uses, typed = Enabler(cursor.module), _uses(cursor, instruction), cursor.prefix.lower()

    def rank(name: str) -> tuple[int, ...]:
        return name.lower() != typed, not name.lower().startswith(typed), enabler.distance(table[name]), -uses[name]

    items = []
    for name in sorted(matching(typed, table), key=rank):
        slots = table[name].slots[table[name].has_type :]
        snippet = " ".join([name, *tab_stops(required(slots))]) if cursor.ends_line else ""
        item = Item(name, Category.OPCODE, outline(slots), snippet, summary=summary_of(table[name], set_name))
        items.append(enabler.enabling(item, table[name]))
    return Completions(cursor.span, items)


def _uses(cursor: Cursor, instruction: Instruction) -> Counter[str]:
    """How often other instructions of the same opcode have each word in this place."""
    others = islice(cursor.module.index.by_opcode.get(instruction.op.name, ()), _SAMPLE)
    at = cursor.count
    return Counter(s.words[at] for s in others if len(s.words) > at and s is not cursor.statement)


def string_items(cursor: Cursor, opcode: str) -> Completions:
    """The name of an extension or an instruction set, with the quotes that it still lacks."""
    _, start, _, end = cursor.span
    opening = "" if cursor.text[:start].endswith('"') else '"'
    if cursor.is_within_word and opening:
        return Completions(cursor.span, [])
    rest = cursor.text[end:]
    closing = "" if not opening and rest[length_of(_NAME, rest) :].startswith('"') else '"'
    if opening and rest.startswith('"'):
        return Completions(cursor.span, [])
    items = _imports(cursor) if opcode == "OpExtInstImport" else _extensions(cursor)
    return Completions(cursor.span, [item._replace(text=opening + item.label + closing) for item in items])


def set_names(module: Module) -> list[str]:
    """The likeliest first."""
    names = [name + _SET_VERSIONS.get(name, "1") if name.endswith(".") else name for name in SET_FILES]
    own = "OpenCL.std" if module.facts.declares("Kernel") else "GLSL.std.450"
    return sorted(names, key=lambda name: (name != own, "NonSemantic" not in name))


def _imports(cursor: Cursor) -> list[Item]:
    module, enabler = cursor.module, Enabler(cursor.module)
    names = matching(cursor.prefix, set_names(module))
    return [enabler.adding(Item(name, Sort.IMPORT, ""), extension_lines(module, needs_of_set(name))) for name in names]


def _extensions(cursor: Cursor) -> list[Item]:
    """Those first that the module's capabilities call for, then Khronos' own, and last those that it has."""
    module = cursor.module
    known = module.source.grammar.kinds["Capability"].enumerants
    declared = known.keys() & {s.operand("Capability") for s in module.index.by_opcode.get("OpCapability", ())}
    lacking = [name for name in sorted(declared) if extension_lines(module, known[name].needs)]
    called_for = {extension: name for name in lacking for extension in known[name].needs.extensions}

    def rank(name: str) -> tuple[bool, ...]:
        return name not in called_for, module.facts.has_extension(name), "_KHR_" not in name, "_EXT_" not in name

    names = sorted(matching(cursor.prefix, _extension_names(module.source.grammar)), key=rank)
    return [Item(name, Sort.IMPORT, f"for {called_for[name]}" if name in called_for else "") for name in names]


@cache
def _extension_names(grammar: Grammar) -> list[str]:
    needs = [item.needs for kind in grammar.kinds.values() for item in kind.enumerants.values()]
    needs += [NON_SEMANTIC, *(op.needs for op in grammar.opcodes.values())]
    sets = [name for name in SET_FILES if name.startswith("SPV_")]
    return sorted({*sets, *(name for each in needs for name in each.extensions)})
