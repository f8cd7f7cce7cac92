"""Problems, as the library reports them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from spirv_ls.syntax import diagnostic as located

_MOST_SHOWN = 10


class Note(NamedTuple):
    """Another place that bears on a diagnostic."""

    line: int
    column: int
    message: str


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """A problem in a text. Lines and columns count from 1, and `end_column` is just past the end."""

    line: int
    column: int
    end_line: int
    end_column: int
    severity: str  # "error", "warning" or "hint"
    code: str
    message: str
    related: tuple[Note, ...] = ()

    def __str__(self) -> str:
        return f"{self.line}:{self.column}: {self.severity}: {self.message} [{self.code}]"


class SpirvError(ValueError):
    """A module, or an instruction given to a `Builder`, is at fault. `diagnostics` says where and why."""

    def __init__(self, message: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


def error_from(summary: str, diagnostics: list[Diagnostic]) -> SpirvError:
    errors = [str(found) for found in diagnostics if found.severity == "error"]
    rest = [f"and {len(errors) - _MOST_SHOWN} more"] if len(errors) > _MOST_SHOWN else []
    return SpirvError("\n  ".join([f"{summary}:", *errors[:_MOST_SHOWN], *rest]), diagnostics)


def published(diagnostics: Iterable[located.Diagnostic]) -> list[Diagnostic]:
    return [
        Diagnostic(
            found.span.line + 1,
            found.span.column + 1,
            found.span.end_line + 1,
            found.span.end_column + 1,
            found.severity.name.lower(),
            found.code,
            found.message,
            tuple([Note(span.line + 1, span.column + 1, message) for span, message in found.related]),
        )
        for found in diagnostics
    ]
