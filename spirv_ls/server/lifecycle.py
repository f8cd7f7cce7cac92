"""Notifications: start-up, settings and document sync."""

from __future__ import annotations

from lsprotocol import types

from spirv_ls.files.project import PROJECT_FILE
from spirv_ls.server.preferences import SECTION
from spirv_ls.server.session import Session


def initialize(ls: Session, params: types.InitializeParams) -> None:
    ls.initial_preferences = ls.checked_preferences(params.initialization_options)


def initialized(ls: Session, _params: types.InitializedParams) -> None:
    ls.protocol.warm_up()
    _ask_for_preferences(ls)
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
        watch = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(f"**/{PROJECT_FILE}")])
        registration = types.Registration(PROJECT_FILE, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watch)
        ls.client_register_capability(types.RegistrationParams([registration]))


def did_change_configuration(ls: Session, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and params.settings:
        ls.set_preferences(params.settings)
    else:
        _ask_for_preferences(ls)


def _ask_for_preferences(ls: Session) -> None:
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.configuration:
        request = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
        ls.workspace_configuration(request, lambda answers: ls.set_preferences(answers[0] if answers else None))


def did_change_watched_files(ls: Session, _params: types.DidChangeWatchedFilesParams) -> None:
    ls.reconfigure()


def did_open(ls: Session, params: types.DidOpenTextDocumentParams) -> None:
    ls.open(params.text_document)


def did_change(ls: Session, params: types.DidChangeTextDocumentParams) -> None:
    ls.change(params)


def did_save(ls: Session, params: types.DidSaveTextDocumentParams) -> None:
    ls.save(params.text_document.uri)


def did_close(ls: Session, params: types.DidCloseTextDocumentParams) -> None:
    ls.close(params.text_document.uri)
