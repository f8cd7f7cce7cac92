"""Code actions."""

from lsprotocol import types

from spirv_ls.server.fixes import actions
from spirv_ls.server.routes import Route

ROUTES: list[Route] = [
    (types.TEXT_DOCUMENT_CODE_ACTION, actions.code_actions, actions.OPTIONS),
    (types.CODE_ACTION_RESOLVE, actions.resolve, None),
]
