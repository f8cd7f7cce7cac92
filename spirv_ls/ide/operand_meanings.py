"""What operands mean beyond their text: the member that indices lead to, and the flags in a constant."""

from spirv_ls.analysis.module import Module
from spirv_ls.model.access_paths import AccessPath, Step, paths_leading_to
from spirv_ls.model.names import debug_name, member_names
from spirv_ls.spec.model import Form
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import slot_title

# The grammar has these as plain ids. By the operand's name without spaces: what its constant holds.
_HELD_KINDS = {
    "RayFlags": "RayFlags",
    "Intersection": "RayQueryIntersection",
    "Use": "CooperativeMatrixUse",
    "MemoryLayout": "CooperativeMatrixLayout",
    "StorageClass": "StorageClass",
    "Language": "SourceLanguage",
}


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
        base, paths = paths_leading_to(self._module.facts, instruction)
        if not paths or not any(map(self._name_of, paths[-1].steps)):
            return None
        # A block without an instance name is named "", and the source speaks of its members alone.
        root = debug_name(self._module, base)
        return ((base if root is None else root) + "".join(map(self._written, paths))).removeprefix(".")

    def member_name(self, struct: str, number: int) -> str | None:
        if struct not in self._names:
            self._names[struct] = member_names(self._module, struct)
        return self._names[struct].get(number)

    def _name_of(self, step: Step[Operand]) -> str | None:
        return self.member_name(step.composite.name, step.number or 0) if step.composite.is_struct else None

    def _written(self, path: AccessPath[Operand]) -> str:
        text = f"[{self._value(path.element)}]" if path.element else ""
        for step in path.steps:
            value, count = self._value(step.given), step.composite.count or 0
            if step.composite.is_struct:
                text += f".{self._name_of(step) or value}"
            elif step.composite.is_vector and isinstance(value, int) and 0 <= value < count <= 4:
                text += f".{'xyzw'[value]}"
            else:
                text += f"[{value}]"
        return text

    def _value(self, index: Operand) -> int | str:
        """Its id, unless it is a literal or a constant."""
        number = self._module.facts.integer_named(index) if index.is_id else index.number
        return index.text if number is None else number
