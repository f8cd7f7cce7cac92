"""Loads the Khronos JSON grammars."""

from __future__ import annotations

import json
import re
from functools import cache
from typing import Any

from spirv_ls.spec.data import GRAMMAR_FOLDER
from spirv_ls.spec.model import ALWAYS, Enumerant, Form, InstructionSet, Kind, Needs, Opcode, Slot
from spirv_ls.spec.targets import Version

CORE_FILE = "spirv.core.grammar.json"

# The grammar files do not say by which name they are imported. A name that ends in a dot takes any suffix.
SET_FILES = {
    "GLSL.std.450": "glsl.std.450",
    "OpenCL.std": "opencl.std.100",
    "DebugInfo": "debuginfo",
    "OpenCL.DebugInfo.100": "opencl.debuginfo.100",
    "SPV_AMD_gcn_shader": "spv-amd-gcn-shader",
    "SPV_AMD_shader_ballot": "spv-amd-shader-ballot",
    "SPV_AMD_shader_explicit_vertex_parameter": "spv-amd-shader-explicit-vertex-parameter",
    "SPV_AMD_shader_trinary_minmax": "spv-amd-shader-trinary-minmax",
    "TOSA.001000.1": "tosa.001000.1",
    "Arm.MotionEngine.100": "arm.motion-engine.100",
    "NonSemantic.DebugPrintf": "nonsemantic.debugprintf",
    "NonSemantic.DebugBreak": "nonsemantic.debugbreak",
    "NonSemantic.Shader.DebugInfo.": "nonsemantic.shader.debuginfo",
    "NonSemantic.ClspvReflection.": "nonsemantic.clspvreflection",
    "NonSemantic.VkspReflection.": "nonsemantic.vkspreflection",
}
_IMPORTABLE_WITHOUT_GRAMMAR = ("NonSemantic.", "Arm.ExperimentalMLOperations.")

# Nor do they say which operations OpSpecConstantOp takes.
_SPEC_OPERATIONS = r"""(?x)Op( (Untyped)?(InBounds)?(Ptr)?AccessChain(KHR)? | VectorShuffle | Composite(Extract|Insert)
          | Convert(FTo[US]|[US]ToF|PtrToU|UToPtr) | [USF]Convert | QuantizeToF16
          | PtrCastToGeneric | GenericCastToPtr | Bitcast
          | [SF](Negate|Rem) | [IF](Add|Sub|Mul) | [USF](Div|Mod)
          | Logical(Equal|NotEqual|Or|And|Not) | Select | I(Not)?Equal | [US](Greater|Less)Than(Equal)?
          | Shift(Right(Logical|Arithmetic)|LeftLogical) | Bitwise(Or|Xor|And) | Not
          | CooperativeMatrixLength(KHR|NV) )"""

_FORMS = {
    "Id": Form.ID,
    "ValueEnum": Form.ENUMERANT,
    "BitEnum": Form.MASK,
    "Composite": Form.PAIR,
    "LiteralInteger": Form.INTEGER,
    "LiteralFloat": Form.FLOAT,
    "LiteralString": Form.STRING,
    "LiteralContextDependentNumber": Form.CONSTANT,
    "LiteralExtInstInteger": Form.EXTENDED_INSTRUCTION,
    "LiteralSpecConstantOpInteger": Form.SPEC_OPERATION,
}

Json = dict[str, Any]


class Grammar:
    """A core grammar, and the extended sets: the bundled ones on demand, and any that are added."""

    def __init__(self, core: Json) -> None:
        self._sets: dict[str, InstructionSet] = {}  # by the NAME of `extinst.NAME.grammar.json`
        self._private_stems: list[str] = []
        self.kinds = _kinds(core, {})
        self._shape_pairs()
        self.opcodes = _opcodes(core, self.kinds)  # aliases included
        self.by_number = _by_number(self.opcodes)
        self._spec_operations: dict[str, Opcode] = {}

    @property
    def spec_operations(self) -> dict[str, Opcode]:
        if not self._spec_operations:
            matches = re.compile(_SPEC_OPERATIONS).fullmatch
            self._spec_operations = {name[2:]: op for name, op in self.opcodes.items() if matches(name)}
        return self._spec_operations

    def instruction_set(self, name: str) -> InstructionSet | None:
        """The set that `OpExtInstImport name` imports, or None if that cannot be imported."""
        stem = self._stem(name)
        if stem is None:
            return InstructionSet(name, {}) if name.startswith(_IMPORTABLE_WITHOUT_GRAMMAR) else None
        if stem not in self._sets:
            self.add_set(stem, _bundled(f"extinst.{stem}.grammar.json"))
        return self._sets[stem]._replace(name=name)

    def add_set(self, stem: str, grammar: Json) -> InstructionSet:
        named = _opcodes(grammar, _kinds(grammar, self.kinds))
        self._sets[stem] = InstructionSet(stem, named, _by_number(named))
        if stem not in SET_FILES.values():
            self._private_stems.append(stem)
        return self._sets[stem]

    def _stem(self, name: str) -> str | None:
        for known, stem in SET_FILES.items():
            if name == known or (known.endswith(".") and name.startswith(known)):
                return stem
        # Khronos names a set's file after it, in lower case, with dashes, and at times without its version.
        stems = {_as_stem(stem): stem for stem in self._private_stems}
        return stems.get(_as_stem(name)) or stems.get(_as_stem(name.rstrip("0123456789").removesuffix(".")))

    def _shape_pairs(self) -> None:
        identifier, integer = self.kinds["IdRef"], self.kinds["LiteralInteger"]
        case = Kind("LiteralInteger", Form.CASE)
        self.kinds["PairLiteralIntegerIdRef"].parts = (Slot(case, "Literal"), Slot(identifier, "Label"))
        self.kinds["PairIdRefLiteralInteger"].parts = (Slot(identifier, "Target"), Slot(integer, "Member"))
        # Half a pair of ids still assembles.
        self.kinds["PairIdRefIdRef"].parts = (Slot(identifier, "Value"), Slot(identifier, "Parent", "?"))


@cache
def bundled_grammar() -> Grammar:
    return Grammar(bundled_core())


def bundled_core() -> Json:
    core = _bundled(CORE_FILE)
    _amend(core, json.loads((GRAMMAR_FOLDER / "amendments.json").read_bytes()))
    return core


def _bundled(name: str) -> Json:
    content: Json = json.loads((GRAMMAR_FOLDER / "khronos" / name).read_bytes())
    return content


def _as_stem(name: str) -> str:
    return name.lower().replace("_", "-")


def _by_number(opcodes: dict[str, Opcode]) -> dict[int, Opcode]:
    """Of several entries with one number, the first."""
    return {op.number: op for op in reversed(opcodes.values())}


def generator_name(tool: int) -> str:
    """The registered name for the high half of a generator word."""
    return _generators().get(str(tool), f"Unknown({tool})")


@cache
def _generators() -> dict[str, str]:
    return _bundled("generators.json")


def _amend(core: Json, amendments: Json) -> None:
    for instruction in core["instructions"]:
        if instruction["opname"] in amendments["operands"]:
            instruction["operands"] = amendments["operands"][instruction["opname"]]
    for kind in core["operand_kinds"]:
        if kind["kind"] in amendments["enumerants"]:
            kind["enumerants"] += amendments["enumerants"][kind["kind"]]
        for enumerant in kind["enumerants"] if kind["kind"] == "Capability" else ():
            if enumerant["enumerant"] in amendments["extensions"]:
                enumerant["extensions"].append(amendments["extensions"][enumerant["enumerant"]])


def _kinds(grammar: Json, inherited: dict[str, Kind]) -> dict[str, Kind]:
    entries = grammar.get("operand_kinds", ())
    kinds = dict(inherited)
    for entry in entries:
        name = entry["kind"]
        kinds[name] = Kind(name, _FORMS[name if entry["category"] == "Literal" else entry["category"]])
    for entry in entries:
        kind = kinds[entry["kind"]]
        kind.parts = tuple([Slot(kinds[base], "") for base in entry.get("bases", ())])
        for item in entry.get("enumerants", ()):
            value = int(str(item["value"]), 0)
            enumerant = Enumerant(item["enumerant"], value, _slots(item.get("parameters", []), kinds), _needs(item))
            kind.by_value.setdefault(value, enumerant)
            for name in (enumerant.name, *item.get("aliases", ())):
                kind.enumerants[name] = enumerant
    return kinds


def _opcodes(grammar: Json, kinds: dict[str, Kind]) -> dict[str, Opcode]:
    opcodes = {}
    for item in grammar["instructions"]:
        slots = _slots(item.get("operands", []), kinds)
        op = Opcode(item["opname"], item["opcode"], item.get("class", ""), slots, _needs(item))
        for name in (op.name, *item.get("aliases", ())):
            opcodes[name] = op
    return opcodes


def _slots(operands: list[Json], kinds: dict[str, Kind]) -> tuple[Slot, ...]:
    return tuple([Slot(kinds[item["kind"]], item.get("name", ""), item.get("quantifier", "")) for item in operands])


def _needs(item: Json) -> Needs:
    capabilities, extensions = tuple(item.get("capabilities", ())), tuple(item.get("extensions", ()))
    return _shared_needs(capabilities, extensions, item.get("version", "1.0"), item.get("lastVersion", "None"))


@cache
def _shared_needs(capabilities: tuple[object, ...], extensions: tuple[object, ...], first: str, last: str) -> Needs:
    needs = Needs(tuple(map(str, capabilities)), tuple(map(str, extensions)), _version(first), _version(last))
    return ALWAYS if needs == ALWAYS else needs


def _version(text: str) -> Version | None:
    return None if text == "None" else Version(*map(int, text.split(".")))
