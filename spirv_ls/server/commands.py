"""The requests behind the editors' commands. `docs/protocol.md` gives their shapes."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from spirv_ls.binary.listing import Listing, disassemble
from spirv_ls.files.output import write_edited_listing, write_listing
from spirv_ls.files.sources import read_plain_file, reason
from spirv_ls.server.binaries import failure, given, local_path, string_in, word_problems
from spirv_ls.server.positions import Json
from spirv_ls.server.routes import Route
from spirv_ls.server.session import Session


def assemble_now(ls: Session, params: Any) -> None:
    document = ls.documents.get(string_in(params, "uri"))
    if document is None or document.path is None:
        raise failure("Save the text as a file first, so that its binary has a place.")
    ls.assemble(document, is_modified=getattr(params, "isModified", False) is True)


def disassemble_to_file(ls: Session, params: Any) -> None:
    uri, output = string_in(params, "uri"), local_path(string_in(params, "output"))
    path, text = local_path(uri), given(params, "text")
    held = None if text is None else ls.binaries.find(uri, given(params, "revision"))
    try:
        listing = disassemble(read_plain_file(path), ls.grammar_for(path))
    except OSError as error:
        if text is None:
            raise failure(f"Could not read {path.name}: {reason(error)}") from None
        listing = Listing("", [], None, {})
    if text is None and listing.decoded is None:
        raise failure(f"Could not disassemble {path.name}: {listing.diagnostics[0].message}")
    text = listing.text if text is None else held.binary.true_text(text) if held else text
    try:
        copy = write_listing(output, text) if text == listing.text else write_edited_listing(output, text)
    except OSError as error:
        raise failure(f"Could not write {output.name}: {reason(error)}") from None
    if copy:
        ls.tell(types.MessageType.Info, f"Kept the old text as {copy.name}. Wrote {output.name}.")
    if text == listing.text and listing.diagnostics:
        ls.tell(types.MessageType.Warning, word_problems(path, listing.diagnostics))


def target_choices(ls: Session, params: Any) -> list[Json]:
    uri, line = string_in(params, "uri"), getattr(params, "line", 0)
    part = ls.part_at(uri, types.Position(line if isinstance(line, int) and 0 <= line < 2**31 else 0, 0))
    return ls.statuses[uri].choices(part) if part else []


ROUTES: list[Route] = [
    ("spirv-ls/assemble", assemble_now, None),
    ("spirv-ls/disassemble", disassemble_to_file, None),
    ("spirv-ls/targetChoices", target_choices, None),
]
