"""A buffer that keeps its own text, and makes the edits that the server answers with."""

from lsprotocol import types

from spirv_ls.syntax.scanner import split_lines
from tests.server.editor import corners, replacing

LITERALS = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}
RESOLVING = {
    "textDocument": {
        "codeAction": {
            **LITERALS,
            "dataSupport": True,
            "isPreferredSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
        "completion": {"completionItem": {"snippetSupport": True}},
    },
    "workspace": {"workspaceEdit": {"documentChanges": True}},
}


class Acting:
    def __init__(self, editor, text, uri=None):
        self.editor, self.text, self.buffer = editor, text, editor.open(text, uri)

    @property
    def lines(self):
        return [*split_lines(self.text), ""]

    def place_of(self, needle):
        before = self.text[: self.text.index(needle)]
        return before.count("\n"), len(before.rpartition("\n")[2])

    def apply(self, edits):
        """Each is the corners of a range, in UTF-16 units, and a text."""
        changes = []
        for (line, column, end_line, end_column), new in sorted(edits, key=lambda edit: edit[0])[::-1]:
            self.text = self.text[: self._offset(line, column)] + new + self.text[self._offset(end_line, end_column) :]
            changes.append(replacing(line, column, end_line, end_column, new))
        self.buffer.change(*changes)

    def _offset(self, line, column):
        lines = self.lines
        return len("".join(lines[:line]) + lines[line].encode("utf-16-le")[: 2 * column].decode("utf-16-le"))

    async def actions(self, needle, only=None, diagnostics=(), trigger=None):
        """Those with the cursor at the start of a piece of the text, by title."""
        at = types.Position(*self.place_of(needle))
        context = types.CodeActionContext(list(diagnostics), only, trigger)
        params = types.CodeActionParams(self.buffer.id, types.Range(at, at), context)
        return {action.title: action for action in await self.editor.text_document_code_action_async(params) or ()}

    async def take(self, action):
        edit = action.edit or (await self.editor.code_action_resolve_async(action)).edit
        if edit.document_changes is not None:
            [change] = edit.document_changes
            assert (change.text_document.uri, change.text_document.version) == (self.buffer.uri, self.buffer.version)
        edits = edit.changes[self.buffer.uri] if edit.changes else change.edits
        self.apply([(corners(each.range), each.new_text) for each in edits])
