"""Classes of opcodes that the grammar does not give, by their main names."""

from typing import Final


def opcodes(names: str) -> frozenset[str]:
    """From names without their `Op`, with spaces between."""
    return frozenset(f"Op{name}" for name in names.split())


def makes_constant(opcode: str) -> bool:
    """Specialisation constants included."""
    return opcode.startswith(("OpConstant", "OpSpecConstant"))


COMPOSITE_CONSTANTS: Final = ("OpConstantComposite", "OpSpecConstantComposite")
VARIABLES: Final = ("OpVariable", "OpUntypedVariableKHR")

_CHAINS: Final = ("AccessChain", "InBoundsAccessChain", "PtrAccessChain", "InBoundsPtrAccessChain")
TYPED_CHAINS: Final = tuple(f"Op{chain}" for chain in _CHAINS)
UNTYPED_CHAINS: Final = tuple(f"OpUntyped{chain}KHR" for chain in _CHAINS)

MODE_OPCODES: Final = ("OpExecutionMode", "OpExecutionModeId")
EXTENDED_OPCODES: Final = ("OpExtInst", "OpExtInstWithForwardRefsKHR")
LINES: Final = ("OpLine", "OpNoLine")

MERGES: Final = opcodes("SelectionMerge LoopMerge")
BRANCHES: Final = opcodes("Branch BranchConditional Switch")
TERMINATORS: Final = BRANCHES | opcodes(
    "Return ReturnValue Kill Unreachable TerminateInvocation IgnoreIntersectionKHR TerminateRayKHR EmitMeshTasksEXT "
    "AbortKHR"
)
