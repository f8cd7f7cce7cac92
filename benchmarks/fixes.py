"""Code actions."""

import re

from benchmarks.client import timed
from benchmarks.work import places

_BINARY = re.compile(r"\s*%\w+ = Op[FI](?:Add|Sub|Mul) %\w+ %\w+ (?P<right>%\w+)\s*$")


def requests(client, lines):
    def actions(line, column, **context):
        at = {"line": line, "character": column}
        return client.ask("codeAction", range={"start": at, "end": at}, context={"diagnostics": [], **context})

    def resolve(line, kind):
        for action in actions(line, 0, only=[kind]):
            client.request("codeAction/resolve", **action)

    for number, (line, match) in enumerate(places(lines, _BINARY)):
        start, end = match.span("right")
        yield "code actions on a sound line", timed(actions, line, start)
        undeclared = "%uint_123456"
        client.change(line, start, line, end, undeclared)
        client.diagnostics()
        yield "code actions that declare a constant", timed(actions, line, start)
        client.change(line, start, line, start + len(undeclared), match["right"])
        if number == 0:
            client.change(line, start, line, start, ",")
            client.diagnostics()
            yield "fix all", timed(resolve, line, "source.fixAll")
            client.change(line, start, line, start + 1, "")
        client.diagnostics()
