"""`spirv-ls as`."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from spirv_ls.analysis.modules import assemble_parts
from spirv_ls.cli.inputs import Input, Run
from spirv_ls.cli.outputs import plan_outputs
from spirv_ls.cli.report import TextReport
from spirv_ls.files.output import write_binary, write_named_binary
from spirv_ls.files.project import binary_name, binary_path, numbered
from spirv_ls.files.sources import TEXT_SUFFIXES, decode, reason
from spirv_ls.settings import Configuration
from spirv_ls.spec.targets import TARGETS
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.splitting import split


def assemble_files(options: argparse.Namespace) -> int:
    run, report = Run(options), TextReport(sys.stderr)
    outputs = plan_outputs(run, run.find(TEXT_SUFFIXES), options.output, lambda item: _output(run, item, options))
    taken = {os.path.realpath(path) for item, output in outputs.items() for path in (item.path, output) if path}
    for loaded in run.read(list(outputs)):
        item, data, project, grammar = loaded
        if loaded.is_binary:
            run.found_errors()
            run.say(f"error: {item.name} is a binary, not assembly; `spirv-ls dis` lists it as text")
            continue
        source = Source(decode(data), grammar)
        configuration = Configuration(run.flags, project.values, TARGETS.get(options.target_env))
        binaries, diagnostics = assemble_parts(split(source), configuration)
        for diagnostic in diagnostics:
            run.progress.clear()
            report.write(item.name, source.lines, diagnostic)
        output, is_named = outputs[item], bool(options.output or options.out_dir)
        if not binaries:
            run.found_errors()
        elif len(binaries) == 1:
            _write(run, output, binaries[0], is_named)
        elif output is None or output.suffix != ".spv":
            run.fail(f"{item.name} holds {len(binaries)} modules, which need a file each; give -o a .spv name")
        elif clash := next((p for p in numbered(output, len(binaries)) if os.path.realpath(p) in taken), None):
            run.fail(f"{clash} would be written by {item.name} and by another input")
        else:
            for path, binary in zip(numbered(output, len(binaries)), binaries, strict=True):
                _write(run, path, binary, is_named and not options.output)  # -o named none of these
    return run.status


def _write(run: Run, output: Path | None, binary: bytes, is_named: bool) -> None:
    if output is None:
        sys.stdout.buffer.write(binary)
        return
    try:
        if is_named:
            write_named_binary(output, binary)
        elif copy := write_binary(output, binary):
            run.say(f"note: {output} was not written by spirv-ls, and is kept as {copy}")
    except OSError as error:
        run.fail(f"cannot write {output}: {reason(error)}")


def _output(run: Run, item: Input, options: argparse.Namespace) -> Path | None:
    if item.path is None:
        if options.out_dir or sys.stdout.isatty():
            raise OSError("it has no name; give one with -o")
        return None
    if options.out_dir:
        return Path(options.out_dir, item.below, binary_name(item.path))
    return binary_path(item.path, run.project(item))
