"""Programs and inputs from outside the project."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
SPIRV_LS = [sys.executable, "-m", "spirv_ls"]


def cache_variables(folder):
    """The environment that moves the user's cache folder: on Linux and macOS, and on Windows."""
    return dict.fromkeys(["XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], str(folder))


def _can_link():
    with tempfile.TemporaryDirectory() as folder, suppress(OSError):
        Path(folder, "link").symlink_to("nowhere")
        return Path(folder, "link").is_symlink()  # Wine reports success, and makes nothing
    return False


needs_links = pytest.mark.skipif(not _can_link(), reason="symbolic links cannot be made here")


def with_links(*cases):
    return [pytest.param(case, marks=needs_links) for case in cases]


def posix_only(reason):
    return pytest.mark.skipif(os.name != "posix", reason=reason)


def windows_only(reason):
    return pytest.mark.skipif(os.name != "nt", reason=reason)


def program(name):
    """The path of a program. Without it a test is skipped, but in CI fails, unless that leaves it to the Linux run."""
    found = shutil.which(name)
    if found is None:
        is_expected = os.environ.get("CI") and not (os.name == "nt" and name.startswith("spirv-"))
        (pytest.fail if is_expected else pytest.skip)(f"{name} is not installed")
    return found


def corpus():
    """The folder of extra inputs that SPIRV_LS_CORPUS names. Without it a test is skipped, but in CI fails."""
    folder = os.environ.get("SPIRV_LS_CORPUS")
    if not folder:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("SPIRV_LS_CORPUS is not set")
    return Path(folder)


def reference_binary(text, *flags):
    """What spirv-as makes of a text, with the generator word cleared, or None if it refuses."""
    source = text.encode("utf-8", "surrogateescape")
    done = subprocess.run([program("spirv-as"), "-", "-o", "-", *flags], input=source, capture_output=True)
    return done.stdout[:8] + bytes(4) + done.stdout[12:] if done.returncode == 0 else None


def reference_complaint(binary, *flags):
    """What spirv-val says is wrong with a binary; empty if it is valid."""
    done = subprocess.run([program("spirv-val"), "-", *flags], input=binary, capture_output=True)
    return done.stderr.decode(errors="replace") or "invalid" if done.returncode else ""
