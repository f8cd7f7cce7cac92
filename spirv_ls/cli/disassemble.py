"""`spirv-ls dis`."""

import argparse
import sys
from pathlib import Path

from spirv_ls.binary.container import is_binary
from spirv_ls.binary.listing import Style, disassemble
from spirv_ls.cli.inputs import Input, Run
from spirv_ls.cli.outputs import plan_outputs, would_destroy
from spirv_ls.cli.report import TextReport, wants_colour
from spirv_ls.files.output import write_listing
from spirv_ls.files.sources import BINARY_SUFFIXES, reason, without_suffix
from spirv_ls.syntax.wording import plural, printable

_MOST_PROBLEMS = 20  # for each file; the listing has a comment on every one


def run_command(options: argparse.Namespace) -> int:
    run, report = Run(options), TextReport(sys.stderr)
    outputs = plan_outputs(run, run.find(BINARY_SUFFIXES), options.output, lambda item: _output(item, options.out_dir))
    if outputs and would_destroy(run, options.output, "a binary", lambda _, content: is_binary(content)):
        return run.status
    for item, data, _, grammar in run.read(list(outputs)):
        output = outputs[item]
        listing = disassemble(data, grammar, _style(options, to_stdout=output is None))
        if output is None or listing.diagnostics:
            run.progress.clear()
        if listing.decoded is not None:
            if output is not None:
                _write(run, output, listing.text, is_named=bool(options.output))
            else:
                heading = f"; File: {printable(item.name)}\n" if len(outputs) > 1 else ""
                sys.stdout.buffer.write((heading + listing.text).encode("utf-8", "surrogateescape"))
                sys.stdout.buffer.flush()
        for diagnostic in listing.diagnostics[:_MOST_PROBLEMS]:
            run.found_errors()
            report.write(item.name, [], diagnostic)
        if more := listing.diagnostics[_MOST_PROBLEMS:]:
            run.say(f"note: {item.name} has {plural(len(more), 'more problem')}; `spirv-ls check` lists them all")
    return run.status


def _style(options: argparse.Namespace, to_stdout: bool) -> Style:
    return Style(
        raw_id=options.raw_id,
        header=not options.no_header,
        indent=not options.no_indent,
        nested_indent=options.nested_indent,
        reorder_blocks=options.reorder_blocks,
        offsets=options.offsets,
        comment=options.comment,
        colour=to_stdout and (wants_colour(sys.stdout) if options.color is None else options.color),
        for_terminal=to_stdout and sys.stdout.isatty(),
    )


def _output(item: Input, out_dir: str | None) -> Path | None:
    if not out_dir:
        return None
    if item.path is None:
        raise OSError("it has no name; give one with -o")
    return Path(out_dir, item.below, without_suffix(item.path.name, ".spv") + ".spvasm")


def _write(run: Run, output: Path, text: str, is_named: bool) -> None:
    try:
        if copy := write_listing(output, text, is_named):
            run.say(f"note: {output} was edited, or not written by spirv-ls, and is kept as {copy}")
    except OSError as error:
        run.fail(f"cannot write {output}: {reason(error)}")
