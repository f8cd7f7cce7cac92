"""What is timed. Places are found in the text, so that any module will do. Each function yields (name, seconds)."""

import re
import subprocess

from benchmarks.client import timed

_PLACES = 15
_BINARY = re.compile(r"\s*(?P<result>%\w+) = (?P<opcode>Op[FI](?:Add|Sub|Mul)) %\w+ (?P<left>%\w+) (?P<right>%\w+)\s*$")
_BRANCH = re.compile(r"\s*OpBranchConditional %\w+ (?P<targets>%\w+ %\w+)")
_TYPE = re.compile(r"\s*(?P<name>%\w+) = OpTypeInt 32 (?P<sign>0)")


def places(lines, pattern, count=_PLACES):
    """Lines that match, spread over the text."""
    found = [(number, match) for number, line in enumerate(lines) if (match := pattern.match(line))]
    return found[len(found) // count // 2 :: max(len(found) // count, 1)][:count]


def programs(command, path, out, runs):
    def run(*arguments):
        return timed(subprocess.run, arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    for _ in range(runs):
        assembling = run("spirv-as", path, "-o", out)
        yield "spirv-as", assembling
        validating = run("spirv-val", out)
        yield "spirv-val", validating
        yield "spirv-as + spirv-val", assembling + validating
        yield "`check` of the binary", run(*command, "check", out)
        yield "spirv-dis", run("spirv-dis", out)
        yield "`check`, whole process", run(*command, "check", path)
        yield "`as`, whole process", run(*command, "as", path, "-o", out)
        yield "`dis`, whole process", run(*command, "dis", out)


def opening(client, text, lines):
    line, match = places(lines, _BINARY, 1)[0]
    navigable = timed(lambda: (client.open(text), client.ask("definition", line, match.start("left"))))
    yield "open, until definition works", navigable
    yield "open, until diagnostics", navigable + timed(client.diagnostics)


def edits(client, lines):
    def edit(*change):
        return timed(lambda: (client.change(*change), client.diagnostics()))

    def replace_and_restore(name, line, match, group, text):
        start, end = match.span(group)
        yield name, edit(line, start, line, end, text)
        yield name, edit(line, start, line, start + len(text), match[group])

    for line, match in places(lines, _BINARY):
        yield from replace_and_restore("operand edit", line, match, "right", match["left"] + " ")
        yield from replace_and_restore("operand edit that makes or mends an error", line, match, "right", "%floa")
        copy = f"%added {match.string[match.end('result') :].strip()}"
        yield "new line", edit(line, 0, line, 0, copy + "\n")
        yield "new line", edit(line, 0, line + 1, 0, "")
    for line, match in places(lines, _BINARY, 3):
        copy = f"%added {match.string[match.end('result') :].strip()}"
        edit(line, 0, line, 0, "\n")
        for column, key in enumerate(copy):
            yield "each key of a new line", edit(line, column, line, column, key)
        edit(line, 0, line + 1, 0, "")
    for line, match in places(lines, _BRANCH, 5):
        yield from replace_and_restore("branch edit", line, match, "targets", " ".join(match["targets"].split()[::-1]))
    for line, match in places(lines, _TYPE, 1):
        yield from replace_and_restore("edit of a type used everywhere", line, match, "sign", "1")
        # A misspelt type is the costliest edit there is: every one of its users gets an error.
        start, end = match.span("name")
        client.change(line, end, line, end, "_")
        for _ in range(5):
            yield "definition while that is checked", timed(client.ask, "definition", line, start)
        client.diagnostics()
        yield "edit that mends all users of a type", edit(line, end, line, end + 1, "")


def requests(client, lines):
    for line, match in places(lines, _BINARY):
        result, operand = match.start("result"), match.start("left") + 1
        yield "definition", timed(client.ask, "definition", line, operand)
        yield "references", timed(client.ask, "references", line, result, context={"includeDeclaration": True})
        yield "highlight of a type", timed(client.ask, "documentHighlight", line, match.end("opcode") + 2)
        yield "opcode completion", timed(client.ask, "completion", line, match.start("opcode") + 3)
        yield "id completion", timed(client.ask, "completion", line, operand)
    yield "save to binary", timed(client.save)
