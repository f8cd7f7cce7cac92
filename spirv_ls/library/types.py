"""Types, as the library shows them."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import Any, TypeVar, cast

from spirv_ls.model import types as analysis
from spirv_ls.model.facts import Facts

Method = TypeVar("Method", bound=Callable[..., Any])


def locked(method: Method) -> Method:
    """Run a method under its object's `_lock`, because an analysis changes as it works out its answers."""

    @wraps(method)
    def in_turn(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        with self._lock:
            return method(self, *arguments, **keywords)

    return cast("Method", in_turn)


class Type:
    """A declared type. What does not apply to it, or is not defined, is None. `str` gives such as "vec4<f32>".

    As in SPIR-V, two types are equal only if they are one declaration.
    """

    def __init__(self, declared: analysis.Type, facts: Facts, lock: RLock) -> None:
        self._declared = declared
        self._facts = facts
        self._lock = lock  # the module's

    @property
    def id(self) -> str:
        return self._declared.name

    @property
    def opcode(self) -> str:
        return self._declared.op

    @property
    def width(self) -> int | None:
        """The bits of an integer or a float."""
        return self._declared.width if self._declared.is_number else None

    @property
    def signed(self) -> bool | None:
        return self._declared.is_signed if self._declared.is_int else None

    @property
    def element(self) -> Type | None:
        """A vector's component, a matrix's column or an array's element."""
        return self._part(0) if self._declared.has_elements else None

    @property
    @locked
    def count(self) -> int | None:
        """How many components, columns, elements or members it has, unless specialisation can change that."""
        return self._declared.count if self._declared.is_composite else None

    @property
    def members(self) -> list[Type | None] | None:
        declared = self._declared
        return [self._part(index) for index in range(len(declared.operands))] if declared.is_struct else None

    @property
    def storage_class(self) -> str | None:
        return self._declared.storage

    @property
    def pointee(self) -> Type | None:
        return self._part(1) if self._declared.is_typed_pointer else None

    @locked
    def _part(self, index: int) -> Type | None:
        found = self._facts.type_named(self._declared.operands[index].text)
        return Type(found, self._facts, self._lock) if found else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and other._declared is self._declared

    def __hash__(self) -> int:
        return hash(self._declared)

    @locked
    def __str__(self) -> str:
        return str(self._declared)

    def __repr__(self) -> str:
        return f"<Type {self.id}: {self}>"
