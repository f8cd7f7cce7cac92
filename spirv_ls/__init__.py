"""Assemble, disassemble, check, format, inspect and build SPIR-V modules."""

from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = [
    "Builder",
    "Diagnostic",
    "Id",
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

# The command line starts here too, so nothing is imported until it is used.
if TYPE_CHECKING:
    from spirv_ls.builder import Builder, Id
    from spirv_ls.library import (
        Diagnostic,
        Instruction,
        Module,
        SpirvError,
        Type,
        assemble,
        check,
        disassemble,
        format,
        parse,
        split,
    )
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        # Always first: two threads that came at the library's modules from different sides could deadlock.
        library = import_module("spirv_ls.library")
        door = import_module("spirv_ls.builder") if name in ("Builder", "Id") else library
        globals()[name] = getattr(door, name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
