#!/usr/bin/env python3
"""Run the tests, in an environment of their own. Arguments go to pytest.

The first run makes `.venv`, and where micromamba is installed, puts Neovim and the reference tools in `.tools`.
Without those, the tests that need them are skipped; with CI=true they fail.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
TOOLS = ROOT / ".tools"
TOOL_PACKAGES = ["spirv-tools=2026.4", "glslang", "nvim>=0.11"]


def set_up(stamp: Path, wanted: str, *command: str | Path) -> None:
    if not stamp.exists() or stamp.read_text() != wanted:
        subprocess.run(command, check=True, cwd=ROOT)
        stamp.write_text(wanted)


def main() -> int:
    if not PROGRAMS.exists():
        venv.create(PROGRAMS.parent, with_pip=True)
    python = PROGRAMS / "python"
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", ".[test,lint]"]
    set_up(PROGRAMS.parent / "installed", (ROOT / "pyproject.toml").read_text(), python, *install)
    if micromamba := shutil.which("micromamba"):
        create = ["create", "--quiet", "--yes", "--prefix", str(TOOLS), "--channel", "conda-forge", *TOOL_PACKAGES]
        set_up(TOOLS / "installed", " ".join(TOOL_PACKAGES), micromamba, *create)
    path = os.pathsep.join([str(PROGRAMS), str(TOOLS / "bin"), os.environ.get("PATH", "")])
    return subprocess.run([python, "-m", "pytest", *sys.argv[1:]], cwd=ROOT, env=os.environ | {"PATH": path}).returncode


if __name__ == "__main__":
    sys.exit(main())
