"""Records what each task reads, and wakes the readers of what changes. Knows nothing of SPIR-V.

An input is any key that is `read` and announced as `changed`; it need not exist, so a failed look-up is recorded like
any other. A query is a memoised function of inputs and other queries, and wakes its readers only if its value changes.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from heapq import heappop, heappush
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Task = TypeVar("Task", bound=Hashable)
Value = TypeVar("Value")


class _Cell:
    __slots__ = ("compute", "height", "key", "readers", "value")

    def __init__(self, key: Hashable, compute: Callable[[Any], Any] | None) -> None:
        self.key = key
        self.compute = compute
        self.value: Any = None
        self.height = 0  # more than that of any query that it read
        self.readers: set[Any] = set()  # tasks, and the cells of queries


class Engine(Generic[Task]):
    def __init__(self, records: bool, on_read: Callable[[Hashable], None] | None = None) -> None:
        self.pending: dict[Task, None] = {}  # an ordered set
        self._backlog: list[Task] = []  # never yet run, last first; a list is much cheaper than `pending`
        self._struck_off: set[Task] = set()
        self.records = records
        self._on_read = on_read
        self._cells: dict[Hashable, _Cell] = {}
        self._reads: dict[Task | _Cell, list[_Cell]] = {}
        self._stale: dict[_Cell, None] = {}
        # The stale, lowest first: a query that reads a whole chain of others then runs once, not once for each link.
        self._queue: list[tuple[int, int, _Cell]] = []
        self._queued = 0
        self._unread: list[_Cell] = []
        self._reader: Task | _Cell | None = None
        self._reading: list[_Cell] = []
        self._is_working = False
        self._settled: set[_Cell] = set()  # found to be up to date, while others were stale

    @property
    def is_idle(self) -> bool:
        return not self.pending and not self._stale and not self._backlog

    @property
    def size(self) -> int:
        """How many things are remembered."""
        return len(self._cells) + len(self._reads)

    def read(self, key: Hashable) -> None:
        if self._on_read is not None:
            self._on_read(key)
        if self._reader is not None:
            cell = self._cells.get(key)
            if cell is None:
                cell = self._cells[key] = _Cell(key, None)
            cell.readers.add(self._reader)
            self._reading.append(cell)

    def query(self, key: Key, compute: Callable[[Key], Value]) -> Value:
        """`compute(key)`. A key always comes with the same function, and a query never reaches itself."""
        cell = self._cells.get(key) if self._is_working else self._settled_cell(key)
        if cell is None:
            cell = _Cell(key, compute)
            try:
                cell.value = self._record(cell, compute, key)
            except Exception:
                self._pass_reads_up(cell)
                raise
            self._cells[key] = cell
            if self._reader is None and self.records:
                self._unread.append(cell)
        elif cell in self._stale:
            self._refresh(cell)
        if self._reader is not None:
            cell.readers.add(self._reader)
            self._reading.append(cell)
            if isinstance(reader := self._reader, _Cell) and reader.height <= cell.height:
                reader.height = cell.height + 1
        value: Value = cell.value
        return value

    def is_fresh(self, key: Hashable) -> bool:
        """Whether a query would be answered without computing."""
        cell = self._cells.get(key) if self._is_working else self._settled_cell(key)
        return cell is not None and cell not in self._stale

    def is_read(self, key: Hashable) -> bool:
        return key in self._cells

    def changed(self, key: Hashable) -> None:
        cell = self._cells.get(key)
        if cell is not None:
            self._settled.clear()
            self._wake_readers(cell)

    def start(self, tasks: list[Task]) -> None:
        """The list becomes the engine's own."""
        tasks.reverse()
        self._backlog = tasks

    def take_backlog(self) -> list[Task]:
        tasks, self._backlog = self._backlog, []
        tasks.reverse()
        return tasks

    def forget(self, task: Task) -> None:
        if self._backlog:
            self._struck_off.add(task)
        self.pending.pop(task, None)
        self._release(task)

    def run_now(self, task: Task, run: Callable[[Task], None]) -> None:
        """From within another task, which does not come to depend on what this one reads."""
        self.pending.pop(task, None)
        self._record(task, run, task)

    def work(self, run: Callable[[Task], None], steps: int) -> None:
        """Take up to `steps` steps. Queries are brought up to date first, so that a task sees only settled values."""
        self._is_working = True
        try:
            self._work(run, steps)
        finally:
            self._is_working = False
        self._settled.clear()

    def _settled_cell(self, key: Hashable) -> _Cell | None:
        """Between checks, a query may rest on a stale one without being woken yet. So bring up to date all below it."""
        root = self._cells.get(key)
        if root is None or not self._stale or root in self._settled:
            return root
        reader, self._reader = self._reader, None
        waiting: list[tuple[_Cell, bool]] = [(root, False)]
        seen: set[_Cell] = set()
        while waiting:
            cell, are_reads_settled = waiting.pop()
            if are_reads_settled:
                if cell in self._stale:
                    self._refresh(cell)
                self._settled.add(cell)
            elif cell not in seen and cell not in self._settled:
                seen.add(cell)
                waiting.append((cell, True))
                waiting += [(each, False) for each in self._reads.get(cell, ()) if each.compute is not None]
        self._reader = reader
        return self._cells.get(key)

    def _work(self, run: Callable[[Task], None], steps: int) -> None:
        stale, pending = self._stale, self.pending
        for _ in range(steps):
            if stale:
                cell = heappop(self._queue)[2]
                if cell not in stale:
                    continue
                if cell.readers:
                    self._refresh(cell)
                else:
                    self._drop(cell)
            elif pending:
                task = pending.popitem()[0]
                self._record(task, run, task)
            elif self._backlog:
                task = self._backlog.pop()
                if not self._struck_off or task not in self._struck_off:
                    self._record(task, run, task)
            else:
                break
        if not stale:
            self._queue.clear()
        if not self._backlog:
            self._struck_off.clear()
        # Not before: the statement that replaces an edited one mostly reads the same things.
        while self._unread and self.is_idle:
            cell = self._unread.pop()
            if not cell.readers:
                self._drop(cell)

    def _record(self, reader: Task | _Cell, function: Callable[[Any], Value], argument: object) -> Value:
        if not self.records:
            return function(argument)
        if reader in self._reads:
            self._release(reader)
        outer, outer_reading = self._reader, self._reading
        self._reader = reader
        self._reading = []
        try:
            return function(argument)
        finally:
            if self._reading:
                self._reads[reader] = self._reading
            self._reader, self._reading = outer, outer_reading

    def _refresh(self, cell: _Cell) -> None:
        assert cell.compute is not None
        self._stale.pop(cell, None)
        cell.height = 0
        try:
            value = self._record(cell, cell.compute, cell.key)
        except Exception:
            # Its readers ask again, and so meet the exception where it can be reported.
            self._pass_reads_up(cell)
            self._drop(cell)
            self._wake_readers(cell)
            if self._reader is not None:
                raise
            return
        if value != cell.value:
            cell.value = value
            self._wake_readers(cell)

    def _pass_reads_up(self, failed: _Cell) -> None:
        """An exception is not memoised, but whoever meets it depends on all that led to it."""
        for cell in self._reads.get(failed, ()):
            if self._reader is not None:
                cell.readers.add(self._reader)
                self._reading.append(cell)
        self._release(failed)

    def _wake_readers(self, cell: _Cell) -> None:
        for reader in cell.readers:
            if type(reader) is not _Cell:
                self.pending[reader] = None
            elif reader not in self._stale:
                self._stale[reader] = None
                self._queued += 1
                heappush(self._queue, (reader.height, self._queued, reader))

    def _release(self, reader: Task | _Cell) -> None:
        for cell in self._reads.pop(reader, ()):
            cell.readers.discard(reader)
            if not cell.readers:
                self._unread.append(cell)

    def _drop(self, cell: _Cell) -> None:
        if self._cells.get(cell.key) is cell:
            del self._cells[cell.key]
        self._stale.pop(cell, None)
        self._release(cell)
