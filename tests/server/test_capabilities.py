"""Clients that are newer than the server, or can do less."""

import typing
from enum import Enum

import attrs
import pytest
from lsprotocol import converters, types

from tests.ide.support import SHADER
from tests.server.wire import CAPABLE, Wire, at, every_request

URI = "untitled:shader"
GRAPH, REFERENCES = "spirv-ls.showGraph", "spirv-ls.showReferences"


def from_the_future(kind):
    """A value with every field given, in which each enumeration has a value that the protocol does not."""
    if parts := typing.get_args(kind):
        if typing.get_origin(kind) is typing.Union:
            return from_the_future(max(parts, key=attrs.has))
        return [from_the_future(parts[0])]
    if attrs.has(kind):
        names = {field: field.name.title().replace("_", "") for field in attrs.fields(kind)}
        return {name[0].lower() + name[1:]: from_the_future(field.type) for field, name in names.items()}
    if isinstance(kind, type) and issubclass(kind, Enum):
        return 99 if issubclass(kind, int) else "future"
    return {bool: True, int: 1, str: "text"}.get(kind)


def test_unknown_values_anywhere_in_initialize_are_ignored():
    converters.get_converter()  # resolves the fields' types
    capabilities = from_the_future(types.ClientCapabilities)
    assert capabilities["textDocument"]["hover"]["contentFormat"] == ["future"]
    with Wire(capabilities, trace="future") as wire:
        wire.open(URI, SHADER)
        answers = {method: wire.ask(method, params) for method, params in every_request(URI, at(0, 3)).items()}
        assert [answer for answer in answers.values() if "error" in answer] == []
        assert answers["textDocument/hover"]["result"]["contents"]["kind"] == "plaintext"
        assert wire.shown() == []


def test_a_hover_takes_the_first_format_that_is_known():
    with Wire({"textDocument": {"hover": {"contentFormat": ["asciidoc", "markdown", "plaintext"]}}}) as wire:
        wire.open(URI, "OpNop")
        answer = wire.ask("textDocument/hover", {"textDocument": {"uri": URI}, "position": at(0, 1)})
        assert answer["result"]["contents"]["kind"] == "markdown"


@pytest.mark.parametrize("method", ["textDocument/completion", "textDocument/signatureHelp"])
def test_an_unknown_trigger_is_like_any_other(method):
    with Wire() as wire:
        wire.open(URI, "OpCapability ")
        params = every_request(URI, at(0, 13))[method]
        answer = wire.ask(method, {**params, "context": {"triggerKind": 99, "isRetrigger": False}})
        assert answer["result"] and answer["result"] == wire.ask(method, params)["result"]


def test_unknown_values_in_a_diagnostic_go_back_as_they_came():
    with Wire() as wire:
        wire.open(URI, SHADER.replace("OpCapability Shader", "OpCapability Shadr"))
        diagnostic = {**wire.diagnostics(URI)[0], "severity": 99, "tags": [1, 99]}
        context = {"diagnostics": [diagnostic], "triggerKind": 99}
        params = {"textDocument": {"uri": URI}, "range": diagnostic["range"], "context": context}
        assert wire.ask("textDocument/codeAction", params)["result"][0]["diagnostics"] == [diagnostic]


def test_an_unknown_kind_of_file_event_still_has_the_settings_read_again(tmp_path):
    with Wire() as wire:
        wire.open(uri := (tmp_path / "a.spvasm").as_uri(), SHADER)
        (settings := tmp_path / "spirv-ls.toml").write_text('target-env = "spv1.5"')
        wire.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": settings.as_uri(), "type": 99}]})
        assert [each for each in wire.sent("spirv-ls/status") if each["uri"] == uri][-1]["targets"][0][
            "target"
        ] == "spv1.5"


@pytest.mark.parametrize(
    ("experimental", "commands"),
    [
        (None, set()),
        ({"commands": True}, set()),
        ({"commands": {"commands": ["another.showGraph"]}}, set()),
        ({"commands": {"commands": [GRAPH]}}, {GRAPH}),
        (CAPABLE["experimental"], {GRAPH, REFERENCES}),
    ],
)
def test_a_client_gets_the_lenses_that_it_can_run(experimental, commands):
    with Wire({"experimental": experimental}) as wire:
        wire.open(URI, SHADER)
        lenses = wire.ask("textDocument/codeLens", {"textDocument": {"uri": URI}})["result"]
        assert {lens["command"]["command"] for lens in lenses} == commands
        assert bool(wire.session.protocol.server_capabilities.code_lens_provider) == bool(commands)


@pytest.mark.parametrize(("capabilities", "is_offered"), [({}, False), (CAPABLE, True)])
def test_code_actions_are_offered_to_a_client_that_takes_them(capabilities, is_offered):
    with Wire(capabilities) as wire:
        assert bool(wire.session.protocol.server_capabilities.code_action_provider) == is_offered
