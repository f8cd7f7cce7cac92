"""The items that completion offers, and the helpers that make them."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.enabling import lines_enabling
from spirv_ls.ide.insertion import Edit, insert_lines
from spirv_ls.model.sorts import Sort
from spirv_ls.spec.model import ALWAYS, Enumerant, Form, Needs, Opcode, Slot
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.wording import slot_title

_HOLE = "<operands>"
_TAB_STOP = re.compile(r"\$\{\d+[:|]([^},]*)[^}]*\}|\$\d+")


class Category(Enum):
    OPCODE = auto()
    ENUMERANT = auto()
    MEMBER = auto()
    SNIPPET = auto()


class Item(NamedTuple):
    label: str
    category: Category | Sort
    detail: str
    snippet: str = ""  # in LSP's snippet syntax
    text: str = ""  # what is inserted where there is no snippet, if not the label
    edits: tuple[Edit, ...] = ()  # made elsewhere, when the item is chosen
    key: str = ""  # what the editor matches the typed word with, if not the label
    summary: str = ""  # plain text


class Completions(NamedTuple):
    span: Span  # the word so far, which an item replaces
    items: list[Item]  # best first
    is_partial: bool = False  # the editor must ask again as the word changes


def matching(prefix: str, names: Iterable[str]) -> Iterator[str]:
    """The names that have the typed letters in order, as editors filter them."""
    letters = re.compile("".join(f"[^{re.escape(c)}]*+{re.escape(c)}" for c in prefix[:100]), re.IGNORECASE)
    return filter(letters.match, names)


def outline(slots: tuple[Slot, ...]) -> str:
    return ", ".join(slot_title(slot) + ("..." if slot.repeats else "?" if slot.optional else "") for slot in slots)


def tab_stops(slots: Iterable[Slot], first: int = 1) -> list[str]:
    stops = []
    for number, slot in enumerate(slots, first):
        name = re.sub(r"\W+", "_", slot_title(slot).lower()).strip("_")
        stop = f"${{{number}:{'%' if slot.kind.form is Form.ID else ''}{name}}}"
        stops.append(f'"{stop}"' if slot.kind.form is Form.STRING else stop)
    return stops


def required(slots: tuple[Slot, ...]) -> list[Slot]:
    return [slot for slot in slots if not slot.optional]


def with_defaults(snippet: str) -> str:
    """The text that a snippet gives if no tab stop is changed."""
    return _TAB_STOP.sub(lambda stop: stop[1] or "", snippet)


class Enabler:
    """Adds to items the capabilities and extensions that they lack. Hundreds of items share each answer."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._lines: dict[tuple[Needs, type], list[str]] = {}
        self._places: dict[str, Edit] = {}

    def lacking(self, subject: Opcode | Enumerant) -> list[str]:
        if subject.needs is ALWAYS:
            return []
        key = subject.needs, type(subject)
        if key not in self._lines:
            self._lines[key] = lines_enabling(self._module, subject)
        return self._lines[key]

    def distance(self, subject: Opcode | Enumerant) -> int:
        """0 if the module can use it now, 1 or more if lines must be added, and most if its version rules it out."""
        needs = subject.needs
        if needs is ALWAYS:
            return 0
        version = self._module.settings.version
        is_too_new = not needs.extensions and needs.first_version is not None and version < needs.first_version
        return 9 if is_too_new or version > (needs.last_version or version) else len(self.lacking(subject))

    def adding(self, item: Item, lines: list[str]) -> Item:
        if not lines:
            return item
        edits, names = [], []
        for line in lines:
            opcode, operands = line.split(" ", 1)
            if opcode not in self._places:
                [self._places[opcode]] = insert_lines(self._module, [f"{opcode} {_HOLE}"])
            span, text = self._places[opcode]
            edits.append(Edit(span, text.replace(_HOLE, operands)))
            names.append(operands.strip('"'))
        detail = f"{item.detail} (adds {', '.join(names)})" if item.detail else f"adds {', '.join(names)}"
        return item._replace(detail=detail, edits=tuple(edits))

    def enabling(self, item: Item, subject: Opcode | Enumerant) -> Item:
        return self.adding(item, self.lacking(subject))
