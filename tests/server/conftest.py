import pytest
import pytest_asyncio

from tests.server.editor import running
from tests.server.wire import Wire

CAPABLE = {
    "textDocument": {
        "completion": {
            "completionItem": {"snippetSupport": True, "insertReplaceSupport": True},
            "completionItemKind": {"valueSet": list(range(1, 26))},
        }
    },
    "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}},
}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_editor(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    async with running(base / "cache", CAPABLE) as editor:
        yield editor


@pytest_asyncio.fixture(loop_scope="module")
async def editor(shared_editor):
    """One server serves a whole file of tests. A message that a test does not expect fails it."""
    yield shared_editor
    unexpected = await shared_editor.shown()
    for uri in shared_editor.published:
        shared_editor.close(uri)
    shared_editor.configure({})
    await shared_editor.shown()
    shared_editor.published.clear()
    assert unexpected == []


@pytest.fixture
def wire():
    with Wire() as started:
        yield started


@pytest.fixture
def source(tmp_path):
    return tmp_path / "a.spvasm"
