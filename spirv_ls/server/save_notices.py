"""The editor's notices of saves, from their arrival until it is known what to do about them."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic

_SECONDS_FOR_AN_ANSWER = 3


class SaveNotices:
    def __init__(self, assemble: Callable[[str, bool], None]) -> None:
        """`assemble` takes a document's URI, and whether the editor saved it unasked."""
        self._assemble = assemble
        self._automatic: set[str] = set()
        self._announced: set[str] = set()
        self._held: dict[str, bool] = {}
        self._hold_until = 0.0

    def will_save(self, uri: str, is_automatic: bool) -> None:
        (self._automatic.add if is_automatic else self._automatic.discard)(uri)

    def announce(self, uri: str) -> None:
        """The next save is automatic, though the editor will call it manual, as an extension makes it."""
        self._announced.add(uri)

    def did_save(self, uri: str) -> None:
        self._held[uri] = uri in self._automatic | self._announced and self._held.get(uri, True)
        self._automatic.discard(uri)
        self._announced.discard(uri)
        self.release_if_due()

    def hold(self) -> None:
        """Until the editor has answered for its settings, as a folder's own may say not to assemble, or where to."""
        self._hold_until = monotonic() + _SECONDS_FOR_AN_ANSWER

    def release_if_due(self) -> None:
        if monotonic() >= self._hold_until:
            self.release()

    def closing(self, uri: str) -> None:
        self._announced.discard(uri)
        if uri in self._held:
            self.release()

    def release(self) -> None:
        held, self._held, self._hold_until = self._held, {}, 0.0
        for uri, is_automatic in held.items():
            self._assemble(uri, is_automatic)
