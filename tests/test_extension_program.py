"""How the VS Code extension finds and starts the server. It runs without the editor, and so under Wine too."""

import json
import os
import subprocess
import sys

import pytest

from tests.tools import ROOT, program

EXTENSION = ROOT / "vscode-extension"
# Loads src/program.ts with a stand-in for the editor, and starts what it finds as the language client would.
DRIVER = """
const [settings, bundle] = JSON.parse(process.argv[1]);
const Module = require("node:module"), load = Module._load, typescript = require("typescript");
const vscode = { workspace: { getConfiguration: () => ({ get: (key) => settings[key] }) } };
Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
require.extensions[".ts"] = (module, file) =>
  module._compile(typescript.transpile(require("node:fs").readFileSync(file, "utf8"), { module: "commonjs" }), file);
require("./src/program.ts").findProgram(bundle, { info: console.error }).then(
  ({ command, args, options }) => console.log(require("node:child_process").execFileSync(command, args, options) + ""),
  (error) => console.log(JSON.stringify(error.message)),
);
"""
SHIMS = [".bat", ".cmd"] if os.name == "nt" else [""]
AWKWARD = "a b & echo made up (1)"


@pytest.fixture
def start(tmp_path):
    node = program("node")
    if not (EXTENSION / "node_modules").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run `npm ci` in vscode-extension")

    def run(settings, bundle="bundle"):
        environment = {**os.environ, "PATH": str(tmp_path / AWKWARD)}
        command = [node, "-e", DRIVER, json.dumps([settings, bundle])]
        done = subprocess.run(command, input=b"", capture_output=True, cwd=EXTENSION, env=environment)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def shim(tmp_path, name):
    """A script that starts a program, which prints its arguments."""
    path, echo = tmp_path / AWKWARD / name, tmp_path / "echo.py"
    echo.write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    path.parent.mkdir()
    path.write_text(("@{} %*" if os.name == "nt" else '#!/bin/sh\n{} "$@"').format(f'"{sys.executable}" "{echo}"'))
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("suffix", SHIMS)
def test_installed_server_behind_a_shim(start, tmp_path, suffix):
    shim(tmp_path, f"spirv-ls{suffix}")
    assert start({}) == ["--stdio"]


def test_python_behind_a_shim_gets_the_bundles_path_as_it_is(start, tmp_path):
    shim(tmp_path, f"python{SHIMS[0]}")
    bundle = str(tmp_path / f"{AWKWARD} ^ !PATH!")
    assert start({}, bundle) == ["-I", "-S", bundle, "--stdio"]


def test_setting_may_name_a_shim(start, tmp_path):
    assert start({"spirv-ls.path": str(shim(tmp_path, f"other{SHIMS[0]}"))}) == ["--stdio"]


def test_setting_that_names_nothing(start, tmp_path):
    assert "was not found" in start({"spirv-ls.path": str(tmp_path / AWKWARD)})
