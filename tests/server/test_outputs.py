"""Which binary a save writes, where, and when it writes none."""

from itertools import pairwise
from pathlib import Path

import pytest

from tests.files.test_output import GLSLANG, SPIRV_AS, contents, made_by
from tests.server.editor import VALID
from tests.server.test_long_saves import save, written
from tests.server.wire import Wire
from tests.support import binary_of

EDITED = VALID.replace("OpIAdd", "OpIMul")
RUN = "; RUN: spirv-as %s -o %t.spv\n"


def configure(wire, **settings):
    wire.notify("workspace/didChangeConfiguration", {"settings": {"spirv-ls": settings}})


def saved(wire, source, text):
    """The messages that the save brings."""
    wire.received.clear()
    save(wire, source, text)
    wire.settle()
    return wire.shown()


def test_text_that_is_all_comments_leaves_the_binary(wire, source):
    saved(wire, source, VALID)
    [message] = saved(wire, source, "".join(f"; {line}" for line in VALID.splitlines(True)))
    assert ("holds no instructions" in message, written(source)) == (True, binary_of(VALID))


@pytest.mark.parametrize("typo", ['out-dir = "build', "assemble-on-sav = false"])
def test_broken_project_file_has_a_diagnostic_and_stops_writing_until_it_is_mended(wire, source, typo):
    def published():
        [found] = [each for each in wire.sent("textDocument/publishDiagnostics") if each["uri"].endswith(".toml")]
        return [(each["range"]["start"]["line"], each["code"]) for each in found["diagnostics"]]

    project = source.with_name("spirv-ls.toml")
    project.write_text(f"# settings\n{typo}\n")
    assert "Not assembled" in saved(wire, source, VALID)[-1]
    assert (published(), written(source)) == ([(1, "invalid-setting")], None)
    [message] = saved(wire, source, VALID)
    assert "line 2 of spirv-ls.toml" in message
    project.write_text("")
    assert (saved(wire, source, VALID), published(), written(source)) == ([], [], binary_of(VALID))


@pytest.mark.parametrize(
    ("settings", "comment", "is_written"),
    [
        ({"assembleOnSaev": False}, "", False),
        ({"targetEnv": "vulkan1.O"}, "", False),
        ({"grammarDir": "missing"}, "", False),
        ({}, "; spirv-ls: assemble-on-save=no\n", False),
        ({"ignore": ["nonsense"]}, "; spirv-ls: inlay-value=false\n", True),
    ],
)
def test_other_broken_settings_stop_writing_if_they_could_change_it(wire, source, settings, comment, is_written):
    configure(wire, **settings)
    assert any("Not assembled" in message for message in saved(wire, source, comment + VALID)) != is_written
    assert bool(written(source)) == is_written


def test_binary_gives_the_version_for_writing_and_checking(wire, source):
    source.with_suffix(".spv").write_bytes(binary_of(VALID, target_env="vulkan1.0"))
    wire.open(source.as_uri(), VALID)
    assert saved(wire, source, EDITED) == []
    assert written(source) == binary_of(EDITED, target_env="vulkan1.0")
    [target] = wire.sent("spirv-ls/status")[-1]["targets"]
    assert (target["binaryVersion"], "SPIR-V 1.0, as its binary is" in target["explanation"]) == ("1.0", True)
    saved(wire, source, VALID.replace("%void = ", 'OpModuleProcessed "since 1.1"\n%void = '))
    assert [found["code"] for found in wire.diagnostics(source.as_uri())] == ["version-too-old"]


@pytest.mark.parametrize("comment", ["; Version: 1.3\n", "; spirv-ls: target-env=vulkan1.1\n"])
def test_anything_else_beats_the_version_of_the_binary(wire, source, comment):
    source.with_suffix(".spv").write_bytes(binary_of(VALID, target_env="vulkan1.0"))
    saved(wire, source, comment + VALID)
    assert written(source) == binary_of(VALID, target_env="spv1.3")


def test_version_holds_and_old_binaries_go_as_the_number_of_modules_changes(wire, source):
    saved(wire, source, "; Version: 1.1\n" + VALID)
    for count, names in [(3, ["a.1.spv", "a.2.spv", "a.3.spv"]), (2, ["a.1.spv", "a.2.spv"]), (1, ["a.spv"])]:
        [message] = saved(wire, source, count * f"; SPIR-V\n{VALID}")
        assert "Removed a." in message
        built = {name: data for name, data in contents(source.parent).items() if name != source.name}
        assert built == dict.fromkeys(names, binary_of(VALID, target_env="spv1.1"))


@pytest.mark.parametrize("roots", [["one", "two"], ["one/shaders", "two/shaders"]])
def test_roots_that_share_an_out_dir_get_a_folder_each(tmp_path, roots):
    folders = [{"uri": (tmp_path / root).as_uri(), "name": root} for root in roots]
    with Wire(workspaceFolders=folders, initializationOptions={"outDir": str(tmp_path / "out")}) as wire:
        for root, text in zip(roots, (VALID, EDITED), strict=True):
            (tmp_path / root).mkdir(parents=True)
            assert saved(wire, tmp_path / root / "main.spvasm", text) == []
    assert [(tmp_path / "out" / root / "main.spv").read_bytes() for root in roots] == [*map(binary_of, (VALID, EDITED))]


def test_source_never_takes_the_output_of_one_in_another_window(wire, tmp_path):
    configure(wire, outDir=str(tmp_path / "out"))
    for root in ("one", "two"):
        (tmp_path / root).mkdir()
    assert saved(wire, tmp_path / "one/main.spvasm", VALID) == []
    [message] = saved(wire, tmp_path / "two/main.spvasm", EDITED)
    assert str(tmp_path / "one/main.spvasm") in message
    assert contents(tmp_path / "out") == {"main.spv": binary_of(VALID)}


@pytest.mark.parametrize("options", [{}, {"target_env": "vulkan1.0"}, {"preserve_numeric_ids": True}])
def test_build_that_also_runs_spirv_as_adds_no_copies(wire, source, options):
    texts = [VALID.replace("%sum", "%77").replace("%u32 1", f"%u32 {number}") for number in range(4)]
    wire.open(source.as_uri(), texts[0])
    for built, edited in pairwise(texts):
        source.with_suffix(".spv").write_bytes(made_by(SPIRV_AS, binary_of(built, **options)))
        assert saved(wire, source, edited) == []
    assert sorted(contents(source.parent)) == ["a.spv", "a.spvasm"]


@pytest.mark.parametrize("capture", [made_by(GLSLANG, binary_of(VALID)), made_by(SPIRV_AS, binary_of("OpNop"))])
def test_binary_that_no_text_of_the_source_gives_is_kept(wire, source, capture):
    source.with_suffix(".spv").write_bytes(capture)
    wire.open(source.as_uri(), VALID)
    assert "binary as a.spv.orig" in saved(wire, source, EDITED)[0]
    assert contents(source.parent)["a.spv.orig"] == capture


@pytest.mark.parametrize("text", [RUN + VALID, VALID + RUN])
def test_lit_test_is_assembled_only_on_request(wire, source, text):
    configure(wire, assembleOnSave=True)  # as VS Code sends by default
    assert (saved(wire, source, text), written(source)) == ([], None)
    saved(wire, source, "; spirv-ls: assemble-on-save\n" + text)
    assert written(source) == binary_of(VALID)


@pytest.mark.parametrize(("reason", "is_automatic"), [(1, False), (2, True), (3, True)])
@pytest.mark.parametrize("half_typed", ["%one %on", "%one OpI", "%one"])
def test_automatic_save_is_silent_and_writes_only_a_valid_module(wire, source, reason, is_automatic, half_typed):
    def saved_so(text):
        wire.notify("textDocument/willSave", {"textDocument": {"uri": source.as_uri()}, "reason": reason})
        return saved(wire, source, text)

    source.with_suffix(".spv").write_bytes(b"a capture")
    wire.open(source.as_uri(), VALID)
    assert (not saved_so(VALID), written(source)) == (is_automatic, binary_of(VALID))
    assert (not saved_so(VALID.replace("%one %one", half_typed))) == is_automatic
    if is_automatic:
        assert (written(source), wire.sent("spirv-ls/status")[-1]["assembly"]["result"]) == (binary_of(VALID), "failed")
    assert (saved_so(EDITED), written(source)) == ([], binary_of(EDITED))


def test_each_folder_has_its_own_settings_and_a_save_waits_for_them(tmp_path):
    roots = [tmp_path / name for name in ("off", "old", "plain")]
    folders = [{"uri": root.as_uri(), "name": root.name} for root in roots]
    with Wire({"workspace": {"configuration": True}}, workspaceFolders=folders) as wire:
        wire.notify("initialized", {})
        [question] = [each for each in wire.received if each.get("method") == "workspace/configuration"]
        assert [item.get("scopeUri") for item in question["params"]["items"]] == [None, *map(Path.as_uri, roots)]
        for root in roots:
            root.mkdir()
            saved(wire, root / "a.spvasm", VALID)
        answers = [{}, {"assembleOnSave": False}, {"targetEnv": "vulkan1.0", "outDir": "out"}, None]
        wire.send(id=question["id"], result=answers)
        wire.settle()
    assert {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in tmp_path.rglob("*.spv")} == {
        "old/out/a.spv": binary_of(VALID, target_env="vulkan1.0"),
        "plain/a.spv": binary_of(VALID),
    }
