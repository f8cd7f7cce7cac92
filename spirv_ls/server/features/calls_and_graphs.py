"""Requests about functions: their calls, their lenses and their graphs."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from spirv_ls.ide import navigation
from spirv_ls.ide.control_flow_graph import default_function, graph_of
from spirv_ls.ide.outline.symbols import declared_symbol
from spirv_ls.model.functions import Function, function_named, functions
from spirv_ls.server.documents import Part
from spirv_ls.server.features.outline import described
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.steps import Steps
from spirv_ls.syntax.wording import plural

SHOW_GRAPH = "spirv-ls.showGraph"
SHOW_REFERENCES = "spirv-ls.showReferences"


def prepare_hierarchy(ls: Session, params: types.CallHierarchyPrepareParams) -> list[Json] | None:
    part = ls.part_at(params.text_document.uri, params.position)
    function = navigation.function_at(part.module, *part.positions.place(params.position)) if part else None
    return [_item(part, function)] if part and function else None


def incoming_calls(ls: Session, params: types.CallHierarchyIncomingCallsParams) -> Steps[list[Json]]:
    return (yield from _calls(ls, params.item, "from"))


def outgoing_calls(ls: Session, params: types.CallHierarchyOutgoingCallsParams) -> Steps[list[Json]]:
    return (yield from _calls(ls, params.item, "to"))


def _calls(ls: Session, item: types.CallHierarchyItem, end: str) -> Steps[list[Json]]:
    """`end` is the protocol's key for the other function: "from" for a caller, "to" for a callee."""
    find = navigation.callers if end == "from" else navigation.callees
    # The function is found by its id, since the item may be from before an edit.
    part = ls.part_at(item.uri, item.selection_range.start)
    function = function_named(part.module, str(item.data)) if part else None
    listed = []
    if part and function:
        for other, spans in (yield from find(part.module, function)).items():
            listed.append({end: _item(part, other), "fromRanges": [part.positions.range(span) for span in spans]})
            yield
    return listed


def _item(part: Part, function: Function) -> Json:
    symbol = declared_symbol(part.module, function.start)
    return described(part, symbol, types.SymbolKind.Function.value) | {"uri": part.document.uri, "data": function.name}


def lens_commands(ls: Session) -> list[str]:
    """Those that the client says it can run. In any other client a lens would give an error when clicked."""
    announced = ls.supported("experimental.commands.commands")
    return [name for name in (SHOW_REFERENCES, SHOW_GRAPH) if isinstance(announced, list) and name in announced]


def code_lenses(ls: Session, params: types.CodeLensParams) -> Steps[list[Json]]:
    """They need no resolving: counting the references is quicker than a further request."""
    listed, commands = [], lens_commands(ls)
    for part in ls.parts_of(params.text_document.uri):
        module = part.module
        for function in functions(module):
            place = part.positions.range(module.source.spans(function.start)[0])
            titles = {SHOW_REFERENCES: plural(navigation.reference_count(module, function), "reference")}
            if function.entry:
                titles[SHOW_GRAPH] = "control-flow graph"
            for name in filter(titles.get, commands):
                command = {"title": titles[name], "command": name, "arguments": [part.document.uri, place["start"]]}
                listed.append({"range": place, "command": command})
            yield
    return listed


def control_flow_graph(ls: Session, params: Any) -> Steps[Json | None]:
    if (found := _graphed(ls, params)) is None:
        return None
    part, function = found
    graph = yield from graph_of(part.module, function)
    blocks, edges = [], []
    for label, span, role, lines in graph.blocks:
        blocks.append({"label": label, "range": part.positions.range(span), "role": role, "lines": lines})
        yield
    for source, target, kind, label in graph.edges:
        edges.append({"from": source, "to": target, "kind": kind, "label": label})
        yield
    place = part.positions.range(declared_symbol(part.module, function.start).span)
    return {"function": graph.function, "range": place, "blocks": blocks, "edges": edges}


def _graphed(ls: Session, params: Any) -> tuple[Part, Function] | None:
    """The function that is named, else the one at the position, else the fallback, else the default one."""
    uri, name = getattr(getattr(params, "textDocument", None), "uri", None), getattr(params, "function", None)
    fallback = getattr(params, "fallback", None)
    if not isinstance(uri, str) or not isinstance(name, str | None) or not isinstance(fallback, str | None):
        raise JsonRpcInvalidParams("`textDocument.uri` must be a string, as must a `function` or a `fallback`")
    parts, given = ls.parts_of(uri), getattr(params, "position", None)
    if given is not None:
        try:
            position = types.Position(given.line, given.character)
        except (AttributeError, TypeError, ValueError):
            raise JsonRpcInvalidParams("`position` must have a `line` and a `character`") from None
        parts = [ls.documents[uri].part_at(position)] if parts else []
    for part in parts:
        if name is not None:
            function = _named(part, name)
        else:
            pointed_at = navigation.function_at(part.module, *part.positions.place(position)) if given else None
            last = _named(part, fallback)
            function = pointed_at or (last if last and last.entry else default_function(part.module))
        if function is not None:
            return part, function
    return None


def _named(part: Part, name: str | None) -> Function | None:
    return function_named(part.module, name and "%" + name.removeprefix("%"))
