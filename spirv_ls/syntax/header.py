"""The comments above the first instruction: the version, `spirv-ls:` settings and lit's RUN lines."""

import re
from typing import NamedTuple

from spirv_ls.spec.targets import LATEST, TARGETS, Version
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Severity

_BLANKS = r"[ \t\ufeff]*+"
_VERSION = re.compile(_BLANKS + r"(;+[ \t]*version[ \t]*:[ \t]*([0-9]{1,3})\.([0-9]{1,3})(?![0-9]))", re.IGNORECASE)
_DIRECTIVE = re.compile(_BLANKS + r";+[ \t]*spirv-ls[ \t]*:", re.IGNORECASE)
_RUN = re.compile(_BLANKS + r";+[ \t]*RUN:")
# In a shell command: a program that we know, a target, and the end of a command.
_RUN_WORD = r"spirv-(as|val|ls as)\b|--target-env[ =]+[\"']?([\w.]+)|[|;]|&&"
# Commas may part settings, or the codes of `ignore`.
_SETTING = r"(ignore)[ \t]*=[ \t]*([\w-]+(?:,[ \t]*[\w-]++(?![ \t]*=))*)|([^\s=,]+)(?:[ \t]*=[ \t]*([^\s,]*))?"
_IGNORE = re.compile(r";[ \t]*spirv-ls[ \t]*:[ \t]*ignore[ \t]*=[ \t]*([\w-]+(?:,[ \t]*[\w-]+)*)")


class Directive(NamedTuple):
    key: str
    value: str | None
    span: Span


class Header(NamedTuple):
    version: Version | None = None
    version_span: Span = Span(0, 0, 0, 0)
    version_is_flag: bool = False  # it is that of a RUN line's assembler, and not a comment of its own
    run_target: str | None = None
    directives: tuple[Directive, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()


def header_end(source: Source) -> int:
    """The first line that is not above every statement."""
    return source.line_of(source.statements[0]) if source.statements else len(source.lines)


def read_header(source: Source) -> Header:
    exact: list[tuple[Version, Span]] = []
    loose: list[tuple[Version, Span]] = []
    directives: list[Directive] = []
    diagnostics: list[Diagnostic] = []
    runs: list[tuple[int, str]] = []
    for number, line in enumerate(source.lines[: header_end(source)]):
        if found := _VERSION.match(line):
            version, span = Version(int(found[2]), int(found[3])), Span(number, found.start(1), number, found.end(1))
            if version in TARGETS.values():
                (exact if found[1] == f"; Version: {version}" else loose).append((version, span))
            elif re.match(r";+\s*Version", found[1]) and version.major == LATEST.major:
                message = f"there is no SPIR-V {version}, so this comment is ignored; the latest is {LATEST}"
                diagnostics.append(Diagnostic(span, "version-comment", message, Severity.WARNING))
        elif found := _DIRECTIVE.match(line):
            for setting in re.compile(_SETTING).finditer(line, found.end()):
                span = Span(number, setting.start(), number, setting.end())
                directives.append(Directive(setting[1] or setting[3], setting[2] or setting[4], span))
        elif _RUN.match(line):
            runs.append((number, line))
    targets = _run_targets(runs)
    run_target, _ = targets.get("val") or next(iter(targets.values()), (None, None))
    header = Header(run_target=run_target, directives=tuple(directives))
    if "as" in targets:
        target, span = targets["as"]
        header = header._replace(version=TARGETS[target], version_span=span, version_is_flag=True)
    elif exact or loose:
        version, span = (exact or loose)[0]
        header = header._replace(version=version, version_span=span)
        if not exact:
            message = f"spirv-as ignores this comment unless it is written exactly `; Version: {version}`"
            diagnostics.append(Diagnostic(span, "version-comment", message, Severity.WARNING))
    return header._replace(diagnostics=tuple(diagnostics))


def _run_targets(runs: list[tuple[int, str]]) -> dict[str, tuple[str, Span]]:
    """The first target that RUN lines give to the assembler ("as"), the validator ("val") and any other program."""
    targets: dict[str, tuple[str, Span]] = {}
    program = ""
    for number, line in runs:
        for word in re.compile(_RUN_WORD).finditer(line, line.index("RUN:")):
            if word[2] is None:
                program = (word[1] or "").removeprefix("ls ")
            elif word[2] in TARGETS:
                targets.setdefault(program, (word[2], Span(number, word.start(2), number, word.end(2))))
        if not line.rstrip().endswith("\\"):
            program = ""
    return targets


def is_lit_test(text: str) -> bool:
    """lit takes RUN lines from anywhere in a file."""
    return "RUN:" in text and re.search(r"(?:\A|[\r\n])" + _RUN.pattern, text) is not None


def ignored_at(source: Source, line: int) -> list[str]:
    """The codes that a comment silences on a line: at its end, or alone on the line above."""
    above = source.lines[line - 1].lstrip() if line else ""
    text = source.lines[line]
    # With a quote after it, it may be inside a string.
    comments = (_IGNORE.search(text, text.rfind('"') + 1), None if '"' in above else _IGNORE.match(above))
    return [code.strip() for found in comments if found for code in found[1].split(",")]
