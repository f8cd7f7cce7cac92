"""Inlay hints."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.block_roles import Roles
from spirv_ls.ide.display import is_numeric, shortened, type_text, value_text
from spirv_ls.ide.operand_meanings import Paths, decoded_flags
from spirv_ls.ide.places import statements_on
from spirv_ls.ide.sources.source_map import FindFile, Origin, line_of, marker_above, marks_line, origin_of
from spirv_ls.model.constants import Constants
from spirv_ls.model.functions import Block
from spirv_ls.model.names import debug_name, string_named
from spirv_ls.steps import Steps
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Statement, opcode_name
from spirv_ls.syntax.wording import slot_title

_WIDEST_INSIDE = 32
_WIDEST_AT_END = 90
_WIDEST_IN_A_LINE = 43  # VS Code cuts off what the hints of a line have beyond this
_SHORTEST_USEFUL = 6  # a hint that would be cut shorter is left out
_LONG_SUBSCRIPT = re.compile(r"\[[^]]{4,}\]")
_MOST_OPERANDS = 64  # a line with more runs far off the screen


class Hint(NamedTuple):
    line: int
    column: int
    text: str
    kind: str  # the setting that turns it on

    @property
    def precedes(self) -> bool:
        return self.kind == "operands"


def hints(module: Module, first: int, last: int, kinds: Collection[str], find_file: FindFile) -> Steps[list[Hint]]:
    """Those of the given kinds, from the first line to the last."""
    found: list[Hint] = []
    hinter = _Hinter(module, kinds, find_file)
    for statement in statements_on(module.source, first, last) if kinds else ():
        if statement.op is not None and (said := list(hinter.about(match(statement, module.facts)))):
            spans = module.source.spans(statement)
            for place, text, kind in said:
                line, column = spans[place][:2] if kind == "operands" else spans[place][2:]
                if first <= line <= last:
                    found.append(Hint(line, column, shortened(text, _WIDEST_AT_END), kind))
        yield
    return found


class _Hinter:
    def __init__(self, module: Module, kinds: Collection[str], find_file: FindFile) -> None:
        self._module = module
        self._kinds = kinds
        self._find_file = find_file
        self._constants = Constants(module.facts)
        self._paths = Paths(module)
        self._roles = Roles(module)
        self._meanings: dict[str, str] = {}

    def about(self, instruction: Instruction) -> Iterator[tuple[int, str, str]]:
        """Each hint's word, text and kind."""
        kinds, said = self._kinds, set()
        closing, closing_kind = self._closing(instruction)
        is_line = "source" in kinds and marks_line(instruction.statement)
        for operand in () if is_line else instruction.written[:_MOST_OPERANDS]:
            if "operands" in kinds and (title := _title(instruction, operand)):
                yield operand.index, f"{title}:", "operands"
            # A path already says what its base and indices are.
            if not closing or operand.slot.kind.name == "IdResultType":
                text, kind = self._after(instruction, operand)
                if text and closing and closing_kind == "members":
                    room = _WIDEST_IN_A_LINE - len(closing)
                    text = shortened(text, room) if room >= min(len(text), _SHORTEST_USEFUL) else None
                if text and not (text[0] == '"' and text in said):
                    said.add(text)
                    yield operand.index, text, kind
        if closing:
            yield -1, closing, closing_kind

    def _after(self, instruction: Instruction, operand: Operand) -> tuple[str | None, str]:
        kinds, name = self._kinds, instruction.op.name
        if not operand.is_id:
            is_member = "members" in kinds and name.startswith("OpMemberDecorate") and operand.index == 2
            struct = instruction.written[0].text
            return self._paths.member_name(struct, operand.number) if is_member else None, "members"
        if "flags" in kinds and (flags := decoded_flags(self._module, instruction, operand)):
            return flags, "flags"
        return self._value(name, operand) if "values" in kinds and is_numeric(operand.text) else None, "values"

    def _closing(self, instruction: Instruction) -> tuple[str | None, str]:
        statement, kinds = instruction.statement, self._kinds
        if instruction.op.name == "OpLabel":
            roles = self._roles.text(Block(self._module, statement)) if "blocks" in kinds else None
            return None if f"%{roles}" == statement.result else roles, "blocks"
        if marks_line(statement):
            origin = origin_of(self._module, instruction) if "source" in kinds else None
            if origin is not None and self._goes_on(statement, origin):
                return "", "source"
            if origin is not None and (found := line_of(origin, self._find_file)):
                return f"{origin}  {found[0].lines[found[1]].strip()}", "source"
            # OpLine shows its number, but DebugLine hides it in a constant.
            return str(origin) if origin is not None and instruction.inner is not None else None, "source"
        path = self._paths.member_path(instruction) if "members" in kinds else None
        return path and _shortened_path(path), "members"

    def _goes_on(self, statement: Statement, origin: Origin) -> bool:
        """Whether the instructions above come from the same source line."""
        above = marker_above(self._module, statement)
        earlier = origin_of(self._module, match(above, self._module.facts)) if above is not None else None
        return earlier is not None and earlier[:2] == origin[:2]

    def _value(self, user: str, operand: Operand) -> str:
        name = operand.text
        if user in ("OpName", "OpMemberName") or operand.slot.name.endswith("Function Type"):
            return ""
        if name not in self._meanings:
            self._meanings[name] = shortened(self._stands_for(name), _WIDEST_INSIDE)
        return self._meanings[name]

    def _stands_for(self, name: str) -> str:
        module = self._module
        if module.index.is_constant(name) and (value := self._constants.value(name)) is not None:
            is_default = opcode_name(module.facts.definition(name)).startswith("OpSpec")
            return ("default " if is_default else "") + value_text(value, _WIDEST_INSIDE)
        if (found := module.facts.type_named(name)) is not None:
            text = type_text(module, found)
            return "" if text.endswith(name) else text
        if (string := string_named(module.facts, name)) is not None:
            return "" if "\n" in string else f'"{string[: 2 * _WIDEST_INSIDE]}"'
        return debug_name(module, name) or ""


def _shortened_path(path: str) -> str:
    """The member's name is at the end, so subscripts go first, and then the start."""
    if len(path) > _WIDEST_IN_A_LINE:
        path = _LONG_SUBSCRIPT.sub("[…]", path)
    if len(path) <= _WIDEST_IN_A_LINE:
        return path
    end = path[1 - _WIDEST_IN_A_LINE :]
    return "…" + end[end.index(".") + 1 :] if "." in end else "…" + path.rpartition(".")[2]


def _title(instruction: Instruction, operand: Operand) -> str:
    """The operand's name, unless that would add nothing."""
    slot, written = operand.slot, instruction.written
    at = operand.index - written[0].index
    if not slot.name or len(instruction.operands) < 2 or (at and written[at - 1].slot is slot):
        return ""
    title = slot_title(slot).lower()
    return "" if title.startswith("operand") or title in ("set", "instruction") or operand.enumerants else title
