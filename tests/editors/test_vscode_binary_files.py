"""A `.spv` is a file like any other, in real VS Code."""

import os
import subprocess
from contextlib import suppress
from urllib.parse import quote

from tests.editors.listings import (
    active_tab,
    answer,
    choose,
    close_tab,
    compares,
    dialog,
    go_to_end_of,
    open_listing,
    row,
    save,
    save_as,
    set_factor,
)
from tests.editors.support import EXAMPLE, PLAIN_EXAMPLE, eventually, with_factor
from tests.editors.vscode import window, write_json
from tests.support import binary_of
from tests.tools import program


def settings(source, values):
    write_json(source.parent / ".vscode/settings.json", values)


def test_save_as(host, source, binary):
    original, new, other = binary.read_bytes(), binary.with_name("NEW.SPV"), binary.with_name("other.spv")
    other.write_bytes(binary_of(EXAMPLE))  # the same module with other numbers
    with window(host, source) as code:
        open_listing(code, binary)
        set_factor(code, 3)
        save_as(code, new)
        eventually(lambda: new.exists() and new.read_bytes(), with_factor(original, 3))
        eventually(code.tabs, [source.name, new.name])
        set_factor(code, 4)
        new.unlink()
        save_as(code, other, replaces=True)
        eventually(other.read_bytes, with_factor(original, 4))
        assert other.with_suffix(".spv.orig").read_bytes() == binary_of(EXAMPLE)
        eventually(code.tabs, [source.name, other.name])

        set_factor(code, "oops")
        code.press("Escape")
        text = other.with_suffix(".spvasm")
        save_as(code, text)
        eventually(lambda: text.exists() and "OpConstant %float oops" in text.read_text())
        eventually(lambda: code.texts(".explorer-folders-view .monaco-list-row.selected .label-name"), [text.name])
        eventually(code.tabs, [source.name, text.name])
        assert (binary.read_bytes(), other.read_bytes()) == (original, with_factor(original, 4))


def test_tabs_follow_the_file(host, source, binary):
    original, moved = binary.read_bytes(), binary.parent / "sub" / "moved.spv"
    settings(source, {"explorer.confirmDelete": False, "explorer.compactFolders": False, "files.enableTrash": False})
    with window(host, source) as code:

        def rename(old, new):
            def attempt():  # a refresh of the Explorer, as after a save, ends a rename
                if not (binary.parent / new).exists():
                    code.press("Escape")
                    choose(code, row(code, old), "Rename...")
                    box = code.page.locator(".explorer-folders-view input")
                    box.fill(new)
                    box.press("Enter")

            code.insist(attempt)

        open_listing(code, binary)
        set_factor(code, 3)
        rename(binary.name, "sub/moved.spv")
        eventually(lambda: (code.tabs(), code.is_modified()), ([source.name, moved.name], True))
        set_factor(code, 4)
        save(code)
        assert (moved.read_bytes(), binary.exists()) == (with_factor(original, 4), False)

        set_factor(code, 5)
        rename("sub", "lib")
        moved = binary.parent / "lib" / moved.name
        eventually(lambda: "lib" in code.texts(".monaco-breadcrumbs .label-name"))
        eventually(code.tabs, [source.name, moved.name])
        code.run("Collapse Folders in Explorer")
        choose(code, code.page.locator(".tab.active"), "Reveal in Explorer View")
        eventually(lambda: code.texts(".explorer-folders-view .monaco-list-row.selected .label-name"), [moved.name])

        choose(code, row(code, moved.name), "Delete")
        eventually(moved.exists, False)
        go_to_end_of(code, "%float_2")
        save(code)
        assert moved.read_bytes() == with_factor(original, 5)
        choose(code, row(code, moved.name), "Delete")
        eventually(code.tabs, [source.name])


def test_comparisons_show_listings(host, source, binary):
    original, other = binary.read_bytes(), binary.with_name("other.spv")
    git = [program("git"), "-C", binary.parent, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    binary.write_bytes(with_factor(original, 3))
    other.write_bytes(with_factor(original, 4))
    other.with_suffix(".spv.orig").write_bytes(with_factor(original, 5))
    settings(source, {"diffEditor.useInlineViewWhenSpaceIsLimited": False, "git.decorations.enabled": False})
    with window(host, source) as code:
        for left, right, factors in [(binary, other, (3, 4)), (other.with_suffix(".spv.orig"), binary, (5, 3))]:
            choose(code, row(code, left.name), "Select for Compare")
            choose(code, row(code, right.name), "Compare with Selected")
            compares(code, *factors)
        eventually(lambda: len(code.tabs()), 3)
        code.run("View: Close All Editors")
        open_listing(code, other.with_suffix(".spv.orig"))
        eventually(lambda: code.shows("%float_5 = "))

        code.page.get_by_role("tab", name="Source Control").click()
        code.page.mouse.move(600, 0)  # or its tooltip covers the list
        code.page.locator(".scm-view .monaco-list-row", has_text=binary.name).click()
        compares(code, 2, 3)
        eventually(lambda: len(code.tabs()), 2)
        set_factor(code, 6)
        save(code)
        assert binary.read_bytes() == with_factor(original, 6)


def reload(code, host, binary, unsaved):
    """Once VS Code has made its backup of the unsaved text."""

    def is_backed_up():
        with suppress(FileNotFoundError):
            backups = [path.read_text() for path in host.home.glob("User/Backups/*/spirv-binary/*")]
            return any(quote(str(binary)) in text and unsaved in text for text in backups)

    eventually(is_backed_up)
    code.page.once("dialog", lambda leaving: leaving.accept())
    code.page.goto(code.page.url.partition("&payload")[0])
    eventually(lambda: code.is_modified() and code.status())


def test_conflicts_and_numbers_outlast_a_reload(host, source, binary):
    original = binary.read_bytes()
    settings(source, {"diffEditor.useInlineViewWhenSpaceIsLimited": False})
    with window(host, source) as code:
        open_listing(code, binary)
        set_factor(code, 3)
        save(code)
        code.run("SPIR-V: Restart Server")
        eventually(code.status, "No target")
        set_factor(code, 4)
        code.run("File: Compare Active File with Saved")
        compares(code, 3, 4)
        save(code)
        assert binary.read_bytes() == with_factor(original, 4)
        close_tab(code)

        set_factor(code, 1)
        reload(code, host, binary, "%float_2 = OpConstant %float 1")
        go_to_end_of(code, "%float_2")
        save(code)
        assert binary.read_bytes() == with_factor(original, 1)

        set_factor(code, 5)
        binary.write_bytes(with_factor(original, 9))
        reload(code, host, binary, "%float_2 = OpConstant %float 5")
        go_to_end_of(code, "%float_2")
        code.press("Control+s")
        answer(code, "Compare")
        compares(code, 9, 5)
        assert (binary.read_bytes(), code.is_modified()) == (with_factor(original, 9), True)
        code.press("Control+s")
        answer(code, "Overwrite")
        eventually(binary.read_bytes, with_factor(original, 5))
        assert binary.with_suffix(".spv.orig.1").read_bytes() == with_factor(original, 9)
        eventually(code.is_modified, False)
        close_tab(code)

        set_factor(code, 6)
        binary.write_bytes(with_factor(original, 8))
        code.press("Control+s")
        answer(code, "Revert")
        eventually(lambda: code.shows("%float_8 = ") and not code.is_modified())
        set_factor(code, 7)
        save(code)
        assert binary.read_bytes() == with_factor(original, 7)


def rename_id(code, old, new):
    go_to_end_of(code, old)
    code.press("Home", "ArrowRight", "F2")
    code.page.locator(".rename-box input:focus").fill(new)
    code.press("Enter")
    eventually(lambda: code.shows(f"{new} = "))


def test_auto_save_and_names(host, source, binary):
    original = binary.read_bytes()
    settings(source, {"files.autoSave": "afterDelay", "files.autoSaveDelay": 200, "files.trimTrailingWhitespace": True})
    with window(host, source) as code:
        open_listing(code, binary)
        code.page.locator(".view-line", has_text="OpFMul").click()
        code.press("End", "Backspace")
        eventually(code.status, "No target not assembled")
        assert (binary.read_bytes(), code.is_modified()) == (original, True)
        code.press("Control+z")
        eventually(lambda: (code.status(), code.is_modified()), ("No target", False))
        code.type(" ")
        eventually(lambda: (code.status(), code.is_modified()), ("No target assembled", False))
        assert code.page.locator(".view-line", has_text="OpFMul").inner_text().endswith("2\xa0")  # not trimmed
        go_to_end_of(code, "%float_2")
        code.press("Backspace")
        eventually(code.status, "No target not assembled")
        code.type("3")
        eventually(binary.read_bytes, with_factor(original, 3))
        eventually(code.is_modified, False)

        rename_id(code, "%float_2", "%factor")
        eventually(code.status, "No target not assembled")
        assert (code.notifications(), dialog(code), code.is_modified()) == ("", "", True)
        code.press("Control+s")
        eventually(lambda: "The name %factor will be lost" in dialog(code))
        answer(code, "Store Names")
        eventually(lambda: b"factor" in binary.read_bytes() and not code.is_modified())
        close_tab(code)
        open_listing(code, binary)
        eventually(lambda: code.shows("%factor = OpConstant %float 3"))

        # A refused Save As leaves no file, and its text is as safe from auto save as any.
        new = binary.with_name("new.spv")
        go_to_end_of(code, "%factor")
        code.type("x")
        save_as(code, new)
        code.page.locator(".tab.dirty", has_text=new.name).click()
        eventually(lambda: active_tab(code), new.name)
        assert not new.exists()
        go_to_end_of(code, "%factor")
        code.press("Backspace")
        save(code)
        assert new.read_bytes() == binary.read_bytes()
        code.type("y")
        eventually(lambda: (code.status(), code.is_modified()), ("No target not assembled", True))
        assert new.name not in code.notifications()


def test_source_outside_the_workspace_is_saved_automatically_and_has_its_project_file(host, source, tmp_path):
    outside, workspace = tmp_path / "lone" / "lone.spvasm", tmp_path / "a.code-workspace"
    outside.parent.mkdir()
    outside.write_text("; Version: 1.3\n" + PLAIN_EXAMPLE)
    write_json(workspace, {"folders": [{"path": source.parent.name}], "settings": {"files.autoSave": "afterDelay"}})
    with window(host, outside, workspace) as code:
        go_to_end_of(code, "%float_2")
        code.type("x")
        eventually(code.status, "No target not assembled")
        assert ("2x" in outside.read_text(), code.notifications()) == (True, "")
        code.press("Backspace")
        eventually(code.status, "No target assembled")
        outside.with_name("spirv-ls.toml").write_text('target-env = "vulkan1.1"')
        eventually(code.status, "vulkan1.1 (spirv-ls.toml) assembled")


def test_text_follows_the_file_and_disassembling_takes_the_text(host, source, binary, tmp_path):
    original, link, built = binary.read_bytes(), binary.with_name("link.spv"), tmp_path / "built.spv"
    built.write_bytes(original)
    link.symlink_to(built)
    with window(host, source) as code:
        open_listing(code, link)
        for content, line in [
            (with_factor(original, 3), "%float_3 = "),
            (b"", "; Nothing to list"),
            (original[:30], "; Bound"),
        ]:
            built.write_bytes(content)
            eventually(lambda line=line: code.shows(line) and code.shows("%float_3") == (line[0] == "%"))
        older = tmp_path / "older.spv"
        older.write_bytes(with_factor(original, 4))
        os.utime(older, (1, 1))
        older.replace(built)
        eventually(lambda: code.shows("%float_4 = "))

        set_factor(code, 5)
        row(code, binary.name).click(modifiers=["Control"])
        choose(code, row(code, binary.name), "Disassemble to a File")
        eventually(lambda: {"link.spvasm", binary.with_suffix(".spvasm").name} <= set(code.tabs()))
        assert "%float_4 = OpConstant %float 5" in link.with_suffix(".spvasm").read_text()
        assert "%float_2 = OpConstant %float 2" in binary.with_suffix(".spvasm").read_text()
        assert active_tab(code).endswith(".spvasm")
