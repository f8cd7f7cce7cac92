"""Rules about a function's graph as a whole, and about the graph of calls."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.entry_points import callees, entry_points, entry_points_reaching, modes
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.flow import Flow, branches, flow_of
from spirv_ls.rules.flow.structure import Structure, branch_to, label_of
from spirv_ls.rules.framework.registry import rule
from spirv_ls.settings import LIMITS
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, Remedy, Statement, opcode_name
from spirv_ls.syntax.wording import quote

_NESTING = "max-control-flow-nesting-depth"


@rule("control-flow", "OpFunction")
def control_flow(cx: Context, _inst: Instruction) -> None:
    if not branches(cx.facts, cx.statement) or not (flow := flow_of(cx.facts, cx.statement)).is_whole:
        return
    for block in flow.predecessors[0]:
        message = f"{quote(flow.name(0))} is the function's first block, which nothing may branch to"
        start = Related(cx.statement, 0, "the function starts here")
        cx.fail(branch_to(flow, block, 0), message, label_of(flow, 0), start)
    reconverges = cx.facts.has_extension("SPV_KHR_maximal_reconvergence") and any(
        "MaximallyReconvergesKHR" in modes(cx.facts, entry.function)
        for entry in entry_points_reaching(cx.facts, cx.statement.name)
    )
    if reconverges:
        _distinct_targets(cx, flow, "with `MaximallyReconvergesKHR`")
    elif cx.facts.settings.version >= Version(1, 6):
        older = Version(1, 5)
        _distinct_targets(cx, flow, f"from SPIR-V 1.6 on{cx.version_advice(older)}", cx.version_remedy(older))
    deepest = cx.facts.settings.limit(_NESTING)
    is_usual = deepest == LIMITS[_NESTING]  # only then is the verdict kept, since the settings may change
    if cx.facts.declares("Shader") and not (is_usual and flow.derived.is_known_structured):
        Structure(cx, flow, deepest).check()
        flow.derived.is_known_structured = is_usual
    if reconverges:
        _declared_joins(cx, flow)
    for block, parent in enumerate(flow.dominators.parent):
        if parent > block:
            message = f"block {quote(flow.name(block))} must come after {quote(flow.name(parent))}, which dominates it"
            cx.error(label_of(flow, block), message, label_of(flow, parent))


@rule("unreachable-block", "OpFunction")
def unreachable_blocks(cx: Context, _inst: Instruction) -> None:
    flow = flow_of(cx.facts, cx.statement) if branches(cx.facts, cx.statement) else None
    if flow is not None and flow.is_whole and len(flow.dominators.order) < len(flow.labels):
        for block, (label, terminator) in enumerate(zip(flow.labels, flow.terminators, strict=True)):
            if terminator is not None and not flow.dominators.reaches(block):
                cx.fade(label, terminator, f"no path reaches block {quote(flow.name(block))}")


def _distinct_targets(cx: Context, flow: Flow, when: str, remedy: Remedy | None = None) -> None:
    for targets, terminator in zip(flow.successors, flow.terminators, strict=True):
        if len(targets) == 2 and targets[0] == targets[1] and terminator and opcode_name(terminator) != "OpSwitch":
            message = f"the two targets of a conditional branch must differ {when}"
            cx.error(Related(terminator, 3, ""), message, remedy=remedy)


def _declared_joins(cx: Context, flow: Flow) -> None:
    message = "with `MaximallyReconvergesKHR`, paths may join only at a loop header, merge, continue target or case"
    joins = {block for declared in flow.declared for block in declared}
    loops = {block for block, declared in enumerate(flow.declared) if len(declared) == 2}
    joins.update(loops, *[flow.successors[block] for block in flow.switches() - loops])
    for block, predecessors in enumerate(flow.predecessors):
        if len(predecessors) > 1 and block not in joins:
            branches = [branch_to(flow, other, block) for other in predecessors[:2]]
            cx.error(label_of(flow, block), message, *branches)


@rule("recursion", "OpEntryPoint")
def recursion(cx: Context, inst: Instruction) -> None:
    entry = inst.operands[1]
    if cx.vulkan and (cycle := _cycles(cx.facts).get(entry.text)):
        call, callee = _call(cx.facts, *cycle), cycle[1]
        related = (Related(cx.statement, entry.index, "this entry point reaches it"), *cx.defined(entry))
        message = f"this call makes {quote(callee)} recursive"
        cx.vulkan_error(Related(call, 4, "") if call else entry, "StandaloneSpirv-None-04634", message, *related)


@query
def _call(facts: Facts, caller: str, callee: str) -> Statement | None:
    function = facts.definition(caller)
    calls = [s for s in facts.users(callee) if opcode_name(s) == "OpFunctionCall" and s.operand("Function") == callee]
    return next((call for call in calls if facts.function_around(call) is function), None)


@query
def _cycles(facts: Facts) -> dict[str, tuple[str, str]]:
    """For each entry point's function that reaches a cycle, a caller and a callee that close it."""
    found: dict[str, tuple[str, str]] = {}
    done: set[str] = set()
    for root in dict.fromkeys(entry.function for entry in entry_points(facts)):
        path = {root: iter(callees(facts, root))}
        while path and root not in found:
            caller = next(reversed(path))
            callee = next(path[caller], None)
            if callee is None:
                done.add(path.popitem()[0])
            elif callee in path or callee in found:
                found.update(dict.fromkeys(path, found.get(callee) or (caller, callee)))
            elif callee not in done:
                path[callee] = iter(callees(facts, callee))
    return found
