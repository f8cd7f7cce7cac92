"""`spirv-ls as`."""

import argparse
import sys
from pathlib import Path

from spirv_ls.analysis.modules import assemble_parts
from spirv_ls.cli.inputs import Input, Run
from spirv_ls.cli.outputs import holds_assembly, plan_outputs, would_destroy
from spirv_ls.cli.report import TextReport
from spirv_ls.files.output import SourceFile, write_binaries
from spirv_ls.files.project import binary_name, binary_path, numbered
from spirv_ls.files.sources import BINARY_SUFFIXES, TEXT_SUFFIXES, decode, has_suffix, identity, reason
from spirv_ls.settings import Configuration
from spirv_ls.spec.targets import TARGETS
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.splitting import split


def run_command(options: argparse.Namespace) -> int:
    run, report = Run(options), TextReport(sys.stderr)
    outputs = plan_outputs(run, run.find(TEXT_SUFFIXES), options.output, lambda item: _output(run, item, options))
    if outputs and would_destroy(run, options.output, "assembly", holds_assembly):
        return run.status
    taken = {identity(path) for item, output in outputs.items() for path in (item.path, output) if path}
    for loaded in run.read(list(outputs)):
        item, data, project, grammar = loaded
        if loaded.is_binary:
            run.found_errors()
            run.say(f"error: {item.name} is a binary, not assembly; `spirv-ls dis` lists it as text")
            continue
        text = decode(data)
        source = Source(text, grammar)
        configuration = Configuration(run.flags, project.values, TARGETS.get(options.target_env))
        binaries, diagnostics = assemble_parts(split(source), configuration)
        for diagnostic in diagnostics:
            run.progress.clear()
            report.write(item.name, source.lines, diagnostic)
        output, count = outputs[item], len(binaries)
        if not binaries:
            run.found_errors()
        elif output is None and count == 1:
            sys.stdout.buffer.write(binaries[0])
        elif output is None or (count > 1 and not has_suffix(output.name, BINARY_SUFFIXES)):
            run.fail(f"{item.name} holds {count} modules, which need a file each; give -o a .spv name")
        elif count > 1 and (clash := next((p for p in numbered(output, count) if identity(p) in taken), None)):
            run.fail(f"{clash} would be written by {item.name} and by another input")
        else:
            _write(run, output, binaries, SourceFile(item.path, text), bool(options.output or options.out_dir))
    return run.status


def _write(run: Run, output: Path, binaries: list[bytes], source: SourceFile, is_named: bool) -> None:
    try:
        written = write_binaries(output, binaries, source, is_named)
    except OSError as error:
        run.fail(f"cannot write {output}: {reason(error)}")
        return
    for copy in written.copies:
        run.say(f"note: a binary that spirv-ls did not write is kept as {copy}")
    for path in written.removed:
        run.say(f"note: {path} is removed, as its source no longer gives it")
    for path in written.stuck:
        run.fail(f"cannot remove {path}, which its source no longer gives")


def _output(run: Run, item: Input, options: argparse.Namespace) -> Path | None:
    if item.path is None:
        if options.out_dir or sys.stdout.isatty():
            raise OSError("it has no name; give one with -o")
        return None
    if options.out_dir:
        return Path(options.out_dir, item.below, binary_name(item.path))
    return binary_path(item.path, run.project(item))
