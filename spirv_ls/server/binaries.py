"""The requests to open a binary as text, and to save that text back."""

from __future__ import annotations

import errno
import hashlib
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from spirv_ls.binary.container import NoHeader
from spirv_ls.binary.editing import OpenBinary
from spirv_ls.files.output import write_edited_binary
from spirv_ls.files.sources import read_bytes, reason
from spirv_ls.server.documents import path_of
from spirv_ls.server.positions import Json
from spirv_ls.server.saving import first_error, written
from spirv_ls.server.session import Session
from spirv_ls.syntax.wording import plural

OPEN = "spirv-ls/openBinary"
SAVE = "spirv-ls/saveBinary"


def open_binary(ls: Session, params: Any) -> Json:
    uri = _string(params, "uri")
    path = _path(uri)
    try:
        data = _read(path)
        opened = OpenBinary(data, ls.grammar_for(path))
    except OSError as error:
        raise _failure(f"Could not open {path.name}: {reason(error)}") from None
    except NoHeader as error:
        raise _failure(f"Could not open {path.name}: {error}") from None
    ls.binaries[uri] = _revision(data), opened
    if found := opened.diagnostics:
        first = f"Line {found[0].span.line + 1}: {found[0].message}"
        ls.tell(types.MessageType.Warning, f"The words of {path.name} have {plural(len(found), 'problem')}. {first}")
    return {"text": opened.text, "revision": _revision(data)}


def save_binary(ls: Session, params: Any) -> Json:
    uri, text, revision = [_string(params, name) for name in ("uri", "text", "revision")]
    path = _path(uri)
    refusal = f"{path.name} was not saved, because"
    try:
        data = _read(path)
        if _revision(data) != revision:
            raise _failure(f"{refusal} it has changed on disk. Copy your edits, and open it again.")
        held_revision, opened = ls.binaries.get(uri, ("", None))
        if opened is None or held_revision != revision:  # as after a restart
            opened = OpenBinary(data, ls.grammar_for(path))
        opened.grammar = ls.grammar_for(path)
        binary, diagnostics = opened.assemble(text)
        if binary is None:
            raise _failure(f"{refusal} the text does not assemble. {first_error(diagnostics)}")
        copy = write_edited_binary(path, binary)
    except OSError as error:
        raise _failure(f"Could not save {path.name}: {reason(error)}") from None
    except NoHeader as error:
        raise _failure(f"Could not save {path.name}: {error}") from None
    ls.binaries[uri] = _revision(binary), opened
    document = ls.documents.get(uri)
    is_shown = document is not None and document.modules.text == text
    kept = f" The binary that was there is kept as {copy.name}." if copy else ""
    ls.tell(*written([path], kept, document.modules.error_count() if document and is_shown else 0))
    if lost := [found.message for found in diagnostics if found.code == "raw-reference"]:
        ls.tell(types.MessageType.Warning, f"In {path.name}, {lost[0]}.")
    return {"revision": _revision(binary)}


def _string(params: object, name: str) -> str:
    value = getattr(params, name, None)
    if not isinstance(value, str):
        raise JsonRpcInvalidParams(f"`{name}` must be a string")
    return value


def _path(uri: str) -> Path:
    path = path_of(uri)
    if path is None:
        raise _failure("Only a local file can be opened as a binary")
    return path


def _read(path: Path) -> bytes:
    if path.exists() and not path.is_file():  # reading a pipe would stall the server
        raise OSError(errno.EINVAL, "it is not a plain file")
    return read_bytes(path)


def _revision(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _failure(message: str) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value)
