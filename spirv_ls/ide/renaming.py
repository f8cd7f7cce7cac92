"""Renaming an id within its module, and storing its name. Strings and comments that mention it never change."""

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.friendly_names import numbers_matter
from spirv_ls.ide.insertion import Edit, insert_lines, style_around
from spirv_ls.ide.places import operand_span
from spirv_ls.model.names import naming_statement
from spirv_ls.syntax.literals import id_number
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source, index_of
from spirv_ls.syntax.terminals import ID
from spirv_ls.syntax.wording import quote


class Refused(Exception):
    """The message is for the user."""


def checked_name(module: Module, old: str, typed: str, keeps_number: bool = False) -> str:
    """The new name, with its `%`. `keeps_number` says that the caller preserves the id's number. Raises Refused."""
    new = "%" + typed.strip().removeprefix("%")
    meant = module.source.id_named(new)
    if meant == old:
        return new
    if not ID.fullmatch(new):
        raise Refused(f"{quote(new)} is not a valid id: after the `%`, use only ASCII letters, digits and `_`")
    if meant in module.index.mentions:
        how = "defined" if meant in module.index.definitions else "used"
        raise Refused(f"{quote(meant)} is already {how} in this module")
    if not keeps_number and id_number(new) != id_number(old) and numbers_matter(module):
        raise Refused(f"under `preserve-numeric-ids`, renaming {quote(old)} to {quote(new)} would change its number")
    return new


def renaming_edit(source: Source, span: Span, new: str) -> Edit:
    """A result that is lined up with its neighbours grows and shrinks to the left, so that its opcode stays put."""
    text = source.lines[span.line]
    if text.startswith(" =", span.end_column) and text[: span.column] == " " * span.column:
        statement = source.statement_at(span.line, span.column)
        column = statement and style_around(source, index_of(source, statement) + 1, statement)
        width = column - len(" = ") if isinstance(column, int) else None
        if width is not None and span.column == max(width - (span.end_column - span.column), 0):
            return Edit(span._replace(column=0), new.rjust(width))
    return Edit(span, new)


def storing_names(module: Module, names: list[str]) -> list[Edit]:
    """A binary keeps a name only as an `OpName`. If the id has one, its first is changed, as listings use that."""
    first = {name: found for name in names if (found := naming_statement(module, name))}
    changed = [Edit(operand_span(module.source, found, "Name"), f'"{name[1:]}"') for name, found in first.items()]
    return changed + insert_lines(module, [f'OpName {name} "{name[1:]}"' for name in names if name not in first])
