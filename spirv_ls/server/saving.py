"""Assemble on save."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from lsprotocol.types import MessageType

from spirv_ls.analysis.module import Module, assemble
from spirv_ls.binary.container import is_binary
from spirv_ls.files.output import write_binary
from spirv_ls.files.project import Project, binary_name, binary_path
from spirv_ls.files.sources import decode, read_bytes, reason
from spirv_ls.rules import RULES
from spirv_ls.settings import Configuration
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Severity
from spirv_ls.syntax.wording import plural


class Outcome(NamedTuple):
    level: MessageType  # Log when there is nothing that the user needs to hear
    message: str


def assemble_saved(
    path: Path, shown: Module, configuration: Configuration, project: Project, editor: Project
) -> Outcome | None:
    """Assemble what is on disk: the editor's text has lost its stray bytes, and may have moved on since."""
    if not shown.settings.assemble_on_save:
        return None
    name = binary_name(path)
    try:
        data = read_bytes(path)
    except OSError as error:
        return Outcome(MessageType.Error, f"{name} was not updated, because {path} cannot be read: {reason(error)}")
    if is_binary(data):
        return None  # the editor shows its listing, and has saved that by a request
    module, text = shown, decode(data)
    if text != shown.source.text:
        module = Module(Source(text, shown.source.grammar), RULES, configuration, editable=False)
    if not module.settings.assemble_on_save:
        return None
    binary, diagnostics = assemble(module.source, module.settings)
    if binary is None:
        cause = f"{path.name} does not assemble. {first_error(diagnostics)}"
        return Outcome(MessageType.Warning, f"{name} was not updated, because {cause}")
    try:
        output = binary_path(path, project, editor)
        copy = write_binary(output, binary)
    except OSError as error:
        where = f" ({error.filename})" if error.filename and not str(error.filename).endswith(".tmp") else ""
        return Outcome(MessageType.Error, f"Could not write {name}: {reason(error)}{where}")
    kept = f" The binary that was there was not written by spirv-ls, and is kept as {copy.name}." if copy else ""
    return written(output, kept, module.error_count())


def first_error(diagnostics: list[Diagnostic]) -> str:
    first = next(found for found in diagnostics if found.severity is Severity.ERROR)
    return f"Line {first.span.line + 1}: {first.message}"


def written(output: Path, kept: str, errors: int) -> Outcome:
    """`kept` tells of a copy, if one was made."""
    name = output.name
    if errors:
        return Outcome(
            MessageType.Warning, f"Wrote {name}, but the module is invalid ({plural(errors, 'error')}).{kept}"
        )
    return Outcome(MessageType.Info, f"Wrote {name}.{kept}") if kept else Outcome(MessageType.Log, f"Wrote {output}")
