"""`spirv-ls fmt`."""

import argparse
import sys
from pathlib import Path

from spirv_ls.cli.inputs import Loaded, Run
from spirv_ls.files.output import write_file
from spirv_ls.files.sources import TEXT_SUFFIXES, decode, reason
from spirv_ls.ide.formatting import format_lines
from spirv_ls.syntax.foreign import foreign_text, host_line, other_text_at
from spirv_ls.syntax.scanner import Lines
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.wording import printable

_SAMPLED_BYTES = 10_000


def run_command(options: argparse.Namespace) -> int:
    run = Run(options)
    for loaded in run.read(run.find(TEXT_SUFFIXES)):
        item, data = loaded.item, loaded.data
        # Unlike elsewhere, a byte order mark stays in the text.
        text = Lines("" if loaded.is_binary else data.decode("utf-8", "surrogateescape"))
        if why := _not_assembly(loaded, text):
            run.found_errors()
            run.say(f"error: {item.name} is left as it is: {why}")
            continue
        formatted = format_lines(text).encode("utf-8", "surrogateescape")
        if options.check:
            if formatted != data:
                run.found_errors()
                run.progress.clear()
                print(f"{printable(item.name)} is not formatted")
        elif item.path is None:
            sys.stdout.buffer.write(formatted)
        elif formatted != data:
            _write(run, item.path, formatted)
    return run.status


def _not_assembly(loaded: Loaded, text: Lines) -> str | None:
    if loaded.is_binary:
        return "it is a binary"
    # Formatting needs no parse, so the whole is parsed only to confirm: the sample may end inside a string.
    looks_foreign = foreign_text(Source(decode(loaded.data[:_SAMPLED_BYTES]), loaded.grammar))
    if looks_foreign and (foreign := foreign_text(Source(decode(loaded.data), loaded.grammar))):
        return foreign.message
    if b"\0" in loaded.data:
        return "it holds a NUL byte, so it may be UTF-16"
    return None if (line := host_line(text)) is None else other_text_at(line)


def _write(run: Run, path: Path, data: bytes) -> None:
    try:
        if not path.is_file():
            raise OSError("it is not a plain file; use - for a stream")
        write_file(path, data)
    except OSError as error:
        run.fail(f"cannot write {path}: {reason(error)}")
