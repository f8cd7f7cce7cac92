"""The friendly names of ids, as spirv-dis gives them."""

from __future__ import annotations

import re
from typing import Final

from spirv_ls.binary.decoder import Decoded
from spirv_ls.binary.shapes import Role, Shape
from spirv_ls.syntax.literals import in_decimal

_LONGEST_NAME: Final = 256
_NOT_IN_NAME: Final = re.compile(rb"[^A-Za-z0-9_]")
_READS_AS_NUMBER: Final = re.compile(r"[0-9]+|0[xX][0-9a-fA-F]+")

_GLSL_BUILT_INS: Final = re.compile(
    r"""Position | Point(Size|Coord) | (Clip|Cull)Distance | (Vertex|Instance)(Id|Index) | (Primitive|Invocation)Id
      | Layer | ViewportIndex | Tess(LevelOuter|LevelInner|Coord) | PatchVertices | Frag(Coord|Depth) | FrontFacing
      | Sample(Id|Position|Mask) | HelperInvocation | NumWorkgroups | Workgroup(Size|Id)
      | (Local|Global)InvocationId | LocalInvocationIndex | BaseInstance""",
    re.VERBOSE,
)
_BARE_BUILT_INS: Final = re.compile(
    r"""WorkDim | Global(Size|Offset|LinearId) | EnqueuedWorkgroupSize | Num(Enqueued)?Subgroups
      | Subgroup(Size|MaxSize|Id|LocalInvocationId|(Eq|Ge|Gt|Le|Lt)Mask)""",
    re.VERBOSE,
)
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
NAMING: Final = frozenset({*PATTERNS, "OpName", "OpDecorate", "OpTypeInt", "OpTypeFloat", "OpTypeStruct", "OpConstant"})


class Names:
    """A distinct name, without its `%`, for each id."""

    def __init__(self, decoded: Decoded, friendly: bool, given: dict[int, str] | None = None) -> None:
        self.by_id: dict[int, str] = {}
        self._words = decoded.words
        self._used: set[str] = set()
        self._next_suffix: dict[str, int] = {}
        self._numbers_count = bool(decoded.pinned)
        for number in decoded.pinned:
            self._give(number, str(number))
        for number, name in (given or {}).items():
            self._give(number, name)
        if friendly:
            self._name_all(decoded)

    def of(self, number: int) -> str:
        name = self.by_id.get(number)
        return self._give(number, str(number)) if name is None else name

    def _name_all(self, decoded: Decoded) -> None:
        words, by_id, starts = self._words, self.by_id, decoded.starts
        for index, shape in enumerate(decoded.shapes):
            op, at = shape.op, starts[index]
            if op is not None and op.name in NAMING and shape.is_plain:
                number = words[at + (shape.result or 1)]
                if number not in by_id and (name := self._suggestion(op.name, shape, at)) is not None:
                    self._give(number, self._legal(name, number))
            if shape.result and (number := words[at + shape.result]) not in by_id:
                self._give(number, str(number))

    def _give(self, number: int, wanted: str) -> str:
        name = wanted
        while name in self._used:
            suffix = self._next_suffix.get(wanted, 0)
            self._next_suffix[wanted] = suffix + 1
            name = f"{wanted}_{suffix}"
        self._used.add(name)
        self.by_id[number] = name
        return name

    def _legal(self, name: str, number: int) -> str:
        if not (name.isascii() and name.isidentifier()):
            name = _NOT_IN_NAME.sub(b"_", name.encode("utf-8", "surrogateescape")).decode() or "_"
            # Where ids keep their numbers, `%01` would be `%1`.
            if (self._numbers_count and _READS_AS_NUMBER.fullmatch(name)) or in_decimal("%" + name) != "%" + name:
                name = "_" + name
        return name if len(name) <= _LONGEST_NAME else str(number)

    def _suggestion(self, opcode: str, shape: Shape, at: int) -> str | None:
        words, fields = self._words, shape.fields
        if opcode == "OpName":
            return fields[1].text
        if opcode == "OpDecorate":
            return _built_in_name(fields[-1].text) if fields[1].text == "BuiltIn" else None
        if opcode == "OpTypeStruct":
            return f"_struct_{words[at + 1]}"
        if opcode == "OpTypeFloat":
            return FLOATS.get(fields[-1].text, f"fp{fields[0].text}")
        if opcode == "OpTypeInt":
            width, signed = words[at + 2], words[at + 3]
            return ("u" if not signed else "" if width in INTEGERS else "i") + INTEGERS.get(width, str(width))
        parts = [self._so_far(words[at + field.at]) if field.role is Role.ID else field.text for field in fields]
        if opcode == "OpConstant":
            return f"{parts[0]}_{parts[1].replace('-', 'n')}"
        return PATTERNS[opcode].format(*parts)

    def _so_far(self, number: int) -> str:
        return self.by_id.get(number) or str(number)


def _built_in_name(built_in: str) -> str | None:
    if _GLSL_BUILT_INS.fullmatch(built_in):
        return "gl_" + built_in.replace("Id", "ID").replace("group", "Group")
    if _BARE_BUILT_INS.fullmatch(built_in):
        return built_in + "KHR" if built_in.endswith("Mask") else built_in
    return None
