"""The types of a stage's inputs and outputs, and the decorations that are only for those."""

from typing import Final

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import innermost, part_of
from spirv_ls.model.decorations import decoration, decoration_in, decorations, lacks
from spirv_ls.model.entry_points import EntryPoint
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Type
from spirv_ls.model.variables import IN_OR_OUT, Variable, entry_points_listing, variable_named
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import a_or_an
from spirv_ls.rules.quirks import Quirk
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.wording import one_of, quote

_DECORATION: Final = "stage-io-decoration"
_TYPE: Final = "stage-io-type"

_INTERPOLATIONS: Final = ("Flat", "NoPerspective", "Centroid", "Sample")
_LOCATED_STORAGE: Final = (
    *IN_OR_OUT,
    "RayPayloadKHR",
    "IncomingRayPayloadKHR",
    "HitAttributeKHR",
    "CallableDataKHR",
    "IncomingCallableDataKHR",
    "ShaderRecordBufferKHR",
    "HitObjectAttributeNV",
    "HitObjectAttributeEXT",
    "TileImageEXT",
)
_STORAGE: Final[dict[str, tuple[tuple[str, ...], str]]] = {
    **dict.fromkeys(_INTERPOLATIONS, (IN_OR_OUT, "StandaloneSpirv-Flat-04670")),
    **dict.fromkeys(("Location", "Component"), (_LOCATED_STORAGE, "StandaloneSpirv-Location-06672")),
    "PerVertexKHR": (("Input",), "StandaloneSpirv-PerVertexKHR-06777"),
    "Index": (("Output",), ""),
}
# Nothing is interpolated on the way into the pipeline or out of it.
_UNINTERPOLATED: Final = {
    ("Fragment", "Output"): "StandaloneSpirv-Flat-06201",
    ("Vertex", "Input"): "StandaloneSpirv-Flat-06202",
}
_FRAGMENT_ONLY: Final = {"PerVertexKHR": "StandaloneSpirv-PerVertexKHR-06777", "Index": ""}
_PER_PRIMITIVE_STORAGE: Final = {"Fragment": "Input", "MeshEXT": "Output"}


@rule(_DECORATION, "OpDecorate", naming=_STORAGE)
def storage_class(cx: Context, inst: Instruction) -> None:
    target, applied = inst.operands[:2]
    variable = variable_named(cx.facts, target.text)
    if variable is None:
        return
    allowed, vuid = _STORAGE[applied.name]
    wanted = "stage inputs and outputs and ray data" if allowed is _LOCATED_STORAGE else f"{one_of(allowed)} variables"
    found = f"but {quote(target.text)} is `{variable.storage}`"
    if applied.name == "Component" and variable.storage not in IN_OR_OUT:
        cx.error(applied, f"`Component` is for {one_of(IN_OR_OUT)} variables, {found}", variable.related)
    elif variable.storage not in allowed:
        cx.vulkan_error(applied, vuid, f"`{applied.text}` is for {wanted}, {found}", variable.related)


@rule("component", "OpDecorate OpMemberDecorate", naming=["Component"])
def component(cx: Context, inst: Instruction) -> None:
    applied, name = decoration_in(inst), inst.operands[0].text
    if not cx.vulkan:
        return
    if inst.op.name == "OpMemberDecorate":
        struct, member = cx.facts.type_named(name), inst.operands[1].number
        found = part_of(struct, member) if struct and struct.is_struct else None
    else:
        variable = variable_named(cx.facts, name)
        found = variable.data if variable is not None and variable.storage in IN_OR_OUT else None
    problem = _component_problem(applied.value, innermost(cx.facts, found)) if found is not None else None
    if problem is not None:
        related = cx.defined(inst.operands[0])
        cx.vulkan_error(applied.parameters[0], f"StandaloneSpirv-Component-{problem[0]}", problem[1], *related)


def _component_problem(first: int, found: Type) -> tuple[str, str] | None:
    if not (found.element if found.is_vector else found).is_number:
        return "10583", f"`Component` is for numbers, vectors and arrays of those, not `{found}`"
    is_wide, count = found.component.width == 64, found.count or 1
    if first > 3:
        return "04920", f"a location has components 0 to 3, not {first}"
    if is_wide and count > 2:
        return "07703", f"`{found}` takes more than one location, so it cannot have a `Component`"
    if is_wide and first % 2:
        return "04923", f"`{found}` must start at component 0 or 2, not {first}"
    if (last := first + count * (2 if is_wide else 1) - 1) > 3:
        return "04922" if is_wide else "04921", f"`{found}` would take components {first} to {last}, but the last is 3"
    return None


@rule(_DECORATION, VARIABLES)
def suits_each_stage(cx: Context, inst: Instruction) -> None:
    if inst.operands[0].name == "Function":
        return
    name = cx.statement.name
    entries = {entry.model: entry for entry in reversed(entry_points_listing(cx.facts, name))}
    variable = variable_named(cx.facts, name) if entries else None
    if variable is None:
        return
    for entry in entries.values():
        _check_decorations(cx, variable, entry)
        if variable.data is not None and variable.storage in IN_OR_OUT:
            _check_type(cx, variable, variable.data, entry)


def _check_decorations(cx: Context, variable: Variable, entry: EntryPoint) -> None:
    model, storage, related = entry.model, variable.storage, (variable.related, entry.related)
    for name, (applied, *_) in ((name, same) for name, same in decorations(cx.facts, variable.name).items() if same):
        text = applied.operand.text
        if name in _INTERPOLATIONS and (model, storage) in _UNINTERPOLATED:
            message = f"the `{storage}` of {a_or_an(model)} entry point is not interpolated, so it cannot be `{text}`"
            cx.vulkan_error(applied.related, _UNINTERPOLATED[model, storage], message, *related)
        elif name in _FRAGMENT_ONLY and model != "Fragment" and storage in _STORAGE[name][0]:
            message = f"`{text}` is for `Fragment` entry points, not `{model}`"
            with Quirk.FRAGMENT_DECORATION(cx, model):
                cx.vulkan_error(applied.related, _FRAGMENT_ONLY[name], message, *related)
        elif name == "PerPrimitiveEXT" and _PER_PRIMITIVE_STORAGE.get(model, storage) != storage:
            wanted = _PER_PRIMITIVE_STORAGE[model]
            message = f"in {a_or_an(model)} entry point `{text}` is for `{wanted}` variables, not `{storage}`"
            with Quirk.PER_PRIMITIVE(cx, cx.facts):
                cx.error(applied.related, message, *related)


@rule(_TYPE, VARIABLES, naming=IN_OR_OUT)
def no_special_floats(cx: Context, inst: Instruction) -> None:
    variable = variable_named(cx.facts, cx.statement.name)
    if variable is None or variable.data is None or not cx.vulkan:
        return
    if found := cx.facts.fold(_encoded_float, variable.data):
        vuid = f"StandaloneSpirv-OpTypeFloat-{10370 if found.width == 16 else 10823}"
        cx.vulkan_error(0, vuid, f"{quote(variable.name)} holds `{found}`, which cannot pass between stages")


def _encoded_float(_: Facts, found: Type, parts: list[Type | None]) -> Type | None:
    return found if found.encoding else next(filter(None, parts), None)


def _is_buffer_address(found: Type) -> bool:
    return found.storage == "PhysicalStorageBuffer"


def _check_type(cx: Context, variable: Variable, data: Type, entry: EntryPoint) -> None:
    facts, name = cx.facts, quote(variable.name)
    is_mesh_output = (entry.model, variable.storage) == ("MeshEXT", "Output")
    if is_mesh_output and not data.is_array and lacks(facts, variable.name, "BuiltIn"):
        message = f"a `MeshEXT` output is an array, by vertex or by primitive, but {name} is `{data}`"
        cx.error(0, message, entry.related, code=_TYPE)
    if facts.contains(data, _is_buffer_address):
        message = f"{name} cannot pass a `PhysicalStorageBuffer` pointer between stages; pass its address as an integer"
        cx.vulkan_error(0, "StandaloneSpirv-Input-09557", message, code=_TYPE)
    if (entry.model, variable.storage) != ("Fragment", "Input"):
        return
    if not data.is_array and (applied := decoration(facts, variable.name, "PerVertexKHR")):
        message = f"a `PerVertexKHR` input is an array, by vertex, but {name} is `{data}`"
        cx.vulkan_error(0, "StandaloneSpirv-Input-06778", message, applied.related, code=_TYPE)
    scalar = data.element if data.is_vector else data
    if (scalar.is_int or scalar.width == 64) and lacks(facts, variable.name, "Flat"):
        message = f"`{data}` cannot be interpolated, so the `Fragment` input {name} must be `Flat`"
        with Quirk.NOT_FLAT(cx, data):
            cx.vulkan_error(0, "StandaloneSpirv-Flat-04744", message, entry.related)
