"""Which memory must be laid out explicitly in Vulkan, and which must not be."""

from spirv_ls.checking.context import Context
from spirv_ls.model.composites import member_numbers, members_with
from spirv_ls.model.decorations import Decoration, decorating, decoration_in, decorations, lacks
from spirv_ls.model.entry_points import entry_point
from spirv_ls.model.environment import options_in_force, vulkan_release
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.layout import Packing, packing_for
from spirv_ls.model.layout_plan import plan_for
from spirv_ls.model.layout_problems import Placed, Problem, problems_within
from spirv_ls.model.layout_uses import Use, laid_out_type, uses, variable_uses
from spirv_ls.model.types import Type
from spirv_ls.model.variables import listed_variables
from spirv_ls.rules.framework.registry import module_rule, rule
from spirv_ls.rules.framework.reporting import a_or_an, cited
from spirv_ls.rules.quirks import Quirk, lenient
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, Remedy, Statement, opcode_name

_FORBIDDEN = "forbidden-layout"
_LAST_WITH_LOCAL_LAYOUT = Version(1, 4)
_STAGE_IO = {"Input": "StandaloneSpirv-Offset-12509", "Output": "StandaloneSpirv-Offset-04716"}
_LAYOUT_DECORATIONS = frozenset(
    "Block BufferBlock Offset OffsetIdEXT ArrayStride ArrayStrideIdEXT MatrixStride RowMajor ColMajor".split()  # noqa: SIM905
)


@module_rule("decoration-unsupported")
def layout_left_to_the_driver(cx: Context) -> None:
    for inst in decorating(cx.facts, "GLSLShared") + decorating(cx.facts, "GLSLPacked"):
        target = cx.facts.opcode_of(inst.operands[0])
        if inst.op.name == "OpDecorate" and target in ("OpTypeStruct", "OpDecorationGroup"):
            applied = decoration_in(inst)
            message = f"`{applied.name}` is only for OpenGL: give each member an `Offset` instead"
            cx.vulkan_error(applied.related, "StandaloneSpirv-GLSLShared-04669", message)


@rule(_FORBIDDEN, "OpEntryPoint")
def offsets_in_stage_io(cx: Context, inst: Instruction) -> None:
    if cx.facts.has_capability("MeshShadingNV"):  # it passes laid out blocks from task to mesh shaders
        return
    for variable in listed_variables(cx.facts, entry_point(inst)):
        is_captured = variable.storage == "Output" and cx.facts.has_capability("TransformFeedback")
        if variable.storage not in _STAGE_IO or is_captured:
            continue
        if offsets := members_with(cx.facts, variable.data, "Offset"):
            unless = " without the capability `TransformFeedback`" if variable.storage == "Output" else ""
            message = f"the members of an `{variable.storage}` variable can have no `Offset`{unless}"
            vuid = cited(cx, _STAGE_IO[variable.storage])
            cx.error(variable.related, message + vuid, next(iter(offsets.values())).related)


@module_rule(_FORBIDDEN)
def explicit_layout(cx: Context) -> None:
    """One walk for the whole module, so that a type with many users has each problem reported once."""
    if not cx.vulkan:
        return
    for problem in _forbidden_layouts(cx.facts, cx.version_advice(_LAST_WITH_LOCAL_LAYOUT)):
        _report(cx, problem)
    problems, found_leniently = _layout_problems(cx.facts)
    for problem in problems:
        with Quirk.LAYOUT(cx, problem.at, found_leniently):
            _report(cx, problem)


def _report(cx: Context, problem: Problem) -> None:
    code, at, message, related, vuid, _, remedy = problem
    cx.vulkan_error(at, vuid, message, *related, code=code, remedy=remedy)


@query
def _forbidden_layouts(facts: Facts, version_advice: str) -> list[Problem]:
    found: dict[Statement, Problem] = {}
    for use in variable_uses(facts):
        if _forbids_layout(facts, use) and (applied := facts.fold(_layout_within, use.type)):
            found.setdefault(applied.statement, _forbidden(use, applied, version_advice))
    return list(found.values())


@query
def _layout_problems(facts: Facts) -> tuple[list[Problem], set[Related]]:
    """All of them, and the places of those that a lenient packing has too."""
    release, options, roots = vulkan_release(facts) or 0, options_in_force(facts.settings), []
    for use in uses(facts) if "skip-block-layout" not in options else ():
        if not _forbids_layout(facts, use) and (root := laid_out_type(facts, use)):
            is_buffer_block = not lacks(facts, root.name, "BufferBlock")
            roots.append((use, root, packing_for(use.storage, is_buffer_block, release, options)))
    found = _walk(facts, roots)
    leniently = _walk(facts, [(use, root, lenient(packing)) for use, root, packing in roots]) if found else {}
    return list((leniently | found).values()), set(leniently)


def _walk(facts: Facts, roots: list[tuple[Use, Type, Packing]]) -> dict[Related, Problem]:
    found: dict[Related, Problem] = {}
    seen: set[tuple[Placed, Packing]] = set()
    for use, root, packing in roots:
        problems = list(problems_within(facts, root.name, packing, seen))
        advice = _advice(facts, use, root, packing) if problems else {}
        remedy = Remedy(target=root.name, storage=use.storage)
        for problem in problems:
            message, related = problem.message + advice.get(problem.subject, ""), (*problem.related, use.related)
            found.setdefault(problem.at, problem._replace(message=message, related=related, remedy=remedy))
    return found


def _advice(facts: Facts, use: Use, root: Type, packing: Packing) -> dict[str, str]:
    """The end of the message about each decoration that the fix would write."""
    plan = plan_for(facts, root.name, use.storage)
    why = f", which suits {plan.packing.base} too" if plan.packing.base != packing.base else ""
    return {change.subject: f": use {change.value}{why}" for change in plan.changes}


def _forbids_layout(facts: Facts, use: Use) -> bool:
    if not use.is_variable:
        return False
    if use.storage in ("Function", "Private"):
        return facts.settings.version > _LAST_WITH_LOCAL_LAYOUT
    if use.storage == "Workgroup" and opcode_name(use.statement) == "OpVariable":
        is_block = use.type.is_struct and not lacks(facts, use.type.name, "Block")
        return not (is_block and facts.has_capability("WorkgroupMemoryExplicitLayoutKHR"))
    return use.storage == "UniformConstant" and not use.type.is_struct  # another rule refuses a struct there


def _layout_within(facts: Facts, found: Type, parts: list[Decoration | None]) -> Decoration | None:
    """The first layout decoration in a type. A pointer's stride is not one: it describes the memory pointed to."""
    if found.is_pointer:
        return None
    for member in (None, *member_numbers(found)):
        for name, each in decorations(facts, found.name, member).items():
            if name in _LAYOUT_DECORATIONS:
                return each[0]
    return next(filter(None, parts), None)


def _forbidden(use: Use, applied: Decoration, version_advice: str) -> Problem:
    exception, advice = {
        "Workgroup": ("unless it is a `Block` under `WorkgroupMemoryExplicitLayoutKHR`", ""),
        "UniformConstant": ("unless it is untyped", ""),
    }.get(use.storage, (f"after SPIR-V {_LAST_WITH_LOCAL_LAYOUT}", version_advice))
    message = (
        f"{a_or_an(use.storage)} variable can have no explicit layout {exception}, but `{use.type}` has "
        f"`{applied.operand.text}`: use a copy of the type without it{advice}"
    )
    remedy = Remedy(version=_LAST_WITH_LOCAL_LAYOUT) if advice else None
    return Problem(_FORBIDDEN, use.related, message, (applied.related,), "StandaloneSpirv-None-10684", remedy=remedy)
