"""The status and the settings follow what other programs do, with no word from the editor."""

import os

import pytest

from spirv_ls.server import session
from tests.files.test_output import SPIRV_AS, contents, made_by
from tests.server.editor import VALID
from tests.server.test_outputs import EDITED, configure, saved
from tests.server.wire import Wire, at
from tests.support import binary_of


@pytest.fixture
def wire(monkeypatch):
    monkeypatch.setattr(session, "_SECONDS_BETWEEN_LOOKS", 0)
    monkeypatch.setattr(session, "_IDLE_TIME_PER_LOOK", 0)
    with Wire() as started:
        yield started


@pytest.fixture
def source(tmp_path, wire):
    (tmp_path / "sub").mkdir()
    saved(wire, tmp_path / "sub/a.spvasm", "; Version: 1.3\n" + VALID)
    assert result(wire) == "written"
    return tmp_path / "sub/a.spvasm"


def result(wire):
    wire.settle()
    return wire.sent("spirv-ls/status")[-1]["assembly"]["result"]


def check_out(source, text):
    source.write_bytes(text.encode())
    os.utime(source, (len(text), len(text)))


def test_edit_makes_the_binary_stale_until_it_is_undone(wire, source):
    wire.edit(source.as_uri(), at(1, 0), at(1, 0), "OpNop\n")
    assert result(wire) == "stale"
    wire.edit(source.as_uri(), at(1, 0), at(2, 0), "")
    assert result(wire) == "written"


def test_checkout_makes_it_stale_though_the_editor_has_not_reloaded(wire, source):
    check_out(source, EDITED)
    assert result(wire) == "stale"
    check_out(source, "; Version: 1.3\n" + VALID)
    assert result(wire) == "written"


def test_what_spirv_as_made_of_a_checkout_needs_no_copy(wire, source):
    check_out(source, EDITED)
    source.with_suffix(".spv").write_bytes(made_by(SPIRV_AS, binary_of(EDITED)))
    wire.settle()
    assert saved(wire, source, VALID.replace("OpIAdd", "OpISub")) == []
    assert sorted(contents(source.parent)) == ["a.spv", "a.spvasm"]


def test_save_with_assembling_off_leaves_it_stale(wire, source):
    configure(wire, assembleOnSave=False)
    saved(wire, source, EDITED)
    assert result(wire) == "stale"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({"targetEnv": "vulkan1.0"}, "invalid"), ({"outDir": "out"}, "stale"), ({"targetEnv": "vulkan1.3"}, "written")],
)
def test_new_settings_are_judged(wire, source, settings, expected):
    configure(wire, **settings)
    assert result(wire) == expected
    configure(wire)
    assert result(wire) == "written"


def test_binary_that_is_removed_is_stale_and_one_built_again_is_not(wire, source):
    binary = source.with_suffix(".spv")
    content = binary.read_bytes()
    binary.unlink()
    assert result(wire) == "stale"
    binary.write_bytes(made_by(SPIRV_AS, content))
    assert result(wire) == "written"


def test_project_file_above_takes_effect_and_ends(wire, source):
    project = source.parent.parent / "spirv-ls.toml"
    project.write_text('target-env = "vulkan1.0"')
    assert [found["code"] for found in wire.diagnostics(source.as_uri())] == ["version-too-new"]
    project.unlink()
    assert wire.diagnostics(source.as_uri()) == []
