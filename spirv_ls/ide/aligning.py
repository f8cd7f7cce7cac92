"""Lines up what is being typed, where the lines around it have their opcodes in one column."""

from spirv_ls.ide.insertion import Edit, style_around
from spirv_ls.syntax.foreign import foreign_text
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source, index_of
from spirv_ls.syntax.terminals import UNCLOSED


def alignment_edits(source: Source, line: int, is_new: bool) -> list[Edit]:
    """For the cursor's line and, if Enter has just made it, the one above. Each only adds spaces or removes them."""
    follows_comment = line > 0 and source.lines[line - 1].lstrip().startswith(";")
    edits = []
    for at in () if foreign_text(source) else range(max(line - is_new, 0), line + 1):
        text = source.lines[at]
        has = len(text) - len(text.lstrip(" "))
        wanted = _indentation(source, at, has)
        if wanted is None or text[has : has + 1] == "\t":
            continue
        if not text.strip():
            wanted = 0 if at < line else has if follows_comment else wanted
        if wanted != has:
            surplus = Span(at, wanted, at, has) if wanted < has else Span(at, 0, at, 0)
            edits.append(Edit(surplus, " " * (wanted - has)))
    return edits


def _indentation(source: Source, line: int, start: int) -> int | None:
    """None unless the line opens an instruction, or is empty and in no string."""
    statement = source.statement_at(line, start)
    if statement is None:
        return None
    spans, words = source.spans(statement), statement.words
    is_own = spans[0][:2] == (line, start)
    column = style_around(source, index_of(source, statement) + 1, statement if is_own else None)
    if not isinstance(column, int):
        return None
    if not is_own:
        is_free = spans[-1].end_line < line and not any(map(UNCLOSED.fullmatch, words))
        return column if is_free and not source.lines[line].strip() else None
    if words[1:2] != ("=",):
        return column if statement.op is not None else None
    # Wider gaps are the author's own layout.
    is_plain = source.lines[line].startswith(" ".join(words[:3]), start)
    return max(column - len(f"{words[0]} = "), 0) if is_plain else None
