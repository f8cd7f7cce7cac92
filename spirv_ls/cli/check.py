"""`spirv-ls check`, which spreads the files of a large run over the cores."""

import argparse
import gc
import io
import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stderr
from functools import partial
from itertools import chain

from spirv_ls.cli.inputs import Input, Run
from spirv_ls.cli.modules import open_module
from spirv_ls.cli.progress import Progress
from spirv_ls.cli.report import TextReport, as_annotation, as_json
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.statement import Severity
from spirv_ls.syntax.wording import plural

_Result = tuple[str, list[str], list[Diagnostic]]  # a file's name, its lines and its problems

_SLICE_SECONDS = 0.1
_LINES_FOR_TWO_CORES = 20_000  # with fewer, a second process costs more than it saves
_FILES_IN_A_BATCH = 24
# With fewer, starting a process costs more than it saves.
_FILES_FOR_A_FORK, _FILES_FOR_A_NEW_PROCESS = 24, 96
_MOST_PROCESSES = 16


def run_command(options: argparse.Namespace) -> int:
    run, report = Run(options), TextReport(sys.stdout)
    listed: list[dict[str, object]] = []
    counts: Counter[Severity] = Counter()
    files = 0
    inputs = run.find_modules()
    # A worker cannot be stopped cleanly in the middle of a write.
    results = _checked(run, options, inputs) if options.fix else _spread(run, options, inputs)
    if options.format != "text":  # in text, `Run.read` reports the problems of a project file
        projects = {project.file: project.problems for project in map(run.project, inputs) if project.problems}
        results = chain([(str(file), [], list(problems)) for file, problems in projects.items()], results)
    for name, lines, diagnostics in results:
        files += 1
        for diagnostic in diagnostics:
            run.progress.clear()
            counts[diagnostic.severity] += 1
            if options.format == "json":
                listed.append(as_json(name, diagnostic))
            elif options.format == "github":
                print(as_annotation(name, diagnostic))
            else:
                report.write(name, lines, diagnostic)
    if options.format == "json":
        print(json.dumps(listed))
    elif options.format == "text" and (counts or (files and sys.stdout.isatty())):
        found = " and ".join(plural(counts[severity], severity.name.lower()) for severity in sorted(counts))
        print(f"{found or 'No problems'} in {plural(files, 'file')}")
    if counts[Severity.ERROR]:
        run.found_errors()
    return run.status


def _checked(run: Run, options: argparse.Namespace, inputs: list[Input]) -> Iterator[_Result]:
    for loaded in run.read(inputs):
        opened = open_module(run, loaded)
        if options.fix:
            from spirv_ls.cli.fix import fix_file  # a plain check need not wait for the fixes to load

            if fixed := fix_file(run, loaded, opened):
                opened = open_module(run, fixed)
        if len(opened.lines) >= _LINES_FOR_TWO_CORES and len(opened.modules.modules) == 1:
            from spirv_ls.cli.second_core import check_from_both_ends

            for fraction in check_from_both_ends(opened.modules.modules[0]):
                run.progress.update(fraction)
        while not opened.modules.check(_SLICE_SECONDS):
            run.progress.update(sum(module.checks_run for module in opened.modules.modules) / len(opened.lines))
        diagnostics = opened.diagnostics()
        yield loaded.item.name, opened.lines if diagnostics else [], diagnostics


def _spread(run: Run, options: argparse.Namespace, inputs: list[Input]) -> Iterator[_Result]:
    """What `_checked` yields, in the same order, from several processes if there are many inputs."""
    processes = _processes_for(len(inputs))
    if processes < 2 or any(item.path is None for item in inputs):
        yield from _checked(run, options, inputs)
        return
    from spirv_ls.cli.workers import WorkerLost, in_workers

    starts = range(0, len(inputs), _FILES_IN_A_BATCH)
    jobs = [partial(_batch, options, inputs[start : start + _FILES_IN_A_BATCH]) for start in starts]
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


def _batch(options: argparse.Namespace, inputs: list[Input]) -> tuple[list[_Result], int, list[str]]:
    run = Run(options)
    with redirect_stderr(io.StringIO()):
        results = list(_checked(run, options, inputs))
    gc.collect()
    return results, run.status, list(run.said)
