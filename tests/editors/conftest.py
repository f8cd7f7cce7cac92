import subprocess
from contextlib import suppress

import pytest

from tests.editors.neovim import ADD_PLUGIN, Neovim
from tests.editors.support import EXAMPLE
from tests.editors.vscode import EXTENSION, TRUSTING, serving
from tests.tools import program, reference_binary


@pytest.fixture
def source(tmp_path):
    """A copy of the example, under a path that needs quoting."""
    path = tmp_path / "my shaders" / "double é.spvasm"
    path.parent.mkdir()
    path.write_text(EXAMPLE)
    return path


@pytest.fixture
def binary(source):
    """The example as another tool built it: with its generator word, and with gaps between the ids."""
    words = reference_binary(EXAMPLE.replace("%slot", "%500"), "--target-env", "spv1.3", "--preserve-numeric-ids")
    path = source.with_name("capture é.spv")
    path.write_bytes(words[:8] + b"\x0b\x00\x08\x00" + words[12:])
    return path


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts Neovim on a file, after some commands."""
    program("spirv-ls")
    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind.lower()))
    started = []

    def start(path, *commands):
        arguments = [word for command in (ADD_PLUGIN, *commands) for word in ("--cmd", command)]
        started.append(Neovim(path, "--clean", *arguments))
        return started[-1]

    yield start
    for editor in started:
        with suppress(EOFError, OSError):
            editor.quit("<C-\\><C-n>:qa!<CR>")
        editor.api.close()


@pytest.fixture
def editor(start, source):
    return start(source, "set completeopt=menuone,noselect").attached()


@pytest.fixture(scope="session")
def package():
    for needed in ("code-server", "chromium", "spirv-ls"):
        program(needed)
    if not (EXTENSION / "node_modules").exists():
        subprocess.run([program("npm"), "ci"], cwd=EXTENSION, check=True, timeout=300)
    subprocess.run([program("npm"), "run", "package"], cwd=EXTENSION, check=True, timeout=300)
    return EXTENSION / "spirv-ls.vsix"


@pytest.fixture(scope="session")
def host(package, tmp_path_factory):
    """VS Code, with only the bundled server."""
    with serving(tmp_path_factory.mktemp("code"), package, TRUSTING) as host:
        yield host
