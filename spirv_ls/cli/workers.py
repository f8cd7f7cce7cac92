"""Runs jobs in other processes.

The standard pools do not suit a command that may end at any moment. They hold named semaphores, which Python reports as
leaked unless the pool is shut down, and a shutdown waits for the running jobs. Pipes leave nothing behind.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, TypeVar

Result = TypeVar("Result")


class WorkerLost(Exception):
    pass


def start_method() -> str:
    """Forking saves each worker its imports. It is safe on Linux, as a command starts no threads."""
    return multiprocessing.get_start_method(allow_none=True) or ("fork" if sys.platform == "linux" else "spawn")


def in_workers(jobs: Sequence[Callable[[], Result]], processes: int) -> Iterator[Result]:
    """What the jobs return, in their order. Both must be fit for pickling."""
    waiting = enumerate(jobs)
    running: dict[Any, int] = {}  # by the worker's pipe, whose class depends on the system
    finished: dict[int, Result] = {}
    workers = []

    def hand_out(pipe: Any) -> None:
        if numbered := next(waiting, None):
            running[pipe] = numbered[0]
            pipe.send(numbered[1])

    try:
        for _ in range(processes):
            workers.append(_start_worker())
        for _, pipe in workers:
            hand_out(pipe)
        for number in range(len(jobs)):
            while number not in finished:
                ready: list[Any] = wait(list(running))
                for pipe in ready:
                    finished[running.pop(pipe)] = pipe.recv()
                    hand_out(pipe)
            yield finished.pop(number)
    except (EOFError, OSError) as error:
        raise WorkerLost from error
    finally:
        for worker, _ in workers:
            worker.kill()


def _start_worker() -> tuple[multiprocessing.process.BaseProcess, Any]:
    context: Any = multiprocessing.get_context(start_method())
    ours, theirs = context.Pipe()
    worker = context.Process(target=_serve, args=[theirs], daemon=True)
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # so that the worker ignores it while it loads
    try:
        worker.start()
    finally:
        signal.signal(signal.SIGINT, handler)
        theirs.close()
    return worker, ours


def _serve(pipe: Any) -> None:
    """A worker leaves Ctrl-C to the main process, and ends when that does."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    gc.disable()
    with suppress(EOFError, ConnectionError):
        job = pipe.recv()
        gc.freeze()  # all that the job has imported
        while True:
            pipe.send(job())
            job = pipe.recv()
