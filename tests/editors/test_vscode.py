"""The packaged extension in real VS Code, driven by keystrokes. Each test leaves `last.png` in its folder."""

import json
import sys
from pathlib import PurePosixPath
from zipfile import ZipFile

from spirv_ls import __version__
from spirv_ls.server.setups import Preferences
from spirv_ls.settings import KEYS
from spirv_ls.spec.targets import TARGETS
from tests.editors.support import EXAMPLE, eventually
from tests.editors.vscode import EXTENSION, TRUSTING, break_a_type, script, serving, window, write_json
from tests.tools import program


def counting_server(path):
    """Make a program that runs the server, and return a function that tells how often it has."""
    starts = path.with_name("starts")
    script(path, f'echo "$1" >> "{starts}"\nexec "{program("spirv-ls")}" "$@"')
    starts.touch()
    return lambda: starts.read_text().count("--stdio")


def test_manifest_agrees_with_the_server():
    manifest = json.loads((EXTENSION / "package.json").read_text())
    groups = manifest["contributes"]["configuration"]
    settings = {key.removeprefix("spirv-ls."): value for group in groups for key, value in group["properties"].items()}
    examples = {key: value["default"] if value["type"] != "string" else "spv1.0" for key, value in settings.items()}
    examples |= {key: 1 for key in settings if key.startswith("max")}
    examples |= {key: "32:16" for key in settings if key.endswith("DescriptorLayout")}
    understood, problems, _ = Preferences.of(examples)
    assert (set(understood), problems) == (set(KEYS), {})
    assert settings["targetEnv"]["enum"] == ["", *TARGETS]
    assert manifest["version"] == __version__


def test_package_is_portable_and_has_its_licences(package):
    with ZipFile(package) as archive:
        files = [PurePosixPath(name) for name in archive.namelist()]
        notices = archive.read("extension/dist/THIRD-PARTY-NOTICES.txt").decode()
    assert not [path for path in files if path.suffix in (".so", ".pyd", ".pyc", ".exe", ".node")]
    distributions = {path.parent for path in files if path.name == "METADATA"}
    assert any(folder.name.startswith("pygls-") for folder in distributions)
    for folder in distributions:
        assert any(path.is_relative_to(folder) and path.name.startswith("LICENSE") for path in files), folder
    for name in json.loads((EXTENSION / "package.json").read_text())["dependencies"]:
        assert f"# {name} " in notices


def test_missing_server_is_explained_and_an_installed_one_is_preferred(package, source, tmp_path):
    home = tmp_path / "code"
    for name in ("python", "python3", *(f"python3.{minor}" for minor in range(11, 15))):
        script(home / "bin" / name, "exit 1")
    with serving(home, package, TRUSTING) as host, window(host, source) as code:
        eventually(lambda: "needs Python 3.11 or later, and there is none on the PATH" in code.notifications())
        eventually(code.status, "spirv-ls")
        code.press("Control+End", "Enter", "Control+s")
        eventually(lambda: source.read_text() != EXAMPLE)
        script(home / "bin/python3", f'exec "{sys.executable}" "$@"')
        starts = counting_server(home / "bin/spirv-ls")
        code.click("Retry")
        eventually(code.status, "vulkan1.1 (comment) assembled")  # the save that no server saw
        break_a_type(code)
        eventually(code.error_count, 1)

        code.run("SPIR-V: Restart Server")
        eventually(starts, 2)
        eventually(code.error_count, 1)
        assert code.notifications() == ""

        server = tmp_path / "my tools" / "spirv ls"
        write_json(home / "Machine/settings.json", {"spirv-ls.path": str(server)})
        eventually(lambda: f'"{server}" was not found. Correct the setting spirv-ls.path' in code.notifications())
        starts = counting_server(server)
        code.click("Retry")
        eventually(starts, 1)


def test_untrusted_workspace_chooses_neither_program_nor_output(package, source, tmp_path):
    server = source.parent / "server"
    counting_server(server)
    programs = {"spirv-ls.path": str(server), "spirv-ls.python": str(server)}
    write_json(source.parent / ".vscode/settings.json", programs | {"spirv-ls.outDir": "out"})
    with serving(tmp_path / "code", package) as host, window(host, source) as code:
        break_a_type(code)
        eventually(code.error_count, 1)
        code.press("Control+s")
        eventually(lambda: list(source.parent.rglob("*.spv")), [source.with_suffix(".spv")])
        assert server.with_name("starts").read_text() == ""
