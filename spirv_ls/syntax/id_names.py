"""The conventional names of ids, without their `%`: those that spirv-dis gives, and the builder's shorter ones."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from spirv_ls.syntax.literals import in_decimal

_LONGEST_NAME: Final = 256
_LONGEST_SHORT_NAME: Final = 48
_NAME_BYTES: Final = bytes([byte if byte < 128 and chr(byte).isalnum() else ord("_") for byte in range(256)])

_GLSL_BUILT_INS: Final = r"""
    Position | Point(Size|Coord) | (Clip|Cull)Distance | (Vertex|Instance)(Id|Index) | (Primitive|Invocation)Id
    | Layer | ViewportIndex | Tess(LevelOuter|LevelInner|Coord) | PatchVertices | Frag(Coord|Depth) | FrontFacing
    | Sample(Id|Position|Mask) | HelperInvocation | NumWorkgroups | Workgroup(Size|Id)
    | (Local|Global)InvocationId | LocalInvocationIndex | BaseInstance"""
_BARE_BUILT_INS: Final = r"""
    WorkDim | Global(Size|Offset|LinearId) | EnqueuedWorkgroupSize | Num(Enqueued)?Subgroups
    | Subgroup(Size|MaxSize|Id|LocalInvocationId|(Eq|Ge|Gt|Le|Lt)Mask)"""
INTEGERS: Final = {8: "char", 16: "short", 32: "int", 64: "long"}
FLOATS: Final = {
    "16": "half",
    "32": "float",
    "64": "double",
    "BFloat16KHR": "bfloat16",
    "Float8E4M3EXT": "fp8e4m3",
    "Float8E5M2EXT": "fp8e5m2",
    "Float8UnsignedE8M0EXT": "fp8e8m0",
    "Float6E2M3EXT": "fp6e2m3",
    "Float6E3M2EXT": "fp6e3m2",
    "Float4E2M1EXT": "fp4e2m1",
    "MXInt8EXT": "mxint8",
}
# Each field is an operand, counting the result type but not the result.
PATTERNS: Final = {
    "OpTypeVoid": "void",
    "OpTypeBool": "bool",
    "OpTypeVector": "v{1}{0}",
    "OpTypeMatrix": "mat{1}{0}",
    "OpTypeArray": "_arr_{0}_{1}",
    "OpTypeRuntimeArray": "_runtimearr_{0}",
    "OpTypeNodePayloadArrayAMDX": "_payloadarr_{0}",
    "OpTypePointer": "_ptr_{0}_{1}",
    "OpTypeUntypedPointerKHR": "_ptr_{0}",
    "OpTypeOpaque": "Opaque_{0}",
    "OpTypePipe": "Pipe{0}",
    "OpTypeEvent": "Event",
    "OpTypeDeviceEvent": "DeviceEvent",
    "OpTypeReserveId": "ReserveId",
    "OpTypeQueue": "Queue",
    "OpTypePipeStorage": "PipeStorage",
    "OpTypeNamedBarrier": "NamedBarrier",
    "OpConstantTrue": "true",
    "OpConstantFalse": "false",
}
# The opcodes that give an id a name.
NAMING: Final = frozenset({*PATTERNS, "OpName", "OpDecorate", "OpTypeInt", "OpTypeFloat", "OpTypeStruct", "OpConstant"})


class Namer:
    """Hands out distinct names. One that is taken gets a numeric suffix."""

    def __init__(self, first_suffix: int = 0) -> None:
        self.taken: set[str] = set()
        self._first_suffix = first_suffix
        # The last suffix of each name, so that many equal names take linear time.
        self._suffixes: dict[str, int] = {}

    def take(self, wanted: str) -> str:
        """An empty name becomes a bare number."""
        name = wanted
        if not name or name in self.taken:
            stem, suffix = wanted and wanted + "_", self._suffixes.get(wanted, self._first_suffix)
            while (name := f"{stem}{suffix}") in self.taken:
                suffix += 1
            self._suffixes[wanted] = suffix
        self.taken.add(name)
        return name


def friendly_name(opcode: str, operands: Sequence[str], number: int) -> str | None:
    """What an instruction in NAMING calls its result or its target, whose number is given.

    The operands are as a listing spells them, with an id's name in its place, and a string without its quotes.
    """
    if opcode == "OpName":
        return operands[1]
    if opcode == "OpDecorate":
        return _built_in_name(operands[-1]) if operands[1] == "BuiltIn" else None
    if opcode == "OpTypeStruct":
        return f"_struct_{number}"
    if opcode == "OpTypeFloat":
        return FLOATS.get(operands[-1], f"fp{operands[0]}")
    if opcode == "OpTypeInt":
        width, is_signed = int(operands[0]), operands[1] != "0"
        return ("u" if not is_signed else "" if width in INTEGERS else "i") + INTEGERS.get(width, str(width))
    if opcode == "OpConstant":
        return f"{operands[0]}_{operands[1].replace('-', 'n')}"
    return PATTERNS[opcode].format(*operands)


def _built_in_name(built_in: str) -> str | None:
    if re.fullmatch(_GLSL_BUILT_INS, built_in, re.VERBOSE):
        return "gl_" + built_in.replace("Id", "ID").replace("group", "Group")
    if re.fullmatch(_BARE_BUILT_INS, built_in, re.VERBOSE):
        return built_in + "KHR" if built_in.endswith("Mask") else built_in
    return None


def legal_name(name: str, number: int, keeps_numbers: bool) -> str:
    """Each byte that an id cannot have becomes `_`. A name that is too long gives way to the id's number."""
    if not (name.isascii() and name.isidentifier()):
        name = name.encode("utf-8", "surrogateescape").translate(_NAME_BYTES).decode() or "_"
        # Where ids keep their numbers, `%01` would be `%1`.
        if (keeps_numbers and re.fullmatch("[0-9]+|0[xX][0-9a-fA-F]+", name)) or in_decimal("%" + name) != "%" + name:
            name = "_" + name
    return name if len(name) <= _LONGEST_NAME else str(number)


def short_name(opcode: str, operands: Sequence[str]) -> str:
    """The builder's name for a type, a constant or an import, such as "v4f32", "ptr_Output_v4f32" or "i32_n1"."""
    parts = [word.lstrip("%").strip('"').replace("-", "n").replace("+", "") for word in operands[:8]]
    if opcode == "OpTypeInt" and len(parts) == 2:
        return f"{'u' if parts[1] == '0' else 'i'}{parts[0]}"
    if opcode in ("OpConstantTrue", "OpConstantFalse") or (opcode in ("OpTypeVector", "OpTypeMatrix") and parts[1:]):
        return PATTERNS[opcode].format(*parts)
    if opcode == "OpTypeFloat":
        return "f" + "_".join(parts)
    if opcode in ("OpConstant", "OpExtInstImport"):
        return "_".join(parts)[:_LONGEST_SHORT_NAME]
    if not opcode.startswith("OpType"):
        return ""
    kind = "ptr" if opcode == "OpTypePointer" else opcode.removeprefix("OpType").lower()
    name = "_".join([kind, *parts])
    return kind if opcode in ("OpTypeStruct", "OpTypeImage") or len(name) > _LONGEST_SHORT_NAME else name
