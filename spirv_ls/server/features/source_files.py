"""The files that debug information names. Its paths are untrusted, so they lead nowhere outside the project."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from lsprotocol import types

from spirv_ls.files.project import absolute, is_inside
from spirv_ls.files.sources import decode, read_bytes
from spirv_ls.ide.places import word_at
from spirv_ls.ide.sources import source_map
from spirv_ls.ide.sources.source_map import FindFile, SourceFile
from spirv_ls.ide.sources.source_text import SourceText, base_name
from spirv_ls.server.documents import Document
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.syntax.matcher import match

_LARGEST_SOURCE = 4_000_000  # bytes


def file_finder(ls: Session, document: Document) -> FindFile:
    """For one request."""

    @cache
    def find(named: str) -> SourceFile | None:
        path = document.path
        return None if path is None else _find(named, path.parent, ls.setups.root_of(path))

    return find


def source_location(ls: Session, params: types.DefinitionParams) -> list[Json] | None:
    """The source line of the instruction at a place: in its file, or else in the module's own copy."""
    part = ls.part_at(params.text_document.uri, params.position)
    if part is None:
        return None
    word = word_at(part.module.source, *part.positions.place(params.position))
    origin = word and source_map.origin_of(part.module, match(word.statement, part.module.facts))
    if origin is None and word and word.place == word.statement.opcode_index:
        origin = source_map.origin_in_force(part.module, word.statement)
    if origin is None:
        return None
    if place := source_map.place_in_file(origin, file_finder(ls, part.document)):
        start = {"line": place[1], "character": 0}
        return [{"uri": place[0], "range": {"start": start, "end": start}}]
    span = source_map.place_in_module(part.module, origin)
    return span and [part.location(span)]


def _find(named: str, folder: Path, root: Path) -> SourceFile | None:
    written = named.replace("\\", "/")
    for candidate in map(absolute, (folder / written, root / written, folder / base_name(written))):
        with suppress(OSError, ValueError):
            if is_inside(candidate, root) and candidate.is_file():
                status = candidate.stat()
                if status.st_size <= _LARGEST_SOURCE:
                    return SourceFile(candidate.as_uri(), _read(candidate, status.st_mtime_ns, status.st_size))
    return None


@lru_cache(maxsize=16)
def _read(path: Path, *_revision: int) -> SourceText:
    return SourceText(decode(read_bytes(path)), path.name)
