"""`spirv-ls fmt`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from spirv_ls.cli.inputs import Run
from spirv_ls.files.output import write_file
from spirv_ls.files.sources import TEXT_SUFFIXES, reason
from spirv_ls.ide.formatting import format_text
from spirv_ls.syntax.wording import printable


def format_files(options: argparse.Namespace) -> int:
    run = Run(options)
    for loaded in run.read(run.find(TEXT_SUFFIXES)):
        item, data = loaded.item, loaded.data
        if loaded.is_binary or b"\0" in data:
            run.found_errors()
            run.say(f"error: {item.name} is not assembly in UTF-8, and is left as it is")
            continue
        # Unlike elsewhere, a byte order mark stays in the text.
        formatted = format_text(data.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")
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


def _write(run: Run, path: Path, data: bytes) -> None:
    try:
        if not path.is_file():
            raise OSError("it is not a plain file; use - for a stream")
        write_file(path, data)
    except OSError as error:
        run.fail(f"cannot write {path}: {reason(error)}")
