"""What the user is told of an assembly. Editors cut a message short, so each starts with its point."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from lsprotocol.types import MessageType

from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.statement import Severity
from spirv_ls.syntax.wording import plural


class Outcome(NamedTuple):
    level: MessageType  # Log when there is nothing that the user needs to hear
    message: str
    result: Literal["written", "invalid", "failed"] = "failed"  # an invalid module is written too
    outputs: Sequence[Path] = ()


def written(outputs: Sequence[Path], errors: int, copies: Sequence[Path] = (), removed: Sequence[Path] = ()) -> Outcome:
    last = f" to {outputs[-1].name}" if len(outputs) > 1 else ""
    news = f"Kept the old binary as {_names(copies)}. " if copies else ""
    news += f"Removed {_names(removed)}, which the source no longer gives. " if removed else ""
    if errors:
        message = f"{news}Invalid module ({plural(errors, 'error')}) written to {outputs[0].name}{last}."
        return Outcome(MessageType.Warning, message, "invalid", outputs)
    if news:
        return Outcome(MessageType.Info, f"{news}Wrote {outputs[0].name}{last}.", "written", outputs)
    return Outcome(MessageType.Log, f"Wrote {outputs[0]}{last}", "written", outputs)


def not_assembled(cause: str, binary_name: str, level: MessageType = MessageType.Warning) -> Outcome:
    return Outcome(level, f"Not assembled: {cause} ({binary_name} is unchanged)")


def only_if_valid(errors: int) -> str:
    return f"an automatic save writes only a valid module, and this has {plural(errors, 'error')}"


def first_error(diagnostics: list[Diagnostic]) -> str:
    first = next(found for found in diagnostics if found.severity is Severity.ERROR)
    return f"line {first.span.line + 1}: {first.message}"


def _names(paths: Sequence[Path]) -> str:
    return ", ".join(path.name for path in paths)
