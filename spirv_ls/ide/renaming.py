"""Renaming an id within its module. Only words that are the id change, so strings and comments never do."""

from __future__ import annotations

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.friendly_names import numbers_matter
from spirv_ls.syntax.literals import id_number
from spirv_ls.syntax.terminals import ID
from spirv_ls.syntax.wording import quote


class Refused(Exception):
    """The message is for the user."""


def checked_name(module: Module, old: str, typed: str, keeps_number: bool = False) -> str:
    """The new name, with its `%`. `keeps_number` says that the caller sees to the id's number. Raises Refused."""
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
