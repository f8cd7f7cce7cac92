"""The nesting of a module's text: sections, functions, constructs and blocks, as folds and as selections."""

from __future__ import annotations

from bisect import bisect_right
from functools import cache
from typing import Final, NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.engine.skeleton import BOUNDS, EXITS
from spirv_ls.ide.reading import places
from spirv_ls.ide.reading.places import stretch
from spirv_ls.ide.reading.source_map import is_debug
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.opcodes import EXTENDED_OPCODES, LINES, MERGES
from spirv_ls.spec.sections import ALSO_GLOBAL, UNPLACED, Section, section_of
from spirv_ls.steps import Steps
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import index_of
from spirv_ls.syntax.statement import Statement, opcode_name, position_of

# By the first of the specification's sections that each holds.
_TITLES: Final = {
    Section.CAPABILITIES: "Capabilities and imports",
    Section.ENTRY_POINTS: "Entry points",
    Section.SOURCES: "Debug names and sources",
    Section.ANNOTATIONS: "Annotations",
    Section.DECLARATIONS: "Types, constants and globals",
}
_MAYBE_DEBUG: Final = frozenset({*LINES, *EXTENDED_OPCODES})
_BATCH: Final = 500


class Run(NamedTuple):
    title: str
    statements: list[Statement]


class Fold(NamedTuple):
    first_line: int
    last_line: int
    kind: str  # "section", "function", "construct", "string" or "debug"


def sections(module: Module) -> Steps[list[Run]]:
    """What comes before the first function. A broken or stray statement goes with those above it."""
    runs: list[Run] = []
    source, bounds = module.source, module.index.function_bounds
    for statement in source.statements[: index_of(source, bounds[0]) if bounds else None]:
        title = _section_title(statement.op)
        if title and (not runs or title != runs[-1].title):
            runs.append(Run(title, []))
        if runs:
            runs[-1].statements.append(statement)
        yield
    return runs


@cache
def _section_title(op: Opcode | None) -> str:
    if op is None or op.name in UNPLACED:
        return ""
    section = Section.DECLARATIONS if op.name in ALSO_GLOBAL else section_of(op)
    return "" if section > Section.DECLARATIONS else _TITLES[max(first for first in _TITLES if first <= section)]


def functions(module: Module) -> list[Statement]:
    return [bound for bound in module.index.function_bounds if bound.result is not None]


def construct_of(module: Module, merge: Statement) -> tuple[Statement, Statement] | None:
    """Its first statement, and the label of its merge block, if that comes later in the same function."""
    label = module.facts.definition(merge.words[1]) if opcode_name(merge) in MERGES and merge.words[1:] else None
    if label is None or opcode_name(label) != "OpLabel" or label.position < merge.position:
        return None
    bound = module.index.skeleton.after(BOUNDS, merge.position)
    if bound is not None and bound.position < label.position:
        return None
    # A loop's header runs on each turn, but the start of a selection's header is only what comes before it.
    return (places.block_around(module, merge) if opcode_name(merge) == "OpLoopMerge" else None) or merge, label


def folds(module: Module) -> Steps[list[Fold]]:
    """In the order of the text. They nest, and no two start on one line."""
    source, found = module.source, []

    def add(first: Statement, last: Statement, kind: str) -> None:
        span = stretch(source, first, last)
        found.append(Fold(span.line, span.end_line, kind))

    for run in (yield from sections(module)):
        add(run.statements[0], run.statements[-1], "section")
    debug: list[Statement] = []
    for statement in source.statements:
        op = statement.op.name if statement.op is not None else ""
        if op in _MAYBE_DEBUG and is_debug(module, statement):
            debug.append(statement)
            yield
            continue
        if debug:
            add(debug[0], debug[-1], "debug")
            debug = []
        if op in MERGES and (construct := construct_of(module, statement)):
            add(construct[0], places.last_before(source, construct[1]), "construct")
        elif statement.words[-1][0] == '"' and ("\n" in statement.words[-1] or "\r" in statement.words[-1]):
            add(statement, statement, "string")
        yield
    if debug:
        add(debug[0], debug[-1], "debug")
    for function in functions(module):
        add(function, places.function_end(module, function), "function")
        yield
    return (yield from _nested(found))


def _nested(found: list[Fold]) -> Steps[list[Fold]]:
    kept: list[Fold] = []
    enclosing: list[Fold] = []
    for fold in sorted(found):
        while enclosing and enclosing[-1].last_line < fold.first_line:
            enclosing.pop()
        if enclosing and enclosing[-1].first_line == fold.first_line:
            del enclosing[-1], kept[-1]  # for the longer one
        if enclosing and enclosing[-1].last_line < fold.last_line:
            fold = fold._replace(last_line=enclosing[-1].last_line)
        if fold.first_line < fold.last_line:
            kept.append(fold)
            enclosing.append(fold)
        yield
    return kept


def selections(module: Module, line: int, column: int) -> Steps[list[Span]]:
    """Ever larger stretches around a place, each holding the one before."""
    source = module.source
    statement = source.statement_at(line, column)
    spans = [Span(line, column, line, column)]
    if statement is None:
        return spans
    if (word := places.word_at(source, line, column)) is not None:
        spans += [word.span] if '"' in statement.words[word.place] else [places.mask_bit_at(word, column)[1], word.span]
    words = source.spans(statement)
    spans += [Span(*words[first][:2], *words[-1][2:]) for first in (statement.opcode_index, 0) if first < len(words)]
    around: list[tuple[Statement, Statement]] = []
    if (label := places.block_around(module, statement)) is not None:
        around.append((label, places.block_end(module, label)))
    if (function := places.function_around(module, statement)) is not None:
        around += yield from _constructs_around(module, function, statement)
        around.append((function, places.function_end(module, function)))
    else:
        around += [(run.statements[0], run.statements[-1]) for run in (yield from sections(module))]
    spans += [stretch(source, *ends) for ends in (*around, (source.statements[0], source.statements[-1]))]
    growing = spans[:1]
    for span in spans:
        if span != growing[-1] and span[:2] <= growing[-1][:2] and growing[-1][2:] <= span[2:]:
            growing.append(span)
    return growing[1:] or growing


def _constructs_around(module: Module, function: Statement, at: Statement) -> Steps[list[tuple[Statement, Statement]]]:
    """The first and the last statement of each, with its whole header block, innermost first."""
    found, definitions = [], module.index.definitions
    label = places.block_around(module, at)
    end = at.position if label is None else places.block_end(module, label).position
    exits = module.index.skeleton.within(EXITS, function)
    for start in range(0, bisect_right(exits, end, key=position_of), _BATCH):
        for merge in [each for each in exits[start : start + _BATCH] if each.words[0] in MERGES and each.words[1:]]:
            labels = definitions.get(merge.words[1])
            if labels and labels[0].position > end >= merge.position and (construct := construct_of(module, merge)):
                header = places.block_around(module, merge) or merge
                found.append((header, places.last_before(module.source, construct[1])))
        yield
    return found[::-1]
