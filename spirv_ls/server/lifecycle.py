"""Start-up, shutdown, and changes to the settings and the workspace."""

from collections.abc import Sequence

from lsprotocol import types

from spirv_ls.files.project import PROJECT_FILE
from spirv_ls.server.features.calls_and_graphs import lens_commands
from spirv_ls.server.loop import is_running
from spirv_ls.server.session import Session
from spirv_ls.server.setups import SECTION, Preferences, own_section


def initialize(ls: Session, params: types.InitializeParams) -> None:
    ls.setups.initial = Preferences.of(params.initialization_options)
    ls.show_setting_problems()
    # From inside a container the editor's process cannot be seen, which must not count as its death.
    if params.process_id and params.process_id > 0 and is_running(params.process_id):
        ls.editor_process = params.process_id
    # The server's capabilities are made from these features once this returns.
    if not lens_commands(ls):
        del ls.protocol.fm.features[types.TEXT_DOCUMENT_CODE_LENS]
    if not ls.supported("text_document.code_action.code_action_literal_support"):
        del ls.protocol.fm.features[types.TEXT_DOCUMENT_CODE_ACTION]


def shutdown(ls: Session, _params: None) -> None:
    """Saves are finished first, because an editor may kill the server as soon as it has the answer."""
    ls.finish_saves()
    ls.activity.show(None)


def initialized(ls: Session, _params: types.InitializedParams) -> None:
    ls.protocol.warm_up()
    _ask_for_preferences(ls)
    if ls.supported("workspace.did_change_watched_files.dynamic_registration"):
        watchers = [types.FileSystemWatcher(f"**/{name}") for name in (PROJECT_FILE, "*.grammar.json")]
        watch = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        registration = types.Registration(PROJECT_FILE, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watch)
        ls.client_register_capability(types.RegistrationParams([registration]))


def did_change_configuration(ls: Session, params: types.DidChangeConfigurationParams) -> None:
    values = own_section(params.settings)
    if values or not ls.supported("workspace.configuration"):
        ls.set_preferences(values)
    if not values or len(ls.workspace_folders()) > 1:
        _ask_for_preferences(ls, values)


def did_change_workspace_folders(ls: Session, params: types.DidChangeWorkspaceFoldersParams) -> None:
    for folder in params.event.removed:
        ls.workspace.remove_folder(folder.uri)
    for folder in params.event.added:
        ls.workspace.add_folder(folder)
    ls.reconfigure()
    _ask_for_preferences(ls)


def _ask_for_preferences(ls: Session, pushed: object = None) -> None:
    """Ask for the settings of the whole workspace and of each folder."""
    folders = ls.workspace_folders()

    def take(answers: Sequence[object] | None) -> None:
        # A client that has no such section answers null, even if it has just sent settings without the section's name.
        if answers and any(answer is not None for answer in answers):
            own = {folder: each for folder, each in zip(folders, answers[1:], strict=False) if each is not None}
            ls.set_preferences(pushed or answers[0], own)
        ls.saves.release()

    if ls.supported("workspace.configuration"):
        items = [types.ConfigurationItem(scope, SECTION) for scope in (None, *folders.values())]
        ls.saves.hold()
        ls.workspace_configuration(types.ConfigurationParams(items), take)


def did_change_watched_files(ls: Session, _params: types.DidChangeWatchedFilesParams) -> None:
    ls.reconfigure()
