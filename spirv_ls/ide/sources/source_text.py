"""A shader's source under the line numbers that its compiler gave it, which `#line` changes and may repeat."""

import re
from collections import defaultdict

from spirv_ls.syntax.scanner import split_lines

_DIRECTIVE = re.compile(r'\s*#\s*line\s+([0-9]{1,9})\b(?:\s+"([^"]*)")?')
_NOT_CODE = re.compile(r"\s*(?:$|//|#|/\*|\*[ /])")
_LONGEST_HEADING = 300


class SourceText:
    def __init__(self, text: str, file: str, starts_in_file: bool = True) -> None:
        """Without `starts_in_file`, the text is another file's, into which a preprocessor has put this one."""
        self.lines = split_lines(text)
        self._numbers: dict[int, int] = {}  # by row
        self._rows: defaultdict[int, list[int]] = defaultdict(list)  # by number
        self._bodies: dict[str, set[int]] = {}
        number, is_own = 1, starts_in_file
        for row, line in enumerate(self.lines):
            if "#" in line and (directive := _DIRECTIVE.match(line)):
                number = int(directive[1])
                is_own = is_own if directive[2] is None else base_name(directive[2]) == base_name(file)
                continue
            if is_own:
                self._numbers[row] = number
                self._rows[number].append(row)
            number += 1

    def row(self, number: int, name: str = "") -> int | None:
        """Where several lines have the number, `name` tells which: that of the function, or of what the line declares.

        None if there is no such line, or if it is still ambiguous.
        """
        rows = self._rows.get(number, [])
        code = [row for row in rows if not _NOT_CODE.match(self.lines[row])] if len(rows) > 1 else []
        if len(code) > 1 and name:
            word = re.compile(rf"\b{re.escape(name)}\b")
            in_body = [row for row in code if row in self._body(name)]
            code = in_body or [row for row in code if word.search(self.lines[row])] or code
        if len({self.lines[row].strip() for row in code}) > 1:
            return None
        return max(code or rows, default=None)

    def line(self, row: int | None) -> str | None:
        return None if row is None else self.lines[row].rstrip()

    def around(self, row: int, reach: int) -> list[tuple[int, str]]:
        """The numbers and the text of the lines near a row, up to the nearest `#line` on each side."""
        number = self._numbers[row]
        near = [step for step in range(-reach, reach + 1) if self._numbers.get(row + step) == number + step]
        return [(number + step, self.lines[row + step].rstrip()) for step in near]

    def _body(self, function: str) -> set[int]:
        """The rows of the functions of that name, from the heading to the closing brace."""
        if function not in self._bodies:
            heading = re.compile(
                rf"\s*(?!return\b|else\b)[\w<>:,\[\] ]*[\w>\]]\s+{re.escape(function)}\s*\([^;{{]*(?:{{|$)"
            )
            rows, depth, is_inside = set(), 0, False
            for row, line in enumerate(self.lines):
                is_inside = is_inside or (function in line and heading.match(line[:_LONGEST_HEADING]) is not None)
                if is_inside:
                    rows.add(row)
                    code = line.partition("//")[0]
                    depth += code.count("{") - code.count("}")
                    is_inside = depth > 0 or not ("}" in code or ";" in code)
            self._bodies[function] = rows
        return self._bodies[function]


def base_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]
