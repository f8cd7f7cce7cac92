"""Language server, checker and assembler for SPIR-V assembly."""

__version__ = "0.1.0"
