"""The explanation of each diagnostic code, from the Markdown files beside the rules."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

_SECTION = (
    r"(?ms)^## (?P<code>\S+)\n+(?P<text>.*?)\n+"
    r"(?:```spvasm wrong\n(?P<wrong>.*?)```\n+```spvasm right\n(?P<right>.*?)```|(?=^## |\Z))"
)


class Explanation(NamedTuple):
    area: str
    code: str
    text: str
    wrong: str  # both are empty if no short text can show the problem
    right: str


@cache
def explanations() -> list[Explanation]:
    return [
        Explanation(path.parent.name, *section.groups(""))
        for path in sorted(Path(__file__).parent.glob("rules/*/*.md"))
        for section in re.finditer(_SECTION, path.read_text(encoding="utf-8"))
    ]


@cache
def by_code() -> dict[str, Explanation]:
    return {explanation.code: explanation for explanation in explanations()}
