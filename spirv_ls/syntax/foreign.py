"""Recognises text that is not SPIR-V assembly at all, so that it gets one message rather than one for each word."""

from __future__ import annotations

import re

from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.source import Source

_SAMPLED_STATEMENTS = 50
_SAMPLED_LINES = 60

# The first that matches the start of the text names the cause.
_CAUSES = [
    (r"\0.\0", "it holds NUL bytes, so it may be UTF-16, which PowerShell's `>` writes; save it as UTF-8"),
    (r"\x1b\[", "it holds a terminal's colour codes; list the module again with `--no-color`"),
    (r"\A(?:\x03\x02#\x07|\x07#\x02\x03)", "it is a binary; `spirv-ls dis` lists it"),
    (r"(?m)^// Module Version|^\s*Capability \w+\s*$", "it looks like glslang's `-H` listing; disassemble the binary"),
    (r"(?m)^119734787 ", "it looks like llvm-spirv's text format; `llvm-spirv -to-binary` converts that"),
    (r"(?i)0x0?7230203", "it looks like a binary in hex; `spirv-ls dis` lists that"),
    (r"(?m)^\s*spirv\.module\b", "it looks like MLIR's SPIR-V dialect; `mlir-translate` serializes that"),
    (r"(?m)^target (?:triple|datalayout)|^define ", "it looks like LLVM IR"),
    (
        r"(?m)^\s*#\s*(?:version|include|define)\b|\bmain\s*\(",
        "it looks like shader source, which must be compiled first",
    ),
]


def foreign_text(source: Source) -> Diagnostic | None:
    """Judged by the start of the text alone. Text that assembles is never foreign."""
    sample = source.statements[:_SAMPLED_STATEMENTS]
    broken = [statement for statement in sample if statement.op is None and not statement.has_raw_words]
    broken_lines = sum(1 + len(statement.line_starts) for statement in broken)
    marked = [(s, index) for s in sample for index, word in enumerate(s.words[:200]) if word[0] in "\0\x1b"]
    if len(marked) > 2:
        statement, word = marked[0]
    elif broken and (
        broken_lines > 2 + 3 * (len(sample) - len(broken)) or (len(broken) == len(sample) and _cause(source))
    ):
        statement, word = broken[0], 0
    else:
        return None
    cause = _cause(source) or "its lines should look like `%name = OpName operands`"
    return Diagnostic(source.spans(statement)[word], "not-assembly", f"this is not SPIR-V assembly: {cause}")


def _cause(source: Source) -> str | None:
    first = source.line_of(source.statements[0])
    start = "".join(line[:200] for line in source.lines[first : first + _SAMPLED_LINES])
    return next((cause for pattern, cause in _CAUSES if re.search(pattern, start)), None)
