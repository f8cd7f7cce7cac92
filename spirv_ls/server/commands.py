"""The requests behind the editors' commands. `docs/protocol.md` gives their shapes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from lsprotocol import types

from spirv_ls.binary.listing import disassemble
from spirv_ls.files.output import write_edited_listing, write_listing
from spirv_ls.files.sources import reason
from spirv_ls.server.binaries import failure, given, local_path, read_binary, string_in, word_problems
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session


def assemble_now(ls: Session, params: Any) -> None:
    document = ls.documents.get(string_in(params, "uri"))
    if document is None or document.path is None:
        raise failure("Save the text as a file first, so that its binary has a place.")
    ls.assemble(document, is_modified=getattr(params, "isModified", False) is True)


def disassemble_to_file(ls: Session, params: Any) -> None:
    uri, output = string_in(params, "uri"), local_path(string_in(params, "output"))
    path, text = local_path(uri), given(params, "text")
    if text is None:
        listing = disassemble(read_binary(path), ls.grammar_for(path))
        if listing.decoded is None:
            raise failure(f"Could not disassemble {path.name}: {listing.diagnostics[0].message}")
        _write(ls, write_listing, output, listing.text)
        if listing.diagnostics:
            ls.tell(types.MessageType.Warning, word_problems(path, listing.diagnostics))
    elif held := ls.binaries.find(uri, given(params, "revision")):
        write = write_listing if held.was_listed_as(text) else write_edited_listing
        _write(ls, write, output, held.binary.true_text(text))
    else:
        _write(ls, write_edited_listing, output, text)


def _write(ls: Session, write: Callable[[Path, str], Path | None], output: Path, text: str) -> None:
    try:
        copy = write(output, text)
    except OSError as error:
        raise failure(f"Could not write {output.name}: {reason(error)}") from None
    if copy:
        ls.tell(types.MessageType.Info, f"Kept the old text as {copy.name}. Wrote {output.name}.")


def target_choices(ls: Session, params: Any) -> list[Json]:
    uri, line = string_in(params, "uri"), getattr(params, "line", 0)
    part = ls.part_at(uri, types.Position(line if isinstance(line, int) and 0 <= line < 2**31 else 0, 0))
    return ls.statuses[uri].choices(part) if part else []
