"""The requests that explain a module. Each function yields (name, seconds)."""

import re
import time

from benchmarks.client import timed
from benchmarks.work import places

_VALUE = re.compile(r"\s*(?P<result>%\w+) = (?P<opcode>Op(?:Load|[FI]Add|[FI]Mul)) (?P<type>%\w+)")
_FUNCTION = re.compile(r"\s*(?P<result>%\w+) = OpFunction ")
_LABEL = re.compile(r"\s*(?P<result>%\w+) = OpLabel")
_SCREEN = 60  # lines
_WHOLE = {
    "outline": "documentSymbol",
    "folding": "foldingRange",
    "lenses": "codeLens",
    "full tokens": "semanticTokens/full",
}


def _lines(first, end):
    return {"start": {"line": first, "character": 0}, "end": {"line": end, "character": 0}}


def requests(client, lines):
    for line, match in places(lines, _VALUE):
        result, screen = match.start("result"), _lines(line, line + _SCREEN)
        yield "hover on a value", timed(client.ask, "hover", line, result)
        yield "hover on a type", timed(client.ask, "hover", line, match.start("type"))
        yield "hover on an opcode", timed(client.ask, "hover", line, match.start("opcode"))
        yield "type definition", timed(client.ask, "typeDefinition", line, result)
        yield "hints for a screen", timed(client.ask, "inlayHint", range=screen)
        yield "tokens for a screen", timed(client.ask, "semanticTokens/range", range=screen)
        yield "selection ranges", timed(client.ask, "selectionRange", positions=[{"line": line, "character": result}])
    for line, match in places(lines, _LABEL):
        yield "hover on a label", timed(client.ask, "hover", line, match.start("result"))
    for line, match in places(lines, _FUNCTION, 3):
        item = client.ask("prepareCallHierarchy", line, match.start("result"))[0]
        yield "incoming calls", timed(client.request, "callHierarchy/incomingCalls", item=item)
        yield "outgoing calls", timed(client.request, "callHierarchy/outgoingCalls", item=item)
        graph = {"textDocument": {"uri": item["uri"]}, "function": item["data"]}
        yield "control-flow graph", timed(client.request, "spirv-ls/controlFlowGraph", **graph)
    yield "workspace symbols", timed(client.request, "workspace/symbol", query="main")
    yield from _whole_documents(client, lines)


def _whole_documents(client, lines):
    """How long each takes, and how long a keystroke takes that comes at some point during it."""
    line, match = places(lines, _VALUE, 1)[0]

    def keystroke():
        client.change(line, match.start("type"), line, match.end("type"), match["type"])
        client.diagnostics()

    for name, method in _WHOLE.items():
        seconds = timed(client.ask, method)
        yield name, seconds
        for share in (0.1, 0.3, 0.5, 0.7):
            client.ask_without_waiting(method)
            time.sleep(share * seconds)
            yield f"keystroke during {name}", timed(keystroke)
