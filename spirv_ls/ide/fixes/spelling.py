"""Misspelt names, and slips of punctuation."""

import re
from collections.abc import Iterator
from functools import lru_cache

from spirv_ls.analysis.module import Module
from spirv_ls.diagnostics.suggestions import similar_name, sorts_wanted
from spirv_ls.ide.fixes.fix import Fix, Trust, certain_if, replace_word
from spirv_ls.ide.insertion import Edit
from spirv_ls.model.imports import imported_sets
from spirv_ls.spec.grammar import SET_FILES
from spirv_ls.syntax.heads import intended_opcode
from spirv_ls.syntax.literals import parse_string
from spirv_ls.syntax.statement import Finding
from spirv_ls.syntax.wording import quote, suggest

_GLUED_EQUALS = re.compile(r"(%\w+)[ \t]*=[ \t]*(?=Op)", re.ASCII)
_DIGITS = re.compile(r"[-+]?[0-9]+")


def name(module: Module, finding: Finding) -> Iterator[Fix]:
    """An opcode, an enumerant, an extended instruction or a set."""
    written = finding.text
    if finding.code == "unknown-opcode":
        meant = intended_opcode(written, module.source.grammar)
    elif finding.code == "unknown-import":
        meant = suggest(parse_string(written), SET_FILES)
        meant = f'"{meant}"' if meant and not meant.endswith(".") else None
    else:
        meant = finding.remedy.word if finding.remedy else None
    if meant:
        # Only a wrong case or a missing `Op` is certain. Any other difference may be a name from a newer grammar.
        is_same_name = _plain(written) == _plain(meant)
        yield change_to(module, finding, meant, certain_if(is_same_name and not _has_rival(module, finding, meant)))


def _has_rival(module: Module, finding: Finding, meant: str) -> bool:
    """Whether another name is only a letter away: `FMa` may be `FMax` as well as `Fma`."""
    grammar, written = module.source.grammar, finding.text
    if finding.code == "unknown-opcode":
        names = list(grammar.opcodes)
    elif finding.code == "unknown-instruction":
        names = [name for _, found in imported_sets(module.facts) for name in found.instructions]
    else:
        names = [name for kind in grammar.kinds.values() if meant in kind.enumerants for name in kind.enumerants]
    near = _with_a_letter_less(written)
    return any(
        abs(len(name) - len(written)) < 2 and name != meant and not near.isdisjoint(_with_a_letter_less(name))
        for name in names
    )


@lru_cache(maxsize=4096)
def _with_a_letter_less(word: str) -> frozenset[str]:
    """The word itself, and each spelling of it with one letter left out."""
    return frozenset(word[:at] + word[at + 1 :] for at in range(len(word) + 1))


def _plain(word: str) -> str:
    return word.lower().removeprefix("op")


def similar_id(module: Module, finding: Finding) -> Iterator[Fix]:
    """Never certain: the definition may be what is missing, or what is misspelt."""
    written = finding.text
    wanted = sorts_wanted(finding, module.source.grammar, module.index)
    if meant := similar_name(written, wanted, finding.statement.result, module.index):
        yield change_to(module, finding, meant)
        definition, *others = module.index.mentions[meant]
        if not others and definition.words.count(meant) == 1 and definition.result == meant:
            edit = replace_word(module.source, definition, 0, written)
            yield Fix(f"Rename {quote(meant)} to {quote(written)}", [edit])


def missing_percent(module: Module, finding: Finding) -> Iterator[Fix]:
    written = finding.text
    names_a_result = not finding.word and "".join(finding.statement.words[2:3]) in module.source.grammar.opcodes
    if names_a_result or (finding.word and "%" + written in module.index.definitions):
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
        # In `1,5` and `1,000` the comma is part of one number.
        is_in_number = any(
            word == "," and _DIGITS.fullmatch(before) and after[0].isdigit()
            for before, word, after in zip(words, words[1:], words[2:], strict=False)
        )
        yield Fix("Remove the commas", edits, certain_if(not is_in_number))
    elif words[finding.word].startswith("//"):
        slashes = span._replace(end_line=span.line, end_column=span.column + 2)
        yield Fix("Start the comment with `;`", [Edit(slashes, ";")])
