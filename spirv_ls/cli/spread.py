"""Spreads the files of a large run over the cores."""

import argparse
import gc
import io
import os
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from functools import partial
from typing import TypeVar

from spirv_ls.cli.inputs import Input, Run
from spirv_ls.cli.streams import Progress

Result = TypeVar("Result")
Work = Callable[[Run, argparse.Namespace, list[Input]], Iterator[Result]]

_FILES_IN_A_BATCH = 24
# With fewer, starting a process costs more than it saves.
_FILES_FOR_A_FORK, _FILES_FOR_A_NEW_PROCESS = 24, 96
_MOST_PROCESSES = 16


def spread(work: Work[Result], run: Run, options: argparse.Namespace, inputs: list[Input]) -> Iterator[Result]:
    """What `work` yields for the inputs, in their order. It must be a module-level function."""
    processes = _processes_for(len(inputs))
    if processes < 2 or any(item.path is None for item in inputs):
        yield from work(run, options, inputs)
        return
    from spirv_ls.cli.workers import WorkerLost, in_workers

    starts = range(0, len(inputs), _FILES_IN_A_BATCH)
    jobs = [partial(_batch, work, options, inputs[start : start + _FILES_IN_A_BATCH]) for start in starts]
    run.progress = Progress(len(inputs))
    try:
        for start, (results, status, said) in zip(starts, in_workers(jobs, processes), strict=True):
            run.progress.begin_file(start)
            run.status = max(run.status, status)
            for message in said:
                run.say(message)
            yield from results
    except WorkerLost:
        run.fail("a worker process was killed or did not start, perhaps for lack of memory; not every file was read")
    finally:
        run.progress.clear()


def _processes_for(files: int) -> int:
    if files < 2 * _FILES_FOR_A_FORK:
        return 1
    from spirv_ls.cli.workers import start_method

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    share = _FILES_FOR_A_FORK if start_method() == "fork" else _FILES_FOR_A_NEW_PROCESS
    return min(cores, files // share, _MOST_PROCESSES)


def _batch(work: Work[Result], options: argparse.Namespace, inputs: list[Input]) -> tuple[list[Result], int, list[str]]:
    run = Run(options)
    with redirect_stderr(io.StringIO()):
        results = list(work(run, options, inputs))
    gc.collect()
    return results, run.status, list(run.said)
