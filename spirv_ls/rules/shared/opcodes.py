"""Which kinds of operand an opcode can take."""

from __future__ import annotations

from collections.abc import Callable

from spirv_ls.spec.model import Form, Kind, Opcode


def may_take(op: Opcode, test: Callable[[Kind], bool]) -> bool:
    """Whether an operand after the result type can be of such a kind, as a parameter of an enumerant included."""
    waiting, seen = [slot.kind for slot in op.slots if slot.kind.name != "IdResultType"], set()
    while waiting:
        kind = waiting.pop()
        if test(kind) or kind.form in (Form.EXTENDED_INSTRUCTION, Form.SPEC_OPERATION):
            return True
        if kind not in seen:
            seen.add(kind)
            waiting += [slot.kind for slot in kind.parts]
            waiting += [slot.kind for enumerant in kind.by_value.values() for slot in enumerant.parameters]
    return False


def takes_ids(op: Opcode) -> bool:
    return may_take(op, lambda kind: kind.form is Form.ID)
