"""The process's start and end, and the choice of a command."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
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
    options = new_parser("".join(arguments[:1])).parse_args(arguments)
    if options.command:
        # Each command imports only what it needs: the protocol alone takes a quarter of a second.
        status: int = import_module(f"spirv_ls.cli.{options.run_by}").run_command(options)
        return status
    if not options.stdio and sys.stdin.isatty():
        notice = "spirv-ls: waiting for an editor on standard input; `spirv-ls --help` lists the commands"
        print(notice, file=sys.stderr)
    from spirv_ls.server.main import serve

    return serve()
