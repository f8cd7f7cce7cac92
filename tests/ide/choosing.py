"""Choosing a completion, as an editor would carry it out."""

from spirv_ls.ide.completion.complete import complete
from spirv_ls.ide.completion.items import with_defaults
from spirv_ls.ide.insertion import Edit, edited_text
from tests.ide.cursor import at_cursor
from tests.support import analyse


def labels(text):
    return [item.label for item in complete(*at_cursor(text)).items]


def chosen(text, label=None):
    """The text after choosing an item, by default the best, and leaving its tab stops as they are."""
    module, line, column = at_cursor(text)
    span, items, _ = complete(module, line, column)
    item = next(item for item in items if label in (None, item.label))
    inserted = with_defaults(item.snippet) or item.text or item.label
    return edited_text(module.source.lines, [*item.edits, Edit(span, inserted)])


def errors(text):
    return [found.message for found in analyse(text).diagnostics()]
