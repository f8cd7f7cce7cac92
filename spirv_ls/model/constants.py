"""The values of constants, with specialisation constants at their defaults or overridden."""

from collections.abc import Mapping
from typing import TypeAlias

from spirv_ls.model.decorations import decoration, decorations
from spirv_ls.model.facts import Facts
from spirv_ls.model.scalars import Scalar, apply, exactly, wrapped
from spirv_ls.model.types import Type, Unknown
from spirv_ls.spec.numbers import Integer, NumberType
from spirv_ls.spec.opcodes import COMPOSITE_CONSTANTS, makes_constant
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.wording import quote

# None is a value, or a part of one, that is not known: it is undefined, broken, a pointer or no constant at all.
Value: TypeAlias = "Scalar | tuple[Value, ...] | None"
# By SpecId, or by id with its `%`.
Overrides: TypeAlias = Mapping[int | str, bool | int | float]

OVERRIDABLE = frozenset({"OpSpecConstant", "OpSpecConstantTrue", "OpSpecConstantFalse"})
# No instruction has more operands. A null or replicated composite may be longer, and is then left unknown.
MOST_PARTS = 0xFFFF


class BadOverride(ValueError):
    """An overriding value is not one of its constant's type."""


class Constants:
    """Remembers what it has worked out, so make a new one after an edit."""

    def __init__(self, facts: Facts, overrides: Overrides | None = None) -> None:
        self._facts = facts
        self._overrides = overrides or {}
        self._values: dict[str, Value] = {}  # by id; for a type, its null value

    def value(self, name: str) -> Value:
        if self._facts.type_of(name) is None:
            return None
        values, waiting = self._values, [name]
        started: dict[str, Instruction | None] = {}
        while waiting:
            current = waiting[-1]
            if current in values:
                waiting.pop()
            elif current not in started:
                instruction = started[current] = self._facts.instruction(current)
                # An id that has been started and is needed again is in a cycle, and counts as unknown.
                waiting += [needed for needed in _needs(instruction) if needed not in started]
            else:
                try:
                    values[current] = self._evaluate(current, started[current])
                except Unknown:
                    values[current] = None
        return values[name]

    def specialised(self) -> dict[str, int]:
        """By id, the integers that specialisation can change and that are known, as a `Packing` takes them."""
        statements = self._facts.statements("OpSpecConstant") + self._facts.statements("OpSpecConstantOp")
        scalars = {each.name: value for each in statements if isinstance(value := self.value(each.name), Scalar)}
        return {name: int(scalar.value) for name, scalar in scalars.items() if isinstance(scalar.kind, Integer)}

    def spec_id(self, name: str) -> int | None:
        found = decoration(self._facts, name, "SpecId")
        return found.value if found else None

    def _evaluate(self, name: str, instruction: Instruction | None) -> Value:
        if instruction is None:
            return None
        if instruction.op.declares_type:
            return self._null(self._facts.type_named(name))
        result, opcode = self._facts.type_of(name), instruction.op.name
        if result is None:
            return None
        if opcode in OVERRIDABLE and (given := self._override(name, result)) is not None:
            return given
        form = opcode.removeprefix("Op").removeprefix("Spec")
        if form == "Constant":
            return wrapped(instruction.operands[0].number, _scalar_kind(result))
        if form in ("ConstantTrue", "ConstantFalse"):
            return Scalar(int(form == "ConstantTrue"), None) if result.is_bool else None
        if form == "ConstantNull":
            return self._values.get(result.name)
        parts = [self._known(operand.text) for operand in instruction.operands if operand.is_id]
        if form == "ConstantComposite":
            return tuple(parts) if result.is_composite else None
        if form == "ConstantCompositeReplicateEXT":
            return (parts[0],) * self._length(result)
        if form == "ConstantOp" and instruction.inner is not None:
            if decorations(self._facts, name).keys() & {"FPRoundingMode", "SaturatedConversion"}:
                return None
            literals = [operand.number for operand in instruction.operands[1:] if not operand.is_id]
            return self._operate(instruction.inner.name, result, parts, literals)
        return None

    def _known(self, name: str) -> Value:
        return self._values.get(name) if self._facts.type_of(name) is not None else None

    def _override(self, name: str, result: Type) -> Scalar | None:
        key = name if name in self._overrides else self.spec_id(name)
        if key is None or key not in self._overrides:
            return None
        number = self._overrides[key]
        given = exactly(number, _scalar_kind(result)) if isinstance(number, int | float) else None
        if given is None:
            raise BadOverride(f"{quote(name)} is `{result}`, which cannot hold {number!r}")
        return given

    def _null(self, declared: Type | None) -> Value:
        if declared is None:
            return None
        if declared.is_struct:
            return tuple([self._values.get(declared.part(index).name) for index in range(len(declared.operands))])
        if declared.has_elements:
            return (self._values.get(declared.element.name),) * self._length(declared)
        return Scalar(0, _scalar_kind(declared))

    def _length(self, composite: Type) -> int:
        length = composite.count
        if composite.op in ("OpTypeArray", "OpTypeVectorIdEXT"):
            size = self._known(composite.operands[1].text)
            length = size.bits if isinstance(size, Scalar) else None
        if length is None or length > MOST_PARTS or not composite.is_composite:
            raise Unknown
        return length

    def _operate(self, operation: str, result: Type, operands: list[Value], literals: list[int]) -> Value:
        if operation == "OpCompositeExtract":
            return _path(operands[0], literals)[-1]
        if operation == "OpCompositeInsert":
            inserted = operands[0]
            for outer, index in zip(_path(operands[1], literals)[-2::-1], literals[::-1], strict=True):
                inserted = (*_parts(outer)[:index], inserted, *_parts(outer)[index + 1 :])
            return inserted
        if operation == "OpVectorShuffle":
            components = _parts(operands[0]) + _parts(operands[1])
            return tuple([components[index] if index < len(components) else None for index in literals])
        if operation == "OpSelect" and not isinstance(operands[0], tuple):
            return _select(*operands)
        if operation == "OpBitcast":
            return self._bitcast(operands[0], result)
        if not result.is_vector:
            return _on_scalars(operation, operands, result)
        vectors = [_parts(operand) for operand in operands]
        if len({len(vector) for vector in vectors}) != 1:
            return None
        return tuple([_on_scalars(operation, list(row), result.element) for row in zip(*vectors, strict=True)])

    def _bitcast(self, operand: Value, result: Type) -> Value:
        """The first component holds the lowest bits."""
        bits = width = 0
        for part in operand if isinstance(operand, tuple) else (operand,):
            if not isinstance(part, Scalar):
                return None
            bits |= part.bits << width
            width += part.width
        kind = _scalar_kind(result.element if result.is_vector else result)
        if kind is None or width != kind.width * (self._length(result) if result.is_vector else 1):
            return None
        parts = tuple([wrapped(bits >> shift, kind) for shift in range(0, width, kind.width)])
        return parts if result.is_vector else parts[0]


def _needs(instruction: Instruction | None) -> list[str]:
    """The constants, and the types for their lengths and null values, that must be worked out first."""
    if instruction is None or instruction.op.name == "OpTypePointer":
        return []
    if instruction.op.declares_type or makes_constant(instruction.op.name):
        needed = instruction.operands if instruction.op.name in COMPOSITE_CONSTANTS else instruction.written
        return [operand.text for operand in needed if operand.is_id]
    return []


def _scalar_kind(declared: Type) -> NumberType | None:
    if not declared.is_bool and (declared.number_type is None or not 0 < declared.width <= 64):
        raise Unknown
    return declared.number_type


def _parts(composite: Value) -> tuple[Value, ...]:
    if not isinstance(composite, tuple):
        raise Unknown
    return composite


def _path(composite: Value, indexes: list[int]) -> list[Value]:
    """A composite, and the part that each index leads to in turn."""
    path = [composite]
    for index in indexes:
        if index >= len(_parts(path[-1])):
            raise Unknown
        path.append(_parts(path[-1])[index])
    return path


def _select(condition: Value, if_true: Value, if_false: Value) -> Value:
    if not isinstance(condition, Scalar):
        return None
    return if_true if condition.bits else if_false


def _on_scalars(operation: str, operands: list[Value], result: Type) -> Value:
    if operation == "OpSelect":
        return _select(*operands)
    scalars = [operand for operand in operands if isinstance(operand, Scalar)]
    return apply(operation, scalars, _scalar_kind(result)) if len(scalars) == len(operands) else None
