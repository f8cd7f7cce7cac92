"""Helps to edit a binary's listing in VS Code."""

import re

from tests.editors.support import eventually


def open_listing(code, binary):
    code.open(binary)
    eventually(lambda: (active_tab(code), code.status().startswith("No target")), (binary.name, True))
    eventually(lambda: code.tabs().count(binary.name), 1)


def active_tab(code):
    return "".join(code.texts(".editor-group-container.active .tab.active .label-name"))


def go_to_end_of(code, start):
    code.page.locator(".monaco-editor .view-line", has_text=re.compile(rf"^\s*{start}\s=")).last.click()
    code.press("End")


def set_factor(code, value):
    """Retype the value of the constant, whichever value it is named after."""
    go_to_end_of(code, r"%float_\d")
    code.press("Control+Backspace")
    code.type(str(value))
    eventually(lambda: any(line.endswith(f"OpConstant %float {value}") for line in code.lines()))
    eventually(code.is_modified)


def save(code):
    code.press("Control+s")
    eventually(code.is_modified, False)


def save_as(code, path, replaces=False):
    code.run("File: Save As...")
    box = code.page.locator(".quick-input-box input")
    eventually(lambda: box.input_value().startswith(str(path.parent)))
    box.fill(str(path))
    code.click("OK")
    if replaces:
        eventually(lambda: "already exists" in "".join(code.texts(".quick-input-widget")))
        code.click("OK")


def close_tab(code):
    code.page.locator(".tab.active").click(button="middle")


def dialog(code):
    return "".join(code.texts(".monaco-dialog-box"))


def answer(code, button):
    code.page.locator(".monaco-dialog-box").get_by_role("button", name=button, exact=True).click()


def row(code, name):
    return code.page.locator(".explorer-folders-view .monaco-list-row", has_text=re.compile(f"^{re.escape(name)}$"))


def choose(code, target, item):
    """From the context menu."""
    target.click(button="right")
    entry = code.page.locator(".monaco-menu .action-item", has_text=item).first
    entry.hover()
    code.press("Enter")


def sides(code):
    """The lines that are in sight on the left and on the right of a comparison."""
    return [
        code.texts(f".monaco-diff-editor .editor.{side} .view-lines.monaco-mouse-cursor-text > .view-line")
        for side in ("original", "modified")
    ]


def compares(code, left, right):
    """Wait for a comparison of two listings with these factors."""

    def factors():
        found = [re.search(r"%float_[\d_]+ = OpConstant %float (\S+)", "\n".join(lines)) for lines in sides(code)]
        return [each and each[1] for each in found]

    eventually(factors, [str(left), str(right)])
