"""The Python API: text and bytes in, plain data out. It reads and writes no modules on disk."""

from spirv_ls.library.diagnostics import Diagnostic, SpirvError
from spirv_ls.library.functions import assemble, check, disassemble, format, parse, split
from spirv_ls.library.module import Instruction, Module
from spirv_ls.library.types import Type

__all__ = [
    "Diagnostic",
    "Instruction",
    "Module",
    "SpirvError",
    "Type",
    "assemble",
    "check",
    "disassemble",
    "format",
    "parse",
    "split",
]
