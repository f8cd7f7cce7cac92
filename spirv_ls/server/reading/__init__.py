"""Requests that explain a module: hover, hints, outline, tokens and the graph."""

from lsprotocol import types

from spirv_ls.server.reading import explaining, functions, structure, tokens, workspace
from spirv_ls.server.routes import Route

ROUTES: list[Route] = [
    (types.TEXT_DOCUMENT_HOVER, explaining.hover, None),
    (types.TEXT_DOCUMENT_INLAY_HINT, explaining.inlay_hints, None),
    (types.TEXT_DOCUMENT_TYPE_DEFINITION, explaining.type_definition, None),
    (types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, structure.document_symbols, None),
    (types.WORKSPACE_SYMBOL, workspace.symbols, None),
    (types.TEXT_DOCUMENT_FOLDING_RANGE, structure.folding_ranges, None),
    (types.TEXT_DOCUMENT_SELECTION_RANGE, structure.selection_ranges, None),
    (types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, tokens.full, tokens.LEGEND),
    (types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, tokens.in_range, tokens.LEGEND),
    (types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, functions.prepare_hierarchy, None),
    (types.CALL_HIERARCHY_INCOMING_CALLS, functions.incoming_calls, None),
    (types.CALL_HIERARCHY_OUTGOING_CALLS, functions.outgoing_calls, None),
    (types.TEXT_DOCUMENT_CODE_LENS, functions.code_lenses, None),
    (functions.GRAPH, functions.control_flow_graph, None),
]
