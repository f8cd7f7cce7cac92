"""What users install works from outside the checkout."""

import os
import shutil
import subprocess
import sys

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
    is_compiled = any(site.glob("spirv_ls/syntax/parser.*.so"))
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
