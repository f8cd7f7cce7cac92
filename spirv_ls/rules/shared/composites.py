"""Looking into composite types."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Type
from spirv_ls.syntax.instruction import Operand
from spirv_ls.syntax.wording import plural, quote


def part_name(composite: Type) -> str:
    if composite.is_struct or composite.is_matrix:
        return "member" if composite.is_struct else "column"
    return "element" if composite.is_array else "component"


def step_into(cx: Context, composite: Type, index: Operand, value: int | None) -> Type:
    """The part that one index selects. A value, where one is given, must be in range."""
    if not composite.is_composite:
        cx.fail(index, f"one index too many: the others already reach `{composite}`, which has no parts")
    count = composite.count
    if value is not None and count is not None and not 0 <= value < count:
        shown = f"{quote(index.text)} is {value}, which" if index.is_id else f"index {value}"
        cx.fail(index, f"{shown} is out of range: `{composite}` has {plural(count, part_name(composite))}")
    if composite.op == "OpTypeTensorARM":
        cx.fail(index, f"the tensor `{composite}` cannot be indexed: use `OpTensorReadARM` or `OpTensorWriteARM`")
    return composite.part(value or 0) if composite.is_struct else composite.element
