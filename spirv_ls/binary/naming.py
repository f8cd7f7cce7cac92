"""The names that a listing gives to a binary's ids."""

from __future__ import annotations

from spirv_ls.binary.decoder import Decoded
from spirv_ls.binary.shapes import Role, Shape
from spirv_ls.syntax.id_names import NAMING, Namer, friendly_name, legal_name


class Names:
    """A distinct name, without its `%`, for each id."""

    def __init__(self, decoded: Decoded, friendly: bool) -> None:
        self.by_id: dict[int, str] = {}
        self._words = decoded.words
        self._namer = Namer()
        for number in decoded.pinned:
            self._give(number, str(number))
        if friendly:
            self._name_all(decoded)

    def of(self, number: int) -> str:
        name = self.by_id.get(number)
        return self._give(number, str(number)) if name is None else name

    def _name_all(self, decoded: Decoded) -> None:
        words, by_id, starts = self._words, self.by_id, decoded.starts
        for index, shape in enumerate(decoded.shapes):
            op, at = shape.op, starts[index]
            if op is not None and op.name in NAMING and shape.is_plain:
                number = words[at + (shape.result or 1)]
                if number not in by_id and (name := self._wanted(op.name, shape, at, number)) is not None:
                    self._give(number, legal_name(name, number, bool(decoded.pinned)))
            if shape.result and (number := words[at + shape.result]) not in by_id:
                self._give(number, str(number))

    def _give(self, number: int, wanted: str) -> str:
        name = self.by_id[number] = self._namer.take(wanted)
        return name

    def _wanted(self, opcode: str, shape: Shape, at: int, number: int) -> str | None:
        words, fields = self._words, shape.fields
        # Names and decorations are many, so they are settled without spelling their operands.
        if opcode == "OpName":
            return fields[1].text
        if opcode == "OpDecorate" and fields[1].text != "BuiltIn":
            return None
        parts = [self._so_far(words[at + field.at]) if field.role is Role.ID else field.text for field in fields]
        return friendly_name(opcode, parts, number)

    def _so_far(self, number: int) -> str:
        return self.by_id.get(number) or str(number)
