"""The defined ids in sorted order, so that completion and suggestions do not depend on how many there are."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator

from spirv_ls.syntax.wording import closest

_NEIGHBOURS = 4


def _folded(name: str) -> str:
    return name.lower()


def _backwards(name: str) -> str:
    return name.lower()[::-1]


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        # Ties in the key are broken by the name, so that the order does not depend on the order of edits.
        listed = sorted(names)
        self._orders = [(key, sorted(listed, key=key)) for key in (_folded, _backwards)]

    def update(self, touched: Collection[str], defined: Collection[str]) -> None:
        """Follow a change in which of the `touched` names are defined. `defined` are those of them that now are."""
        for key, names in self._orders:
            if len(touched) > 1000:
                names[:] = sorted(sorted({*names}.difference(touched).union(defined)), key=key)
                continue
            for name in touched:
                index = bisect_left(names, (key(name), name), key=lambda other: (key(other), other))
                is_listed = names[index : index + 1] == [name]
                if name in defined and not is_listed:
                    names.insert(index, name)
                elif is_listed and name not in defined:
                    del names[index]

    def starting_with(self, prefix: str) -> Iterator[str]:
        """Case-insensitive."""
        names, folded = self._orders[0][1], _folded(prefix)
        for index in range(bisect_left(names, folded, key=_folded), len(names)):
            if not _folded(names[index]).startswith(folded):
                return
            yield names[index]

    def suggest(self, name: str, fits: Callable[[str], bool] | None = None) -> str | None:
        """A slip leaves the start or the end of a name whole, so what was meant is close by in one of the orders."""
        if name[1:].isdigit():
            return None  # one number is no likelier than the next
        candidates: list[str] = []
        for key, names in self._orders:
            index = bisect_left(names, key(name), key=key)
            candidates += names[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
        found = closest(name[1:], tuple([candidate[1:] for candidate in candidates]))
        if found and fits and not fits("%" + found):  # mostly it does, and then no other need be asked about
            found = closest(name[1:], tuple([candidate[1:] for candidate in filter(fits, candidates)]))
        return found and "%" + found
