"""A function's control-flow graph, as data and as Graphviz text."""

from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.block_roles import Roles
from spirv_ls.ide.display import instruction_text, shortened
from spirv_ls.ide.places import stretch
from spirv_ls.model.entry_points import entry_points
from spirv_ls.model.functions import Block, Function, edges_of, function_named, functions
from spirv_ls.model.imports import is_debug
from spirv_ls.steps import Steps
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement

MOST_LINES = 12
_KEPT_AT_END = 3  # the condition, the merge and the branch
_WIDEST = 80
_STYLES = {"merge": ", style=dashed, color=blue, fontcolor=blue", "continue": ", style=dotted, color=darkgreen"}


class Box(NamedTuple):
    label: str
    span: Span
    role: str
    lines: list[str]  # without debug instructions; the middle of a long block is one line that counts it


class Arrow(NamedTuple):
    source: str
    target: str
    kind: str
    label: str


class Graph(NamedTuple):
    function: str
    blocks: list[Box]
    edges: list[Arrow]


def default_function(module: Module) -> Function | None:
    """The first entry point's, or else the first that has a body."""
    entries = [function_named(module, entry.function) for entry in entry_points(module.facts)[:1]]
    return next((found for found in [*entries, *functions(module)] if found and found.entry), None)


def graph_of(module: Module, function: Function) -> Steps[Graph]:
    """An edge to a label that the function lacks is left out, and so is a block whose label is taken."""
    roles, graph, blocks = Roles(module), Graph(function.name, [], []), dict[str, Block]()
    for block in function.blocks:
        blocks.setdefault(block.name, block)
        yield
    for name, block in blocks.items():
        body: list[Statement] = []
        literals: dict[tuple[str, str], list[str]] = {}
        for statement in block.statements:
            if not is_debug(module.facts, statement):
                body.append(statement)
            for edge in edges_of(statement):
                literals.setdefault((edge.target, edge.kind), []).append(edge.literal)
            yield
        for (target, kind), cases in literals.items():
            if target in blocks:
                text = shortened(", ".join(cases), _WIDEST // 2) if kind == "case" else "" if kind == "branch" else kind
                graph.edges.append(Arrow(name, target, kind, text))
        span = stretch(module.source, block.label, block.last)
        graph.blocks.append(Box(name, span, shortened(roles.text(block), _WIDEST), _lines(body)))
    return graph


def _lines(body: list[Statement]) -> list[str]:
    def shown(statements: list[Statement]) -> list[str]:
        return [shortened(instruction_text(statement), _WIDEST) for statement in statements]

    if len(body) <= MOST_LINES:
        return shown(body)
    head = MOST_LINES - _KEPT_AT_END - 1
    return [*shown(body[:head]), f"… {len(body) - head - _KEPT_AT_END} more", *shown(body[-_KEPT_AT_END:])]


def graphviz(graph: Graph) -> str:
    nodes = {block.label: f"b{number}" for number, block in enumerate(graph.blocks)}
    name = _escaped(graph.function)
    lines = [
        f'digraph "{name}" {{',
        f'  graph [label="{name}", labelloc=t, fontname=monospace];',
        "  node [shape=box, fontname=monospace, fontsize=10];",
        "  edge [fontname=monospace, fontsize=10];",
    ]
    for block in graph.blocks:
        title = f"{block.label}  ({block.role})" if block.role else block.label
        text = "".join(_escaped(line) + "\\l" for line in (title, *("  " + line for line in block.lines)))
        lines.append(f'  {nodes[block.label]} [label="{text}"];')
    for edge in graph.edges:
        attributes = f'label="{_escaped(edge.label)}"{_STYLES.get(edge.kind, "")}'
        lines.append(f"  {nodes[edge.source]} -> {nodes[edge.target]} [{attributes}];")
    return "\n".join([*lines, "}", ""])


def _escaped(text: str) -> str:
    """Graphviz reads escapes and character entities even in a quoted string."""
    return shortened(text, 2 * _WIDEST).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
