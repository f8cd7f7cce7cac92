"""What a fix is, and the edits that many of them make."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.engine.index import DECORATIONS
from spirv_ls.ide.insertion import BYTE_ORDER_MARK, Edit, insert_at, section_end
from spirv_ls.spec.sections import Section
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source, index_of
from spirv_ls.syntax.statement import Statement, position_of


class Trust(Enum):
    CHOICE = auto()  # one of several answers, or one that removes code or changes what the host sees
    CERTAIN = auto()
    IF_ALL_IS_WELL = auto()  # certain only if no error is left afterwards, since its error may follow from another


class Fix(NamedTuple):
    title: str
    edits: list[Edit]
    trust: Trust = Trust.CHOICE


def certain_if(condition: bool, trust: Trust = Trust.CERTAIN) -> Trust:
    return trust if condition else Trust.CHOICE


def may_be_several_modules(module: Module) -> bool:
    """Modules that follow each other without a header are read as one, and no fix may mix their instructions."""
    return len(module.index.by_opcode.get("OpMemoryModel", ())) > 1


def replace_word(source: Source, statement: Statement, word: int, text: str) -> Edit:
    return Edit(source.spans(statement)[word], text)


def extent_of(source: Source, statement: Statement) -> tuple[Span, str]:
    """Its span and its text. If it has its lines to itself, the span is those lines, and the text has its comment."""
    spans = source.spans(statement)
    line, column, end_line, end_column = *spans[0][:2], *spans[-1][2:]
    lines = source.lines[line : end_line + 1]
    before, after = lines[0][:column], lines[-1][end_column:]
    if before.lstrip(BYTE_ORDER_MARK).strip() or after.strip()[:1] not in ("", ";"):
        text = "".join(lines)
        return Span(line, column, end_line, end_column), text[column : len(text) - len(after)]
    end = (end_line + 1, 0) if end_line + 1 < len(source.lines) else (end_line, len(lines[-1]))
    return Span(line, before.count(BYTE_ORDER_MARK), *end), "".join(lines)[column:].rstrip("\r\n")


def remove(source: Source, statements: Iterable[Statement]) -> list[Edit]:
    return [Edit(extent_of(source, statement)[0], "") for statement in sorted(statements, key=position_of)]


def decorate(module: Module, lines: Iterable[str]) -> list[Edit]:
    """Put each decoration below those that its target has, or else at the end of the section."""
    source, end = module.source, section_end(module, Section.ANNOTATIONS)
    by_gap: dict[int, list[str]] = {}
    for line in lines:
        opcode, target, member, *_ = line.split()
        numbers = [int(member), int(member) - 1, None] if opcode == "OpMemberDecorate" else [None]
        found = next(filter(None, (module.index.filed.get((DECORATIONS, target, n)) for n in numbers)), ())
        gap = min(max([index_of(source, other) + 1 for other in found], default=end), end)
        # The members of one struct stay in their order.
        previous = next(reversed(by_gap), None)
        if previous is not None and by_gap[previous][-1].split()[1] == target:
            gap = max(gap, previous)
        by_gap.setdefault(gap, []).append(line)
    return [insert_at(source, gap, new) for gap, new in sorted(by_gap.items())]
