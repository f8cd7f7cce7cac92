"""The packaged extension in real VS Code, driven by keystrokes. Each test leaves `last.png` in its folder."""

import json
import subprocess

import pytest

from spirv_ls import __version__
from spirv_ls.server.preferences import read_preferences
from spirv_ls.settings import KEYS
from spirv_ls.spec.targets import TARGETS
from tests.editors.support import EXAMPLE, eventually, place
from tests.editors.vscode import serving, window, write_json
from tests.tools import ROOT, program, reference_complaint

EXTENSION = ROOT / "vscode-extension"
TRUSTING = "--disable-workspace-trust"


@pytest.fixture(scope="module")
def package():
    for needed in ("code-server", "chromium", "spirv-ls"):
        program(needed)
    if not (EXTENSION / "node_modules").exists():
        subprocess.run([program("npm"), "ci"], cwd=EXTENSION, check=True, timeout=300)
    subprocess.run([program("npm"), "run", "package"], cwd=EXTENSION, check=True, timeout=120)
    return EXTENSION / "spirv-ls.vsix"


def counting_server(path):
    """Make a program that runs the server, and return a function that tells how often it has."""
    starts = path.with_name("starts")
    path.parent.mkdir(exist_ok=True)
    starts.touch()
    path.write_text(f'#!/bin/sh\necho "$1" >> "{starts}"\nexec "{program("spirv-ls")}" "$@"\n')
    path.chmod(0o755)
    return lambda: starts.read_text().count("--stdio")


def break_a_type(code):
    code.go_to("%float_2\n")
    code.press("Shift+End")
    code.type("%uint_0 ")
    code.press("Escape")


def test_manifest_agrees_with_the_server():
    manifest = json.loads((EXTENSION / "package.json").read_text())
    groups = manifest["contributes"]["configuration"]
    settings = {key.removeprefix("spirv-ls."): value for group in groups for key, value in group["properties"].items()}
    examples = {key: value["default"] if value["type"] != "string" else "spv1.0" for key, value in settings.items()}
    understood, problems = read_preferences(examples)
    assert (set(understood), problems) == (set(KEYS), [])
    assert settings["targetEnv"]["enum"] == ["", *TARGETS]
    assert manifest["version"] == __version__


def test_editing_from_start_to_binary(package, source, tmp_path):
    with serving(tmp_path / "code", package, TRUSTING) as host, window(host, source) as code:
        words = ("OpFMul", "%doubled", "LocalSize", "64", '"main"', ";")
        eventually(lambda: len({code.colour(word) for word in words}), len(words))

        break_a_type(code)
        eventually(code.error_count, 1)
        code.go_to("%float_2\n")
        code.press("Shift+End")
        code.type("%lim")
        code.accept("%limit")
        eventually(lambda: "%doubled = OpFMul %float %value %limit" in code.lines())
        eventually(code.error_count, 0)

        code.go_to("%value %float_2")
        code.press("F12")
        eventually(code.cursor, place("%value = "))

        code.go_to("OpStore")
        code.press("Shift+End")
        code.type("OpStore")
        code.accept("OpStore")
        eventually(lambda: "OpStore %pointer %object" in code.lines())
        code.type("%slo")
        code.accept("%slot")
        code.press("Tab")
        code.type("%doubled")
        code.accept("%doubled")  # with nothing left to complete, Enter starts a line
        eventually(lambda: code.cursor()[0], place("OpStore")[0] + 1)
        code.press("Control+Shift+k")
        eventually(code.error_count, 0)

        code.press("Control+s")
        binary = source.with_suffix(".spv")
        eventually(binary.exists)
        edited = EXAMPLE.replace("%value %float_2", "%value %limit").replace("%slot %capped", "%slot %doubled")
        assert source.read_text() == edited
        assert reference_complaint(binary.read_bytes(), "--target-env", "vulkan1.1") == ""

        write_json(source.parent / ".vscode/settings.json", {"spirv-ls.outDir": "out dir"})
        eventually(lambda: code.press("Control+s") or (source.parent / "out dir" / binary.name).exists())
        assert code.notifications() == ""


def test_missing_server_is_explained_and_can_be_mended(package, source, tmp_path):
    settings, server = tmp_path / "code/Machine/settings.json", tmp_path / "my tools" / "spirv ls"
    write_json(settings, {"spirv-ls.path": str(server)})
    with serving(tmp_path / "code", package, TRUSTING) as host, window(host, source) as code:
        eventually(lambda: f'"{server}" was not found. Correct the setting spirv-ls.path' in code.notifications())
        starts = counting_server(server)
        code.page.get_by_role("button", name="Retry").click()
        break_a_type(code)
        eventually(code.error_count, 1)

        code.run("SPIR-V: Restart Server")
        eventually(starts, 2)
        eventually(code.error_count, 1)
        assert code.notifications() == ""


def test_untrusted_workspace_chooses_neither_program_nor_output(package, source, tmp_path):
    server = source.parent / "server"
    starts = counting_server(server)
    write_json(source.parent / ".vscode/settings.json", {"spirv-ls.path": str(server), "spirv-ls.outDir": "out"})
    with serving(tmp_path / "code", package) as host, window(host, source) as code:
        break_a_type(code)
        eventually(code.error_count, 1)
        code.press("Control+s")
        eventually(lambda: list(source.parent.rglob("*.spv")), [source.with_suffix(".spv")])
        assert starts() == 0
