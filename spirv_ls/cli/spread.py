"""Spreads the files of a large run over the cores."""

from __future__ import annotations

import argparse
import gc
import io
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from functools import partial
from typing import TypeVar

from spirv_ls.cli.inputs import Input, Run
from spirv_ls.cli.progress import Progress

Result = TypeVar("Result")
Work = Callable[[Run, argparse.Namespace, list[Input]], Iterator[Result]]

_FILES_FOR_A_PROCESS = 24  # with fewer, starting it costs more than it saves
_MOST_PROCESSES = 16


def spread(work: Work[Result], run: Run, options: argparse.Namespace, inputs: list[Input]) -> Iterator[Result]:
    """What `work` yields for the inputs, in their order. It must be a module-level function."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    processes = min(cores, len(inputs) // _FILES_FOR_A_PROCESS, _MOST_PROCESSES)
    if processes < 2 or any(item.path is None for item in inputs):
        yield from work(run, options, inputs)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    starts = range(0, len(inputs), _FILES_FOR_A_PROCESS)
    batches = [inputs[start : start + _FILES_FOR_A_PROCESS] for start in starts]
    run.progress = Progress(len(inputs))
    pool = ProcessPoolExecutor(processes, initializer=_follow_parent)
    try:
        for start, (results, status, said) in zip(
            starts, pool.map(partial(_batch, work, options), batches), strict=True
        ):
            run.progress.begin_file(start)
            run.status = max(run.status, status)
            for message in said:
                run.say(message)
            yield from results
    except BrokenExecutor:
        run.fail("a worker process was killed, perhaps for lack of memory; not every file has been read")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        run.progress.clear()


def _batch(work: Work[Result], options: argparse.Namespace, inputs: list[Input]) -> tuple[list[Result], int, list[str]]:
    run = Run(options)
    with redirect_stderr(io.StringIO()):
        results = list(work(run, options, inputs))
    gc.collect()
    return results, run.status, list(run.said)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to the main process, and ends when that does."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
    gc.freeze()
