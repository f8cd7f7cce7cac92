"""A workgroup has a size with no zero in it, which suits its derivative mode."""

from collections.abc import Sequence
from math import prod

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import decorating
from spirv_ls.model.entry_points import declared_at, entry_point, entry_points, entry_points_at, lacks_mode, modes
from spirv_ls.model.environment import vulkan_release
from spirv_ls.model.execution_models import WITH_WORKGROUPS
from spirv_ls.model.facts import Facts, query
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import a_or_an, cited
from spirv_ls.rules.interfaces.execution_modes import conflict
from spirv_ls.spec.opcodes import MODE_OPCODES
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related

CODE = "workgroup-size"
_COUNTER_RANGE = 1 << 32
_LOCAL_SIZES = ("LocalSize", "LocalSizeId")


def _is_size_decoration(inst: Instruction) -> bool:
    return [operand.enumerants and operand.name for operand in inst.operands[1:]] == ["BuiltIn", "WorkgroupSize"]


@query
def _has_size_built_in(facts: Facts) -> bool:
    """A `WorkgroupSize` constant overrides the size modes of every entry point."""
    return any(_is_size_decoration(inst) for inst in decorating(facts, "BuiltIn"))


@rule("missing-mode", "OpEntryPoint")
def has_a_size(cx: Context, inst: Instruction) -> None:
    entry = entry_point(inst)
    has_no_mode = lacks_mode(cx.facts, entry.function, *_LOCAL_SIZES, "TileShadingRateQCOM")
    if entry.model in WITH_WORKGROUPS and has_no_mode and not _has_size_built_in(cx.facts):
        message = f"{a_or_an(entry.model)} entry point needs `LocalSize`, `LocalSizeId` or a `WorkgroupSize` constant"
        cx.vulkan_error(inst.operands[0], "StandaloneSpirv-None-10685", message)


@rule(CODE, MODE_OPCODES)
def size_in_a_mode(cx: Context, inst: Instruction) -> None:
    target, mode, *sizes = inst.operands
    if mode.name == "TileShadingRateQCOM":
        _check_tile_rate(cx, inst)
    if mode.name not in _LOCAL_SIZES:
        return
    release = vulkan_release(cx.facts)
    if mode.name == "LocalSizeId" and release is not None and release < 3 and not cx.has_option("allow-localsizeid"):
        message = "`LocalSizeId` needs Vulkan 1.3, or the `maintenance4` feature and the option `allow-localsizeid`"
        cx.vulkan_error(mode, "", message)
    if not _has_size_built_in(cx.facts):
        _check_sizes(cx, inst, sizes, [target.text])


@rule(CODE, "OpDecorate", naming=["BuiltIn"])
def size_in_a_constant(cx: Context, inst: Instruction) -> None:
    constant = cx.facts.instruction(inst.operands[0].text) if _is_size_decoration(inst) else None
    if constant is not None and constant.op.name == "OpConstantComposite" and len(constant.operands) == 3:
        _check_sizes(cx, constant, constant.operands, [entry.function for entry in entry_points(cx.facts)])


def _check_sizes(cx: Context, inst: Instruction, operands: Sequence[Operand], functions: Sequence[str]) -> None:
    values = [cx.facts.integer_named(operand) if operand.is_id else operand.number for operand in operands]
    sizes = [value for value in values if value is not None]
    if len(sizes) < len(values):
        return
    places = [Related(inst.statement, operand.index, "") for operand in operands]
    shown = "x".join(map(str, sizes))
    if 0 in sizes:
        cx.fail(places[sizes.index(0)], f"a workgroup needs at least 1 invocation each way, but this one is {shown}")
    if inst.op.name == "OpExecutionMode" and not prod(sizes) % _COUNTER_RANGE:
        cx.fail(places[0], f"a {shown} workgroup has too many invocations: counted in 32 bits, it has none")
    for present in (modes(cx.facts, function) for function in functions):
        if (quads := present.get("DerivativeGroupQuadsKHR")) and (sizes[0] % 2 or sizes[1] % 2):
            message = f"derivatives in quads need an even width and height, but the workgroup is {shown}"
            vuid = cited(cx, "StandaloneSpirv-DerivativeGroupQuadsKHR-10151")
            cx.error(places[0 if sizes[0] % 2 else 1], message + vuid, declared_at(quads[0]))
        if (linear := present.get("DerivativeGroupLinearKHR")) and prod(sizes) % 4:
            message = f"linear derivatives need a multiple of 4 invocations, but the workgroup is {shown}"
            vuid = cited(cx, "StandaloneSpirv-DerivativeGroupLinearKHR-10152")
            cx.error(places[0], message + vuid, declared_at(linear[0]))


def _check_tile_rate(cx: Context, inst: Instruction) -> None:
    target, mode, width, height, _ = inst.operands
    for size in (width, height):
        if size.number.bit_count() > 1:
            cx.vulkan_error(size, "", f"the width and height of `{mode.text}` must be powers of 2, not {size.number}")
    present = modes(cx.facts, target.text)
    with cx.under_vulkan("StandaloneSpirv-TileShadingRateQCOM-10692"):
        for name in _LOCAL_SIZES:
            if name in present:
                conflict(cx, mode, present[name][0], *(e.related for e in entry_points_at(cx.facts, target.text)[:1]))
