"""How a call is refused."""

from collections.abc import Sequence

from spirv_ls.library.diagnostics import Diagnostic, SpirvError
from spirv_ls.syntax.statement import Finding
from spirv_ls.syntax.wording import printable

_LONGEST_SHOWN = 200


class Refusal(Exception):
    """A fault that the builder finds before there is a statement to find it in."""

    def __init__(self, code: str, message: str) -> None:
        self.code = code
        self.message = message

    def error(self) -> SpirvError:
        return SpirvError(self.message, [Diagnostic(1, 1, 1, 1, "error", self.code, self.message)])


def error_in(words: Sequence[str], findings: list[Finding]) -> SpirvError:
    """Its diagnostics are placed in the instruction, written on one line."""
    diagnostics = []
    for found in findings:
        column = 1 + sum([len(word) + 1 for word in words[: found.word]])
        end = column + len(words[found.word])
        diagnostics.append(Diagnostic(1, column, 1, end, "error", found.code, found.message))
    text = " ".join(words)
    shown = printable(text[:_LONGEST_SHOWN]) + ("..." if len(text) > _LONGEST_SHOWN else "")
    return SpirvError("\n".join([*(found.message for found in findings), f"  in: {shown}"]), diagnostics)
