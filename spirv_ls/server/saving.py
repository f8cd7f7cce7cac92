"""Assembles a document, on save or when asked."""

from __future__ import annotations

from pathlib import Path
from typing import Literal, NamedTuple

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
    result: Literal["written", "invalid", "failed"] = "failed"  # an invalid module is written too


def assemble_saved(
    path: Path, shown: Modules, configuration: Configuration, project: Project, editor: Project
) -> Outcome | None:
    """Assemble what is on disk: the editor's text has lost its stray bytes, and may have moved on since."""
    if not shown.modules[0].settings.assemble_on_save:
        return None
    try:
        saved = _on_disk(path, shown, configuration)
    except OSError as error:
        return _unreadable(path, error)
    if saved is None or not saved.modules[0].settings.assemble_on_save:
        return None
    return _assemble(path, saved, configuration, project, editor)


def assemble_asked(
    path: Path, shown: Modules, configuration: Configuration, project: Project, editor: Project, is_modified: bool
) -> Outcome:
    """Assemble whatever `assemble-on-save` says, and take the editor's text if that is not saved."""
    saved: Modules | None = shown
    try:
        saved = _on_disk(path, shown, configuration)
    except OSError as error:
        if not is_modified:
            return _unreadable(path, error)
    if saved is None:
        return Outcome(MessageType.Warning, f"{path.name} is a binary. Save it to write your edits.")
    outcome = _assemble(path, shown if is_modified else saved, configuration, project, editor)
    return outcome._replace(level=MessageType.Info) if outcome.level is MessageType.Log else outcome


def _on_disk(path: Path, shown: Modules, configuration: Configuration) -> Modules | None:
    """None for a binary: the editor shows its listing, and saves that by a request."""
    data = read_bytes(path)
    if is_binary(data):
        return None
    text = decode(data)
    return shown if text == shown.text else Modules(Source(text, shown.grammar), RULES, configuration, editable=False)


def _unreadable(path: Path, error: OSError) -> Outcome:
    cause = f"{path} cannot be read: {reason(error)}"
    return Outcome(MessageType.Error, f"{binary_name(path)} was not updated, because {cause}")


def _assemble(path: Path, saved: Modules, configuration: Configuration, project: Project, editor: Project) -> Outcome:
    name = binary_name(path)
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
        message = f"Wrote {name}, but the module is invalid ({plural(errors, 'error')}).{kept}"
        return Outcome(MessageType.Warning, message, "invalid")
    if kept:
        return Outcome(MessageType.Info, f"Wrote {name}.{kept}", "written")
    return Outcome(MessageType.Log, f"Wrote {output}", "written")
