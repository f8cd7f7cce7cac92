"""Pieces of messages: quoting, lists and spelling suggestions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from spirv_ls.spec.model import Form, Slot

_LONGEST_QUOTE = 80
_LONGEST_COMPARED = 256  # comparing takes quadratic time
_LEAST_LIKENESS = 0.7


def printable(text: str) -> str:
    """Users' text with control characters, invisible characters and stray bytes spelt out."""
    return text if text.isprintable() else "".join(c if c.isprintable() else _escape(c) for c in text)


def _escape(character: str) -> str:
    is_stray_byte = "\udc80" <= character <= "\udcff"
    return f"\\x{ord(character) & 0xFF:02x}" if is_stray_byte else ascii(character)[1:-1]


def quote(text: str) -> str:
    return f"`{printable(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + '...')}`"


def one_of(names: Sequence[str]) -> str:
    """`a`, `b` or `c`."""
    *others, last = map(quote, names)
    return f"{', '.join(others)} or {last}" if others else last


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 'es' if noun.endswith('x') else 's'}"


def with_article(phrase: str) -> str:
    return f"{'an' if phrase[0] in 'aeioAEIO' or phrase.startswith('un') else 'a'} {phrase}"


def did_you_mean(suggestion: str | None) -> str:
    return f"; did you mean {quote(suggestion)}?" if suggestion else ""


def kind_title(name: str) -> str:
    """`StorageClass` as "storage class"."""
    parts = re.findall("[A-Z]+(?![a-z])|[A-Z][a-z]*", name)
    title = " ".join(part if part.isupper() else part.lower() for part in parts)
    return {"built in": "built-in", "dim": "dimensionality"}.get(title, title.replace("operands", "operand"))


def slot_title(slot: Slot) -> str:
    """A short name for an operand: the grammar's, tidied, or else that of its kind."""
    name = slot.name.replace("'", "").split(",")[0].strip()
    if name and slot.kind.form is not Form.PAIR:
        return name
    return kind_title(slot.kind.name.removeprefix("Id").removeprefix("Literal")).capitalize()


def closest(word: str, candidates: tuple[str, ...]) -> str | None:
    """The candidate that `word` is most likely a misspelling of. For a handful of candidates."""
    if len(word) > _LONGEST_COMPARED:
        return None
    return _closest(word, tuple([candidate for candidate in candidates if len(candidate) <= _LONGEST_COMPARED]))


@lru_cache(maxsize=4096)
def _closest(word: str, candidates: tuple[str, ...]) -> str | None:
    from difflib import SequenceMatcher  # only a mistake needs it

    lowered = word.lower()
    matcher = SequenceMatcher(None, "", lowered, autojunk=False)
    best, best_likeness = None, _LEAST_LIKENESS
    for candidate in candidates:
        matcher.set_seq1(candidate.lower())
        if (same_letters := matcher.quick_ratio()) > _LEAST_LIKENESS:
            # Counting letters as well as their order favours swapped ones.
            likeness = (2 * matcher.ratio() + same_letters) / 3
            # A name written out in full, or cut short, starts as the real one does.
            if len(candidate) > 3 and (lowered.startswith(candidate.lower()) or candidate.lower().startswith(lowered)):
                likeness += (1 - likeness) / 3
            if likeness > best_likeness:
                best, best_likeness = candidate, likeness
    return best


class Vocabulary:
    """A fixed list of names, indexed by their letter pairs so that a suggestion costs well under a millisecond."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_pair: defaultdict[str, list[str]] = defaultdict(list)
        for name in sorted(names, key=lambda name: (len(name), name)):
            for pair in _pairs(name):
                self._by_pair[pair].append(name)

    def closest(self, word: str) -> str | None:
        if len(word) > _LONGEST_QUOTE:
            return None
        shared = Counter(chain.from_iterable(self._by_pair.get(pair, ()) for pair in _pairs(word)))
        ranked = sorted(shared, key=lambda name: len(name) - 4 * shared[name])
        return closest(word, tuple(ranked[:6]))


def _pairs(name: str) -> list[str]:
    padded = f" {name.lower().removeprefix('op')} "
    return list(dict.fromkeys(padded[index : index + 2] for index in range(len(padded) - 1)))


_vocabularies: dict[int, tuple[object, Vocabulary]] = {}


def suggest(word: str, table: Iterable[str]) -> str | None:
    """The closest name in one of the grammar's tables."""
    if not table:
        return None
    if id(table) not in _vocabularies:
        _vocabularies[id(table)] = (table, Vocabulary(table))  # holding the table keeps its id its own
    return _vocabularies[id(table)][1].closest(word)
