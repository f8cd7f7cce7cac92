"""Which function the request for a control-flow graph is answered with."""

import pytest

from tests.server.wire import Wire, at

TEXT = """\
%void = OpTypeVoid
%imported = OpFunction %void None %procedure
OpFunctionEnd
%first = OpFunction %void None %procedure
%a = OpLabel
OpFunctionEnd
%second = OpFunction %void None %procedure
%b = OpLabel
OpFunctionEnd
"""


def answer(line, fallback):
    with Wire() as wire:
        wire.open("untitled:a", TEXT)
        params = {"textDocument": {"uri": "untitled:a"}, "position": at(line, 0), "fallback": fallback}
        return wire.ask("spirv-ls/controlFlowGraph", params)


@pytest.mark.parametrize(
    ("line", "fallback", "function", "blocks"),
    [
        (0, None, "%first", 1),
        (0, "%second", "%second", 1),
        (0, "%gone", "%first", 1),
        (0, "%imported", "%first", 1),
        (4, "%second", "%first", 1),
        (2, "%second", "%imported", 0),
    ],
)
def test_the_fallback_counts_only_outside_every_function(line, fallback, function, blocks):
    graph = answer(line, fallback)["result"]
    assert (graph["function"], len(graph["blocks"])) == (function, blocks)


def test_a_fallback_that_is_no_string_is_refused():
    assert "fallback" in answer(0, 3)["error"]["message"]
