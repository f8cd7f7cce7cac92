"""The process's start and end, and the choice of a command."""

from __future__ import annotations

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

from spirv_ls.cli.arguments import new_parser
from spirv_ls.cli.streams import is_closed_pipe, prepare_streams


def main() -> NoReturn:
    gc.disable()  # it costs more than parsing; each command collects when that is cheap
    prepare_streams()
    try:
        try:
            status = run(sys.argv[1:])
        except SystemExit as stop:  # from the parser, which has printed its help or its complaint
            status = int(stop.code or 0)
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except OSError as error:  # each file's own faults are dealt with, so this is standard output
        status = 141 if is_closed_pipe(error) else 2
        if status == 2:
            with suppress(OSError):
                print(f"spirv-ls: error: cannot write the output: {error.strerror or error}", file=sys.stderr)
    # Freeing a large module object by object would take a tenth as long as checking it.
    os._exit(status)


def run(arguments: list[str]) -> int:
    options = new_parser().parse_args(arguments)
    # Each command imports only what it needs: the protocol alone takes a quarter of a second.
    if options.command == "check":
        from spirv_ls.cli.check import check

        return check(options)
    if options.command == "as":
        from spirv_ls.cli.assemble import assemble_files

        return assemble_files(options)
    if options.command == "dis":
        from spirv_ls.cli.disassemble import disassemble_files

        return disassemble_files(options)
    if options.command == "fmt":
        from spirv_ls.cli.format import format_files

        return format_files(options)
    if options.command in ("defs", "refs"):
        from spirv_ls.cli.matches import list_matches

        return list_matches(options)
    if options.command == "cfg":
        from spirv_ls.cli.cfg import write_graph

        return write_graph(options)
    if options.command == "explain":
        from spirv_ls.cli.explain import explain

        return explain(options)
    if not options.stdio and sys.stdin.isatty():
        print(
            "spirv-ls: waiting for an editor on standard input; `spirv-ls --help` lists the commands", file=sys.stderr
        )
    from spirv_ls.server.main import serve

    return serve()
