"""A binary as text: the text that spirv-dis gives, and where that stops, text that assembles back to the same words."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from spirv_ls.binary.container import (
    HEADER_WORDS,
    LARGEST_ID,
    LARGEST_TEXT,
    NoHeader,
    TooLarge,
    check_binary_size,
    check_text_size,
    from_hex,
)
from spirv_ls.binary.decoder import BOUND_AT, VERSION_AT, Decoded, decode
from spirv_ls.binary.naming import Names
from spirv_ls.binary.nesting import arrange
from spirv_ls.binary.shapes import Field, Role, Shape
from spirv_ls.spec.grammar import Grammar, generator_name
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.scanner import Span, split_lines
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.statement import Word
from spirv_ls.syntax.wording import printable
from spirv_ls.syntax.words import WordTable

KEEP_NUMBERS: Final = "; spirv-ls: preserve-numeric-ids"

_HEADER_LINES: Final = 5
_INDENT: Final = 15
_COMMENT_COLUMN: Final = 50
_WIDEST_ALIGNMENT: Final = 256
_DEEPEST: Final = 2048  # steps of indentation; without a limit, the size of a listing could grow quadratically
_RESULT, _ID, _NUMBER, _STRING, _OFFSET, _RESET = [f"\x1b[{code}m" for code in ("34", "33", "31", "32", "1;30", "0")]
_COLOUR: Final = re.compile(r"\x1b\[[0-9;]+m")


class Style(NamedTuple):
    """The flags of spirv-dis."""

    raw_id: bool = False
    header: bool = True
    indent: bool = True
    nested_indent: bool = False
    reorder_blocks: bool = False
    offsets: bool = False
    comment: bool = False
    colour: bool = False
    for_terminal: bool = False  # spell out the control characters in strings


PLAIN: Final = Style()


class Listing(NamedTuple):
    text: str  # bytes of a string that are not UTF-8 are surrogate escapes
    diagnostics: list[Diagnostic]  # placed in the text
    decoded: Decoded | None  # None, with no text, if the data is not a SPIR-V binary or is too large
    names: dict[int, str]  # of each id in the text, without `%`


def source_of(listing: Listing, grammar: Grammar) -> Source:
    """The text of a listing in the plain style. Its words are taken from the binary, rather than found in it again."""
    table, decoded = WordTable(grammar), listing.decoded
    if decoded is None or decoded.problems or not all(shape.is_plain for shape in decoded.shapes):
        return Source(listing.text, grammar)
    ids = {number: table.word("%" + name) for number, name in listing.names.items()}
    words, starts = decoded.words, decoded.starts
    templates: dict[Shape, list[Word]] = {}
    lines: list[tuple[Word, ...]] = [()] * _HEADER_LINES
    for index, shape in enumerate(decoded.shapes):
        if shape not in templates and shape.op is not None:
            # `=` also holds the place of each id.
            texts = ["=", "=", shape.op.name] if shape.result else [shape.op.name]
            texts += ["=" if field.role is Role.ID else field.written for field in shape.fields]
            if "\n" in (whole := "".join(texts)) or "\r" in whole:  # the parser reads a string of several lines
                lines += [()] * len(split_lines(whole))
                continue
            templates[shape] = [table.word(text) for text in texts]
        at, terms, place = starts[index], templates[shape], 3 if shape.result else 1
        if shape.result:
            terms[0] = ids[words[at + shape.result]]
        for field in shape.fields:
            if field.role is Role.ID:
                terms[place] = ids[words[at + field.at]]
            place += 1
        lines.append(tuple(terms))
    return Source(listing.text, grammar, table, lines)


def disassemble(data: bytes, grammar: Grammar, style: Style = PLAIN) -> Listing:
    """List a binary of either byte order, or a hex dump of one. Whatever the data, this does not raise."""
    try:
        return listing_of(data, grammar, style)
    except (NoHeader, TooLarge) as error:
        code = "invalid-header" if isinstance(error, NoHeader) else "file-too-large"
        return Listing("", [Diagnostic(Span(0, 0, 0, 0), code, str(error))], None, {})


def listing_of(data: bytes, grammar: Grammar, style: Style = PLAIN) -> Listing:
    """Raises NoHeader, or TooLarge rather than give a text that could not be read back."""
    check_binary_size(len(data))
    return _Lister(decode(from_hex(data), grammar), style).run()


class _Lister:
    def __init__(self, decoded: Decoded, style: Style) -> None:
        self._decoded = decoded
        self._words = decoded.words
        self._style = style
        self._names = Names(decoded, not style.raw_id)
        self._indent = " " * _INDENT if style.indent else ""
        # What stands before a result's name, by its length, and after it.
        colour, width = _RESULT if style.colour else "", _INDENT - 3 if style.indent else 0
        self._result_starts = [colour + "%".rjust(width - length) for length in range(_INDENT + 1)]
        self._result_end = (_RESET if style.colour else "") + " = "
        self._pieces: list[str] = []  # each is a line, unless a string has line breaks
        self._places: dict[int, int] = {}  # from a word to its piece, for what can have a problem
        self._alignment = 0
        self._sections_begun: set[str] = set()
        self._decorations: dict[int, list[str]] = {}

    def run(self) -> Listing:
        decoded, style, pieces = self._decoded, self._style, self._pieces
        self._header()
        count = len(decoded.shapes)
        least = count * (len(self._indent) + 1)  # that the text can come to
        for shape in decoded.shapes:
            least += len(shape.op.name) if shape.op is not None and shape.is_plain else 0
        self._check_size(least)
        order, depths = (
            arrange(decoded, style.reorder_blocks) if style.nested_indent or style.reorder_blocks else ([], [])
        )
        starts, shapes = decoded.starts, decoded.shapes
        is_bare = not (style.nested_indent or style.comment or style.offsets)
        size = 0
        for place in range(count):
            index = order[place] if order else place
            shape = shapes[index]
            if is_bare and shape.is_plain:
                pieces.append(self._line(shape, starts[index], ""))
            else:
                self._annotated(shape, starts[index], depths[index] if depths else 0)
            size += len(pieces[-1]) + 1
            if size > LARGEST_TEXT:
                self._check_size(size)
        if decoded.container.remainder:
            self._places[decoded.problems[-1].at] = len(pieces)
            pieces.append(f"; {decoded.problems[-1].message}")
        text = "\n".join([*pieces, ""])
        self._check_size(len(text) if text.isascii() else len(text.encode("utf-8", "surrogateescape")))
        return Listing(text, self._diagnostics(), decoded, self._names.by_id)

    def _check_size(self, size: int) -> None:
        style = self._style
        is_shortest = style.raw_id and not (style.indent or style.nested_indent or style.comment or style.offsets)
        advice = "" if is_shortest else "; `spirv-ls dis --raw-id --no-indent` gives the shortest"
        check_text_size(size, "the binary's listing", advice)

    def _header(self) -> None:
        container = self._decoded.container
        if self._style.header:
            self._places = {VERSION_AT: 1, BOUND_AT: 3}
            self._pieces += [
                "; SPIR-V",
                f"; Version: {container.version}",
                f"; Generator: {generator_name(container.generator >> 16)}; {container.generator & 0xFFFF}",
                f"; Bound: {container.bound}",
                f"; Schema: {container.schema}",
            ]
        if self._decoded.pinned:
            self._pieces.append(KEEP_NUMBERS)

    # Instructions

    def _line(self, shape: Shape, at: int, nesting: str) -> str:
        words, names = self._words, self._names
        if not shape.result or shape.is_unknown:
            parts = [self._indent, nesting]
        else:
            name = names.of(words[at + shape.result])
            parts = [self._result_starts[min(len(name), _INDENT)], name, self._result_end, nesting]
        if not shape.is_plain:
            return "".join([*parts, self._unchecked(shape, at)])
        between = shape.text_between_ids or self._fill_in_text(shape)
        for number, index in enumerate(shape.ids):
            parts.append(between[number])
            parts.append(names.of(words[at + index]))
        parts.append(between[-1])
        return "".join(parts)

    def _fill_in_text(self, shape: Shape) -> list[str]:
        assert shape.op is not None
        parts = [shape.op.name]
        for field in shape.fields:
            parts.append(self._paint(_ID, "%\0") if field.role is Role.ID else self._literal(field))
        shape.text_between_ids = " ".join(parts).split("\0")  # no string holds a NUL
        return shape.text_between_ids

    def _paint(self, colour: str, text: str) -> str:
        return f"{colour}{text}{_RESET}" if self._style.colour else text

    def _literal(self, field: Field) -> str:
        if field.role is not Role.STRING:
            return self._paint(_NUMBER if field.role is Role.NUMBER else "", field.text)
        content = field.written[1:-1]
        if self._style.for_terminal:
            content = "".join([c if c in "\t\n" else printable(c) for c in content.replace("\r\n", "\n")])
        return self._paint("", f'"{self._paint(_STRING, content)}"')

    def _operand(self, field: Field, at: int) -> str:
        if field.role is Role.ID or field.role is Role.LIKELY_ID:
            return self._paint(_ID, "%" + self._names.of(self._words[at + field.at]))
        return self._literal(field)

    def _unchecked(self, shape: Shape, at: int) -> str:
        """After `OpUnknown` or a first `!` word, the assembler takes ids, strings and numbers, but no names."""
        words, fields = self._words, shape.fields
        is_raw = shape.is_unknown
        parts = [f"OpUnknown({words[at] & 0xFFFF}, {shape.size})" if is_raw or shape.op is None else shape.op.name]
        if is_raw and shape.result:
            role = Role.ID if 0 < words[at + shape.result] <= LARGEST_ID else Role.RAW
            fields = [*fields[: shape.result - 1], Field(role, shape.result), *fields[shape.result - 1 :]]
        for field in fields:
            role = field.role
            is_raw = is_raw or role is Role.RAW or role is Role.MAYBE_ID
            if (
                not is_raw
                or role is Role.ID
                or role is Role.LIKELY_ID
                or (role is Role.STRING and not shape.is_unknown)
            ):
                parts.append(self._operand(field, at))
                continue
            for word in words[at + field.at : at + field.at + field.size]:
                number = f"{word:#010x}" if word >> 24 or field.size > 1 else str(word)
                parts.append(self._paint(_NUMBER, number if shape.is_unknown else "!" + number))
        return " ".join(parts)

    # Headings and comments

    def _annotated(self, shape: Shape, at: int, depth: int) -> None:
        style, pieces = self._style, self._pieces
        opcode = shape.op.name if shape.op is not None and shape.is_plain else ""
        if style.comment and opcode:
            self._heading(shape, at)
        if style.nested_indent and opcode == "OpLabel":
            pieces.append("")
        line = self._line(shape, at, "  " * min(depth, _DEEPEST) if style.nested_indent else "")
        comments = [self._paint(_OFFSET, f"{4 * at:#010x}")] if style.offsets else []
        if style.comment:
            comments += self._remarks(opcode, shape, at)
        if shape.code:
            self._places[at] = len(pieces)
            comments.append(shape.message)
        if comments:
            width = len((_COLOUR.sub("", line) if style.colour else line).encode("utf-8", "surrogateescape"))
            # Only where every line can have a comment does the column carry over from the line before.
            previous = self._alignment if style.comment or style.offsets else 0
            column = max(width + 2, previous, _COMMENT_COLUMN) + 3 & ~3
            self._alignment = min(column, _WIDEST_ALIGNMENT)
            line += f"{' ' * (column - width)}; {', '.join(comments)}"
        else:
            self._alignment = 0
        pieces.append(line)

    def _heading(self, shape: Shape, at: int) -> None:
        op = shape.op
        assert op is not None
        if op.name == "OpFunction":
            self._pieces += [""] * (1 + self._style.nested_indent)
            self._pieces.append(f"{self._indent}; Function {self._names.of(self._words[at + 2])}")
            return
        if op.category == "Debug":
            title = "Debug Information"
        elif op.category == "Annotation" and not op.has_result:
            title = "Annotations"
        elif op.declares_type:
            title = "Types, variables and constants"
        else:
            return
        if title not in self._sections_begun:
            self._sections_begun.add(title)
            self._pieces += ["", f"{self._indent}; {title}"]

    def _remarks(self, opcode: str, shape: Shape, at: int) -> list[str]:
        if opcode == "OpName":
            return [f"id %{self._words[at + 1]}"]
        if opcode == "OpDecorate":
            decoration = " ".join([self._operand(field, at) for field in shape.fields[1:]])
            one_line = decoration.replace("\r", "\\r").replace("\n", "\\n")
            self._decorations.setdefault(self._words[at + 1], []).append(one_line)
        return self._decorations.pop(self._words[at + shape.result], []) if shape.result else []

    def _diagnostics(self) -> list[Diagnostic]:
        diagnostics: list[Diagnostic] = []
        counted = line = 0
        for problem in sorted(self._decoded.problems, key=lambda problem: self._places.get(problem.at, -1)):
            place, span = self._places.get(problem.at), Span(0, 0, 0, 0)
            if place is not None:
                line += sum([len(split_lines(piece + "\n")) for piece in self._pieces[counted:place]])
                counted = place
                text = split_lines(_COLOUR.sub("", self._pieces[place]))[0].rstrip()
                code = text.removesuffix(problem.message).rstrip("; ") or text
                span = Span(line, len(code) - len(code.lstrip()), line, len(code))
            is_instruction = problem.at >= HEADER_WORDS and problem.code != "truncated-binary"
            where = f" (at byte {4 * problem.at})" if is_instruction else ""
            diagnostics.append(Diagnostic(span, problem.code, problem.message + where))
        return diagnostics
