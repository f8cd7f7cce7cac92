"""What the handlers here have in common."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from spirv_ls.server.documents import Part
from spirv_ls.server.session import Session
from spirv_ls.steps import Result, Steps, finish

_SCREENFUL = 200  # lines


def supported(ls: Session, path: str) -> Any:
    """A client capability by its dotted path, or None."""
    found: object = ls.client_capabilities
    for name in path.split("."):
        found = found.get(name) if isinstance(found, dict) else getattr(found, name, None)
    return found


def parts_of(ls: Session, document: types.TextDocumentIdentifier) -> list[Part]:
    return ls.documents[document.uri].parts if document.uri in ls.documents else []


def lines_in(part: Part, wanted: types.Range) -> tuple[int, int]:
    """The first and the last line of a range, as the part counts them. A range that ends at a line's start omits it."""
    last = wanted.end.line - (wanted.end.character == 0 and wanted.end.line > wanted.start.line)
    return wanted.start.line - part.first_line, last - part.first_line


def at_once_if_small(work: Steps[Result], wanted: types.Range) -> Steps[Result]:
    """Slices wait for pending checks, which what is on the screen should not."""
    return finish(work) if wanted.end.line - wanted.start.line <= _SCREENFUL else (yield from work)
