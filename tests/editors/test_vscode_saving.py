"""Auto save, the status and workspaces, in real VS Code."""

import json

from tests.editors.support import EXAMPLE, PLAIN_EXAMPLE, eventually
from tests.editors.vscode import window, write_json
from tests.support import binary_of
from tests.tools import reference_complaint

STATUS = '[id="spirv-ls.spirv-ls.status"]'
COMMENT = "vulkan1.1 (comment)"


def is_in_sight(code, words):
    """Whether a toast shows these words before it is cut off."""
    return code.page.locator(".notifications-toasts .notification-list-item-message", has_text=words).first.evaluate(
        """(message, words) => {
            const text = document.createTreeWalker(message, NodeFilter.SHOW_TEXT).nextNode(), range = new Range();
            range.setStart(text, 0);
            range.setEnd(text, text.data.indexOf(words) + words.length);
            return range.getBoundingClientRect().right < message.getBoundingClientRect().right;
        }""",
        words,
    )


def test_auto_save_is_silent_and_never_writes_a_half_typed_module(host, source):
    write_json(source.parent / ".vscode/settings.json", {"files.autoSave": "afterDelay", "files.autoSaveDelay": 100})
    binary = source.with_suffix(".spv")
    binary.write_bytes(binary_of(EXAMPLE))
    with window(host, source) as code:
        code.go_to("%float_2\n")
        code.press("Shift+End")
        for typed, line in [("%li", "%value %li\n"), ("mi", "%value %limi\n")]:
            code.type(typed)
            eventually(lambda line=line: line in source.read_text())
            eventually(code.status, f"{COMMENT} not assembled")
            assert binary.read_bytes() == binary_of(EXAMPLE)
        code.type("t")
        eventually(code.status, f"{COMMENT} assembled")
        assert binary.read_bytes() == binary_of(EXAMPLE.replace("%value %float_2", "%value %limit"))
        assert code.notifications() == ""

        code.type("x")
        eventually(code.status, f"{COMMENT} not assembled")
        code.press("Control+s")  # asked for, so it is written
        eventually(code.status, f"{COMMENT} invalid")


def test_status_and_toasts_tell_the_truth(host, source):
    source.write_text("; Version: 1.3\n" + PLAIN_EXAMPLE)
    source.with_suffix(".spv").write_bytes(b"a capture")
    with window(host, source) as code:
        code.press("Control+s")
        eventually(code.status, "No target assembled")
        assert is_in_sight(code, ".spv.orig")

        for target, status in [("vulkan1.0", "invalid"), ("vulkan1.2", "assembled")]:
            code.page.locator(STATUS).click()
            code.pick(target, target)
            eventually(code.status, f"{target} (settings) {status}")
        code.page.locator(STATUS).click()
        code.page.locator(".quick-input-list .focused:visible", has_text="in force").filter(has_text="1.2").wait_for()
        code.press("Escape")

        code.page.locator(".monaco-editor .view-line", has_text="; Version").click()
        code.press("End", "Enter")
        code.page.keyboard.insert_text("; spirv-ls: assemble-on-save=false")
        code.page.locator(".monaco-editor .view-line", has_text="1e30").click()
        code.press("End", "Backspace", "Control+s")
        eventually(lambda: (code.status(), code.is_modified()), ("vulkan1.2 (settings) out of date", False))

        source.write_text(EXAMPLE.replace("OpFMul", "OpFMull"))  # as a checkout does
        eventually(code.status, f"{COMMENT} out of date")
        code.page.locator(".monaco-editor .view-line", has_text="OpFMull").click()
        code.press("Control+s")
        assert is_in_sight(code, "line 48")


def test_each_root_has_its_settings_and_a_project_file_above_counts_at_once(host, tmp_path):
    settings = {
        "old": {"spirv-ls.targetEnv": "vulkan1.1", "spirv-ls.outDir": "out"},
        "off": {"spirv-ls.assembleOnSave": False},
    }
    sources = {name: tmp_path / "roots" / name / f"{name}.spvasm" for name in settings}
    for name, path in sources.items():
        write_json(path.parent / ".vscode/settings.json", settings[name])
        path.write_text(PLAIN_EXAMPLE)
    workspace = tmp_path / "roots/both.code-workspace"
    write_json(workspace, {"folders": [{"path": name} for name in settings]})
    with window(host, sources["off"], workspace) as code:
        eventually(code.status, "No target")
        code.press("Control+End", "Enter", "Control+s")
        eventually(lambda: sources["off"].read_text() != PLAIN_EXAMPLE)
        code.press("Control+p")
        code.pick("old.spvasm", "old.spvasm")
        eventually(code.status, "vulkan1.1 (settings)")
        code.press("Control+s")
        eventually(code.status, "vulkan1.1 (settings) assembled")
        [binary] = tmp_path.rglob("*.spv")
        assert binary == tmp_path / "roots/old/out/old.spv"
        assert reference_complaint(binary.read_bytes(), "--target-env", "vulkan1.1") == ""

        code.page.locator(STATUS).click()
        code.pick("spv1.5", "spv1.5")
        eventually(code.status, "spv1.5 (settings) out of date")
        assert json.loads((tmp_path / "roots/old/.vscode/settings.json").read_text())["spirv-ls.targetEnv"] == "spv1.5"

        (tmp_path / "spirv-ls.toml").write_text('target-env = "spv1.3"')
        eventually(code.status, "spv1.3 (spirv-ls.toml) assembled")
