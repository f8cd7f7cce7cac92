"""The commands and their flags."""

from __future__ import annotations

import argparse
import sys
from functools import partial

from spirv_ls import __version__
from spirv_ls.settings import LIMITS, VALIDATOR_OPTIONS, VALUED_OPTIONS, problem_with, typed

_LISTING_FLAGS = {
    "--raw-id": "give ids as numbers, not friendly names",
    "--no-header": "leave out the header comments",
    "--no-indent": "start every line in the first column",
    "--nested-indent": "indent blocks by their depth in structured control flow",
    "--reorder-blocks": "list blocks in the order of structured control flow, not that of the binary",
    "--comment": "add headings, the numbers of named ids, and each id's decorations",
    "--offsets": "add each instruction's byte offset",
    "--handle-unknown-opcodes": "accepted for scripts written for spirv-dis: they are always handled",
}
# As spirv-val, spirv-as and spirv-dis do.
_READ_STANDARD_INPUT = ("check", "as", "dis")


class _PathsOrStandardInput(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, options: argparse.Namespace, paths: object, _flag: object = None
    ) -> None:
        if not paths and sys.stdin.isatty():
            parser.error("give a PATH, or pipe a module in; - reads from the terminal")
        options.paths = paths or ["-"]


def new_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="spirv-ls",
        description="Tools for SPIR-V assembly. With no command, runs the language server.",
        epilog="Exit status: 0 fine, 1 errors in the input, 2 wrong usage or a path that cannot be read or written.",
    )
    _add_version(parser)
    parser.add_argument("--stdio", action="store_true", help="run the language server on standard input and output")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    check = _command(commands, "check", "report every problem in each file")
    _add_target(check, "the environment whose rules apply; a `; Version:` comment stays in force")
    check.add_argument("--format", choices=("text", "json", "github"), default="text")
    check.add_argument("--fix", action="store_true", help="first make, in place, the fixes that have one right answer")
    relaxations = check.add_argument_group("validator options, as in spirv-val")
    for option in VALIDATOR_OPTIONS:
        relaxations.add_argument(f"--{option}", action="store_true", default=None)
    for option in VALUED_OPTIONS:
        shape, meaning = ("N", f"by default {LIMITS[option]}") if option in LIMITS else ("SIZE:ALIGN", "in bytes")
        relaxations.add_argument(f"--{option}", type=partial(_setting, option), metavar=shape, help=meaning)

    assemble = _command(commands, "as", "assemble each file, by default to NAME.spv beside it, without validating")
    _add_target(assemble, "the environment whose SPIR-V version is written, whatever a `; Version:` comment says")
    _add_destination(assemble)
    assemble.add_argument(
        "--preserve-numeric-ids", action="store_true", default=None, help="keep the number of each %%N"
    )

    disassemble = _command(commands, "dis", "list each binary as text, by default to standard output")
    _add_destination(disassemble)
    for flag, meaning in _LISTING_FLAGS.items():
        disassemble.add_argument(flag, action="store_true", help=meaning)
    disassemble.add_argument(
        "--color", action=argparse.BooleanOptionalAction, help="colour standard output; by default, on a terminal"
    )

    formatting = _command(commands, "fmt", "align each file in place as spirv-dis does; - goes to standard output")
    formatting.add_argument("--check", action="store_true", help="change nothing; name the files that would change")

    for name, job in (("defs", "list the lines that define an id"), ("refs", "list the lines that mention an id")):
        matches = _command(commands, name, job, subject="such as %%main or main; in a binary, also its number")
        matches.add_argument("--format", choices=("text", "json"), default="text")

    graph = _command(commands, "cfg", "write control-flow graphs as Graphviz text")
    graph.add_argument("--function", metavar="ID", help="only this one: its id, its OpName, or in a binary its number")

    explain = commands.add_parser("explain", help="explain a diagnostic code, with a wrong and a right example")
    explain.add_argument("code", nargs="?", metavar="CODE", help="with none, the codes are listed")
    return parser


def _command(
    commands: argparse._SubParsersAction[argparse.ArgumentParser], name: str, job: str, subject: str = ""
) -> argparse.ArgumentParser:
    command = commands.add_parser(name, help=job, description=job[0].upper() + job[1:] + ".", allow_abbrev=False)
    if subject:
        command.add_argument("id", metavar="ID", help=subject)
    paths = "a file, a folder to search, or - for standard input"
    if name in _READ_STANDARD_INPUT:
        command.add_argument(
            "paths", nargs="*", action=_PathsOrStandardInput, metavar="PATH", help=f"{paths}, the default"
        )
    else:
        command.add_argument("paths", nargs="+", metavar="PATH", help=paths)
    _add_version(command)
    command.add_argument("--grammar-dir", metavar="DIR", help="a folder of newer or private Khronos-format grammars")
    return command


def _add_version(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--version", action="version", version=f"spirv-ls {__version__}")


def _add_destination(command: argparse.ArgumentParser) -> None:
    destination = command.add_mutually_exclusive_group()
    destination.add_argument("-o", dest="output", metavar="FILE", help="write here; - is standard output")
    destination.add_argument("--out-dir", metavar="DIR", help="write under this folder, mirroring subfolders")


def _add_target(command: argparse.ArgumentParser, meaning: str) -> None:
    examples = "such as vulkan1.3, spv1.6 or opencl2.2"
    command.add_argument(
        "--target-env", type=partial(_setting, "target-env"), metavar="ENV", help=f"{examples}: {meaning}"
    )


def _setting(key: str, text: str) -> object:
    value = typed(key, text)
    if problem := problem_with(key, value):
        raise argparse.ArgumentTypeError(problem)
    return value
