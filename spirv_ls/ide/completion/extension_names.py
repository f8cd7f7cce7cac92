"""Completion of the strings that name an extension or an instruction set."""

from __future__ import annotations

import re
from functools import cache

from spirv_ls.analysis.module import Module
from spirv_ls.ide.completion.items import Completions, Enabler, Item, matching
from spirv_ls.ide.cursor import Cursor, length_of
from spirv_ls.ide.insertion import extension_lines
from spirv_ls.model.imports import NON_SEMANTIC, needs_of_set
from spirv_ls.model.sorts import Sort
from spirv_ls.spec.grammar import SET_FILES, Grammar

NAMING_OPCODES = frozenset({"OpExtension", "OpConditionalExtensionINTEL", "OpExtInstImport"})

_SET_VERSIONS = {"NonSemantic.Shader.DebugInfo.": "100", "NonSemantic.ClspvReflection.": "6"}
_NAME = re.compile(r"[\w.]*")


def name_items(cursor: Cursor, opcode: str) -> Completions:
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
