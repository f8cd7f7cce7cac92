"""Recognises text that is not SPIR-V assembly, so that it gets one message and is never rewritten."""

import re
from collections.abc import Iterator, Sequence

from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.scanner import Lines
from spirv_ls.syntax.source import Source

_SAMPLED_STATEMENTS = 50
_SAMPLED_LINES = 60

# Signs that assembly is embedded in other text: a code fence, a script's first line, a section or a long string.
_HOST = r"""^(?:```|~~~|#!|\[[\w .]+\]\s*$)|\bR"\w*\(|\)\w*"|\"\"\"|'''"""
_SHADER_SOURCE = r"(?m)^\s*#\s*(?:version|include|define)\b|\bmain\s*\("
_OTHER_COMMENT = re.compile(r"(?:^| )(?://|#(?!!)).*", re.DOTALL)
_MOST_STRAY_LINES = 2
# Most lines need no closer look.
USUAL_LINE = re.compile(
    r"[ \t]*+(?:(?:%\w++ = )?+Op[A-Z]\w*+(?: (?:%\w++|[A-Z]\w*+|[0-9]++))*+)?+[ \t]*+(?:;[^\0]*+)?+[\r\n]*+", re.ASCII
)
# Punctuation that assembly may have outside its operands, and the placeholders of a template.
_OWN_SIGNS = r"%[^ =]*+ ?=|^\w+ = (?=Op[A-Z])|OpUnknown \( \S+ , \S+ \)|\$\{[\w:]*\}|\$[0-9]"
_NOT_OPERANDS = r"[^\w%.+|!, -]|(?:^| )[a-z]\w* (?:, )?[a-z]|(?:^| )[A-Za-z]+\.(?: |$)"
_OPCODE_OR_ID = r"%\w|(?:^| )Op[A-Z]|^op[a-zA-Z]+(?: |$)"
_PLAIN_WORD = r"(?:^| )[a-z]"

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
    (f"(?m){_HOST}|^namespace ", "it looks like a script, a program or a document, and assembly in those is not read"),
    (_SHADER_SOURCE, "it looks like shader source, which must be compiled first"),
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


def is_assembly(words: Sequence[str]) -> bool:
    """Whether a line could be an instruction or further operands, slips included."""
    code = " ".join(["0" if word[0] == '"' else word for word in words])
    if re.search(_NOT_OPERANDS, re.sub(_OWN_SIGNS, "", code)):
        return False
    return re.search(_OPCODE_OR_ID, code) is not None or not re.search(_PLAIN_WORD, code)


def stray_line(text: Lines) -> int | None:
    """The first line that is not assembly."""
    return next((line for line, _ in _stray_lines(text)), None)


def _stray_lines(text: Lines) -> Iterator[tuple[int, list[str]]]:
    end = 0
    for line, content in enumerate(text.lines):
        if line >= end and not USUAL_LINE.fullmatch(content):
            words, _, end, _ = text.scan(line)
            if not is_assembly(words):
                yield line, words


def host_line(text: Lines) -> int | None:
    """The first line of other text, unless the whole is plainly assembly with a few mistakes.

    Other text opens the file, has a mark of its kind, or goes on for several lines.
    """
    strays: list[int] = []
    in_a_row = 0
    for line, words in _stray_lines(text):
        code = _OTHER_COMMENT.sub("", " ".join(words))
        if is_assembly(code.split()):
            continue
        start = strays[-1] + 1 if strays else 0
        follows_on = all(_is_blank(text.lines[between]) for between in range(start, line))
        strays.append(line)
        in_a_row = in_a_row + 1 if follows_on else 1
        is_common = len(strays) > _MOST_STRAY_LINES + len(text.lines) // 10
        if (follows_on and not start) or in_a_row > _MOST_STRAY_LINES or is_common or re.search(_HOST, code):
            return strays[0]
    return None


def _is_blank(line: str) -> bool:
    return line.lstrip(" \t\r\n\ufeff")[:1] in ("", ";", "/", "#")


def other_text_at(line: int) -> str:
    return f"line {line + 1} is not SPIR-V assembly, and assembly among other text is never rewritten"
