"""The grammar that the `grammar-dir` setting asks for."""

import os
from functools import lru_cache
from pathlib import Path

from spirv_ls.files.project import PROJECT_FILE, Project, is_inside
from spirv_ls.files.sources import read_bytes, reason
from spirv_ls.spec.grammar import Grammar, bundled_grammar
from spirv_ls.spec.overlay import GrammarError, is_grammar_file, overlaid_grammar


def grammar_folder(project: Project, editor: Project | None = None) -> Path | None:
    """The project's folder of grammars, or else the editor's. Raises GrammarError."""
    if named := project.values.get("grammar-dir"):
        folder = project.root / str(named)
        # A project may come from anyone, so neither its settings nor its links may lead out of it.
        if not (is_inside(folder, project.root) and all(is_inside(path, project.root) for path in _files(folder))):
            raise GrammarError(f"`grammar-dir` in {project.root / PROJECT_FILE} leads out of that folder")
        return folder
    if editor is not None and (named := editor.values.get("grammar-dir")):
        return editor.root / os.path.expanduser(str(named))  # noqa: PTH111  (this one never raises)
    return None


def load_grammar(folder: Path | None) -> Grammar:
    """The same object for as long as the files are the same. Raises GrammarError."""
    if folder is None:
        return bundled_grammar()
    try:
        files = [path for path in sorted(folder.iterdir()) if is_grammar_file(path.name) and path.is_file()]
        stamps = tuple([(path, path.stat().st_mtime_ns, path.stat().st_size) for path in files])
        if not stamps:
            raise GrammarError(f"{folder} holds no spirv.core.grammar.json and no extinst.NAME.grammar.json")
        loaded = _load(stamps)
    except OSError as error:
        raise GrammarError(f"cannot read the grammars in {folder}: {reason(error)}") from None
    if isinstance(loaded, str):
        raise GrammarError(loaded)
    return loaded


@lru_cache(maxsize=8)
def _load(stamps: tuple[tuple[Path, int, int], ...]) -> Grammar | str:
    """An error's message is cached too, since the server asks repeatedly."""
    try:
        return overlaid_grammar({path: read_bytes(path) for path, _, _ in stamps})
    except GrammarError as error:
        return str(error)


def _files(folder: Path) -> list[Path]:
    return list(folder.glob("*.grammar.json")) if os.path.isdir(folder) else []  # noqa: PTH112  (never raises)
