"""Drives real VS Code: code-server, shown in Chromium through Playwright."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode

from tests.editors.support import PATIENCE, eventually, library, place
from tests.tools import ROOT, cache_variables, program

EXTENSION = ROOT / "vscode-extension"
_SECONDS_FOR_A_STEP = 5
TRUSTING = "--disable-workspace-trust"
QUIET_SETTINGS = {
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "editor.scrollBeyondLastLine": False,
    "files.autoSave": "off",
    "files.hotExit": "off",
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "workbench.enableExperiments": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
OFFLINE_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

# VS Code may renew a list at any time, which drops the choice, so nothing may come between the two keys.
_TAKE_FIRST = """() => {
  const press = (code, keyCode) => ["keydown", "keyup"].forEach(type => document.activeElement.dispatchEvent(
    new KeyboardEvent(type, { key: code, code, keyCode, bubbles: true, cancelable: true })));
  press("ArrowDown", 40);
  const chosen = document.querySelector(".suggest-widget.visible .focused .label-name")?.textContent;
  press("Enter", 13);
  return chosen;
}"""


class Host(NamedTuple):
    address: str
    home: Path  # of its user's data


def write_json(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(values))


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@contextmanager
def serving(home, package, *flags):
    """Run code-server with a package installed, and give its `Host`.

    Its PATH starts with `home/bin`, which gets a bare Python unless it exists, and has no spirv-ls otherwise.
    """
    launcher, first = Path(program("code-server")), home / "bin"
    if not first.exists():
        first.mkdir(parents=True)
        (first / "python3").symlink_to(Path(sys.executable).resolve())
    rest = [folder for folder in os.get_exec_path() if not shutil.which("spirv-ls", path=folder)]
    environment = os.environ | {
        # The launcher takes the first Node on the PATH, and only its own is sure to fit.
        "PATH": os.pathsep.join([str(first), str(launcher.parent), *rest]),
        "EXTENSIONS_GALLERY": "{}",
        "VSCODE_CLI": "1",  # keep this PATH, instead of asking a login shell for one
        "XDG_DATA_HOME": str(home / "share"),
        **cache_variables(home / "cache"),
    }
    command = [launcher, "--config", home / "config.yaml", "--user-data-dir", home, "--extensions-dir", home / "added"]
    command += ["--disable-telemetry", "--disable-update-check"]
    write_json(home / "User/settings.json", QUIET_SETTINGS)
    subprocess.run([*command, "--install-extension", package], env=environment, check=True, timeout=PATIENCE)
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy", "--ignore-last-opened", *flags]
    log = home / "output.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
    try:
        yield Host(eventually(lambda: re.search(r"listening on http://([\d.:]+)", log.read_text()))[1], home)
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@contextmanager
def window(host, source, workspace=None):
    """A window on the folder of a source, or on a workspace file, with that source open."""
    with library("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=OFFLINE_BROWSER)
        page = browser.new_page(viewport={"width": 1200, "height": 1250})  # the whole example is drawn
        page.set_default_timeout(PATIENCE * 1000)
        payload = json.dumps([["openFile", f"vscode-remote://{host.address}{quote(str(source))}"]])
        opened = {"workspace": workspace} if workspace else {"folder": source.parent}
        if workspace:
            _cache_workspace(browser, host, workspace)
        page.goto(_address(host, **opened, payload=payload))
        try:
            page.locator(".monaco-editor .view-line", has_text="OpCapability").first.click()
            eventually(Window(page).status)  # the extension is running
            yield Window(page)
        finally:
            page.screenshot(path=source.parent.parent / "last.png")
            browser.close()


def _address(host, **query):
    return f"http://{host.address}/?{urlencode(query, quote_via=quote)}"


def _cache_workspace(browser, host, workspace):
    """A window starts from its cached copy of a workspace file. With none, it can miss the folders for good."""
    cache = host.home / "User/caches/CachedConfigurations/workspaces"
    others = set(cache.glob("*/workspace.json"))
    with browser.new_page() as page:
        page.goto(_address(host, workspace=workspace))
        eventually(lambda: any("folders" in path.read_text() for path in set(cache.glob("*/workspace.json")) - others))


def break_a_type(code):
    code.go_to("%float_2\n")
    code.press("Shift+End")
    code.type("%uint_0 ")
    code.press("Escape")


class Window:
    def __init__(self, page):
        self.page = page

    def texts(self, selector):
        return [text.replace("\xa0", " ").strip() for text in self.page.locator(selector).all_inner_texts()]

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text, delay=30)

    def insist(self, attempt):
        """For a box or a menu that VS Code may close by itself. The attempt starts afresh if a step finds it gone."""

        def succeeds():
            with suppress(library("playwright.sync_api").TimeoutError):
                attempt()
                return True

        self.page.set_default_timeout(_SECONDS_FOR_A_STEP * 1000)
        try:
            eventually(succeeds)
        finally:
            self.page.set_default_timeout(PATIENCE * 1000)

    def run(self, command):
        self.press("F1")
        self.pick(f">{command}", command)

    def go_to(self, text):
        self.go_to_place(*place(text))

    def go_to_place(self, line, column):
        self.press("Control+g")
        self.pick(f":{line}:{column}", f"line {line}")
        eventually(self.cursor, (line, column))

    def pick(self, typed, row):
        self.page.locator(".quick-input-box input").fill(typed)
        self.page.locator(".quick-input-list .monaco-list-row.focused", has_text=row).wait_for()
        self.press("Enter")

    def open(self, path):
        """As a double click in the Explorer does."""
        self.page.locator(".explorer-folders-view .monaco-list-row", has_text=path.name).first.dblclick()

    def status(self):
        return " ".join(" ".join(self.texts('[id="spirv-ls.spirv-ls.status"]')).split())

    def tabs(self):
        return self.texts(".tabs-container .tab .label-name")

    def is_modified(self):
        return self.page.locator(".tab.active.dirty").count() > 0

    def click(self, button):
        self.page.get_by_role("button", name=button).click()

    def webview(self):
        return self.page.frame_locator("iframe.webview.ready").frame_locator("#active-frame")

    def cursor(self):
        return tuple(map(int, re.findall(r"\d+", "".join(self.texts('[id="status.editor.selection"]')))[:2]))

    def lines(self):
        """Those in sight, with their inlay hints, in no order."""
        return self.texts(".monaco-editor .view-line")

    def shows(self, start):
        return any(line.startswith(start) for line in self.lines())

    def colour(self, word):
        """The class that the theme colours the first such word by."""
        spans = self.page.locator(".view-line > span > span", has_text=re.compile(rf"^\s*{re.escape(word)}\s*$"))
        return spans.first.get_attribute("class")

    def error_count(self):
        return int(re.findall(r"\d+", self.page.locator('[id="status.problems"]').inner_text())[0])

    def notifications(self):
        return "\n".join(self.texts(".notification-list-item-message"))

    def offered(self):
        return self.texts(".suggest-widget.visible .label-name")

    def type_for_list(self, typed):
        """Type so that a list opens for the last word, however late the answer for an earlier one reaches the page."""
        head, space, word = typed.rpartition(" ")
        if space:
            self.page.keyboard.type(head + space)
            self.press("Shift+ArrowLeft", "ArrowRight")  # a selection cancels the request
        self.type(word)

    def complete(self, typed, label):
        """Type, and take the first suggestion once the list is for the whole word."""
        first, word = '.suggest-widget.visible [data-index="0"]', typed.split()[-1]
        self.type_for_list(typed)
        eventually(lambda: (self.offered()[:1], "".join(self.texts(f"{first} .highlight"))), ([label], word))
        assert self.page.evaluate(_TAKE_FIRST) == label

    def fix(self, title):
        """Take the first quick fix. Diagnostics that arrive meanwhile cancel the request for them."""

        def list_fixes():
            self.press("Escape", "Control+.")
            self.page.locator(".action-widget .monaco-list-row.focused", has_text=title).wait_for()

        self.insist(list_fixes)
        self.press("Enter")
