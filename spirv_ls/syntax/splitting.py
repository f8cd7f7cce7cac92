"""Finds where each module starts, in a text that holds several.

A further module starts at a `; SPIR-V` line between one OpMemoryModel and the next. As one module such a text would be
invalid, so no valid module is ever split.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Statement, position_of

_LONGEST_PREAMBLE = 2000  # lines, from the comment to the memory model


def split(source: Source) -> list[tuple[int, Source]]:
    """Each module's first line, and its own text."""
    models = [s for s in source.statements if s.op is not None and s.op.name == "OpMemoryModel"]
    starts = [0, *further_starts(source, models)]
    if len(starts) == 1:
        return [(0, source)]
    bounds = pairwise([*starts, len(source.lines)])
    return [(start, Source("".join(source.lines[start:end]), source.grammar)) for start, end in bounds]


def further_starts(source: Source, memory_models: Iterable[Statement]) -> list[int]:
    pairs = pairwise(sorted(memory_models, key=position_of))
    found = [start_above(source, model, source.line_of(previous) + 1) for previous, model in pairs]
    return [line for line in found if line is not None]


def start_above(source: Source, memory_model: Statement, lowest: int) -> int | None:
    """The nearest `; SPIR-V` line above a memory model."""
    end = source.line_of(memory_model)
    for line in range(end - 1, max(lowest, end - _LONGEST_PREAMBLE) - 1, -1):
        if source.lines[line].strip(" \t\r\n\ufeff") == "; SPIR-V":
            above = source.statement_at(line, 0)
            if above is None or not any(word.line < line <= word.end_line for word in source.spans(above)):
                return line
    return None
