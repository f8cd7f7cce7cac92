"""Settings from `spirv-ls.toml`, and where a source's binary goes."""

import errno
import os
import re
from pathlib import Path
from typing import NamedTuple

from spirv_ls.files.sources import decode, read_bytes, real, reason, without_suffix
from spirv_ls.settings import Layer, checked
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.scanner import Span

PROJECT_FILE = "spirv-ls.toml"


class Project(NamedTuple):
    """Settings, and the folder that their paths start from."""

    root: Path
    values: Layer = {}
    problems: tuple[Diagnostic, ...] = ()  # in its `spirv-ls.toml`

    @property
    def file(self) -> Path:
        return self.root / PROJECT_FILE

    def out_folder(self, source: Path) -> Path | None:
        """Where `out-dir`, if set, puts a source's binary. Subfolders are mirrored, so that names cannot clash."""
        if not self.values.get("out-dir"):
            return None
        out_dir = str(self.values["out-dir"])
        if "\0" in out_dir:
            raise OSError(errno.EINVAL, "`out-dir` is not a folder's name")
        folder = absolute(source).parent
        below = folder.relative_to(self.root) if folder.is_relative_to(self.root) else Path()
        return self.root / os.path.expanduser(out_dir) / below  # noqa: PTH111  (this one never raises)


def absolute(path: Path) -> Path:
    """Without `..`, and without following links."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def is_inside(path: Path, root: Path) -> bool:
    """Both as written and with links followed, in that order: resolving a network path contacts its host."""
    if not absolute(path).is_relative_to(absolute(root)):
        return False
    return real(path).is_relative_to(real(root))


def nearest_project(folder: Path) -> Project:
    folder = absolute(folder)
    for candidate in (folder, *folder.parents):
        if os.path.isfile(candidate / PROJECT_FILE):  # noqa: PTH113  (this one never raises)
            return _load(candidate)
    return Project(folder)


def _load(root: Path) -> Project:
    import tomllib  # most runs have no such file

    text = ""
    try:
        text = decode(read_bytes(root / PROJECT_FILE))
        values, problems = checked(tomllib.loads(text))
    except OSError as error:
        return Project(root, {}, (_problem(text, 0, f"the file cannot be read: {reason(error)}"),))
    except (ValueError, RecursionError) as error:
        # Before Python 3.14, the error has its place only in its words.
        message, _, place = str(error).partition(" (at ")
        line = int(found[1]) - 1 if (found := re.match(r"line ([0-9]+)", place)) else text.rstrip().count("\n")
        return Project(root, {}, (_problem(text, line, f"this is not TOML: {message[:1].lower()}{message[1:]}"),))
    return Project(root, values, tuple([_problem(text, _line_of(key, text), why) for key, why in problems.items()]))


def _line_of(key: str, text: str) -> int:
    found = re.search(rf"""^[ \t\["']*{re.escape(key)}[ \t"']*[=.\]]""", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) if found else 0


def _problem(text: str, line: int, message: str) -> Diagnostic:
    content = text.split("\n")[line].rstrip()
    return Diagnostic(Span(line, len(content) - len(content.lstrip()), line, len(content)), "invalid-setting", message)


def binary_name(source: Path) -> str:
    return without_suffix(source.name, ".spvasm") + ".spv"


def binary_path(source: Path, project: Project, editor: Project | None = None) -> Path:
    """Where a source is assembled to when no path is given. Raises OSError if the project may not write there."""
    if folder := project.out_folder(source):
        output = folder / binary_name(source)
        # A project may come from anyone, so neither its settings nor its links may lead out of it.
        if not is_inside(output, project.root):
            raise PermissionError(f"`out-dir` in {project.file} leads out of that folder")
        return output
    return ((editor and editor.out_folder(source)) or source.parent) / binary_name(source)


def numbered(output: Path, count: int) -> list[Path]:
    """Where the modules of one source go: `x.spv`, or `x.1.spv`, `x.2.spv` and so on."""
    return [output] if count == 1 else [with_number(output, number + 1) for number in range(count)]


def with_number(output: Path, number: int) -> Path:
    return output.with_name(f"{output.stem}.{number}{output.suffix}")
