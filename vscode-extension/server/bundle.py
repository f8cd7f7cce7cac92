"""Gathers the server and its dependencies into `dist/server`, as plain Python that runs on any system."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUNDLE = HERE.parent / "dist" / "server"
NOT_PORTABLE = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd", "*.pyi")


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    shutil.rmtree(BUNDLE, ignore_errors=True)
    oldest = project["requires-python"].removeprefix(">=")
    pure = ["--only-binary=:all:", "--platform=any", "--implementation=py", "--abi=none", f"--python-version={oldest}"]
    quiet = ["--quiet", "--disable-pip-version-check", "--no-warn-conflicts", "--no-compile"]
    # Each package's licence comes with it, in its `.dist-info` folder.
    install = [sys.executable, "-m", "pip", "install", *quiet, *pure, "--target", str(BUNDLE)]
    subprocess.run([*install, *project["dependencies"]], check=True)
    shutil.rmtree(BUNDLE / "bin", ignore_errors=True)  # scripts that name this machine's Python
    shutil.copytree(ROOT / "spirv_ls", BUNDLE / "spirv_ls", ignore=NOT_PORTABLE)
    shutil.copytree(ROOT / "grammar", BUNDLE / "spirv_ls" / "grammar", ignore=NOT_PORTABLE)
    shutil.copy(HERE / "launcher.py", BUNDLE / "__main__.py")


if __name__ == "__main__":
    main()
