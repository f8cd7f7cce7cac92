"""What operands mean beyond their text: the member that indices lead to, and the flags in a constant."""

from __future__ import annotations

from contextlib import suppress
from typing import Final

from spirv_ls.analysis.module import Module
from spirv_ls.ide.reading.naming import debug_name, member_names
from spirv_ls.model.indexed import mentions_by
from spirv_ls.model.types import Type, Unknown
from spirv_ls.spec.model import Form
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import slot_title

# The grammar has these as plain ids. By the operand's name without spaces: what its constant holds.
_HELD_KINDS: Final = {
    "RayFlags": "RayFlags",
    "Intersection": "RayQueryIntersection",
    "Use": "CooperativeMatrixUse",
    "MemoryLayout": "CooperativeMatrixLayout",
    "StorageClass": "StorageClass",
    "Language": "SourceLanguage",
}
_MOST_HOPS: Final = 8
_MOST_STEPS: Final = 32


def decoded_flags(module: Module, instruction: Instruction, operand: Operand) -> str | None:
    """The names for a constant that is a scope, memory semantics, ray flags or the like."""
    name = operand.slot.kind.name.removeprefix("Id")
    if name == "Ref":
        name = _HELD_KINDS.get(slot_title(operand.slot).replace(" ", ""), "")
        if name == "CooperativeMatrixLayout" and "CooperativeVector" in instruction.op.name:
            name = "CooperativeVectorMatrixLayout"
    kind = module.source.grammar.kinds.get(name) if operand.is_id else None
    value = module.facts.integer_named(operand.text) if kind is not None and kind.by_value else None
    if kind is None or value is None or value < 0:
        return None
    if kind.form is not Form.MASK or not value:
        return kind.by_value[value].name if value in kind.by_value else None
    bits = [1 << place for place in range(value.bit_length()) if value >> place & 1]
    return "|".join(kind.by_value[bit].name if bit in kind.by_value else hex(bit) for bit in bits)


class Paths:
    """Remembers the names of members, so make a new one after an edit."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._names: dict[str, dict[int, str]] = {}

    def member_path(self, instruction: Instruction) -> str | None:
        """Such as `u.lights[%i].colour`, for an instruction that selects a named member."""
        steps, is_named = self._steps(instruction)
        if not is_named:
            return None
        base = _selection(instruction)[0].text
        for _ in range(_MOST_HOPS):
            earlier = self._module.facts.instruction(base)
            if earlier is not None and earlier.op.name == "OpLoad":
                base = earlier.operands[0].text
            elif earlier is not None and "Insert" not in earlier.op.name and (more := self._steps(earlier)[0]):
                base, steps = _selection(earlier)[0].text, more + steps
            else:
                break
        # A block without an instance name is named "", and the source speaks of its members alone.
        is_anonymous = any(naming.words[-1] == '""' for naming in mentions_by(self._module, "OpName", base))
        root = "" if is_anonymous else debug_name(self._module, base) or base
        return (root + steps).removeprefix(".")

    def member_name(self, struct: str, number: int) -> str | None:
        if struct not in self._names:
            self._names[struct] = member_names(self._module, struct)
        return self._names[struct].get(number)

    def _steps(self, instruction: Instruction) -> tuple[str, bool]:
        """The path from the base on, and whether a member in it has a name."""
        name = instruction.op.name
        selects = "AccessChain" in name or "ArrayLength" in name or name in ("OpCompositeExtract", "OpCompositeInsert")
        if selects and instruction.complete and "Raw" not in name:
            with suppress(Unknown):
                return self._follow(instruction)
        return "", False

    def _follow(self, instruction: Instruction) -> tuple[str, bool]:
        facts, (base, *indices) = self._module.facts, _selection(instruction)
        is_untyped = "Untyped" in instruction.op.name
        found = facts.type_named(instruction.operands[0].text) if is_untyped else facts.type_of(base.text)
        if found is None or len(indices) > _MOST_STEPS:
            raise Unknown
        found = found.pointee if found.is_typed_pointer and not is_untyped else found
        path, is_named = "", False
        for at, index in enumerate(indices):
            number = facts.integer_named(index.text) if index.is_id else index.number
            subscript = f"[{index.text if number is None else number}]"
            if at == 0 and "PtrAccessChain" in instruction.op.name:
                path += subscript
            elif found.is_struct and number is not None and 0 <= number < len(found.operands):
                member = self.member_name(found.name, number)
                path, found, is_named = f"{path}.{member or number}", found.part(number), is_named or bool(member)
            elif found.has_elements:
                path, found = path + (_component(found, number) or subscript), found.element
            else:
                raise Unknown
        return path, is_named


def _selection(instruction: Instruction) -> list[Operand]:
    """The base, then the indices."""
    return instruction.operands["Untyped" in instruction.op.name or instruction.op.name == "OpCompositeInsert" :]


def _component(found: Type, number: int | None) -> str:
    is_lettered = found.is_vector and number is not None and 0 <= number < (found.count or 0) <= 4
    return f".{'xyzw'[number or 0]}" if is_lettered else ""
