"""Ids, and their names in the text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

_LONGEST_MADE_UP_NAME: Final = 48
_NOT_IN_A_NAME: Final = re.compile("[^A-Za-z0-9_]")


class Id:
    """An id of one `Builder`. `str` gives its name in the builder's text, such as "%colour"."""

    __slots__ = ("_name", "_owner")

    def __init__(self, name: str, owner: object) -> None:
        self._name = name
        self._owner = owner

    def __str__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"<Id {self._name}>"


class Namer:
    def __init__(self) -> None:
        self.taken: set[str] = set()
        # The last suffix tried for each stem. A name that is given back is the next to be handed out again.
        self._suffixes: dict[str, int] = {}

    def take(self, wish: str | None) -> str:
        """A name like the one wished for, or else a number."""
        name = stem = "%" + _NOT_IN_A_NAME.sub("_", wish) if wish else "%"
        if not wish or name in self.taken:
            stem += "_" * bool(wish)
            suffix = self._suffixes.get(stem, 1)
            while (name := f"{stem}{suffix}") in self.taken:
                suffix += 1
            self._suffixes[stem] = suffix
        self.taken.add(name)
        return name


def made_up_name(opcode: str, operands: Sequence[str]) -> str | None:
    """A name for a type or a plain constant, such as "v4f32", "ptr_Output_v4f32" or "i32_n1"."""
    parts = [word.lstrip("%").strip('"').replace("-", "n").replace("+", "") for word in operands[:8]]
    if opcode == "OpTypeInt" and len(parts) == 2:
        return f"{'u' if parts[1] == '0' else 'i'}{parts[0]}"
    if opcode in ("OpTypeVector", "OpTypeMatrix") and len(parts) == 2:
        return f"{'v' if opcode == 'OpTypeVector' else 'mat'}{parts[1]}{parts[0]}"
    if opcode == "OpTypeFloat":
        return "f" + "_".join(parts)
    if opcode in ("OpConstant", "OpExtInstImport"):
        return "_".join(parts)[:_LONGEST_MADE_UP_NAME]
    if opcode in ("OpConstantTrue", "OpConstantFalse"):
        return opcode.removeprefix("OpConstant").lower()
    if not opcode.startswith("OpType"):
        return None
    kind = "ptr" if opcode == "OpTypePointer" else opcode.removeprefix("OpType").lower()
    name = "_".join([kind, *parts])
    return kind if opcode in ("OpTypeStruct", "OpTypeImage") or len(name) > _LONGEST_MADE_UP_NAME else name
