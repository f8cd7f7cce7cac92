"""The size limit and the memory of a real server process."""

import sys

import pytest

from benchmarks.client import Client
from benchmarks.memory import reopening, typing
from spirv_ls.binary.container import LARGEST_TEXT
from tests.limits.test_sizes import LARGE, wordy
from tests.tools import ROOT, SPIRV_LS

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    started = Client(SPIRV_LS, tmp_path / "module.spvasm")
    yield started
    started.close()


def test_a_document_over_the_limit_gets_one_diagnostic_until_it_is_opened_again(client):
    client.open("x" * (LARGEST_TEXT + 1))
    assert [found["code"] for found in client.diagnostics()] == ["file-too-large"]
    client.change(0, 0, 0, 0, "OpNpo\n")
    assert [found["code"] for found in client.diagnostics()] == ["file-too-large"]
    client.close_document()
    client.open("")
    assert client.diagnostics() == []


@on_linux
def test_the_memory_of_a_closed_document_serves_the_next(client):
    before = client.megabytes()
    first, *_, last = (opened for opened, _ in reopening(client, lines=20_000, times=4))
    assert last - first < (first - before) / 2


@on_linux
def test_memory_stays_flat_under_edits(client):
    first, *_, last = typing(client, edits=3000, readings=3)
    assert last - first < 2


@pytest.mark.parametrize("method", ["openBinary", "disassemble"])
def test_a_binary_that_could_not_be_read_back_is_refused(client, tmp_path, method):
    path, output = tmp_path / "a.spv", tmp_path / "a.spvasm"
    for binary, why in ((LARGE, "binary is larger than 25 MB"), (wordy(101), "listing is larger than 100 MB")):
        path.write_bytes(binary)
        with pytest.raises(RuntimeError, match=why):
            client.request(f"spirv-ls/{method}", uri=path.as_uri(), output=output.as_uri())
    assert not output.exists()
