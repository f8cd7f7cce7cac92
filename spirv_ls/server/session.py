"""The server's state: open documents, their settings, and which of them await checking."""

import gc
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from spirv_ls import __version__
from spirv_ls.server.assemblies import Assemblies, SaveNotices
from spirv_ls.server.documents import Document, Part
from spirv_ls.server.loop import is_running
from spirv_ls.server.open_binaries import OpenBinaries
from spirv_ls.server.outcomes import Outcome
from spirv_ls.server.plain_text import plain
from spirv_ls.server.positions import Json
from spirv_ls.server.progress import Progress
from spirv_ls.server.protocol import Protocol
from spirv_ls.server.saving import Assembly
from spirv_ls.server.setting_problems import SettingProblems
from spirv_ls.server.setups import Preferences, Setup, Setups
from spirv_ls.server.status import STATUS, LastAssembly, Status
from spirv_ls.server.uris import path_of
from spirv_ls.spec.grammar import Grammar

_SLICE_SECONDS = 0.002
_SECONDS_BETWEEN_LOOKS = 0.4
_IDLE_TIME_PER_LOOK = 100  # times as long as it took, so that many open files or a slow share cost little


class Session(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("spirv-ls", __version__, protocol_cls=Protocol)
        self.documents: dict[str, Document] = {}
        self.binaries = OpenBinaries(self.grammar_for)
        self.statuses: dict[str, Status] = {}
        self.saves = SaveNotices(self._assemble_saved)
        self.assemblies = Assemblies(self._assembled, self.protocol.faults)
        self.activity = Progress(self.protocol)
        self.editor_process: int | None = None
        self.setups = Setups(lambda: list(self.workspace_folders()))
        self._setting_problems = SettingProblems(self.protocol)
        self._unpublished: dict[Document, None] = {}  # the latest edited last
        self._loading: set[Document] = set()
        self._closed_lines = 0
        self._next_look = 0.0

    @property
    def encoding(self) -> str:
        """What the client's columns count."""
        encoding = self.workspace.position_encoding or types.PositionEncodingKind.Utf16
        return str(getattr(encoding, "value", encoding))

    def supported(self, path: str) -> Any:
        """A client capability by its dotted path, or None."""
        found: object = self.client_capabilities
        for name in path.split("."):
            found = found.get(name) if isinstance(found, dict) else getattr(found, name, None)
        return found

    def open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        self._discard(item.uri)
        self.binaries.resume(item.uri)
        gc.disable()  # collections would take longer than the parse, and find nothing
        setup = self.setups.of(path_of(item.uri))
        document = Document(item, self.encoding, setup.configuration, setup.grammar)
        self.documents[item.uri] = document
        self.statuses[item.uri] = Status(document, setup, item.text)
        self._loading.add(document)
        self._unpublished[document] = None
        self._configure(document)  # now that it is known how many modules it has
        self.show_setting_problems()

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self.documents.get(params.text_document.uri):
            self._unpublished.pop(document, None)
            self._unpublished[document] = None
            self.protocol.outdate_jobs(document.uri)
            self.assemblies.outdate(document.uri)
            document.version = params.text_document.version
            for change in params.content_changes:
                try:
                    document.change(change)
                except Exception as error:  # the text is changed first, so the analysis can be rebuilt from it
                    self.protocol.faults.report("following an edit", error)
                    configuration = self.statuses[document.uri].setup.configuration
                    document.load(document.modules.text, configuration, document.modules.grammar)

    def close(self, params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        self.binaries.close(uri)
        self._discard(uri)
        self.show_setting_problems()
        self.protocol.notify_json(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, {"uri": uri, "diagnostics": []})
        # A collection walks all that is open, so it waits until there is enough to free.
        if 4 * self._closed_lines >= sum(document.modules.line_count for document in self.documents.values()):
            self._closed_lines = 0
            gc.unfreeze()
            gc.collect()
            _return_free_memory()
        self._settle_collector()

    def will_save(self, params: types.WillSaveTextDocumentParams) -> None:
        self.saves.will_save(params.text_document.uri, params.reason != types.TextDocumentSaveReason.Manual)

    def save(self, params: types.DidSaveTextDocumentParams) -> None:
        uri = params.text_document.uri
        if uri in self.documents and self.documents[uri].path is not None:
            self.statuses[uri].saved()
            if uri.startswith("file:"):  # a listing that is saved as text must not replace the binary that it came from
                self.saves.did_save(uri)

    def _assemble_saved(self, uri: str, is_automatic: bool) -> None:
        assembly = self._assembly(self.documents[uri], is_automatic)
        self.assemblies.start(assembly, assembly.on_save())

    def finish_saves(self) -> None:
        """Write all that has been saved, as the server is about to end."""
        self.saves.release()
        self.assemblies.finish()

    def assemble(self, document: Document, is_modified: bool) -> None:
        assembly = self._assembly(document)
        self.assemblies.start(assembly, assembly.on_request(is_modified))

    def _assembly(self, document: Document, is_automatic: bool = False) -> Assembly:
        setup = self._configure(document)
        self.show_setting_problems()
        return Assembly(document, setup, self.statuses[document.uri].earlier_text, is_automatic)

    def _assembled(self, assembly: Assembly, outcome: Outcome) -> None:
        if assembly.is_written and assembly.uri in self.statuses:
            self.statuses[assembly.uri].earlier_text = assembly.text
        self.note_assembly(assembly.uri, outcome, (assembly.text, assembly.shown_text))
        self.tell(types.MessageType.Log if assembly.is_automatic else outcome.level, outcome.message)

    def note_assembly(self, uri: str, outcome: Outcome, texts: tuple[str, str] | None = None) -> None:
        if status := self.statuses.get(uri):
            text = "" if texts else status.document.modules.text
            status.assembly = LastAssembly(outcome, status.document, status.setup, texts or (text, text))
            self._send_status(uri)

    def editor_is_gone(self) -> bool:
        return self.editor_process is not None and not is_running(self.editor_process)

    def work(self) -> bool:
        """Work for a moment on what is most urgent. Return whether there was anything."""
        try:
            doing = self._work()
        except Exception as error:
            self.protocol.faults.report("checking", error)
            return True
        self.activity.show(doing)
        return doing is not None

    def _work(self) -> str | None:
        if not self.protocol.has_awaited_job:
            if self.assemblies.has_urgent:
                return self.assemblies.advance(_SLICE_SECONDS)
            if self._unpublished:
                document = next(reversed(self._unpublished))
                self._check(document)
                return f"Checking {document.path.name if document.path else 'an unsaved module'}"
        if method := self.protocol.advance_jobs(_SLICE_SECONDS):
            return f"Answering {method.removeprefix('textDocument/')}"
        return self.assemblies.advance(_SLICE_SECONDS) or self._look()

    def _look(self) -> str | None:
        """Follow the files that open documents depend on. Editors watch only some folders, and some watch none."""
        if (start := time.monotonic()) < self._next_look or self.protocol.was_shut_down:
            return None
        self._next_look = start + _SECONDS_BETWEEN_LOOKS
        self.saves.release_if_due()
        for status in self.statuses.values():
            status.look()
        if self.documents:
            self.reconfigure()
        self._next_look += _IDLE_TIME_PER_LOOK * min(time.monotonic() - start, 0.1)
        return "Following the settings" if self._unpublished else None

    def _check(self, document: Document) -> None:
        """Check for a moment, publishing if that catches up."""
        del self._unpublished[document]  # before checking, so that a check that raises is not run again and again
        if not document.modules.check(_SLICE_SECONDS):
            self._unpublished[document] = None
            return
        self.protocol.notify_json(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, document.diagnostics())
        self._send_status(document.uri)
        if document in self._loading:
            for module in document.modules.modules:
                module.prepare_for_edits()
            self._loading.remove(document)
            self._settle_collector()

    def part_at(self, uri: str, position: types.Position) -> Part | None:
        return self.documents[uri].part_at(position) if uri in self.documents else None

    def parts_of(self, uri: str) -> list[Part]:
        return self.documents[uri].parts if uri in self.documents else []

    def workspace_edit(self, document: Document, edits: list[Json]) -> Json:
        if self.supported("workspace.workspace_edit.document_changes"):
            # With the version, the editor refuses the edits if the text has changed since.
            versioned = {"uri": document.uri, "version": document.version}
            return {"documentChanges": [{"textDocument": versioned, "edits": edits}]}
        return {"changes": {document.uri: edits}}

    def tell(self, level: types.MessageType, message: str) -> None:
        if level is types.MessageType.Log:
            self.window_log_message(types.LogMessageParams(level, plain(message)))
        else:
            self.protocol.show(level, message)

    def _send_status(self, uri: str) -> None:
        is_checked = self.documents[uri] not in self._unpublished
        # A client that has not asked for these notifications would log each as an error.
        if self.supported("experimental.spirvLsStatus") and (status := self.statuses[uri].news(is_checked)):
            self.protocol.notify_json(STATUS, status)

    # Settings

    def set_preferences(self, sent: object, by_folder: Mapping[Path, object] = {}) -> None:
        self.setups.latest = Preferences.of(sent)
        self.setups.by_folder = {folder: Preferences.of(each) for folder, each in by_folder.items()}
        self.reconfigure()

    def reconfigure(self) -> None:
        before = self._hint_switches()
        for document in self.documents.values():
            self._configure(document)
        self.show_setting_problems()
        if self.supported("workspace.inlay_hint.refresh_support") and before != self._hint_switches():
            self.workspace_inlay_hint_refresh(None)

    def _hint_switches(self) -> list[frozenset[str]]:
        return [module.settings.inlay for document in self.documents.values() for module in document.modules.modules]

    def _configure(self, document: Document) -> Setup:
        status = self.statuses[document.uri]
        setup = self.setups.of(document.path, len(document.modules.modules))
        if setup.grammar is not document.modules.grammar:
            self.protocol.outdate_jobs(document.uri)
            document.load(document.modules.text, setup.configuration, setup.grammar)
            self._loading.add(document)
            self._unpublished[document] = None
        elif setup.configuration != status.setup.configuration and document.modules.configure(setup.configuration):
            self._unpublished[document] = None
        status.setup = setup
        self._send_status(document.uri)
        return setup

    def show_setting_problems(self) -> None:
        self._setting_problems.show(self.setups.problems(), [status.setup for status in self.statuses.values()])

    def grammar_for(self, path: Path) -> Grammar:
        return self.setups.of(path).grammar

    def workspace_folders(self) -> dict[Path, str]:
        """Each with its URI."""
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        return {folder: uri for uri in uris if (folder := path_of(uri))}

    def _discard(self, uri: str) -> None:
        self.saves.closing(uri)
        if document := self.documents.pop(uri, None):
            del self.statuses[uri]
            self.protocol.outdate_jobs(uri)
            self._unpublished.pop(document, None)
            self._loading.discard(document)
            self._closed_lines += document.modules.line_count

    def _settle_collector(self) -> None:
        """Keep what has been loaded out of later collections, each of which would walk it all."""
        if not self._loading:
            gc.freeze()
            gc.enable()


def _return_free_memory() -> None:
    """glibc keeps what is freed until it is told otherwise. Other C libraries have no such call."""
    with suppress(ImportError, OSError, AttributeError, TypeError):
        import ctypes

        ctypes.CDLL(None).malloc_trim(0)
