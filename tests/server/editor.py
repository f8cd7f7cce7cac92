"""An editor, as tests see it: pytest-lsp's client, talking to a real server process."""

import asyncio
import os
from contextlib import asynccontextmanager
from itertools import count

from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp import ClientServerConfig, LanguageClient
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

from tests.ide.cursor import split_cursor
from tests.tools import ROOT, SPIRV_LS, cache_variables

PATIENCE = 30  # seconds; only a failing test waits so long

VALID = """\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%u32 = OpTypeInt 32 0
%one = OpConstant %u32 1
%procedure = OpTypeFunction %void
%main = OpFunction %void None %procedure
%entry = OpLabel
%sum = OpIAdd %u32 %one %one
OpReturn
OpFunctionEnd
"""

_numbers = count()


def server_environment(cache):
    return {**os.environ, "PYTHONPATH": str(ROOT), **cache_variables(cache)}


def corners(found):
    return found.start.line, found.start.character, found.end.line, found.end.character


def replacing(line, column, end_line, end_column, text):
    edited = types.Range(types.Position(line, column), types.Position(end_line, end_column))
    return types.TextDocumentContentChangePartial(edited, text)


class Editor(LanguageClient):
    def __init__(self):
        super().__init__(converter_factory=default_converter)
        self.published = {}  # a queue for each document
        self.registrations = []

        def publish(params):
            self.published[params.uri].put_nowait(params)

        def register(params):
            self.registrations += params.registrations

        own = {types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: publish, types.CLIENT_REGISTER_CAPABILITY: register}
        register_lsp_features(self, DEFAULT_CLIENT_FEATURES | own)

    def open(self, text, uri=None):
        return Buffer(self, text, uri or f"untitled:{next(_numbers)}")

    def open_file(self, path, text=VALID):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return self.open(text, path.as_uri())

    def open_at_cursor(self, text):
        plain, line, column = split_cursor(text)
        return self.open(plain), line, column

    def close(self, uri):
        self.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))

    def configure(self, settings):
        self.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))

    async def shown(self):
        """The messages shown since the last call, once the server has handled all that was sent."""
        nowhere = types.DefinitionParams(types.TextDocumentIdentifier("untitled:none"), types.Position(0, 0))
        for _ in range(2):  # the first may overtake our answer to a question of the server's
            await asyncio.wait_for(self.text_document_definition_async(nowhere), PATIENCE)
        messages, self.messages = self.messages, []
        return [f"{message.type.name}: {message.message}" for message in messages]


class Buffer:
    def __init__(self, editor, text, uri):
        self.editor, self.uri, self.version = editor, uri, 1
        self.id = types.TextDocumentIdentifier(uri)
        editor.published[uri] = asyncio.Queue()
        editor.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "spirv", 1, text)))

    def change(self, *changes):
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        self.editor.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    async def save(self):
        """Announce a save, and return the messages that it brings."""
        self.editor.text_document_did_save(types.DidSaveTextDocumentParams(self.id))
        return await self.editor.shown()

    async def published(self):
        return await asyncio.wait_for(self.editor.published[self.uri].get(), PATIENCE)

    async def diagnostics(self, hints=False):
        """The next that are published for the current version: the problems, or else the hints."""
        while (published := await self.published()).version != self.version:
            pass
        return [found for found in published.diagnostics if (found.severity == types.DiagnosticSeverity.Hint) == hints]

    async def codes(self):
        return [found.code for found in await self.diagnostics()]

    async def definition(self, line, column):
        params = types.DefinitionParams(self.id, types.Position(line, column))
        return self._places(await self.editor.text_document_definition_async(params))

    async def references(self, line, column, with_definition=True):
        params = types.ReferenceParams(types.ReferenceContext(with_definition), self.id, types.Position(line, column))
        return self._places(await self.editor.text_document_references_async(params))

    async def highlights(self, line, column):
        params = types.DocumentHighlightParams(self.id, types.Position(line, column))
        found = await self.editor.text_document_document_highlight_async(params)
        return [(corners(each.range), each.kind.name) for each in found or ()]

    async def completions(self, line, column):
        params = types.CompletionParams(self.id, types.Position(line, column))
        found = await self.editor.text_document_completion_async(params)
        return {item.label: item for item in sorted(found.items, key=lambda item: item.sort_text)}

    def _places(self, locations):
        assert all(found.uri == self.uri for found in locations or ())
        return [corners(found.range) for found in locations or ()]


@asynccontextmanager
async def running(cache, capabilities=None, settings=None, **parameters):
    """`capabilities` are JSON. `settings` are what the editor answers when asked."""
    editor = await ClientServerConfig(SPIRV_LS, Editor, server_environment(cache)).start()
    try:
        editor.set_configuration(settings, section="spirv-ls")
        capabilities = editor.protocol._converter.structure(capabilities or {}, types.ClientCapabilities)
        answer = await editor.initialize_session(types.InitializeParams(capabilities, **parameters))
        editor.served = answer.capabilities
        yield editor
    finally:
        await asyncio.wait_for(editor.shutdown_session(), PATIENCE)
        await editor.stop()
