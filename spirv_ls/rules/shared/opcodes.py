"""Families of opcodes."""

from __future__ import annotations

from typing import Final

VARIABLES: Final = ("OpVariable", "OpUntypedVariableKHR")
_CHAINS: Final = ("AccessChain", "InBoundsAccessChain", "PtrAccessChain", "InBoundsPtrAccessChain")
TYPED_CHAINS: Final = tuple(f"Op{chain}" for chain in _CHAINS)
UNTYPED_CHAINS: Final = tuple(f"OpUntyped{chain}KHR" for chain in _CHAINS)


def opcodes(names: str) -> frozenset[str]:
    return frozenset(f"Op{name}" for name in names.split())


def makes_constant(opcode: str) -> bool:
    """Specialisation constants included."""
    return opcode.startswith(("OpConstant", "OpSpecConstant"))
