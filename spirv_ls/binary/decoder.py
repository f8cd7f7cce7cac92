"""Cuts a binary into instructions. It never gives up: the outcome is what could be read, and the problems."""

from __future__ import annotations

from typing import Final, NamedTuple

from spirv_ls.binary.container import HEADER_WORDS, LARGEST_ID, Container, unpack
from spirv_ls.binary.shapes import Known, Role, Shape, declared_number_type, read_shape
from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.targets import LATEST
from spirv_ls.syntax.wording import plural

VERSION_AT: Final = 1
BOUND_AT: Final = 3
_DECLARING: Final = frozenset({"OpTypeInt", "OpTypeFloat", "OpExtInstImport"})


class Problem(NamedTuple):
    at: int  # the word at which the instruction, the header field or the break is
    code: str
    message: str


class Decoded(NamedTuple):
    container: Container
    words: list[int]
    starts: list[int]  # of each instruction, in `words`
    shapes: list[Shape]
    pinned: set[int]  # the ids that uninterpreted words may refer to: they must keep their numbers
    problems: list[Problem]


def decode(data: bytes, grammar: Grammar) -> Decoded:
    """Raises NoHeader, and nothing else."""
    container, words = unpack(data)
    return _Decoder(container, words, grammar).run(data)


class _Family:
    """The shapes of the instructions that have one opcode and size, by the words that tell them apart."""

    __slots__ = ("deciding", "shapes")

    def __init__(self) -> None:
        self.deciding: list[int] = []
        self.shapes: dict[object, Shape] = {}

    def key(self, words: list[int], at: int) -> object:
        deciding = self.deciding
        return words[at + deciding[0]] if len(deciding) == 1 else tuple([words[at + index] for index in deciding])


class _Decoder:
    def __init__(self, container: Container, words: list[int], grammar: Grammar) -> None:
        self._container = container
        self._words = words
        self._known = Known(grammar, container)
        self._problems: list[Problem] = []
        self._pinned: set[int] = set()
        self._only_ids: dict[int, Shape] = {}  # by first word
        self._families: dict[int, _Family] = {}
        if not container.has_known_version:
            message = f"the version word, {container.version_word:#010x}, is not one of SPIR-V 1.0 to {LATEST}"
            self._problems.append(Problem(VERSION_AT, "invalid-header", message))

    def run(self, data: bytes) -> Decoded:
        words, types, only_ids = self._words, self._known.types, self._only_ids
        starts: list[int] = []
        shapes: list[Shape] = []
        at, end = HEADER_WORDS, len(words)
        while at < end:
            head = words[at]
            size = head >> 16
            if size == 0 or at + size > end:
                break
            shape = only_ids.get(head)
            if shape is None:
                shape = self._shared_shape(at)
            if shape is not None:
                for index in shape.ids:
                    if not 0 < words[at + index] <= LARGEST_ID:
                        shape = None
                        break
            if shape is not None and shape.result:
                result = words[at + shape.result]
                if result in types or not 0 < result <= LARGEST_ID:
                    shape = None
                else:
                    types[result] = words[at + 1] if shape.result == 2 else 0
            starts.append(at)
            shapes.append(shape if shape is not None else self._read(at, size))
            at += size
        self._check_end(at, len(data))
        container = self._container._replace(remainder=data[4 * at :])
        pinned = {number for number in self._pinned if number in types or number in self._known.obscure}
        return Decoded(container, words, starts, shapes, pinned, sorted(self._problems))

    def _shared_shape(self, at: int) -> Shape | None:
        words = self._words
        family = self._families.get(words[at])
        return None if family is None else family.shapes.get(family.key(words, at))

    def _read(self, at: int, size: int) -> Shape:
        words, known = self._words[at : at + size], self._known
        shape = read_shape(words, known)
        op = shape.op
        if shape.code:
            self._problems.append(Problem(at, shape.code, shape.message))
        if shape.result and words[shape.result] not in known.types:
            known.types[words[shape.result]] = words[1] if shape.result == 2 and not shape.is_unknown else 0
            if not shape.is_plain:
                known.obscure.add(words[shape.result])
        if not shape.is_plain:
            for field in shape.fields:
                if field.role is Role.LIKELY_ID or field.role is Role.MAYBE_ID:
                    self._pinned.add(words[field.at])
                if field.role is Role.LIKELY_ID and words[field.at] not in known.types:
                    known.obscure.add(words[field.at])
        elif op is not None and op.name in _DECLARING:
            if op.name == "OpExtInstImport":
                imported = known.grammar.instruction_set(shape.fields[0].text)
                assert imported is not None
                known.sets[words[1]] = imported
            elif (kind := declared_number_type(op, words)) is not None:
                known.number_types[words[1]] = kind
            else:
                known.obscure.add(words[1])
        elif op is None or op.name != "OpName":  # those are many, and hardly ever alike
            self._share(words, shape)
        return shape

    def _share(self, words: list[int], shape: Shape) -> None:
        if not shape.deciding:
            self._only_ids[words[0]] = shape
            return
        family = self._families.get(words[0])
        if family is None:
            family = self._families[words[0]] = _Family()
        if shape.deciding != family.deciding:
            # Keys of different lengths never meet, and the list only grows.
            family.deciding = sorted({*family.deciding, *shape.deciding})
        family.shapes[family.key(words, 0)] = shape

    def _check_end(self, at: int, file_size: int) -> None:
        bound, highest = self._container.bound, max(self._known.types, default=0)
        if highest >= bound and highest <= LARGEST_ID:
            why = f"id {highest} is defined, and every id must be below it" if highest else "it must be at least 1"
            self._problems.append(Problem(BOUND_AT, "invalid-bound", f"the bound is {bound}, but {why}"))
        left = file_size - 4 * at
        if not left:
            return
        if left < 4:
            why = "the file ends inside a word"
        elif size := self._words[at] >> 16:
            why = f"the instruction there takes {4 * size} bytes"
        else:
            why = "the instruction there has a word count of 0"
        message = f"the module breaks off at byte {4 * at} ({4 * at:#x}), with {plural(left, 'byte')} left: {why}"
        self._problems.append(Problem(at, "truncated-binary", message))
