"""Misspelt names, and slips of punctuation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.model import Fix, Trust, certain_if, replace_word
from spirv_ls.ide.insertion import Edit
from spirv_ls.ide.slots import VALUES, Sort, sort_of, wanted_in
from spirv_ls.spec.grammar import SET_FILES
from spirv_ls.syntax.heads import intended_opcode
from spirv_ls.syntax.literals import parse_string
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Finding
from spirv_ls.syntax.wording import quote, suggest

_GLUED_EQUALS: Final = re.compile(r"(%\w+)[ \t]*=[ \t]*(?=Op)", re.ASCII)
_VALUE: Final = re.compile(r"_n?[0-9][0-9_]*$")


def name(module: Module, finding: Finding) -> Iterator[Fix]:
    """An opcode, an enumerant, an extended instruction or a set."""
    written = finding.statement.words[finding.word]
    if finding.code == "unknown-opcode":
        meant = intended_opcode(written, module.source.grammar)
    elif finding.code == "unknown-import":
        meant = suggest(parse_string(written), SET_FILES)
        meant = f'"{meant}"' if meant and not meant.endswith(".") else None
    else:
        meant = finding.remedy.word if finding.remedy else None
    if meant:
        # Any other slip may be a name from a newer grammar, or lie between two instructions that do different things.
        is_same_name = _plain(written) == _plain(meant)
        yield change_to(module, finding, meant, certain_if(is_same_name))


def _plain(word: str) -> str:
    return word.lower().removeprefix("op")


def similar_id(module: Module, finding: Finding) -> Iterator[Fix]:
    """Never certain: the definition may be what is missing."""
    written = finding.statement.words[finding.word]
    meant = module.index.names.suggest(written)
    # `%uint_7` is no slip for `%uint_8`.
    is_other_number = meant in module.index.constants and _VALUE.sub("_", meant or "") == _VALUE.sub("_", written)
    if meant and meant != finding.statement.result and not is_other_number:
        sort, wanted = sort_of(module.index.definitions[meant][0].op), sorts_wanted(module, finding)
        if sort in wanted or (sort in VALUES and wanted & VALUES):
            yield change_to(module, finding, meant)


def sorts_wanted(module: Module, finding: Finding) -> frozenset[Sort]:
    instruction = match(finding.statement, module.facts)
    for operand in instruction.written:
        if operand.index == finding.word:
            return wanted_in(operand.slot, instruction, module.facts, ()).sorts
    # Matching stops at an id on which the reading of literals depends.
    return frozenset({Sort.TYPE}) if finding.statement.result_type else VALUES


def missing_percent(module: Module, finding: Finding) -> Iterator[Fix]:
    written = finding.statement.words[finding.word]
    if "%" + written in (module.index.definitions if finding.word else module.index.mentions):
        # A number may have been meant as a value.
        yield change_to(module, finding, "%" + written, certain_if(written.isidentifier()))


def change_to(module: Module, finding: Finding, word: str, trust: Trust = Trust.CHOICE) -> Fix:
    return Fix(f"Change to {quote(word)}", [replace_word(module.source, finding.statement, finding.word, word)], trust)


def punctuation(module: Module, finding: Finding) -> Iterator[Fix]:
    words, spans = finding.statement.words, module.source.spans(finding.statement)
    span = spans[finding.word]
    if glued := _GLUED_EQUALS.match(module.source.lines[span.line], span.column):
        edit = Edit(span._replace(end_line=span.line, end_column=glued.end()), f"{glued[1]} = ")
        yield Fix("Put spaces around `=`", [edit], Trust.CERTAIN)
    elif words[finding.word] == "," and not finding.statement.has_raw_words:
        commas = [place for word, place in zip(words, spans, strict=True) if word == ","]
        is_spaced = [not module.source.lines[at.line][at.end_column : at.end_column + 1].strip() for at in commas]
        edits = [Edit(at, "" if spaced else " ") for at, spaced in zip(commas, is_spaced, strict=True)]
        yield Fix("Remove the commas", edits, Trust.CERTAIN)
    elif words[finding.word].startswith("//"):
        yield Fix(
            "Start the comment with `;`", [Edit(span._replace(end_line=span.line, end_column=span.column + 2), ";")]
        )
