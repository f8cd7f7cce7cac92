"""The routing table, and the server's entry point."""

from __future__ import annotations

import logging
import sys
from contextlib import closing
from functools import partial

from lsprotocol import types

from spirv_ls.server import binaries, binary_saves, commands, lifecycle, loop
from spirv_ls.server.features import (
    calls_and_graphs,
    code_actions,
    completion,
    formatting,
    hover_and_hints,
    navigation,
    outline,
    renaming,
    semantic_tokens,
    signature_help,
    workspace_symbols,
)
from spirv_ls.server.routes import Route
from spirv_ls.server.session import Session

ROUTES: list[Route] = [
    (types.INITIALIZE, lifecycle.initialize, None),
    (types.INITIALIZED, lifecycle.initialized, None),
    (types.SHUTDOWN, lifecycle.shutdown, None),
    (types.WORKSPACE_DID_CHANGE_CONFIGURATION, lifecycle.did_change_configuration, None),
    (types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, lifecycle.did_change_workspace_folders, None),
    (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, lifecycle.did_change_watched_files, None),
    (types.TEXT_DOCUMENT_DID_OPEN, lifecycle.did_open, None),
    (types.TEXT_DOCUMENT_DID_CHANGE, lifecycle.did_change, None),
    (types.TEXT_DOCUMENT_WILL_SAVE, lifecycle.will_save, None),
    (types.TEXT_DOCUMENT_DID_SAVE, lifecycle.did_save, None),
    (types.TEXT_DOCUMENT_DID_CLOSE, lifecycle.did_close, None),
    (types.TEXT_DOCUMENT_DEFINITION, navigation.definition, None),
    (types.TEXT_DOCUMENT_REFERENCES, navigation.references, None),
    (types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, navigation.highlight, None),
    (types.TEXT_DOCUMENT_COMPLETION, completion.completion, completion.OPTIONS),
    (types.TEXT_DOCUMENT_HOVER, hover_and_hints.hover, None),
    (types.TEXT_DOCUMENT_INLAY_HINT, hover_and_hints.inlay_hints, None),
    (types.TEXT_DOCUMENT_TYPE_DEFINITION, hover_and_hints.type_definition, None),
    (types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, outline.document_symbols, None),
    (types.WORKSPACE_SYMBOL, workspace_symbols.symbols, None),
    (types.TEXT_DOCUMENT_FOLDING_RANGE, outline.folding_ranges, None),
    (types.TEXT_DOCUMENT_SELECTION_RANGE, outline.selection_ranges, None),
    (types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, semantic_tokens.full, semantic_tokens.LEGEND),
    (types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, semantic_tokens.in_range, semantic_tokens.LEGEND),
    (types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, calls_and_graphs.prepare_hierarchy, None),
    (types.CALL_HIERARCHY_INCOMING_CALLS, calls_and_graphs.incoming_calls, None),
    (types.CALL_HIERARCHY_OUTGOING_CALLS, calls_and_graphs.outgoing_calls, None),
    (types.TEXT_DOCUMENT_CODE_LENS, calls_and_graphs.code_lenses, None),
    (calls_and_graphs.GRAPH, calls_and_graphs.control_flow_graph, None),
    (types.TEXT_DOCUMENT_SIGNATURE_HELP, signature_help.signature_help, signature_help.OPTIONS),
    (types.TEXT_DOCUMENT_PREPARE_RENAME, renaming.prepare_rename, None),
    (types.TEXT_DOCUMENT_RENAME, renaming.rename, None),
    (types.TEXT_DOCUMENT_FORMATTING, formatting.format_document, None),
    (types.TEXT_DOCUMENT_RANGE_FORMATTING, formatting.format_range, None),
    (types.TEXT_DOCUMENT_ON_TYPE_FORMATTING, formatting.format_on_type, formatting.ON_TYPE),
    (types.TEXT_DOCUMENT_CODE_ACTION, code_actions.code_actions, code_actions.OPTIONS),
    (types.CODE_ACTION_RESOLVE, code_actions.resolve, None),
    *binaries.ROUTES,
    *binary_saves.ROUTES,
    *commands.ROUTES,
]


def new_session() -> Session:
    session = Session()
    for method, handler, options in ROUTES:
        session.feature(method, options)(handler)
        session.protocol.handlers[method] = partial(handler, session)
    return session


def serve() -> int:
    """Serve on standard input and output. Return the exit status that the protocol asks for."""
    logging.basicConfig(level=logging.ERROR, stream=sys.stderr)
    session = new_session()
    # Streams of their own: at exit Python closes sys.stdin, whose lock the reader would hold, and flushes sys.stdout.
    stdin = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    with closing(loop.Output(open(sys.stdout.fileno(), "wb", closefd=False))) as output:
        session.protocol.set_writer(output)
        loop.run(stdin, session.protocol.receive, session.work, session.editor_is_gone)
        session.finish_saves()
    return 0 if session.protocol.was_shut_down else 1
