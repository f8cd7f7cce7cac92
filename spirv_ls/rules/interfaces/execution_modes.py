"""Execution modes: which each model takes, which it needs, and which exclude each other."""

from typing import NamedTuple

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import decoration_in
from spirv_ls.model.entry_points import (
    EntryPoint,
    declared_at,
    entry_point,
    entry_points,
    entry_points_around,
    entry_points_at,
    entry_points_using,
    lacks_mode,
    modes,
)
from spirv_ls.model.execution_models import FRAGMENT, GEOMETRY, MESH, TESSELLATION, WITH_WORKGROUPS
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.variables import first_use
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import a_or_an
from spirv_ls.spec.opcodes import MODE_OPCODES, makes_constant
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import one_of, quote


class _Choice(NamedTuple):
    """Modes of which an entry point has at most one."""

    models: tuple[str, ...]
    names: str
    is_required: bool = False


_ORIGINS = "OriginUpperLeft OriginLowerLeft"
_DEPTHS = "DepthGreater DepthLess DepthUnchanged"
_FRONT_STENCILS = "StencilRefUnchangedFrontAMD StencilRefGreaterFrontAMD StencilRefLessFrontAMD"
_BACK_STENCILS = "StencilRefUnchangedBackAMD StencilRefGreaterBackAMD StencilRefLessBackAMD"
_INTERLOCKS = (
    "PixelInterlockOrderedEXT PixelInterlockUnorderedEXT SampleInterlockOrderedEXT SampleInterlockUnorderedEXT "
    "ShadingRateInterlockOrderedEXT ShadingRateInterlockUnorderedEXT"
)
_SPACINGS = "SpacingEqual SpacingFractionalEven SpacingFractionalOdd"
_WINDINGS = "VertexOrderCw VertexOrderCcw"
_GEOMETRY_INPUTS = "InputPoints InputLines InputLinesAdjacency InputTrianglesAdjacency"

_CHOICES = (
    _Choice(FRAGMENT, _ORIGINS, is_required=True),
    *(_Choice(FRAGMENT, names) for names in (_DEPTHS, _FRONT_STENCILS, _BACK_STENCILS, _INTERLOCKS)),
    *(_Choice(TESSELLATION, names) for names in (_SPACINGS, _WINDINGS, "Triangles Quads Isolines")),
    _Choice(GEOMETRY, f"Triangles {_GEOMETRY_INPUTS}", is_required=True),
    _Choice(GEOMETRY, "OutputPoints OutputLineStrip OutputTriangleStrip", is_required=True),
    _Choice(("MeshEXT",), "OutputPoints OutputLinesEXT OutputTrianglesEXT", is_required=True),
    _Choice(("MeshEXT",), "OutputVertices", is_required=True),
    _Choice(("MeshEXT",), "OutputPrimitivesEXT", is_required=True),
)

# The models that take a mode. One that is not here suits all.
_MODELS = {
    name: models
    for models, names in (
        (FRAGMENT, f"{_ORIGINS} {_DEPTHS} {_FRONT_STENCILS} {_BACK_STENCILS} {_INTERLOCKS}"),
        (FRAGMENT, "PixelCenterInteger EarlyFragmentTests EarlyAndLateFragmentTestsAMD PostDepthCoverage"),
        (FRAGMENT, "DepthReplacing StencilRefReplacingEXT RequireFullQuadsKHR NonCoherentColorAttachmentReadEXT"),
        (FRAGMENT, "NonCoherentDepthAttachmentReadEXT NonCoherentStencilAttachmentReadEXT"),
        ((*FRAGMENT, "GLCompute"), "QuadDerivativesKHR"),
        (TESSELLATION, f"{_SPACINGS} {_WINDINGS} PointMode Quads Isolines"),
        (GEOMETRY, f"{_GEOMETRY_INPUTS} Invocations OutputLineStrip OutputTriangleStrip"),
        (GEOMETRY + TESSELLATION, "Triangles"),
        (GEOMETRY + TESSELLATION + MESH, "OutputVertices"),
        (GEOMETRY + MESH, "OutputPoints"),
        (MESH, "OutputLinesEXT OutputTrianglesEXT OutputPrimitivesEXT"),
        ((*WITH_WORKGROUPS, "Kernel"), "LocalSize LocalSizeId"),
        (("Kernel",), "LocalSizeHint LocalSizeHintId VecTypeHint ContractionOff"),
    )
    for name in names.split()
}
_VULKAN_MODELS = {
    "NonCoherentTileAttachmentReadQCOM": ("Fragment", "StandaloneSpirv-Execution-10687"),
    "TileShadingRateQCOM": ("GLCompute", "StandaloneSpirv-Execution-10688"),
}
_NOT_IN_VULKAN = {
    "OriginLowerLeft": "StandaloneSpirv-OriginLowerLeft-04653",
    "PixelCenterInteger": "StandaloneSpirv-PixelCenterInteger-04654",
}
_NOT_ZERO_IN_VULKAN = {
    "OutputVertices": "StandaloneSpirv-MeshEXT-07330",
    "OutputPrimitivesEXT": "StandaloneSpirv-MeshEXT-07331",
}
# These are declared once for each width or type.
_ONCE_PER_OPERAND = (
    *("DenormPreserve", "DenormFlushToZero", "SignedZeroInfNanPreserve", "FPFastMathDefault"),
    *("RoundingModeRTE", "RoundingModeRTZ", "RoundingModeRTPINTEL", "RoundingModeRTNINTEL"),
    *("FloatingPointModeALTINTEL", "FloatingPointModeIEEEINTEL"),
)
_FAST_MATH = "FPFastMathDefault"
_REPLACED_BY_FAST_MATH = ("ContractionOff", "SignedZeroInfNanPreserve")
_WITH_OTHER_IDS = (_FAST_MATH, "MaximumRegistersIdINTEL")  # their ids need not be constants


@query
def _one_per_model(facts: Facts, function: str) -> list[EntryPoint]:
    return list({entry.model: entry for entry in entry_points_at(facts, function)}.values())


@rule("mode-target", MODE_OPCODES)
def suits_the_entry_point(cx: Context, inst: Instruction) -> None:
    target, mode = inst.operands[:2]
    entries = _one_per_model(cx.facts, target.text)
    if not entries and cx.facts.definition(target.text) and _all_entry_points_known(cx.facts):
        message = f"an execution mode applies to an entry point, but no `OpEntryPoint` names {quote(target.text)}"
        cx.error(target, message, *cx.defined(target))
    for entry in entries:
        if mode.name in _MODELS and entry.model not in _MODELS[mode.name]:
            message = f"`{mode.text}` is for {one_of(_MODELS[mode.name])} entry points, not `{entry.model}`"
            cx.fail(mode, message, entry.related)
        model, vuid = _VULKAN_MODELS.get(mode.name, (entry.model, ""))
        if model != entry.model:
            message = f"`{mode.text}` is for `{model}` entry points, not `{entry.model}`"
            cx.vulkan_error(mode, vuid, message, entry.related)
    if mode.name in _NOT_IN_VULKAN:
        cx.vulkan_error(mode, _NOT_IN_VULKAN[mode.name], f"the execution mode `{mode.text}` is not allowed")


@query
def _all_entry_points_known(facts: Facts) -> bool:
    """If not, the likelier fault is an `OpEntryPoint` that is missing, broken or names no function."""
    entries = entry_points(facts)
    return (
        (bool(entries) or facts.has_capability("Linkage", "GraphARM"))
        and len(entries) == len(facts.statements("OpEntryPoint"))
        and not facts.may_hide("OpEntryPoint")
        and facts.lacks("OpConditionalEntryPointINTEL")
        and all(facts.opcode_of(entry.function) == "OpFunction" for entry in entries)
    )


@rule("mode-operand", MODE_OPCODES)
def operands(cx: Context, inst: Instruction) -> None:
    target, mode, *parameters = inst.operands
    takes_ids = any(parameter.is_id for parameter in parameters)
    if takes_ids != (inst.op.name == "OpExecutionModeId"):
        advice = "ids: use `OpExecutionModeId`" if takes_ids else "no ids: use `OpExecutionMode`"
        cx.fail(None, f"`{mode.text}` takes {advice}")
    for parameter in parameters if takes_ids and mode.name not in _WITH_OTHER_IDS else ():
        opcode = cx.facts.opcode_of(parameter)
        if opcode is not None and not makes_constant(opcode):
            message = f"`{mode.text}` needs constants, but {quote(parameter.text)} is an `{opcode}`"
            cx.error(parameter, message, *cx.defined(parameter))
    if mode.name in _NOT_ZERO_IN_VULKAN and parameters[0].number == 0:
        is_mesh = any(entry.model == "MeshEXT" for entry in _one_per_model(cx.facts, target.text))
        vuid = _NOT_ZERO_IN_VULKAN[mode.name] if is_mesh else ""
        cx.vulkan_error(parameters[0], vuid, f"`{mode.text}` must be at least 1")


@rule("mode-conflict", MODE_OPCODES)
def not_repeated_or_excluded(cx: Context, inst: Instruction) -> None:
    target, mode = inst.operands[:2]
    first = _first_modes(cx.facts, target.text).get(_identity(inst))
    if first is not None and first.statement is not cx.statement:
        subject = f" for {quote(inst.operands[2].text)}" if mode.name in _ONCE_PER_OPERAND else ""
        cx.fail(mode, f"{quote(target.text)} already has the mode `{mode.text}`{subject}", declared_at(first))
    present = modes(cx.facts, target.text)
    for entry in _one_per_model(cx.facts, target.text):
        for choice in _CHOICES:
            names = choice.names.split()
            if entry.model in choice.models and mode.name in names:
                for rival in (present[name][0] for name in names if name in present):
                    if rival.statement.position < cx.statement.position:
                        conflict(cx, mode, rival, entry.related)
                        return


def conflict(cx: Context, mode: Operand, rival: Instruction, *related: Related) -> None:
    message = f"{quote(rival.operands[0].text)} cannot have both `{rival.operands[1].text}` and `{mode.text}`"
    cx.error(mode, message, declared_at(rival), *related, code="mode-conflict")


def _identity(inst: Instruction) -> tuple[object, ...]:
    name = inst.operands[1].name
    return (name, inst.operands[2].encoded or inst.operands[2].text) if name in _ONCE_PER_OPERAND else (name,)


@query
def _first_modes(facts: Facts, function: str) -> dict[tuple[object, ...], Instruction]:
    return {_identity(inst): inst for same in modes(facts, function).values() for inst in reversed(same)}


@rule("missing-mode", "OpEntryPoint")
def required_modes(cx: Context, inst: Instruction) -> None:
    entry = entry_point(inst)
    required = [choice.names.split() for choice in _CHOICES if choice.is_required and entry.model in choice.models]
    if missing := [one_of(names) for names in required if lacks_mode(cx.facts, entry.function, *names)]:
        message = f"{a_or_an(entry.model)} entry point needs the execution mode {', and '.join(missing)}"
        cx.error(inst.operands[0], message)


@rule("mode-operand", "OpExecutionModeId", naming=[_FAST_MATH])
def default_flags(cx: Context, inst: Instruction) -> None:
    target, mode, subject, flags = inst.operands
    present = modes(cx.facts, target.text)
    for name in _REPLACED_BY_FAST_MATH:
        if name in present:
            conflict(cx, mode, present[name][0])
    if not cx.type_named(subject).is_float:
        cx.error(subject, f"`{_FAST_MATH}` needs a float scalar type, but {cx.describe(subject)}", *cx.defined(subject))
    found = cx.type_of(flags)
    is_fixed = cx.facts.opcode_of(flags) in ("OpConstant", "OpConstantNull")
    if not (found.is_int and found.width == 32 and is_fixed):
        message = f"the flags of `{_FAST_MATH}` must be a 32-bit integer `OpConstant`, which {quote(flags.text)} is not"
        cx.error(flags, message, *cx.defined(flags))
    elif problem := _problem_with_flags(cx, flags):
        cx.error(flags, f"{quote(flags.text)} {problem}", *cx.defined(flags))


def _problem_with_flags(cx: Context, flags: Operand) -> str | None:
    bits, known = cx.facts.integer_named(flags) or 0, cx.facts.grammar.kinds["FPFastMathMode"].by_value
    names = {flag.name for value, flag in known.items() if bits & value}
    if stray := bits & 0xFFFFFFFF & -2 * max(known):  # only the bits above the highest flag
        return f"has the bits {stray:#x}, which are not `FPFastMathMode` flags"
    if "Fast" in names:
        return f"has the flag `Fast`, which `{_FAST_MATH}` does not take"
    if "AllowTransform" in names and not names >= {"AllowContract", "AllowReassoc"}:
        return "has the flag `AllowTransform`, which needs `AllowContract` and `AllowReassoc`"
    return None


@rule("mode-conflict", "OpDecorate", naming=["NoContraction", "FPFastMathMode"])
def replaced_decorations(cx: Context, inst: Instruction) -> None:
    if not cx.facts.declares("FloatControls2"):
        return
    applied = decoration_in(inst)
    is_fast = any(flag.name == "Fast" for mask in applied.parameters for flag in mask.enumerants)
    target = cx.facts.definition(inst.operands[0].text) if is_fast or applied.name == "NoContraction" else None
    if target is None:
        return
    name, is_local = target.name, cx.facts.function_around(target) is not None
    for entry in entry_points_around(cx.facts, target) if is_local else entry_points_using(cx.facts, name):
        if defaults := modes(cx.facts, entry.function).get(_FAST_MATH):
            what = "Fast" if is_fast else applied.name
            message = f"`{what}` cannot be used under {quote(entry.function)}, which has the mode `{_FAST_MATH}`"
            related = (declared_at(defaults[0]), *cx.defined(inst.operands[0]), *first_use(cx.facts, name, entry))
            cx.fail(inst.operands[-1], message, *related)
