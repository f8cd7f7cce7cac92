"""Types. Each is one declaration, and looks its parts up when asked, so depth and cycles cost nothing."""

from __future__ import annotations

from typing import Final, Protocol

from spirv_ls.spec.numbers import Float, Integer, float_type
from spirv_ls.syntax.instruction import Instruction

_VECTORS: Final = ("OpTypeVector", "OpTypeVectorIdEXT")
COOPERATIVE_MATRICES: Final = ("OpTypeCooperativeMatrixKHR", "OpTypeCooperativeMatrixNV")
ARRAYS: Final = ("OpTypeArray", "OpTypeRuntimeArray", "OpTypeNodePayloadArrayAMDX")
_SHOWN_DEPTH: Final = 4


class Unknown(Exception):
    """Something that a rule needs is undefined or broken. That is reported where it is, so the rule says nothing."""


class Lookup(Protocol):
    def type_named(self, name: str, /) -> Type | None: ...

    def integer_named(self, name: str, /) -> int | None: ...


class Type:
    """There is one object per declaration, and SPIR-V tells types apart by id: compare them with `is`."""

    def __init__(self, name: str, declaration: Instruction, lookup: Lookup) -> None:
        self.name = name
        self.declaration = declaration
        self.op = op = declaration.op.name
        self.operands = operands = declaration.written
        self._lookup = lookup
        self.is_void = op == "OpTypeVoid"
        self.is_bool = op == "OpTypeBool"
        self.is_int = op == "OpTypeInt"
        self.is_float = op == "OpTypeFloat"
        self.is_number = self.is_int or self.is_float
        self.is_scalar = self.is_number or self.is_bool
        self.is_vector = op in _VECTORS
        self.is_matrix = op == "OpTypeMatrix"
        self.is_cooperative_matrix = op in COOPERATIVE_MATRICES
        self.is_array = op in ARRAYS
        self.is_struct = op == "OpTypeStruct"
        self.is_typed_pointer = op == "OpTypePointer"
        self.is_untyped_pointer = op == "OpTypeUntypedPointerKHR"
        self.is_pointer = self.is_typed_pointer or self.is_untyped_pointer
        self.has_elements = self.is_vector or self.is_matrix or self.is_array or self.is_cooperative_matrix
        self.is_composite = self.has_elements or self.is_struct or op == "OpTypeTensorARM"
        self.width = operands[0].number if self.is_number else 0
        self.is_signed = self.is_int and operands[1].number != 0
        self.is_unsigned = self.is_int and not self.is_signed
        self.encoding = operands[1].name if self.is_float and len(operands) > 1 else None
        self.storage = operands[0].name if self.is_pointer else None

    def part(self, index: int) -> Type:
        """The type that an operand of the declaration names, such as a struct's member."""
        found = self._part(index)
        if found is None:
            raise Unknown
        return found

    @property
    def parts(self) -> list[Type]:
        """The sound ones among its members, or its element. They never lead back to it."""
        count = len(self.operands) if self.is_struct else int(self.is_composite)
        return [found for index in range(count) if (found := self._part(index)) is not None]

    def _part(self, index: int) -> Type | None:
        found = self._lookup.type_named(self.operands[index].text)
        if found is None or found.is_pointer:
            return found
        # Only a pointer may be used before it is declared, so every cycle passes through one.
        return found if found.declaration.statement.position < self.declaration.statement.position else None

    def constant(self, index: int) -> int | None:
        """The value that an operand of the declaration names, unless specialisation can change it."""
        return self._lookup.integer_named(self.operands[index].text)

    @property
    def element(self) -> Type:
        """A vector's component, a matrix's column or an array's element."""
        return self.part(0)

    @property
    def pointee(self) -> Type:
        return self.part(1)

    @property
    def component(self) -> Type:
        """The scalar that a vector or matrix is made of; any other type is its own."""
        inner = self.element if self.is_matrix else self
        return inner.element if inner.is_vector or inner.is_cooperative_matrix else inner

    @property
    def count(self) -> int | None:
        """How many components, columns, elements or members it has: 1 if it has no parts, None if that is not fixed."""
        if self.op == "OpTypeVector" or self.is_matrix:
            return self.operands[1].number
        if self.op == "OpTypeArray" or self.is_vector:
            return self.constant(1)
        if self.is_struct:
            return len(self.operands)
        return None if self.is_composite else 1

    @property
    def number_type(self) -> Integer | Float | None:
        if self.is_float:
            return float_type(self.width, self.operands[1].number if self.encoding else None)
        return Integer(self.width, self.is_signed) if self.is_int else None

    def __str__(self) -> str:
        return self._show(_SHOWN_DEPTH)

    def _show(self, depth: int) -> str:
        def part(index: int) -> str:
            name = self.operands[index].text
            found = self._lookup.type_named(name) if depth else None
            return name if found is None else found._show(depth - 1)

        def size(index: int) -> str:
            value = self.constant(index)
            return self.operands[index].text if value is None else str(value)

        if self.is_number:
            return str(self.number_type or f"f{self.width}")
        if self.is_vector:
            return f"vec{self.count}<{part(0)}>" if self.op == "OpTypeVector" else f"vec<{part(0)}, {size(1)}>"
        if self.is_matrix:
            column = part(0)
            return f"mat{self.count}x{column[3:]}" if column[:3] == "vec" else self.name
        if self.is_array:
            return f"array<{part(0)}, {size(1)}>" if self.op == "OpTypeArray" else f"array<{part(0)}>"
        if self.is_pointer:
            return f"ptr<{self.storage}, {part(1)}>" if self.is_typed_pointer else f"ptr<{self.storage}>"
        if self.is_cooperative_matrix:
            return f"coopmat<{part(0)}, {size(2)}x{size(3)}>"
        if self.is_void or self.is_bool:
            return self.op.removeprefix("OpType").lower()
        return f"struct {self.name}" if self.is_struct else self.name


def counts_agree(first: int | None, second: int | None) -> bool:
    """Sizes that specialisation sets may turn out equal."""
    return first is None or second is None or first == second
