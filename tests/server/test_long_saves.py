"""A large save runs in slices, with other messages in between."""

from itertools import count
from types import SimpleNamespace

import pytest

from spirv_ls.server import assemblies, saving
from tests.server.test_resilience import LONG, fail
from tests.server.wire import at
from tests.support import binary_of

INVALID = LONG.replace("%sum = OpIAdd", "%sum = OpFAdd")


def save(wire, source, text):
    source.write_bytes(text.encode())
    if source.as_uri() in wire.versions:
        wire.edit(source.as_uri(), at(0, 0), at(10**6, 0), text)
    else:
        wire.open(source.as_uri(), text)
    wire.save(source.as_uri())


def written(source):
    binary = source.with_suffix(".spv")
    return binary.read_bytes() if binary.exists() else None


def test_navigation_does_not_wait(wire, source):
    save(wire, source, LONG)
    number = wire.start("textDocument/definition", {"textDocument": {"uri": source.as_uri()}, "position": at(6, 1)})
    assert (len(wire.answers(number)), written(source)) == (1, None)
    wire.settle()
    assert (written(source), wire.shown()) == (binary_of(LONG), [])


def test_encoding_itself_pauses(wire, source, monkeypatch):
    monkeypatch.setattr(assemblies, "time", SimpleNamespace(perf_counter=count(step=0.0015).__next__))  # a step a slice
    save(wire, source, LONG)
    assert next(slices for slices in range(1000) if written(source) or not wire.session.work()) > 20


@pytest.mark.parametrize("slices", [0, 1, 3, "until written"])
def test_what_was_saved_is_assembled_and_judged_though_edits_follow(wire, source, slices):
    save(wire, source, INVALID)
    for _ in range(slices if isinstance(slices, int) else 10_000):
        if written(source) is None:
            wire.session.work()
    wire.edit(source.as_uri(), at(4, 0), at(3000, 0), "half typed")
    wire.settle()
    assert written(source) == binary_of(INVALID)
    assert wire.shown() == ["Invalid module (1 error) written to a.spv."]


def test_error_is_placed_in_the_saved_text(wire, source):
    save(wire, source, LONG.replace("OpReturn", "OpRetrun"))
    wire.edit(source.as_uri(), at(0, 0), at(0, 0), "\n\n")
    wire.settle()
    assert (written(source), "line 4012: 'OpRetrun'" in wire.shown()[0]) == (None, True)


def test_string_of_many_lines_and_any_line_ends_survive_the_slices(wire, source):
    text = 'OpSourceExtension "' + "a\r\nb\r" * 300 + '"\n' + LONG.replace("\n", "\r").rstrip()
    save(wire, source, text)
    wire.edit(source.as_uri(), at(0, 0), at(0, 0), " ")
    wire.settle()
    assert written(source) == binary_of(text)


@pytest.mark.parametrize("last", [LONG.replace("%u32 1", "%u32 2"), "OpCapability Shader", "broken"], ids=len)
def test_saves_are_written_in_their_order(wire, source, last):
    save(wire, source, LONG)
    save(wire, source, last)
    wire.settle()
    assert written(source) == binary_of(LONG if last == "broken" else last)
    assert (wire.sent("spirv-ls/status")[-1]["assembly"]["result"] == "failed") == (last == "broken")


def test_shutdown_is_answered_once_the_binary_is_written_and_tells_of_a_copy(wire, source):
    source.with_suffix(".spv").write_bytes(b"a capture")
    save(wire, source, LONG)
    wire.close(source.as_uri())
    assert wire.answers(wire.start("shutdown", None))[0]["result"] is None
    assert (written(source), "binary as a.spv.orig" in wire.shown()[0]) == (binary_of(LONG), True)


def test_fault_is_told_once_but_each_stale_binary_is(wire, source, monkeypatch):
    monkeypatch.setattr(saving, "assembling_parts", fail)
    for _ in range(2):
        save(wire, source, LONG)
        wire.settle()
    assert wire.shown()[1:] == ["Could not assemble a.spvasm"] * 2
