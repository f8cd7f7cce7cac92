"""The routing table, and the server's entry point."""

import logging
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from lsprotocol import types

from spirv_ls.ide.semantic_tokens import MODIFIERS, TYPES
from spirv_ls.server import binaries, binary_saves, commands, lifecycle, loop
from spirv_ls.server.features import calls_and_graphs, code_actions, ids, outline, reading, workspace_symbols, writing
from spirv_ls.server.session import Session

# A request's handler may be a generator: it then runs in slices, pausing at each `yield`, and returns its result.
ROUTES: dict[str, Callable[[Session, Any], object]] = {
    types.INITIALIZE: lifecycle.initialize,
    types.INITIALIZED: lifecycle.initialized,
    types.SHUTDOWN: lifecycle.shutdown,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: lifecycle.did_change_configuration,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lifecycle.did_change_workspace_folders,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lifecycle.did_change_watched_files,
    types.TEXT_DOCUMENT_DID_OPEN: Session.open,
    types.TEXT_DOCUMENT_DID_CHANGE: Session.change,
    types.TEXT_DOCUMENT_WILL_SAVE: Session.will_save,
    types.TEXT_DOCUMENT_DID_SAVE: Session.save,
    types.TEXT_DOCUMENT_DID_CLOSE: Session.close,
    types.TEXT_DOCUMENT_DEFINITION: ids.definition,
    types.TEXT_DOCUMENT_REFERENCES: ids.references,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: ids.highlight,
    types.TEXT_DOCUMENT_COMPLETION: writing.completion,
    types.TEXT_DOCUMENT_HOVER: reading.hover,
    types.TEXT_DOCUMENT_INLAY_HINT: reading.inlay_hints,
    types.TEXT_DOCUMENT_TYPE_DEFINITION: ids.type_definition,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: outline.document_symbols,
    types.WORKSPACE_SYMBOL: workspace_symbols.symbols,
    types.TEXT_DOCUMENT_FOLDING_RANGE: outline.folding_ranges,
    types.TEXT_DOCUMENT_SELECTION_RANGE: outline.selection_ranges,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: reading.all_tokens,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE: reading.tokens_in_range,
    types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: calls_and_graphs.prepare_hierarchy,
    types.CALL_HIERARCHY_INCOMING_CALLS: calls_and_graphs.incoming_calls,
    types.CALL_HIERARCHY_OUTGOING_CALLS: calls_and_graphs.outgoing_calls,
    types.TEXT_DOCUMENT_CODE_LENS: calls_and_graphs.code_lenses,
    "spirv-ls/controlFlowGraph": calls_and_graphs.control_flow_graph,
    types.TEXT_DOCUMENT_SIGNATURE_HELP: writing.signature_help,
    types.TEXT_DOCUMENT_PREPARE_RENAME: ids.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: ids.rename,
    types.TEXT_DOCUMENT_FORMATTING: writing.format_document,
    types.TEXT_DOCUMENT_RANGE_FORMATTING: writing.format_range,
    types.TEXT_DOCUMENT_ON_TYPE_FORMATTING: writing.format_on_type,
    types.TEXT_DOCUMENT_CODE_ACTION: code_actions.code_actions,
    types.CODE_ACTION_RESOLVE: code_actions.resolve,
    "spirv-ls/openBinary": binaries.open_binary,
    "spirv-ls/listBinary": binaries.list_binary,
    "spirv-ls/holdBinary": binaries.hold_binary,
    "spirv-ls/saveBinary": binary_saves.save_binary,
    "spirv-ls/mayAutoSave": binary_saves.may_auto_save,
    "spirv-ls/lostComments": binary_saves.lost_comments,
    "spirv-ls/assemble": commands.assemble_now,
    "spirv-ls/disassemble": commands.disassemble_to_file,
    "spirv-ls/targetChoices": commands.target_choices,
}
_OPTIONS = {
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=["%", "|", '"']),
    types.TEXT_DOCUMENT_SIGNATURE_HELP: types.SignatureHelpOptions([" "], retrigger_characters=["|"]),
    types.TEXT_DOCUMENT_ON_TYPE_FORMATTING: types.DocumentOnTypeFormattingOptions("\n", ["="]),
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(code_actions.KINDS, resolve_provider=True),
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: types.SemanticTokensLegend(TYPES, MODIFIERS),
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE: types.SemanticTokensLegend(TYPES, MODIFIERS),
}


def new_session() -> Session:
    session = Session()
    for method, handler in ROUTES.items():
        session.protocol.handlers[method] = session.feature(method, _OPTIONS.get(method))(partial(handler, session))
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
