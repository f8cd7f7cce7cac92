"""The routing table, and the server's entry point."""

from __future__ import annotations

import logging
import sys
from contextlib import closing
from functools import partial

from lsprotocol import types

from spirv_ls.server import (
    binaries,
    binary_saves,
    commands,
    completion,
    fixes,
    lifecycle,
    loop,
    navigation,
    reading,
    writing,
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
    *binaries.ROUTES,
    *binary_saves.ROUTES,
    *commands.ROUTES,
    *reading.ROUTES,
    *writing.ROUTES,
    *fixes.ROUTES,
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
