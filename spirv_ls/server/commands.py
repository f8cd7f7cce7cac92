"""The requests behind the editors' commands. `docs/protocol.md` gives their shapes."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from lsprotocol import types

from spirv_ls.binary.listing import disassemble
from spirv_ls.files.output import write_listing
from spirv_ls.files.sources import read_plain_file, reason
from spirv_ls.server.binaries import failure, local_path, string_in, word_problems
from spirv_ls.server.positions import Json
from spirv_ls.server.routes import Route
from spirv_ls.server.session import Session
from spirv_ls.syntax.terminals import PATTERNS

_STRING_OR_COMMENT = re.compile(f"{PATTERNS['STRING']}|(?P<comment>{PATTERNS['COMMENT']})")
# A save stores the version, and works out the bound.
_STORED_COMMENT = re.compile(r"; (Version: 1\.[0-9]|Bound: [0-9]+)")


def assemble_now(ls: Session, params: Any) -> None:
    document = ls.documents.get(string_in(params, "uri"))
    if document is None or document.path is None:
        raise failure("Save the text as a file first, so that its binary has a place.")
    ls.assemble(document, is_modified=getattr(params, "isModified", False) is True)


def disassemble_to_file(ls: Session, params: Any) -> None:
    path, output = local_path(string_in(params, "uri")), local_path(string_in(params, "output"))
    try:
        listing = disassemble(read_plain_file(path), ls.grammar_for(path))
    except OSError as error:
        raise failure(f"Could not read {path.name}: {reason(error)}") from None
    if listing.decoded is None:
        raise failure(f"Could not disassemble {path.name}: {listing.diagnostics[0].message}")
    try:
        copy = write_listing(output, listing.text)
    except OSError as error:
        raise failure(f"Could not write {output.name}: {reason(error)}") from None
    if copy:
        ls.tell(types.MessageType.Info, f"Wrote {output.name}. The text that was there is kept as {copy.name}.")
    if listing.diagnostics:
        ls.tell(types.MessageType.Warning, word_problems(path, listing.diagnostics))


def target_choices(ls: Session, params: Any) -> list[Json]:
    uri, line = string_in(params, "uri"), getattr(params, "line", 0)
    part = ls.part_at(uri, types.Position(line if isinstance(line, int) and 0 <= line < 2**31 else 0, 0))
    return ls.statuses[uri].choices(part) if part else []


def lost_comments(ls: Session, params: Any) -> Json | None:
    """What to tell the user before a text is saved into its binary, if it has comments that the listing has not."""
    uri, text = string_in(params, "uri"), string_in(params, "text")
    path = local_path(uri)
    try:
        listed = (
            ls.binaries[uri][1].text
            if uri in ls.binaries
            else disassemble(read_plain_file(path), ls.grammar_for(path)).text
        )
    except OSError:
        listed = ""  # the save will say what is wrong
    unmatched = Counter(comment for _, comment in _comments(listed))
    lost = []
    for offset, comment in _comments(text):
        unmatched[comment] -= 1
        if unmatched[comment] < 0 and not _STORED_COMMENT.fullmatch(comment):
            lost.append(offset)
    if not lost:
        return None
    line = text.count("\n", 0, lost[0]) + 1
    which = f"the one on line {line}" if len(lost) == 1 else f"{len(lost)} of them, the first on line {line}"
    return {"message": f"A binary cannot store comments. {path.name} will not keep {which}."}


def _comments(text: str) -> list[tuple[int, str]]:
    return [(found.start(), found[0].rstrip()) for found in _STRING_OR_COMMENT.finditer(text) if found["comment"]]


ROUTES: list[Route] = [
    ("spirv-ls/assemble", assemble_now, None),
    ("spirv-ls/disassemble", disassemble_to_file, None),
    ("spirv-ls/targetChoices", target_choices, None),
    ("spirv-ls/lostComments", lost_comments, None),
]
