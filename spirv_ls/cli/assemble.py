"""`spirv-ls as`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from spirv_ls.analysis.module import assemble
from spirv_ls.cli.inputs import Input, Run
from spirv_ls.cli.outputs import plan_outputs
from spirv_ls.cli.report import TextReport
from spirv_ls.files.output import write_binary, write_named_binary
from spirv_ls.files.project import binary_name, binary_path
from spirv_ls.files.sources import TEXT_SUFFIXES, decode, reason
from spirv_ls.settings import Configuration, resolve
from spirv_ls.spec.targets import TARGETS
from spirv_ls.syntax.header import read_header
from spirv_ls.syntax.source import Source


def assemble_files(options: argparse.Namespace) -> int:
    run, report = Run(options), TextReport(sys.stderr)
    outputs = plan_outputs(run, run.find(TEXT_SUFFIXES), options.output, lambda item: _output(run, item, options))
    for loaded in run.read(list(outputs)):
        item, data, project, grammar = loaded
        if loaded.is_binary:
            run.found_errors()
            run.say(f"error: {item.name} is a binary, not assembly; `spirv-ls dis` lists it as text")
            continue
        source = Source(decode(data), grammar)
        configuration = Configuration(run.flags, project.values, TARGETS.get(options.target_env))
        settings, about_header = resolve(configuration, read_header(source))
        binary, diagnostics = assemble(source, settings)
        for diagnostic in about_header + diagnostics:
            run.progress.clear()
            report.write(item.name, source.lines, diagnostic)
        if binary is None:
            run.found_errors()
        else:
            _write(run, outputs[item], binary, is_named=bool(options.output or options.out_dir))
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
