"""Arm's graphs: their types, constants, entry points, inputs and outputs."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework.patterns import INT32, declared_by, expect_result_type, expect_type, shape, type_rule
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.shared.operands import refuse_value, require, require_constant, require_type
from spirv_ls.rules.values.tensors import TENSOR
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Related, Statement, opcode_name
from spirv_ls.syntax.wording import plural, quote

CODE = "graph"

_PORT = shape("a tensor or an array of tensors", lambda t: (t.element if t.is_array else t).op == "OpTypeTensorARM")
_INDEX_VUIDS = {"OpGraphInputARM": "09931", "OpGraphSetOutputARM": "09932"}

type_rule(CODE, "OpGraphARM", declared_by("OpTypeGraphARM"))
type_rule(CODE, "OpGraphConstantARM", TENSOR)


@rule("type-declaration", "OpTypeGraphARM")
def graph_type(cx: Context, inst: Instruction) -> None:
    inputs, *ports = inst.operands
    if inputs.number >= len(ports):
        needed = f"{plural(inputs.number, 'input')} and at least 1 output"
        cx.error(inputs, f"this graph needs types for {needed}, but lists {len(ports)}")
    for port in ports:
        with suppress(Unknown):
            require_type(cx, inst, port, _PORT, "an input or output")


@rule(CODE, "OpCapability", naming=["GraphARM"])
def has_entry_point(cx: Context, inst: Instruction) -> None:
    if cx.facts.lacks("OpGraphEntryPointARM") and not cx.facts.may_hide(""):
        cx.error(inst.operands[0], "a module with the capability `GraphARM` needs an `OpGraphEntryPointARM`")


@rule(CODE, "OpGraphConstantARM OpGraphEntryPointARM")
def label_is_unique(cx: Context, inst: Instruction) -> None:
    label, statement = inst.written[1], cx.statement
    first = _first_labelled(cx.facts, inst.op.name)[label.encoded]
    if first is not statement:
        what = "graph constant has the number" if inst.op.has_type else "graph entry point has the name"
        cx.error(label, f"another {what} {quote(label.text)}", Related(first, label.index, "it is first used here"))


@query
def _first_labelled(facts: Facts, opcode: str) -> dict[tuple[int, ...], Statement]:
    found = (match(statement, facts) for statement in reversed(facts.statements(opcode)))
    return {inst.written[1].encoded: inst.statement for inst in found if inst.complete}


def _graph_type(facts: Facts, graph: Statement | None) -> Type:
    """The type of a graph, if both are sound."""
    found = facts.type_named(graph.result_type or "") if graph and opcode_name(graph) == "OpGraphARM" else None
    if found is None or found.op != "OpTypeGraphARM" or found.operands[0].number >= len(found.operands) - 1:
        raise Unknown
    return found


@rule(CODE, "OpGraphEntryPointARM")
def entry_point(cx: Context, inst: Instruction) -> None:
    facts, (graph, _, *interface) = cx.facts, inst.operands
    if facts.opcode_of(graph) not in (None, "OpGraphARM"):
        cx.fail(graph, f"`{inst.name}` needs a graph, but {cx.describe(graph)}", *cx.defined(graph))
    found = _graph_type(facts, facts.definition(graph.text))
    if len(interface) != len(found.operands) - 1:
        needed = f"{quote(graph.text)} needs {len(found.operands) - 1} variables for its inputs and outputs"
        cx.fail(graph, f"{needed}, but is given {len(interface)}", *cx.defined(graph))
    for place, variable in enumerate(interface, 1):
        with suppress(Unknown):
            pointer = cx.type_of(variable)
            if facts.opcode_of(variable) != "OpVariable" or pointer.storage != "UniformConstant":
                cx.mismatch(variable, "an `OpVariable` in `UniformConstant`")
            elif pointer.pointee is not found.part(place):
                cx.mismatch(variable, f"a variable that holds `{found.part(place)}`, as the graph's type says")


def _indices(inst: Instruction) -> list[Operand]:
    """The index of the graph's input or output, then the indices of an element within it."""
    return inst.written[1:]


@rule(CODE, "OpGraphInputARM OpGraphSetOutputARM")
def port(cx: Context, inst: Instruction) -> None:
    facts, indices, is_input = cx.facts, _indices(inst), inst.op.has_type
    for index in indices[:2]:
        require(cx, index, INT32)
        with cx.under_vulkan(f"StandaloneSpirv-{inst.op.name}-{_INDEX_VUIDS[inst.op.name]}"):
            require_constant(cx, index)
    graph, noun = _graph_type(facts, facts.bound_before(cx.statement)), "input" if is_input else "output"
    inputs, number = graph.operands[0].number, facts.integer_named(indices[0])
    count = inputs if is_input else len(graph.operands) - 1 - inputs
    if number is None:
        return
    if not 0 <= number < count:
        refuse_value(cx, indices[0], f"the graph has {plural(count, noun)}, counted from 0")
        return
    wanted = graph.part(1 + number + (0 if is_input else inputs))
    if len(indices) > 1:
        if not wanted.is_array:
            cx.fail(indices[1], f"{noun} {number} is `{wanted}`, not an array, so it has no elements")
        element = facts.integer_named(indices[1])
        if element is not None and wanted.count is not None and not 0 <= element < wanted.count:
            refuse_value(cx, indices[1], f"{noun} {number} has {plural(wanted.count, 'element')}, counted from 0")
        wanted = wanted.element
    if is_input:
        expect_result_type(cx, inst, wanted, f"{{}} for input {number}")
    else:
        expect_type(cx, inst.operands[0], wanted, f"{{}} for output {number}")


@rule(CODE, "OpGraphInputARM OpGraphSetOutputARM")
def port_is_used_once(cx: Context, inst: Instruction) -> None:
    statement = cx.statement
    if first := _overlapping(cx.facts, inst.op.name).get(statement):
        doing = "reads this input" if inst.op.has_type else "sets this output"
        cx.error(_indices(inst)[0], f"the graph already {doing}", Related(first, first.opcode_index, "it does so here"))


@query
def _overlapping(facts: Facts, opcode: str) -> dict[Statement, Statement]:
    """Maps each statement that names an input or an output again, wholly or in part, to the earlier one."""
    ports: dict[tuple[Statement | None, int], dict[int | None, Statement]] = {}  # by element; None for the whole
    found = {}
    for statement in facts.statements(opcode):
        inst = match(statement, facts)
        values = [facts.integer_named(index) for index in _indices(inst)[:2]] if inst.complete else [None]
        if values[0] is not None and None not in values:
            seen, element = ports.setdefault((facts.bound_before(statement), values[0]), {}), [*values, None][1]
            earlier = next(iter(seen.values()), None) if element is None else seen.get(element) or seen.get(None)
            if earlier is not None:
                found[statement] = earlier
            seen.setdefault(element, statement)
    return found
