"""Completion, signature help, rename and format. Yields (name, seconds), like the functions of `work`."""

import re

from benchmarks.client import timed
from benchmarks.work import places

_ARITHMETIC = re.compile(r"\s*(?P<result>%\w+) = (?P<opcode>Op[FI](?:Add|Sub|Mul)) (?P<type>%\w+) (?P<left>%\w+) ")
_CHAIN = re.compile(r"\s*%\w+ = Op\w*AccessChain (?P<type>%\w+) %\w+ (?P<index>%\w+)")
_CAPABILITY = re.compile(r"\s*OpCapability (?P<name>\w+)")
_OPTIONS = {"tabSize": 4, "insertSpaces": True}


def requests(client, lines):
    for line, match in places(lines, _ARITHMETIC):
        result, operand = match.start("result"), match.start("left")
        yield "completion of any opcode", timed(client.ask, "completion", line, match.start("opcode"))
        yield "signature help", timed(client.ask, "signatureHelp", line, operand)
        yield "prepare rename", timed(client.ask, "prepareRename", line, result)
        yield "rename of a value", timed(client.ask, "rename", line, result, newName="%renamed")
        selection = {"start": {"line": line, "character": 0}, "end": {"line": line + 50, "character": 0}}
        yield "format 50 lines", timed(client.ask, "rangeFormatting", range=selection, options=_OPTIONS)
    for line, match in places(lines, _CHAIN):
        yield "result type completion", timed(client.ask, "completion", line, match.start("type") + 1)
        yield "index completion", timed(client.ask, "completion", line, match.start("index") + 1)
    for line, match in places(lines, _CAPABILITY, 3):
        yield "capability completion", timed(client.ask, "completion", line, match.start("name"))
    for line, match in places(lines, _ARITHMETIC, 1):
        yield "rename of a type", timed(client.ask, "rename", line, match.start("type"), newName="%renamed")
    yield "format document", timed(client.ask, "formatting", options=_OPTIONS)
