"""What users install works from outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.tools import EXAMPLES, ROOT, program


def run(*command, variables=(), **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | dict(variables)
    done = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files of the checkout as they are now, committed."""
    copy, git = tmp_path_factory.mktemp("repository"), program("git")
    for name in run(git, "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run(git, "init", cwd=copy)
    run(git, "add", ".", cwd=copy)
    run(git, "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "test", cwd=copy)
    return copy


@pytest.mark.parametrize("way", ["wheel", "git, without a compiler"])
def test_installed_package(way, repository, tmp_path):
    pip, wanted = [sys.executable, "-m", "pip"], f"git+{repository.as_uri()}"
    if way == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        (wanted,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    run(*pip, "install", "--no-deps", "--target", site, wanted, variables={"CC": str(tmp_path / "none")})
    is_compiled = any(path.suffix != ".py" for path in site.glob("spirv_ls/syntax/parser.*"))
    assert is_compiled == (way == "wheel" and shutil.which("cc") is not None and not os.environ.get("SPIRV_LS_PURE"))

    def names(folder):
        return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}

    assert names(repository / "spirv_ls") <= names(site / "spirv_ls")
    assert names(repository / "grammar") <= names(site / "spirv_ls" / "grammar")
    # `-m` looks in the working folder first, so this runs the installed copy.
    shutil.copy(EXAMPLES / "double.spvasm", site)
    assert run(sys.executable, "-c", "import spirv_ls; print(spirv_ls.__file__)", cwd=site).startswith(str(site))
    run(sys.executable, "-m", "spirv_ls", "check", "double.spvasm", cwd=site)
    run(sys.executable, "-m", "spirv_ls", "as", "double.spvasm", cwd=site)
    assert (site / "double.spv").read_bytes()[:4] == b"\x03\x02\x23\x07"


BUILDS_A_BAD_LIBRARY = """
from pathlib import Path
from setuptools import Extension

def mypycify(*_, **__):
    Path("empty.c").write_text("int nothing;")
    return [Extension("spirv_ls.syntax.parser", ["empty.c"])]
"""


@pytest.mark.parametrize(
    "mypyc",
    ["raise ImportError", "def mypycify(*_, **__): raise SystemExit(1)", "mypycify = None", BUILDS_A_BAD_LIBRARY],
    ids=["is missing", "refuses a source", "crashes", "builds what does not load"],
)
def test_wheel_is_plain_if_mypyc_fails(mypyc, repository, tmp_path):
    checkout = shutil.copytree(repository, tmp_path / "checkout", ignore=shutil.ignore_patterns("build", ".git"))
    (tmp_path / "mypyc").mkdir()
    (tmp_path / "mypyc" / "__init__.py").touch()
    (tmp_path / "mypyc" / "build.py").write_text(mypyc)
    build = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path]
    run(*build, checkout, variables={"PYTHONPATH": str(tmp_path), "SPIRV_LS_PURE": ""})
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        parsers = [name for name in archive.namelist() if name.startswith("spirv_ls/syntax/parser.")]
    assert parsers == ["spirv_ls/syntax/parser.py"]
