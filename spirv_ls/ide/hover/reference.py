"""What the specifications say of an opcode, an extended instruction or an enumerant."""

import json
import re
from functools import cache

from spirv_ls.ide.hover.page import Page
from spirv_ls.spec.data import GRAMMAR_FOLDER
from spirv_ls.spec.grammar import SET_FILES, Grammar
from spirv_ls.spec.model import Enumerant, Form, InstructionSet, Kind, Needs, Opcode, Slot
from spirv_ls.syntax.wording import kind_title, slot_title


@cache
def summaries() -> dict[str, dict[str, str]]:
    """By "core", a set's name or an operand kind, then by main name."""
    return dict(json.loads((GRAMMAR_FOLDER / "summaries.json").read_bytes()))


@cache
def links() -> dict[str, dict[str, str]]:
    """By "core", "kinds", "extensions" or the start of a set's name, then by main name. Only what is published."""
    return dict(json.loads((GRAMMAR_FOLDER / "links.json").read_bytes()))


def summary_of(op: Opcode, set_name: str = "core") -> str:
    """In plain text."""
    return summaries().get(set_name, {}).get(op.name, "").replace("`", "")


def describe_opcode(page: Page, grammar: Grammar, op: Opcode) -> None:
    page.block([_usage(["%result", "=", op.name] if op.has_result else [op.name], op.slots)], "spirv")
    page.summary(summaries()["core"].get(op.name, ""))
    page.items(_requirements(page, grammar, op.needs))
    aliases = [name for name, other in grammar.opcodes.items() if other is op and name != op.name]
    page.paragraph(f"Opcode {op.number}", _aliases(page, aliases), _link(page, "core", op.name))


def describe_extended(page: Page, grammar: Grammar, imported: InstructionSet, op: Opcode) -> None:
    page.block([_usage([op.name], op.slots)], "spirv")
    page.summary(summaries().get("debug" if "Debug" in imported.name else imported.name, {}).get(op.name, ""))
    page.items(_requirements(page, grammar, op.needs)[1:])
    link = next((_link(page, start, op.name) for start in SET_FILES if imported.name.startswith(start)), "")
    page.paragraph(f"Instruction {op.number} of {page.code(imported.name)}", link)


def describe_enumerant(page: Page, grammar: Grammar, kind: Kind, enumerant: Enumerant) -> None:
    page.block([_usage([enumerant.name], enumerant.parameters)], "spirv")
    page.summary(summaries().get(kind.name, {}).get(enumerant.name, ""))
    page.items(_requirements(page, grammar, enumerant.needs, kind.name == "Capability"))
    title, value = kind_title(kind.name), f"{enumerant.value:#x}" if kind.form is Form.MASK else enumerant.value
    aliases = [name for name, other in kind.enumerants.items() if other is enumerant and name != enumerant.name]
    link = _link(page, "kinds", kind.name) if grammar.kinds.get(kind.name) is kind else ""
    page.paragraph(f"{title[:1].upper()}{title[1:]} {value}", _aliases(page, aliases), link)


def extension_link(page: Page, name: str, title: str) -> str:
    return _link(page, "extensions", name, title)


def _link(page: Page, group: str, name: str, title: str = "Specification") -> str:
    address = links().get(group, {}).get(name)
    return page.link(title, address) if address else ""


def _aliases(page: Page, names: list[str]) -> str:
    return f"also written {page.listed(names)}" if names else ""


def _usage(head: list[str], slots: tuple[Slot, ...]) -> str:
    return " ".join([*head, *map(_placeholder, slots)])


def _placeholder(slot: Slot) -> str:
    def one(part: Slot) -> str:
        name = re.sub(r"\W+", "_", slot_title(part).lower()).strip("_")
        name = re.sub("_[01]", "", name) if slot.repeats else name  # the grammar names the first of several
        return {Form.ID: f"%{name}", Form.STRING: f'"{name}"'}.get(part.kind.form, f"<{name}>")

    text = " ".join(map(one, slot.kind.parts or (slot,)))
    return f"[{text}]..." if slot.repeats else f"[{text}]" if slot.optional else text


def _requirements(page: Page, grammar: Grammar, needs: Needs, are_implied: bool = False) -> list[str]:
    """The version and extensions first, then the capabilities."""
    extensions = needs.extensions
    if not extensions and needs.first_version is None:  # then it is the capability that names the extension
        known = grammar.kinds["Capability"].enumerants
        enabling = [known[name].needs for name in needs.capabilities if name in known]
        extensions = tuple(dict.fromkeys(name for each in enabling for name in each.extensions))
    ways = [extension_link(page, name, page.code(name)) or page.code(name) for name in extensions]
    if needs.first_version is not None:
        until = f"to {needs.last_version}" if needs.last_version else "and later"
        ways.insert(0, f"SPIR-V {needs.first_version} {until}")
    joiner = " and " if are_implied else " or "
    capabilities = joiner.join(map(page.code, needs.capabilities))
    return [
        f"In {', or '.join(ways)}" if ways else "In no core version",
        capabilities and f"{'Implies' if are_implied else 'Needs capability'} {capabilities}",
    ]
