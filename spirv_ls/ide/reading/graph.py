"""A function's control-flow graph, as data and as Graphviz text."""

from __future__ import annotations

from typing import Final, NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.engine.skeleton import LABELS
from spirv_ls.ide.reading.blocks import Roles, edges_of
from spirv_ls.ide.reading.naming import instruction_text
from spirv_ls.ide.reading.page import shortened
from spirv_ls.ide.reading.places import block_end, function_around, stretch
from spirv_ls.ide.reading.relations import function_named
from spirv_ls.ide.reading.source_map import is_debug
from spirv_ls.ide.reading.structure import functions
from spirv_ls.model.entry_points import entry_points
from spirv_ls.steps import Steps
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import index_of
from spirv_ls.syntax.statement import Statement, position_of

MOST_LINES: Final = 12
_KEPT_AT_END: Final = 3  # the condition, the merge and the branch
_WIDEST: Final = 80
_STYLES: Final = {"merge": ", style=dashed, color=blue, fontcolor=blue", "continue": ", style=dotted, color=darkgreen"}


class Block(NamedTuple):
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
    blocks: list[Block]
    edges: list[Arrow]


def has_blocks(module: Module, function: Statement) -> bool:
    label = module.index.skeleton.after(LABELS, function.position)
    return label is not None and function_around(module, label) is function


def default_function(module: Module) -> Statement | None:
    """The first entry point's, or else the first that has a body."""
    entries = [function_named(module, entry.function) for entry in entry_points(module.facts)[:1]]
    return next((found for found in entries + list(functions(module)) if found and has_blocks(module, found)), None)


def graph_of(module: Module, function: Statement) -> Steps[Graph]:
    """An edge to a label that the function lacks is left out, and so is a block whose label is taken."""
    source, roles = module.source, Roles(module)
    labels = {label.words[0]: label for label in module.index.skeleton.within(LABELS, function)[::-1]}
    graph = Graph(function.result or "", [], [])
    for label in sorted(labels.values(), key=position_of):
        name, last = label.words[0], block_end(module, label)
        body: list[Statement] = []
        literals: dict[tuple[str, str], list[str]] = {}
        for statement in source.statements[index_of(source, label) + 1 : index_of(source, last) + 1]:
            if not is_debug(module, statement):
                body.append(statement)
            for edge in edges_of(statement):
                literals.setdefault((edge.target, edge.kind), []).append(edge.literal)
            yield
        for (target, kind), cases in literals.items():
            if target in labels:
                text = shortened(", ".join(cases), _WIDEST // 2) if kind == "case" else kind * (kind != "branch")
                graph.edges.append(Arrow(name, target, kind, text))
        role = shortened(", ".join(map(str, roles.of(label))), _WIDEST)
        graph.blocks.append(Block(name, stretch(source, label, last), role, _lines(body)))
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
