"""The core instructions that name a source file."""

from spirv_ls.checking.context import Context
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.syntax.instruction import Instruction


@rule("debug-operand", "OpLine OpSource")
def file_is_a_string(cx: Context, inst: Instruction) -> None:
    for file in inst.operands:
        if file.is_id and cx.facts.opcode_of(file) not in ("OpString", None):
            message = f"`{inst.name}` needs an `OpString` for its file, but {cx.describe(file)}"
            with Quirk.FILE_OPERAND(cx, inst.op.name):
                cx.error(file, message, *cx.defined(file))
