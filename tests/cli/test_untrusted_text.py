"""What a module or a project says stays text, and leads nowhere outside the project."""

import json
import os
import re

import pytest

from tests.cli.support import VALID, tree, write
from tests.server.wire import Wire, at, every_request
from tests.support import binary_of

NASTY = "\x1b]0;title\x07\x9b2J\u202e\r\n::error::made up\n##[error]made up"
ASSEMBLES = VALID.replace('"main"', f'"{NASTY}"').replace("OpMemoryModel", f'OpExtension "{NASTY}"\nOpMemoryModel')
HOSTILE = ASSEMBLES.replace("%one %one", '%one %one\x1b[2J ; \x1b[2J\n%bad = OpExtInstImport "' + NASTY + '"')
CONTROLS = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\u202e]")
NAME = "a\x1b[2J\n::error::b" if os.name == "posix" else "a"


@pytest.mark.parametrize(
    "command",
    ["check", "check --format github", "check --format json", "check --fix", "as", "fmt --check", "refs main", "cfg"],
)
def test_neither_the_terminal_nor_ci_takes_orders(cli, command):
    write({f"{NAME}.spvasm": HOSTILE, f"b{NAME}.spv": binary_of(ASSEMBLES)})
    done = cli(*command.split(), ".")
    said = done.text + done.errors
    assert (bool(said), CONTROLS.findall(said)) == (True, [])
    assert not re.search(r"(?m)^\s*::error::", said)


def test_editors_labels_are_one_plain_line():
    def labels(value, key=None):
        if isinstance(value, dict):
            return [label for key, item in value.items() for label in labels(item, key)]
        if isinstance(value, list):
            return [label for item in value for label in labels(item, key)]
        return [value] if isinstance(value, str) and key in ("name", "detail", "label", "lines", "title") else []

    with Wire() as wire:
        wire.open("untitled:a", ASSEMBLES)
        line = ASSEMBLES.count("\n") - 5
        requests = every_request("untitled:a", at(line, 2), at(line + 5, 0), "%main")
        shown = labels([wire.ask(method, params).get("result") for method, params in requests.items()])
    assert any("title" in label for label in shown)
    assert [label for label in shown if not label.isprintable()] == []


def test_editors_messages_hold_no_link(tmp_path):
    link = "[a](command:b)"
    source = tmp_path / "a.spvasm"
    write({source: f'OpCapability "{link}"', tmp_path / "spirv-ls.toml": f'"{link}" = 1'})
    with Wire() as wire:
        wire.open(source.as_uri(), source.read_text())
        wire.save(source.as_uri())
        refusal = wire.ask("spirv-ls/openBinary", {"uri": (tmp_path / link).as_uri()})["error"]["message"]
    assert ["[a] (command:b)" in message for message in [*wire.shown(), refusal]] == [True] * 3


@pytest.mark.parametrize("key", ["out-dir", "grammar-dir"])
@pytest.mark.parametrize("place", ["../outside", "{outside}", "~/outside", "a\0b"])
def test_project_leads_nowhere_else_and_does_not_even_look(cli, tmp_path, monkeypatch, key, place):
    """Merely looking at a network path would reach out to its host."""

    def watched(function):
        return lambda path, **options: looked_at.append(str(path)) or function(path, **options)

    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    setting = f"{key} = {json.dumps(place.format(outside=tmp_path / 'outside'))}"
    write({"p/spirv-ls.toml": setting, "p/a.spvasm": VALID, "outside/spirv.core.grammar.json": "{}"})
    before, looked_at = tree(), []
    for name in ("stat", "lstat", "scandir"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    done = cli("as", "p/a.spvasm")
    outside = [path for path in looked_at if "outside" in path and "~" not in path]
    assert (done.status, done.errors.count("\n"), outside, tree()) == (2, 1, [], before)


@pytest.mark.parametrize("comment", ["spirv-ls: out-dir=elsewhere", "RUN: touch ran; spirv-as %s -o elsewhere.spv"])
def test_comment_neither_runs_nor_names_an_output(cli, comment):
    write({"a.spvasm": f"; {comment}\n{VALID}"})
    cli("as", "a.spvasm")
    assert sorted(tree()) == ["a.spv", "a.spvasm"]
