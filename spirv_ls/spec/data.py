"""Where the bundled grammars are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent

# A wheel holds `grammar/` inside the package; a checkout holds it beside the package.
GRAMMAR_FOLDER = _PACKAGE / "grammar" if (_PACKAGE / "grammar").is_dir() else _PACKAGE.parent / "grammar"
