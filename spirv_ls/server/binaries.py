"""The requests to open a binary as text, and to save that text back."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from spirv_ls.binary.container import NoHeader, TooLarge
from spirv_ls.binary.editing import OpenBinary
from spirv_ls.files.output import write_edited_binary
from spirv_ls.files.sources import read_plain_file, reason
from spirv_ls.server.documents import path_of
from spirv_ls.server.outcomes import Outcome, first_error, written
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.wording import plural

OPEN = "spirv-ls/openBinary"
SAVE = "spirv-ls/saveBinary"


def open_binary(ls: Session, params: Any) -> Json:
    uri = string_in(params, "uri")
    path = local_path(uri)
    try:
        data = read_plain_file(path)
        opened = OpenBinary(data, ls.grammar_for(path))
    except OSError as error:
        raise failure(f"Could not open {path.name}: {reason(error)}") from None
    except (NoHeader, TooLarge) as error:
        raise failure(f"Could not open {path.name}: {error}") from None
    ls.binaries[uri] = _revision(data), opened
    if opened.diagnostics:
        ls.tell(types.MessageType.Warning, word_problems(path, opened.diagnostics))
    return {"text": opened.text, "revision": _revision(data)}


def save_binary(ls: Session, params: Any) -> Json:
    uri, text, revision = [string_in(params, name) for name in ("uri", "text", "revision")]
    try:
        return _save(ls, uri, text, revision)
    except JsonRpcException as error:
        ls.note_assembly(uri, Outcome(types.MessageType.Error, error.message))
        raise


def _save(ls: Session, uri: str, text: str, revision: str) -> Json:
    path, document = local_path(uri), ls.documents.get(uri)
    refusal = f"{path.name} was not saved, because"
    try:
        data = read_plain_file(path)
        if _revision(data) != revision:
            raise failure(f"{refusal} it has changed on disk. Copy your edits, and open it again.")
        held_revision, opened = ls.binaries.get(uri, ("", None))
        if opened is None or held_revision != revision:  # as after a restart
            opened = OpenBinary(data, ls.grammar_for(path))
        opened.grammar = ls.grammar_for(path)
        ids_are_numbers = document is not None and document.modules.modules[0].source.ids_are_numbers
        binary, diagnostics = opened.assemble(text, ids_are_numbers)
        if binary is None:
            raise failure(f"{refusal} the text does not assemble: {first_error(diagnostics)}")
        copy = write_edited_binary(path, binary)
    except OSError as error:
        raise failure(f"Could not save {path.name}: {reason(error)}") from None
    except (NoHeader, TooLarge) as error:
        raise failure(f"Could not save {path.name}: {error}") from None
    ls.binaries[uri] = _revision(binary), opened
    is_shown = document is not None and document.modules.text == text
    outcome = written([path], document.modules.error_count() if document and is_shown else 0, [copy] if copy else [])
    ls.note_assembly(uri, outcome)
    ls.tell(outcome.level, outcome.message)
    if lost := [found.message for found in diagnostics if found.code == "raw-reference"]:
        ls.tell(types.MessageType.Warning, f"In {path.name}, {lost[0]}.")
    return {"revision": _revision(binary)}


def word_problems(path: Path, found: list[Diagnostic]) -> str:
    first = f"Line {found[0].span.line + 1}: {found[0].message}"
    return f"The words of {path.name} have {plural(len(found), 'problem')}. {first}"


def string_in(params: object, name: str) -> str:
    value = getattr(params, name, None)
    if not isinstance(value, str):
        raise JsonRpcInvalidParams(f"`{name}` must be a string")
    return value


def local_path(uri: str) -> Path:
    path = path_of(uri)
    if path is None:
        raise failure("Only a local file can be opened as a binary")
    return path


def _revision(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def failure(message: str) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value)
