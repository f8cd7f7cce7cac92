"""Folding and selection ranges, from a module's sections, functions, constructs and blocks."""

from functools import cache
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.places import mask_bit_at, stretch, word_at
from spirv_ls.model.functions import (
    Block,
    block_around,
    function_around,
    functions,
    globals_end,
    merge_block_of,
    statement_above,
)
from spirv_ls.model.imports import is_debug
from spirv_ls.spec.model import Opcode
from spirv_ls.spec.opcodes import EXTENDED_OPCODES, LINES, MERGES
from spirv_ls.spec.sections import ALSO_GLOBAL, UNPLACED, Section, section_of
from spirv_ls.steps import Steps
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement, opcode_name

# By the first of the specification's sections that each holds.
_TITLES = {
    Section.CAPABILITIES: "Capabilities and imports",
    Section.ENTRY_POINTS: "Entry points",
    Section.SOURCES: "Debug names and sources",
    Section.ANNOTATIONS: "Annotations",
    Section.DECLARATIONS: "Types, constants and globals",
}
_MAYBE_DEBUG = frozenset({*LINES, *EXTENDED_OPCODES})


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
    for statement in module.source.statements[: globals_end(module)]:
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


def end_of_construct(start: Statement, merge_block: Block | None) -> Statement | None:
    """The merge block's label, if that comes later. Only then is the construct a stretch of the text."""
    return merge_block.label if merge_block and merge_block.label.position > start.position else None


def folds(module: Module) -> Steps[list[Fold]]:
    """In the order of the text. They nest, and no two start on one line."""
    source, found = module.source, []

    def add(span: Span, kind: str) -> None:
        found.append(Fold(span.line, span.end_line, kind))

    for run in (yield from sections(module)):
        add(stretch(source, run.statements[0], run.statements[-1]), "section")
    debug: list[Statement] = []
    for statement in source.statements:
        op = opcode_name(statement)
        if op in _MAYBE_DEBUG and is_debug(module.facts, statement):
            debug.append(statement)
            yield
            continue
        if debug:
            add(stretch(source, debug[0], debug[-1]), "debug")
            debug = []
        if op in MERGES and (end := end_of_construct(statement, merge_block_of(module, statement))):
            # A loop's whole header runs on each iteration, but a selection starts only at its merge instruction.
            header = block_around(module, statement) if op == "OpLoopMerge" else None
            add(stretch(source, header.label if header else statement, statement_above(module, end)), "construct")
        elif statement.words[-1][0] == '"' and ("\n" in statement.words[-1] or "\r" in statement.words[-1]):
            add(stretch(source, statement, statement), "string")
        yield
    if debug:
        add(stretch(source, debug[0], debug[-1]), "debug")
    for function in functions(module):
        add(stretch(source, function.start, function.last), "function")
        yield
    return (yield from _nested(found))


def _nested(found: list[Fold]) -> Steps[list[Fold]]:
    kept: list[Fold] = []
    enclosing: list[Fold] = []
    for fold in sorted(found):
        while enclosing and enclosing[-1].last_line < fold.first_line:
            enclosing.pop()
        if enclosing and enclosing[-1].first_line == fold.first_line:
            del enclosing[-1], kept[-1]  # the longer fold replaces it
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
    if (word := word_at(source, line, column)) is not None:
        spans += [word.span] if '"' in statement.words[word.place] else [mask_bit_at(word, column)[1], word.span]
    words = source.spans(statement)
    spans += [Span(*words[first][:2], *words[-1][2:]) for first in (statement.opcode_index, 0) if first < len(words)]
    if (block := block_around(module, statement)) is not None:
        spans.append(stretch(source, block.label, block.last))
        for construct in block.constructs():
            if end := end_of_construct(construct.header.label, construct.merge_block):
                spans.append(stretch(source, construct.header.label, statement_above(module, end)))
            yield
    if (function := function_around(module, statement)) is not None:
        spans.append(stretch(source, function.start, function.last))
    else:
        spans += [stretch(source, run.statements[0], run.statements[-1]) for run in (yield from sections(module))]
    spans.append(stretch(source, source.statements[0], source.statements[-1]))
    growing = spans[:1]
    for span in spans:
        if span != growing[-1] and span[:2] <= growing[-1][:2] and growing[-1][2:] <= span[2:]:
            growing.append(span)
    return growing[1:] or growing
