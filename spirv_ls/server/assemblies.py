"""Saves, from the editor's notice until the binary is written."""

import time
from collections.abc import Callable
from time import monotonic

from lsprotocol.types import MessageType

from spirv_ls.server.outcomes import Outcome
from spirv_ls.server.protocol import Faults
from spirv_ls.server.saving import Assembly
from spirv_ls.steps import Steps

_LARGEST_AT_ONCE = 50_000  # characters
_SECONDS_FOR_AN_ANSWER = 3


class SaveNotices:
    """Holds the editor's notices of saves until it is known what to do about them."""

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
        """Wait for the editor's settings, since those of a folder may say whether to assemble, and where to."""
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


class Assemblies:
    """The saves that are under way. A large one runs in slices, and they are written in the order of their saving."""

    def __init__(self, tell: Callable[[Assembly, Outcome], None], faults: Faults) -> None:
        self._tell = tell
        self._faults = faults
        self._pending: dict[Assembly, Steps[Outcome | None]] = {}

    @property
    def has_urgent(self) -> bool:
        """Whether the user waits for a binary."""
        return any(map(_is_urgent, self._pending))

    def start(self, assembly: Assembly, work: Steps[Outcome | None] | Outcome | None) -> None:
        """`work` is the outcome itself, if there is nothing to assemble."""
        if isinstance(work, Outcome):
            self._tell(assembly, work)
        elif work is not None:
            earlier = [each for each in self._pending if each.uri == assembly.uri]
            for each in earlier:
                each.is_hurried = True
            self._pending[assembly] = work
            if len(assembly.text) <= _LARGEST_AT_ONCE and not earlier:
                self._run(assembly, float("inf"))

    def outdate(self, uri: str) -> None:
        for assembly in [each for each in self._pending if each.uri == uri]:
            assembly.is_outdated = True
            if assembly.is_automatic:  # the edit will bring another
                del self._pending[assembly]

    def advance(self, seconds: float) -> str | None:
        """Work on the oldest urgent one, or else the oldest. Return what is being done, if anything."""
        if not self._pending:
            return None
        assembly = max(self._pending, key=_is_urgent)
        self._run(assembly, seconds)
        return f"{'Checking' if assembly.is_written else 'Assembling'} {assembly.path.name}"

    def finish(self) -> None:
        """Write all that has been saved, as the server is about to end."""
        for assembly in list(self._pending):
            assembly.is_hurried = True
            self._run(assembly, float("inf"))

    def _run(self, assembly: Assembly, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        try:
            while time.perf_counter() < deadline:
                next(self._pending[assembly])
        except StopIteration as finished:
            del self._pending[assembly]
            if finished.value is not None:
                self._tell(assembly, finished.value)
        except Exception as error:
            del self._pending[assembly]
            self._faults.report("assembling", error)
            # A fault is reported only once, but without this message a stale binary would pass for a new one.
            self._tell(assembly, Outcome(MessageType.Warning, f"Could not assemble {assembly.path.name}"))


def _is_urgent(assembly: Assembly) -> bool:
    return assembly.is_hurried or not (assembly.is_written or assembly.is_automatic)
