"""`spirv-ls check`."""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter

from spirv_ls.cli.inputs import Run
from spirv_ls.cli.modules import open_module
from spirv_ls.cli.report import TextReport, as_annotation, as_json
from spirv_ls.rules import RULES
from spirv_ls.syntax.statement import Severity
from spirv_ls.syntax.wording import plural

_SLICE_SECONDS = 0.1


def check(options: argparse.Namespace) -> int:
    run, report = Run(options), TextReport(sys.stdout)
    listed: list[dict[str, object]] = []
    counts: Counter[Severity] = Counter()
    files = 0
    for loaded in run.read(run.find_modules()):
        item, opened = loaded.item, open_module(run, loaded, RULES)
        files += 1
        if options.fix:
            from spirv_ls.cli.fix import fix_file  # a plain check need not wait for the fixes to load

            if fixed := fix_file(run, loaded, opened):
                opened = open_module(run, fixed, RULES)
        while not opened.modules.check(_SLICE_SECONDS):
            run.progress.update(sum(module.checks_run for module in opened.modules.modules) / len(opened.lines))
        for diagnostic in opened.diagnostics():
            run.progress.clear()
            counts[diagnostic.severity] += 1
            if options.format == "json":
                listed.append(as_json(item.name, diagnostic))
            elif options.format == "github":
                print(as_annotation(item.name, diagnostic))
            else:
                report.write(item.name, opened.lines, diagnostic)
    if options.format == "json":
        print(json.dumps(listed))
    elif options.format == "text" and (counts or (files and sys.stdout.isatty())):
        found = " and ".join(plural(counts[severity], severity.name.lower()) for severity in sorted(counts))
        print(f"{found or 'No problems'} in {plural(files, 'file')}")
    if counts[Severity.ERROR]:
        run.found_errors()
    return run.status
