#!/usr/bin/env python3
"""Run tests on Windows' Python, under Wine. Arguments go to pytest; with none, those that deal with the system run.

It needs `wine` and `micromamba`. The first run puts Python, Node and the packages in the user's cache folder.
The tests that need the reference tools, or symbolic links, are skipped.
`--python ARGUMENTS` runs that Python itself, as in `--python -m spirv_ls check examples`.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = "3.11"  # later ones copy files with a call that Wine 8 lacks
PROGRAMS = [f"python={VERSION}", "nodejs=20"]
EDITOR_DRIVERS = ("playwright", "pynvim")
USUAL_TESTS = [
    *("tests/cli", "tests/files", "tests/server", "tests/test_extension_program.py"),
    # These take minutes there, and spend them on what is the same on every system.
    "--deselect=tests/server/test_resilience.py::test_typing_a_module_key_by_key_with_every_request_at_every_step",
    "--deselect=tests/server/test_resilience.py::test_fuzzed_requests",
    *("--quiet", "--numprocesses=auto", "--dist=loadfile"),
]


def on_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = [*project["dependencies"], *project["optional-dependencies"]["test"]]
    # pip judges conditions by this system, and so misses that pytest needs colorama there.
    return ["colorama", *(each for each in listed if not each.startswith(EDITOR_DRIVERS))]


def cache_folder() -> Path:
    """Named after what it holds, so that checkouts can share it."""
    digest = hashlib.sha256(repr([PROGRAMS, requirements()]).encode()).hexdigest()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "spirv-ls-ci", f"windows-{digest[:8]}")


def install(cache: Path) -> None:
    programs = cache / "programs"
    create = ["micromamba", "create", "--quiet", "--yes", "--platform=win-64", "--channel=conda-forge"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-warn-conflicts"]
    wheels = ["--platform=win_amd64", f"--python-version={VERSION}", "--only-binary=:all:", "--no-compile"]
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (cache / "ready").exists():
            shutil.rmtree(programs, ignore_errors=True)
            for command in (
                [*create, f"--prefix={programs}", *PROGRAMS],
                [*pip, *wheels, f"--target={programs / 'Lib' / 'site-packages'}", *requirements()],
                ["wine", "winecfg", "-v", "win10"],
            ):
                subprocess.run(command, check=True, stdout=sys.stderr)
            (cache / "ready").touch()


def run_piped(command: list[str]) -> int:
    """Python under Wine does not start with a file for a standard stream."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        process.stdin.close()
        while chunk := process.stdout.read(4096):
            os.write(sys.stdout.fileno(), chunk)
    return process.returncode


def main() -> int:
    if missing := [name for name in ("wine", "micromamba") if not shutil.which(name)]:
        sys.exit(f"Install {' and '.join(missing)} first.")
    cache = cache_folder()
    os.environ.update(WINEPREFIX=str(cache / "wine"), WINEDEBUG="-all", WINEDLLOVERRIDES="mscoree,mshtml=")
    install(cache)
    os.environ.update(PYTHONPATH=on_windows(ROOT), WINEPATH=on_windows(cache / "programs"))
    # Compiling each module anew would take most of every process's time.
    os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=on_windows(cache / "bytecode"))
    if corpus := os.environ.get("SPIRV_LS_CORPUS"):
        os.environ["SPIRV_LS_CORPUS"] = on_windows(Path(corpus).resolve())
    arguments = sys.argv[1:] or USUAL_TESTS
    arguments = arguments[1:] if arguments[0] == "--python" else ["-m", "pytest", *arguments]
    return run_piped(["wine", str(cache / "programs" / "python.exe"), *arguments])


if __name__ == "__main__":
    sys.exit(main())
