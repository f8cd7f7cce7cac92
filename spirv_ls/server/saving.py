"""Assemble on save."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from lsprotocol.types import MessageType

from spirv_ls.analysis.modules import Modules, assemble_parts
from spirv_ls.binary.container import is_binary
from spirv_ls.files.output import write_binary
from spirv_ls.files.project import Project, binary_name, binary_path, numbered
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
    path: Path, shown: Modules, configuration: Configuration, project: Project, editor: Project
) -> Outcome | None:
    """Assemble what is on disk: the editor's text has lost its stray bytes, and may have moved on since."""
    if not shown.modules[0].settings.assemble_on_save:
        return None
    name = binary_name(path)
    try:
        data = read_bytes(path)
    except OSError as error:
        return Outcome(MessageType.Error, f"{name} was not updated, because {path} cannot be read: {reason(error)}")
    if is_binary(data):
        return None  # the editor shows its listing, and has saved that by a request
    saved, text = shown, decode(data)
    if text != shown.text:
        saved = Modules(Source(text, shown.grammar), RULES, configuration, editable=False)
    if not saved.modules[0].settings.assemble_on_save:
        return None
    binaries, diagnostics = assemble_parts(saved.parts, configuration)
    if not binaries:
        cause = f"{path.name} does not assemble. {first_error(diagnostics)}"
        return Outcome(MessageType.Warning, f"{name} was not updated, because {cause}")
    try:
        outputs = numbered(binary_path(path, project, editor), len(binaries))
        copies = [copy.name for copy in map(write_binary, outputs, binaries) if copy]
    except OSError as error:
        where = f" ({error.filename})" if error.filename and not str(error.filename).endswith(".tmp") else ""
        return Outcome(MessageType.Error, f"Could not write {name}: {reason(error)}{where}")
    kept = f" The binary that was there was not written by spirv-ls, and is kept as {', '.join(copies)}."
    return written(outputs, kept if copies else "", saved.error_count())


def first_error(diagnostics: list[Diagnostic]) -> str:
    first = next(found for found in diagnostics if found.severity is Severity.ERROR)
    return f"Line {first.span.line + 1}: {first.message}"


def written(outputs: list[Path], kept: str, errors: int) -> Outcome:
    """`kept` tells of a copy, if one was made."""
    last = f" to {outputs[-1].name}" if len(outputs) > 1 else ""
    name, output = outputs[0].name + last, f"{outputs[0]}{last}"
    if errors:
        return Outcome(
            MessageType.Warning, f"Wrote {name}, but the module is invalid ({plural(errors, 'error')}).{kept}"
        )
    return Outcome(MessageType.Info, f"Wrote {name}.{kept}") if kept else Outcome(MessageType.Log, f"Wrote {output}")
