"""The life cycle, and messages that no client library would send: these tests write the bytes themselves."""

import json
import re
import subprocess
import sys

import pytest

from tests.server.editor import PATIENCE, VALID, server_environment
from tests.server.test_resilience import LONG
from tests.support import binary_of
from tests.tools import SPIRV_LS

URI = {"uri": "untitled:a"}


def framed(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def message(method, params=None, number=None):
    fields = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
    text = json.dumps({key: value for key, value in fields.items() if value is not None}, ensure_ascii=False)
    return framed(text.encode("utf-8", "surrogateescape"))


def initialize(number=0):
    return message("initialize", {"capabilities": {"general": {"positionEncodings": ["utf-8"]}}}, number)


def did_open(text, document=URI):
    return message(
        "textDocument/didOpen", {"textDocument": {**document, "languageId": "spirv", "version": 1, "text": text}}
    )


def definition(number, line=0, column=0):
    params = {"textDocument": URI, "position": {"line": line, "character": column}}
    return message("textDocument/definition", params, number)


@pytest.fixture
def talk(tmp_path):
    def run(*messages):
        """The exit status, and each answer as its id with its error code or else its result."""
        environment = server_environment(tmp_path)
        done = subprocess.run(
            SPIRV_LS, input=b"".join(messages), capture_output=True, env=environment, timeout=PATIENCE
        )
        assert b"Fatal" not in done.stderr
        received = map(json.loads, re.split(rb"Content-Length: .*?\r\n\r\n", done.stdout, flags=re.DOTALL)[1:])
        answers = [each for each in received if "method" not in each]
        return done.returncode, [(a["id"], a["error"]["code"] if "error" in a else a["result"]) for a in answers]

    return run


def test_life_cycle(talk):
    early = [definition("early"), did_open("%a = OpLabel")]
    late = [message("shutdown", number=3), definition(4), message("exit"), definition(5)]
    status, answers = talk(*early, initialize(), message("initialized", {}), initialize(1), definition(2), *late)
    assert answers.pop(1)[1]["serverInfo"]["name"] == "spirv-ls"
    assert (status, answers) == (0, [("early", -32002), (1, -32600), (2, None), (3, None), (4, -32600)])


@pytest.mark.parametrize(
    ("messages", "status"),
    [
        ([], 1),
        ([initialize(), message("exit")], 1),
        ([initialize(), did_open("OpNop\n" * 5000), definition(1)[:-9]], 1),
        ([initialize(), message("shutdown", number=1)], 0),
    ],
)
def test_exit_status_says_whether_shutdown_came_first(talk, messages, status):
    assert talk(*messages)[0] == status


def test_every_bad_request_is_answered_and_the_server_lives_on(talk):
    exchanges = [
        (framed(b"{nonsense"), (None, -32700)),
        (framed(b""), (None, -32700)),
        (framed(b"[" * 100_000), (None, -32700)),
        (framed(b"[]"), (None, -32600)),
        (message(["a"], number=1), (1, -32600)),
        (message("no/such", number=2), (2, -32601)),
        (message("textDocument/definition", {}, 3), (3, -32602)),
        (message("textDocument/definition", number=4), (4, -32602)),
        (definition(5, line=-1), (5, -32602)),
        (message("textDocument/didChange", {"textDocument": 1}), None),
        (message("$/cancelRequest", {"id": 5}), None),
        (message("$/unknown"), None),
        (framed(b'{"jsonrpc": "2.0", "id": 99, "result": null}'), None),
        (definition(6).replace(b"Content-Length", b"Content-Type: x\r\ncontent-length"), (6, None)),
        (message("shutdown", number=7), (7, None)),
    ]
    status, answers = talk(initialize(), *(sent for sent, _ in exchanges))
    assert (status, answers[1:]) == (0, [answer for _, answer in exchanges if answer])


def test_stray_bytes_in_a_message_count_as_one_unit_each(talk):
    _, answers = talk(initialize(), did_open('OpName %a "\udce9\udcff" %a = OpLabel'), definition(1, column=8))
    assert answers[1][1][0]["range"]["start"] == {"line": 0, "character": 15}


def test_save_is_served_after_the_editor_has_stopped_reading(tmp_path):
    source = tmp_path / "a.spvasm"
    source.write_text(VALID)
    document = {"uri": source.as_uri()}
    save = message("textDocument/didSave", {"textDocument": document})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(SPIRV_LS, **pipes, env=server_environment(tmp_path)) as server:
        server.stdout.close()
        server.stdin.write(initialize() + did_open(VALID, document) + save + message("shutdown", number=1))
    assert (server.returncode, source.with_suffix(".spv").is_file()) == (0, True)


@pytest.mark.parametrize("ending", [[message("shutdown", number=1), message("exit")], [message("exit")], []], ids=len)
def test_long_save_is_written_though_the_editor_quits_at_once(talk, tmp_path, ending):
    source = tmp_path / "a.spvasm"
    source.write_text(LONG)
    document = {"uri": source.as_uri()}
    talk(initialize(), did_open(LONG, document), message("textDocument/didSave", {"textDocument": document}), *ending)
    assert source.with_suffix(".spv").read_bytes() == binary_of(LONG)


@pytest.mark.parametrize("is_visible", [True, False])
def test_server_ends_when_its_editor_dies_unless_it_never_saw_it(tmp_path, is_visible):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], **pipes) as editor,
        subprocess.Popen(SPIRV_LS, **pipes, env=server_environment(tmp_path)) as server,
    ):
        process = editor.pid if is_visible else 2**31 - 1
        server.stdin.write(message("initialize", {"capabilities": {}, "processId": process}, 0))
        server.stdin.flush()
        server.stdout.readline()
        editor.communicate()
        if is_visible:
            assert server.wait(PATIENCE) == 1
        else:
            with pytest.raises(subprocess.TimeoutExpired):
                server.wait(1.5)


def test_server_ends_while_its_input_is_still_open(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(SPIRV_LS, **pipes, env=server_environment(tmp_path)) as server:
        server.stdin.write(initialize() + message("shutdown", number=1) + message("exit"))
        server.stdin.flush()
        assert server.wait(PATIENCE) == 0
