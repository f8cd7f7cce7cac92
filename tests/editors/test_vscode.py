"""The packaged extension in real VS Code, driven by keystrokes. Each test leaves `last.png` in its folder."""

import json
import subprocess
import sys
from pathlib import PurePosixPath
from zipfile import ZipFile

from spirv_ls import __version__
from spirv_ls.server.preferences import read_preferences
from spirv_ls.settings import KEYS
from spirv_ls.spec.targets import TARGETS
from tests.editors.support import EXAMPLE, eventually, place, with_factor, with_function
from tests.editors.vscode import EXTENSION, TRUSTING, break_a_type, serving, window, write_json
from tests.tools import ROOT, SPIRV_LS, program, reference_complaint


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=ROOT).stdout


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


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
    understood, problems = read_preferences(examples)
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
        assert f"# {name}\n" in notices


def test_editing_from_start_to_binary(host, source):
    with window(host, source) as code:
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

        code.go_to("ul %float")
        code.press("Delete")
        eventually(code.error_count, 1)
        code.press("Control+.")
        code.page.locator(".action-widget .monaco-list-row.focused", has_text="OpFMul").wait_for()
        code.press("Enter")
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

        eventually(code.status, "vulkan1.1 (comment) assembled")

        settings = source.parent / ".vscode/settings.json"
        write_json(settings, {"spirv-ls.outDir": "out dir"})
        eventually(lambda: code.press("Control+s") or (source.parent / "out dir" / binary.name).exists())
        assert code.notifications() == ""

        for target, status in [("No target", "No target"), ("spv1.5", "spv1.5 (settings)")]:
            code.page.locator('[id="spirv-ls.spirv-ls.status"]').click()
            code.pick(target, target)
            eventually(lambda status=status: code.status().startswith(status))
        assert json.loads(settings.read_text())["spirv-ls.targetEnv"] == "spv1.5"
        code.run("SPIR-V: Assemble Now")
        eventually(lambda: code.notifications().startswith("Wrote "))


def test_editing_a_binary(host, source, binary):
    original = binary.read_bytes()
    with window(host, source) as code:
        code.open(binary)
        eventually(lambda: code.shows("; Generator: Khronos Glslang"))
        eventually(code.tabs, [source.name, binary.name])
        eventually(code.status, "No target")
        listing = run(*SPIRV_LS, "dis", binary)
        code.go_to_place(*place("%float_2\n", listing))
        code.press("F12")
        eventually(code.cursor, place("%float_2 = ", listing))

        code.press("End", "Backspace")
        code.type("oops ")
        eventually(code.error_count, 1)
        code.press("Control+s")
        eventually(lambda: "does not assemble" in code.notifications())
        eventually(code.status, "No target not assembled")
        assert (binary.read_bytes(), code.is_modified()) == (original, True)

        code.press(*["Backspace"] * len("oops "))
        code.type("3 ; triple")
        code.press("Control+s")
        eventually(lambda: "A binary cannot store comments" in "".join(code.texts(".monaco-dialog-box")))
        code.click("Cancel")
        eventually(lambda: "comments are not lost" in code.notifications())
        assert binary.read_bytes() == original
        code.press("Control+s")
        code.click("Save Without Comments")
        eventually(binary.read_bytes, with_factor(original, 3))
        eventually(code.is_modified, False)
        assert binary.with_suffix(".spv.orig").read_bytes() == original

        binary.write_bytes(with_factor(original, 5))
        eventually(lambda: code.shows("%float_5 = OpConstant %float 5"))

        code.run("SPIR-V: Disassemble to a File")
        eventually(lambda: code.page.locator(".quick-input-box input").input_value().endswith(".spvasm"))
        code.click("OK")
        eventually(lambda: code.tabs()[-1], binary.with_suffix(".spvasm").name)
        assert binary.with_suffix(".spvasm").read_text() == run(*SPIRV_LS, "dis", binary)


def test_other_files_with_spirv_in_them(host, source):
    files = {
        "dump": "; SPIR-V\n" + EXAMPLE,
        "text.spv": "; SPIR-V\n" + EXAMPLE,
        "notes.md": 'OpProse\n\n```spirv\n%id = OpNop "open\n```\n\nOpAfter\n',
        "zeros.spv": "\0" * 40,
    }
    for name, text in files.items():
        source.with_name(name).write_text(text)
    with window(host, source) as code:
        eventually(code.status, "vulkan1.1 (comment)")
        opcode = code.colour("OpFMul")
        code.open(source.with_name("notes.md"))
        eventually(lambda: code.colour("OpNop"), opcode)
        assert code.colour("OpProse") == code.colour("OpAfter") != opcode
        eventually(code.status, "")
        for name in ("dump", "text.spv"):
            code.open(source.with_name(name))
            eventually(lambda: (code.texts(".tab.active .label-name"), code.status()), ([name], "vulkan1.1 (comment)"))
        code.open(source.with_name("zeros.spv"))
        eventually(lambda: code.webview().locator("p").inner_text().startswith("Could not open zeros.spv: "))


def test_graph(host, source):
    markup = '"<img src=x><b>&amp;</b>"'
    text = with_function(2000).replace("OpStore %slot %capped", f"OpStore %slot %capped {markup}")
    source.write_text(text)
    with window(host, source) as code:
        code.page.locator(".codelens-decoration a", has_text="control-flow graph").first.click()
        graph = code.webview()
        labels, current = graph.locator(".block .label").all_text_contents, graph.locator(".current .label")
        eventually(labels, ["%entry", "%work", "%done"])
        assert sorted(graph.locator(".edge text").all_text_contents()) == ["", "false", "merge", "true"]
        assert f"OpStore %slot %capped {markup}" in graph.locator(".line").all_text_contents()
        assert graph.locator("img, b").count() == 0

        code.go_to("OpStore")
        eventually(current.all_text_contents, ["%work"])
        graph.locator(".block", has_text="OpReturn").click()
        eventually(code.cursor, place("%done = "))
        eventually(current.all_text_contents, ["%done"])
        code.press("End", "Enter")
        code.page.keyboard.insert_text("OpBranch %last\n%last = OpLabel")
        eventually(labels, ["%entry", "%work", "%done", "%last"])

        box = graph.locator(".block rect").first.bounding_box
        before = box()
        graph.locator("#zoom-out").click()
        eventually(lambda: box()["width"] < before["width"])
        before = box()
        code.page.mouse.move(before["x"] + 5, before["y"] + 5)
        code.page.mouse.down()
        code.page.mouse.move(before["x"] + 5, before["y"] + 105, steps=3)
        code.page.mouse.up()
        eventually(lambda: round(box()["y"] - before["y"]), 100)

        code.page.locator(".tab", has_text=source.name).click()
        for label in ("%b500", "%b1500"):
            code.go_to_place(place(f"{label} = ", text)[0] + 2, 1)
            eventually(current.all_text_contents, [label])
        assert graph.locator("#caption").inner_text() == "%chain: the 120 of 2,000 blocks nearest to the cursor"
        assert code.notifications() == ""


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
