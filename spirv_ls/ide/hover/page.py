"""A hover's text, as Markdown or plain. Text from a module goes through `code` or `block`, which escape it."""

import re
from collections.abc import Iterable

from spirv_ls.ide.display import shortened

_BACKTICKS = re.compile("`+")
_WIDEST = 160


class Page:
    def __init__(self, is_markdown: bool) -> None:
        self._is_markdown = is_markdown
        self._parts: list[str] = []

    def __str__(self) -> str:
        return "\n\n".join(self._parts)

    def code(self, text: str) -> str:
        text = shortened(text, _WIDEST)
        if not self._is_markdown:
            return text
        fence, gap = _fence(text, 1), " " if "`" in text or not text else ""
        return f"{fence}{gap}{text}{gap}{fence}"

    def link(self, title: str, address: str) -> str:
        """The title is Markdown, and the address is percent-encoded."""
        return f"[{title}]({address})" if self._is_markdown else f"{title} <{address}>"

    def paragraph(self, *phrases: str) -> None:
        if text := " · ".join(filter(None, phrases)):
            self._parts.append(text)

    def summary(self, markdown: str) -> None:
        self.paragraph(markdown if self._is_markdown else markdown.replace("`", ""))

    def items(self, lines: Iterable[str]) -> None:
        self.paragraph("\n".join(f"- {line}" for line in lines if line))

    def block(self, lines: Iterable[str], language: str = "text") -> None:
        text = "\n".join(shortened(line, _WIDEST) for line in lines)
        fence = _fence(text, 3)
        self._parts.append(f"{fence}{language}\n{text}\n{fence}" if self._is_markdown else text)

    def listed(self, names: list[str], most: int = 8) -> str:
        rest = f" and {len(names) - most} more" if len(names) > most else ""
        return ", ".join(map(self.code, names[:most])) + rest


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])
