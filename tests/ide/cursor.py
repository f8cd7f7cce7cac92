"""Texts in which `$0` is the cursor."""

from textwrap import dedent

from tests.support import analyse


def split_cursor(text):
    """The text without the cursor, and the cursor's line and column."""
    before, after = text.split("$0")
    return before + after, before.count("\n"), len(before.rpartition("\n")[2])


def at_cursor(text):
    plain, line, column = split_cursor(dedent(text))
    return analyse(plain, editable=True), line, column
