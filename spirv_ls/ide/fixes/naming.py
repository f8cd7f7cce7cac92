"""Gives numeric ids the names that spirv-dis would. Ids are numbered by where they appear, so the binary stays."""

from __future__ import annotations

from spirv_ls.analysis.module import Module
from spirv_ls.binary.container import Container
from spirv_ls.binary.decoder import decode
from spirv_ls.binary.encoder import encode_into
from spirv_ls.binary.naming import NAMING, Names
from spirv_ls.ide.insertion import Edit, fresh_name
from spirv_ls.spec.targets import LATEST
from spirv_ls.steps import Steps
from spirv_ls.syntax.header import header_end
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import Statement, opcode_name, position_of

_MOST_DIGITS = 9


def is_numeric(name: str) -> bool:
    return name[0] == "%" and name[1:].isascii() and name[1:].isdigit() and name[1] != "0" and len(name) <= _MOST_DIGITS


def can_name_on(module: Module, line: int) -> bool:
    """Whether a line has a numeric id for which there is a better name."""
    source = module.source
    statement = source.statement_at(line, len(source.lines[line]))
    if statement is None or source.spans(statement)[-1].end_line < line:
        return False
    for name in filter(is_numeric, statement.words[:16]):
        definition = module.facts.definition(name)
        if definition is not None and (opcode_name(definition) in NAMING or _has_op_name(module, name)):
            return True
    return False


def _has_op_name(module: Module, name: str) -> bool:
    naming = module.index.mentions[name] & module.index.by_opcode.get("OpName", set())
    return bool(naming)


def numbers_matter(module: Module) -> bool:
    """Whether this or another assembler is told to keep the numbers."""
    header = module.source.lines[: header_end(module.source)]
    return module.settings.preserve_numeric_ids or any("--preserve-numeric-ids" in line for line in header)


def friendly_names(module: Module) -> Steps[dict[str, str]]:
    """The new name of each id that gets one."""
    index, grammar = module.index, module.source.grammar
    naming: list[Statement] = []
    for statement in sorted((s for opcode in NAMING for s in index.by_opcode.get(opcode, ())), key=position_of):
        is_of_use = opcode_name(statement) != "OpDecorate" or "BuiltIn" in statement.words
        is_once = statement.result is None or len(index.definitions[statement.result]) == 1
        if is_of_use and is_once and not statement.has_raw_words:
            instruction = match(statement, module.facts)
            naming += [statement] if instruction.complete and not instruction.findings else []
        yield
    own = {word: int(word[1:]) for statement in naming for word in statement.words if is_numeric(word)}
    (binary, _), numbers = encode_into(Container(LATEST.word, bound=1), own, naming, grammar)
    if binary is None:
        return {}
    yield
    given = {number: name[1:] for name, number in numbers.items() if name not in own}
    friendly = Names(decode(binary, grammar), friendly=True, given=given).by_id
    renamed: dict[str, str] = {}
    taken: set[str] = set()
    for name, number in own.items():
        if not friendly.get(number, "0")[0].isdigit():
            renamed[name] = fresh_name(module, "%" + friendly[number], taken)
            taken.add(renamed[name])
    return renamed


def renaming_edits(module: Module, renamed: dict[str, str]) -> Steps[list[Edit]]:
    """A result grows to the left where there is room, so that its opcode stays in its column."""
    source, edits = module.source, []
    for statement in source.statements:
        if not renamed.keys().isdisjoint(statement.words):
            for word, span in zip(statement.words, source.spans(statement), strict=True):
                if (new := renamed.get(word)) is not None:
                    indent = source.lines[span.line][: span.column]
                    if word is statement.result and indent and not indent.strip(" "):
                        span, new = Span(span.line, 0, *span[2:]), new.rjust(span.end_column)
                    edits.append(Edit(span, new))
            yield
    return edits
