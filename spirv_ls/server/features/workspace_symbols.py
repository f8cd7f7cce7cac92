"""The search for symbols, in open documents and in the workspace's other files."""

from contextlib import suppress
from heapq import heappush, heappushpop
from itertools import count
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from spirv_ls.files.sources import TEXT_SUFFIXES, decode, find_files, has_suffix, read_plain_file
from spirv_ls.ide.outline.symbols import Category, declarations, declared_symbol, rank
from spirv_ls.server.documents import Document
from spirv_ls.server.features.outline import symbol_kinds
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.steps import Steps

MOST_FOUND = 200
_LARGEST_CLOSED = 200_000  # bytes: a file is parsed in one piece, during which a keystroke waits
# Other symbols of closed files would be noise: every module has a `%float` and an `%int_0`.
_SEARCHED = (Category.FUNCTION, Category.STRUCT, Category.VARIABLE)


class _Entry(NamedTuple):
    """What is kept of a symbol in a closed file."""

    title: str
    debug_name: str
    category: Category
    corners: tuple[int, ...]


_known: dict[Path, tuple[tuple[int, int], list[_Entry]]] = {}  # with the file's time and size


def symbols(ls: Session, params: types.WorkspaceSymbolParams) -> Steps[list[Json]]:
    """The best matches first, and of equal ones those in open documents."""
    kinds = symbol_kinds(ls.supported("workspace.symbol.symbol_kind.value_set"))
    best: list[tuple[int, int, Json]] = []
    order = count(0, -1)

    def would_place(score: int) -> bool:
        return score > (best[0][0] if len(best) == MOST_FOUND else 0)

    def place(score: int, name: str, category: Category, location: Json) -> None:
        found = {"name": name, "kind": kinds[category], "location": location}
        (heappushpop if len(best) == MOST_FOUND else heappush)(best, (score, next(order), found))

    for part in [part for document in ls.documents.values() for part in document.parts]:
        for name, debug_name, category, statement in (yield from declarations(part.module)):
            if would_place(score := rank(params.query, name, debug_name)):
                symbol = declared_symbol(part.module, statement)
                place(score, symbol.name, category, part.location(symbol.name_span))
            yield
    seen = set()
    opened = {document.path for document in ls.documents.values()}
    # Files of every kind are listed, so that there are pauses in a large tree.
    for path in (path for folder in ls.workspace_folders() for path in find_files(folder, ("",), lambda _: None)):
        if has_suffix(path.name, TEXT_SUFFIXES) and path not in opened and path not in seen:
            seen.add(path)
            for title, debug_name, category, corners in (yield from _entries(ls, path)):
                if would_place(score := rank(params.query, title.partition(" ")[0], debug_name)):
                    start, end = ({"line": corners[0], "character": column} for column in corners[1:])
                    place(score, title, category, {"uri": path.as_uri(), "range": {"start": start, "end": end}})
                yield
        yield
    for path in _known.keys() - seen:
        del _known[path]
    return [found for _, _, found in sorted(best, reverse=True)]


def _entries(ls: Session, path: Path) -> Steps[list[_Entry]]:
    with suppress(OSError):
        status = path.stat()
        revision = status.st_mtime_ns, status.st_size
        if status.st_size > _LARGEST_CLOSED or path.is_symlink():  # a link may lead out of the workspace
            return []
        if path not in _known or _known[path][0] != revision:
            item = types.TextDocumentItem(path.as_uri(), "spirv", 0, decode(read_plain_file(path)))
            document = Document(item, ls.encoding, Configuration(), bundled_grammar())
            _known[path] = revision, (yield from _read(document))
        return _known[path][1]
    return []


def _read(document: Document) -> Steps[list[_Entry]]:
    entries = []
    for part in document.parts:
        for _, debug_name, category, statement in (yield from declarations(part.module)):
            if category in _SEARCHED:
                symbol = declared_symbol(part.module, statement)
                start, end = part.positions.range(symbol.name_span).values()
                corners = start["line"], start["character"], end["character"]
                entries.append(_Entry(symbol.name, debug_name, category, corners))
            yield
    return entries
