#!/usr/bin/env python3
"""Run tests on Windows' Python, under Wine. Arguments go to pytest; with none, those that deal with the system run.

It needs `wine` and `micromamba`. The first run puts Python and the packages in the user's cache folder.
`--python ARGUMENTS` runs that Python itself, as in `--python -m spirv_ls check examples`.
"""

import fcntl
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spirv-ls-ci" / "windows"
PYTHON, PACKAGES, DRIVE = CACHE / "python", CACHE / "packages", CACHE / "wine"
VERSION = "3.11"  # later ones copy files with a call that Wine 8 lacks
USUAL_TESTS = ["tests/cli", "tests/files", "tests/server"]
EDITOR_DRIVERS = ("playwright", "pynvim")


def on_windows(path: Path | str) -> str:
    return "Z:" + str(path).replace("/", "\\")


def requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = [*project["dependencies"], *project["optional-dependencies"]["test"]]
    # pip would judge a condition by this system. For the same reason it misses that pytest needs colorama.
    return sorted({each.partition(";")[0] for each in listed if not each.startswith(EDITOR_DRIVERS)} | {"colorama"})


def set_up(folder: Path, *command: str | Path) -> None:
    """Make the folder afresh, unless the same command made it."""
    stamp, wanted = folder / "installed", repr(command)
    if not stamp.exists() or stamp.read_text() != wanted:
        shutil.rmtree(folder, ignore_errors=True)
        subprocess.run(command, check=True, stdout=sys.stderr)
        stamp.write_text(wanted)


def install() -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # checkouts share the cache
        create = ["create", "--quiet", "--yes", "--platform", "win-64", "--channel", "conda-forge", "--prefix", PYTHON]
        set_up(PYTHON, "micromamba", *create, f"python={VERSION}")
        wheels = ["--platform=win_amd64", f"--python-version={VERSION}", "--only-binary=:all:", "--target", PACKAGES]
        quiet = ["--quiet", "--disable-pip-version-check", "--no-warn-conflicts"]
        set_up(PACKAGES, "python3", "-m", "pip", "install", *quiet, *wheels, *requirements())
        (PYTHON / "Lib" / "site-packages" / "packages.pth").write_text(on_windows(PACKAGES))
        set_up(DRIVE, "wine", "wineboot", "--init")


def run_piped(command: list[str], environment: dict[str, str]) -> int:
    """Python under Wine does not start with a file for a standard stream."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=environment, bufsize=0, **pipes) as process:
        process.stdin.close()
        while chunk := process.stdout.read(4096):
            os.write(sys.stdout.fileno(), chunk)
    return process.returncode


def main() -> int:
    if missing := [name for name in ("wine", "micromamba") if not shutil.which(name)]:
        sys.exit(f"Install {' and '.join(missing)} first.")
    os.environ.update(WINEPREFIX=str(DRIVE), WINEDEBUG="-all", WINEDLLOVERRIDES="mscoree,mshtml=")
    install()
    arguments = sys.argv[1:]
    arguments = arguments[1:] if arguments[:1] == ["--python"] else ["-m", "pytest", *(arguments or USUAL_TESTS)]
    environment = os.environ | {"PYTHONPATH": on_windows(ROOT)}
    environment.pop("CI", None)  # the reference tools are not installed there, so the tests that need them are skipped
    if corpus := environment.get("SPIRV_LS_CORPUS"):
        environment["SPIRV_LS_CORPUS"] = on_windows(Path(corpus).resolve())
    return run_piped(["wine", str(PYTHON / "python.exe"), *arguments], environment)


if __name__ == "__main__":
    sys.exit(main())
