"""`spirv-ls as`."""

from __future__ import annotations

import argparse
import os
import sys
from collections import defaultdict
from pathlib import Path

from spirv_ls.analysis.module import assemble
from spirv_ls.cli.inputs import Input, Run
from spirv_ls.cli.report import TextReport
from spirv_ls.files.output import write_binary, write_named_binary
from spirv_ls.files.project import binary_name, binary_path
from spirv_ls.files.sources import TEXT_SUFFIXES, decode, reason
from spirv_ls.settings import Configuration, resolve
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.spec.targets import TARGETS
from spirv_ls.syntax.header import read_header
from spirv_ls.syntax.source import Source


def assemble_files(options: argparse.Namespace) -> int:
    run, report = Run(options), TextReport(sys.stderr)
    outputs = _outputs(run, run.find(TEXT_SUFFIXES), options)
    for item, data, project in run.read(list(outputs)):
        source = Source(decode(data), bundled_grammar())
        configuration = Configuration(run.flags, project.values, TARGETS.get(options.target_env))
        settings, about_header = resolve(configuration, read_header(source))
        binary, diagnostics = assemble(source, settings)
        for diagnostic in about_header + diagnostics:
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


def _outputs(run: Run, inputs: list[Input], options: argparse.Namespace) -> dict[Input, Path | None]:
    """Where each input goes; None is standard output. Overwriting an input or another output is refused."""
    if options.output and len(inputs) > 1:
        run.fail(f"-o takes one input, not {len(inputs)}; use --out-dir")
        return {}
    outputs: dict[Input, Path | None] = {}
    for item in inputs:
        try:
            outputs[item] = _output(run, item, options)
        except OSError as error:
            run.fail(f"cannot assemble {item.name}: {reason(error)}")
    sources = {os.path.realpath(item.path) for item in inputs if item.path}
    writers: defaultdict[str, list[Input]] = defaultdict(list)
    for item, output in outputs.items():
        if output is not None:
            writers[os.path.realpath(output)].append(item)
    for target, items in writers.items():
        distinct = {os.path.realpath(item.name) for item in items}
        if target in sources or len(distinct) > 1:
            why = "is an input" if target in sources else f"would be written by {' and '.join(i.name for i in items)}"
            run.fail(f"{outputs[items[0]]} {why}")
            for item in items:
                del outputs[item]
    return outputs


def _output(run: Run, item: Input, options: argparse.Namespace) -> Path | None:
    if options.output:
        return None if options.output == "-" else Path(options.output)
    if item.path is None:
        if options.out_dir or sys.stdout.isatty():
            raise OSError("it has no name; give one with -o")
        return None
    if options.out_dir:
        return Path(options.out_dir, item.below, binary_name(item.path))
    return binary_path(item.path, run.project(item))
