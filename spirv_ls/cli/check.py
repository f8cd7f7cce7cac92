"""`spirv-ls check`."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from spirv_ls.cli.inputs import Input, Run
from spirv_ls.cli.modules import open_module
from spirv_ls.cli.report import TextReport, as_annotation, as_json
from spirv_ls.cli.spread import spread
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.statement import Severity
from spirv_ls.syntax.wording import plural

_SLICE_SECONDS = 0.1
_LINES_FOR_TWO_CORES = 20_000  # with fewer, a second process costs more than it saves


def check(options: argparse.Namespace) -> int:
    run, report = Run(options), TextReport(sys.stdout)
    listed: list[dict[str, object]] = []
    counts: Counter[Severity] = Counter()
    files = 0
    inputs = run.find_modules()
    # A worker cannot be stopped cleanly in the middle of a write.
    results = _checked(run, options, inputs) if options.fix else spread(_checked, run, options, inputs)
    if options.format != "text":  # as text, they are told with each file that they stop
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


def _checked(
    run: Run, options: argparse.Namespace, inputs: list[Input]
) -> Iterator[tuple[str, list[str], list[Diagnostic]]]:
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
