"""The requests to show a binary as text."""

import base64
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from spirv_ls.binary.container import NoHeader, TooLarge
from spirv_ls.binary.editing import OpenBinary
from spirv_ls.files.sources import read_plain_file, reason
from spirv_ls.server.open_binaries import Held
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.server.uris import path_of
from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.wording import plural


def open_binary(ls: Session, params: Any) -> Json:
    uri = string_in(params, "uri")
    path = local_path(uri)
    data = read_binary(path)
    try:
        opened = OpenBinary(data, ls.grammar_for(path))
    except (NoHeader, TooLarge) as error:
        raise failure(f"Could not open {path.name}: {error}") from None
    held, text = Held.new(uri, data, opened), opened.text
    _hold(ls, held)
    return {"text": text, "revision": held.revision}


def list_binary(ls: Session, params: Any) -> Json:
    """The open text keeps its numbering, since this listing may be wanted only for a comparison."""
    uri, content = string_in(params, "uri"), given(params, "content")
    path = local_path(uri)
    try:
        data = read_binary(path) if content is None else base64.b64decode(content)
    except ValueError:
        raise JsonRpcInvalidParams("`content` must be Base64") from None
    opened = _listing_or_why_not(data, ls.grammar_for(path))
    held, text = Held.new(uri, data, opened), opened.text
    if content is None:
        opened.text = ""
        ls.binaries.set_aside(held)
    return {"text": text, "revision": held.revision}


def read_binary(path: Path) -> bytes:
    try:
        return read_plain_file(path)
    except OSError as error:
        raise failure(f"Could not read {path.name}: {reason(error)}") from None


def _listing_or_why_not(data: bytes, grammar: Grammar) -> OpenBinary:
    """A build that is under way leaves a file empty or cut short, and then the old listing must not stay."""
    try:
        return OpenBinary(data, grammar)
    except (NoHeader, TooLarge) as error:
        return OpenBinary.blank(f"; SPIR-V\n; Nothing to list: {error}.\n", grammar)


def hold_binary(ls: Session, params: Any) -> Json:
    uri, revision = string_in(params, "uri"), string_in(params, "revision")
    if held := ls.binaries.find(uri, revision):
        _hold(ls, held := for_uri(held, uri).at(revision))
    return {"revision": held.revision if held else revision}


def for_uri(held: Held, uri: str) -> Held:
    """A text that is saved under another URI gets a copy of its numbering, since the original may stay open."""
    if held.uri == uri:
        return held
    return Held.new(uri, b"", OpenBinary.from_json(held.binary.as_json(), held.binary.grammar))


def _hold(ls: Session, held: Held) -> None:
    ls.binaries.hold(held)
    if found := held.binary.diagnostics:
        ls.tell(types.MessageType.Warning, word_problems(local_path(held.uri), found))
        held.binary.diagnostics = []


def word_problems(path: Path, found: list[Diagnostic]) -> str:
    count = plural(len(found), "problem")
    return f"Line {found[0].span.line + 1}: {found[0].message} (the words of {path.name} have {count})"


def string_in(params: object, name: str) -> str:
    value = getattr(params, name, None)
    if not isinstance(value, str):
        raise JsonRpcInvalidParams(f"`{name}` must be a string")
    return value


def given(params: object, name: str) -> str | None:
    return None if getattr(params, name, None) is None else string_in(params, name)


def local_path(uri: str) -> Path:
    path = path_of(uri)
    if path is None:
        raise failure("Only a local file can be opened as a binary")
    return path


def failure(message: str, data: Json | None = None) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value, data)
