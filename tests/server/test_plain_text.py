"""Only Markdown may have backticks: editors show all other text as it is."""

import re

import pytest

from tests.server.wire import CAPABLE, Wire, at, every_request, file_requests
from tests.support import binary_of
from tests.tools import EXAMPLES

EXAMPLE = (EXAMPLES / "double.spvasm").read_text()
MISTAKES = """\
%wide = OpTypeInt 64 0
%sum = OpSpecConstantOp %uint IAdd %uint_0 %uint_1
%main ="""
BROKEN = EXAMPLE.replace("OpFMul", "OpFMull").replace("%main =", MISTAKES)
WITHOUT_MARKDOWN = CAPABLE | {"textDocument": {"codeAction": CAPABLE["textDocument"]["codeAction"]}}


def plain_texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from plain_texts(each)
    elif isinstance(value, dict) and value.get("kind") != "markdown":
        yield from plain_texts([*value.values()])


@pytest.mark.parametrize("capabilities", [CAPABLE, WITHOUT_MARKDOWN], ids=["markdown", "plain"])
def test_nothing_that_is_sent_has_a_raw_backtick(source, capabilities):
    uri, binary = source.as_uri(), source.with_name("b.spv")
    source.write_text(BROKEN)
    binary.write_bytes(binary_of(EXAMPLE))
    with Wire(capabilities) as wire:
        wire.open(uri, BROKEN)
        wire.save(uri)
        answers = [wire.ask("spirv-ls/openBinary", {"uri": 1})]
        for method, params in file_requests(uri, binary.as_uri(), binary.as_uri(), BROKEN).items():
            answers.append(wire.ask(method, params))
        for line, text in enumerate(BROKEN.splitlines()):
            for word in re.finditer(r"\S+", text):
                for method, params in every_request(uri, at(line, word.start()), name="not a name").items():
                    if word.start() == 0 or word.end() == len(text) or {"position", "context"} & params.keys():
                        answers.append(wire.ask(method, params))
        texts = set(plain_texts(answers + wire.received))
    assert [text for text in texts if "`" in text] == []
    for reached in ("Change to 'OpFMul'", "with debug printf", "is not a valid id", "Not assembled", "Tests a < b"):
        assert any(reached in text for text in texts), reached
