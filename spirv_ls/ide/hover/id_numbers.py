"""The number that each id would get in the binary, without encoding the module."""

from spirv_ls.analysis.module import Module
from spirv_ls.binary.encoder import ids_as_encoded, numbering
from spirv_ls.steps import Steps
from spirv_ls.syntax.literals import id_number
from spirv_ls.syntax.statement import Statement

_BATCH = 512


class Forecast(int):
    """The number that assembling would give an id. The binary that the text was listed from may have another."""


class Numbering:
    """Numbers ids only up to the one asked for. After an edit it keeps the numbers from above the edit."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._numbers: dict[str, int] = {}
        self._batches: list[tuple[list[Statement], int]] = []  # each with how many ids were numbered before it
        self._preserving: tuple[list[Statement], dict[str, int]] = [], {}

    def number(self, name: str) -> Steps[Forecast | None]:
        find = self._among_preserved if self.module.settings.preserve_numeric_ids else self._in_order
        number = yield from find(name)
        return None if number is None else Forecast(number)

    def _in_order(self, name: str) -> Steps[int | None]:
        statements, numbers, batches = self.module.source.statements, self._numbers, self._batches
        self._forget_edited()
        while name not in numbers and len(batches) * _BATCH < len(statements):
            batch = statements[len(batches) * _BATCH : (len(batches) + 1) * _BATCH]
            batches.append((batch, len(numbers)))
            fresh = numbering({}, len(numbers) + 1)
            numbers.update({found: fresh[found] for found in ids_as_encoded(batch) if found not in numbers})
            yield
        return numbers.get(name)

    def _forget_edited(self) -> None:
        statements = self.module.source.statements
        for at, (batch, count) in enumerate(self._batches):
            if batch != statements[at * _BATCH : (at + 1) * _BATCH]:
                del self._batches[at:]
                for _ in range(len(self._numbers) - count):
                    self._numbers.popitem()
                return

    def _among_preserved(self, name: str) -> Steps[int | None]:
        """A numeric id anywhere in the text reserves its number, so any edit means starting again."""
        if (own := id_number(name)) is not None:
            return own
        statements = self.module.source.statements
        if self._preserving[0] != statements:
            names: dict[str, int | None] = {}
            for start in range(0, len(statements), _BATCH):
                batch = ids_as_encoded(statements[start : start + _BATCH])
                names.update({found: id_number(found) for found in batch if found not in names})
                yield
            numbers = numbering({found: number for found, number in names.items() if number is not None}, 1)
            self._preserving = statements[:], {found: numbers[found] for found in names}
        return self._preserving[1].get(name)
