"""The binaries that are open as text. A revision names both a file's content and the numbering of one listing."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from spirv_ls.binary.container import NoHeader, TooLarge
from spirv_ls.binary.editing import OpenBinary
from spirv_ls.files import numberings
from spirv_ls.files.records import digest, text_digest
from spirv_ls.files.sources import is_binary_file, read_plain_file
from spirv_ls.server.uris import path_of
from spirv_ls.spec.grammar import Grammar

_MOST_SPARE = 4


class Held(NamedTuple):
    revision: str
    binary: OpenBinary
    uri: str
    listed: str = ""  # the digest of the text as it was listed, if this server did that

    @classmethod
    def new(cls, uri: str, data: bytes, binary: OpenBinary) -> Held:
        return cls(f"{digest(data)}.{secrets.token_hex(8)}", binary, uri, text_digest(binary.text))

    def was_listed_as(self, text: str) -> bool:
        return self.listed == text_digest(text)

    def after_writing(self, data: bytes) -> Held:
        return self.at(digest(data))

    def at(self, revision: str) -> Held:
        """This numbering, with the content that the other revision names."""
        return self._replace(revision=f"{revision.partition('.')[0]}.{_key(self.revision)}")


def is_revision_of(revision: str, data: bytes) -> bool:
    return revision.partition(".")[0] == digest(data)


def _key(revision: str) -> str:
    return revision.partition(".")[2]


class OpenBinaries(dict[str, Held]):
    """By URI."""

    def __init__(self, grammar_for: Callable[[Path], Grammar]) -> None:
        self._grammar_for = grammar_for
        self._spare: deque[Held] = deque(
            maxlen=_MOST_SPARE
        )  # closed or only listed, but a client may still ask for them

    def hold(self, held: Held) -> None:
        """From now on, the text under its URI is saved with this numbering."""
        self[held.uri] = held
        held.binary.text = ""  # the document has it
        held.binary.on_rename = lambda: self._keep(held.uri)
        self._keep(held.uri)

    def set_aside(self, held: Held) -> None:
        self._spare.appendleft(held)

    def close(self, uri: str) -> None:
        if held := self.pop(uri, None):
            self.set_aside(held)

    def resume(self, uri: str) -> None:
        """A document opens that this server has not listed: the server or the editor may have been restarted."""
        path = path_of(uri)
        if uri in self or path is None or (uri.startswith("file:") and not is_binary_file(path)):
            return
        held = next((each for each in self._spare if each.uri == uri), None)
        if held := held or self._restored(numberings.latest(uri), path) or self._listed(uri, path):
            self.hold(held)

    def find(self, uri: str, revision: str | None) -> Held | None:
        """The numbering that a revision names, or by default the document's. If that is gone, the file's own."""
        path, key = path_of(uri), _key(revision or "")
        if path is None or (not key and uri in self):
            return self.get(uri)
        held = next((each for each in (*self.values(), *self._spare) if _key(each.revision) == key), None)
        return held or self._restored(numberings.by_key(key), path) or self._listed(uri, path)

    def _keep(self, uri: str) -> None:
        if held := self.get(uri):
            numberings.keep(uri, _key(held.revision), {"revision": held.revision, "uri": uri, **held.binary.as_json()})

    def _restored(self, note: Any, path: Path) -> Held | None:
        with suppress(KeyError, TypeError, ValueError):
            return note and Held(note["revision"], OpenBinary.from_json(note, self._grammar_for(path)), note["uri"])
        return None

    def _listed(self, uri: str, path: Path) -> Held | None:
        with suppress(OSError, NoHeader, TooLarge):
            data = read_plain_file(path)
            return Held.new(uri, data, OpenBinary(data, self._grammar_for(path)))
        return None
