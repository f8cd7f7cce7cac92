"""The commands and their flags."""

import argparse
import sys
from argparse import ArgumentParser as Parser
from collections.abc import Callable
from functools import partial
from typing import Any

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
    def __call__(self, parser: Parser, options: argparse.Namespace, paths: object, _flag: object = None) -> None:
        if not paths and sys.stdin.isatty():
            parser.error("give a PATH, or pipe a module in; - reads from the terminal")
        options.paths = paths or ["-"]


def new_parser(wanted: str = "") -> Parser:
    """Given a command's name, it parses only that command, which makes it several times quicker to build."""
    parser = Parser(
        prog="spirv-ls",
        description="Tools for SPIR-V assembly. With no command, runs the language server.",
        epilog="Exit status: 0 fine, 1 errors in the input, 2 wrong usage or a path that cannot be read or written.",
    )
    _add_version(parser)
    parser.add_argument("--stdio", action="store_true", help="run the language server on standard input and output")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name in [wanted] if wanted in _COMMANDS else _COMMANDS:
        job, add_flags, module = _COMMANDS[name]
        command = commands.add_parser(name, help=job, description=job[0].upper() + job[1:] + ".", allow_abbrev=False)
        command.set_defaults(run_by=module)
        if name in ("defs", "refs"):
            command.add_argument("id", metavar="ID", help="such as %%main or main; in a binary, also its number")
        if name != "explain":
            _add_inputs(command, name in _READ_STANDARD_INPUT)
        add_flags(command)
    return parser


def _add_inputs(command: Parser, reads_standard_input: bool) -> None:
    paths = "a file, a folder to search, or - for standard input"
    if reads_standard_input:
        paths += ", the default"
        command.add_argument("paths", nargs="*", action=_PathsOrStandardInput, metavar="PATH", help=paths)
    else:
        command.add_argument("paths", nargs="+", metavar="PATH", help=paths)
    _add_version(command)
    command.add_argument("--grammar-dir", metavar="DIR", help="a folder of newer or private Khronos-format grammars")


def _check_flags(command: Parser) -> None:
    _add_target(command, "the environment whose rules apply; a `; Version:` comment stays in force")
    command.add_argument("--format", choices=("text", "json", "github"), default="text")
    fixing = "first make, in place, the fixes that have one right answer"
    command.add_argument("--fix", action="store_true", help=fixing)
    relaxations = command.add_argument_group("validator options, as in spirv-val")
    for option in VALIDATOR_OPTIONS:
        relaxations.add_argument(f"--{option}", action="store_true", default=None)
    for option in VALUED_OPTIONS:
        shape, meaning = ("N", f"by default {LIMITS[option]}") if option in LIMITS else ("SIZE:ALIGN", "in bytes")
        relaxations.add_argument(f"--{option}", type=partial(_setting, option), metavar=shape, help=meaning)


def _assemble_flags(command: Parser) -> None:
    _add_target(command, "the environment whose SPIR-V version is written, whatever a `; Version:` comment says")
    _add_destination(command)
    keeping = "keep the number of each %%N"
    command.add_argument("--preserve-numeric-ids", action="store_true", default=None, help=keeping)


def _disassemble_flags(command: Parser) -> None:
    _add_destination(command)
    for flag, meaning in _LISTING_FLAGS.items():
        command.add_argument(flag, action="store_true", help=meaning)
    colouring = "colour standard output; by default, on a terminal"
    command.add_argument("--color", action=argparse.BooleanOptionalAction, help=colouring)


def _flag(name: str, **settings: Any) -> Callable[[Parser], object]:
    return lambda command: command.add_argument(name, **settings)


_TEXT_OR_JSON = _flag("--format", choices=("text", "json"), default="text")
# Each command's job, what adds its flags, and the module whose `run_command` runs it.
_COMMANDS: dict[str, tuple[str, Callable[[Parser], object], str]] = {
    "check": ("report every problem in each file", _check_flags, "check"),
    "as": ("assemble each file, by default to NAME.spv beside it, without validating", _assemble_flags, "assemble"),
    "dis": ("list each binary as text, by default to standard output", _disassemble_flags, "disassemble"),
    "fmt": (
        "align each file in place as spirv-dis does; - goes to standard output",
        _flag("--check", action="store_true", help="change nothing; name the files that would change"),
        "format",
    ),
    "defs": ("list the lines that define an id", _TEXT_OR_JSON, "matches"),
    "refs": ("list the lines that mention an id", _TEXT_OR_JSON, "matches"),
    "cfg": (
        "write control-flow graphs as Graphviz text",
        _flag("--function", metavar="ID", help="only this one: its id, its OpName, or in a binary its number"),
        "cfg",
    ),
    "explain": (
        "explain a diagnostic code, with a wrong and a right example",
        _flag("code", nargs="?", metavar="CODE", help="with none, the codes are listed"),
        "explain",
    ),
}


def _add_version(parser: Parser) -> None:
    parser.add_argument("--version", action="version", version=f"spirv-ls {__version__}")


def _add_destination(command: Parser) -> None:
    destination = command.add_mutually_exclusive_group()
    destination.add_argument("-o", dest="output", metavar="FILE", help="write here; - is standard output")
    destination.add_argument("--out-dir", metavar="DIR", help="write under this folder, mirroring subfolders")


def _add_target(command: Parser, meaning: str) -> None:
    described = f"such as vulkan1.3, spv1.6 or opencl2.2: {meaning}"
    command.add_argument("--target-env", type=partial(_setting, "target-env"), metavar="ENV", help=described)


def _setting(key: str, text: str) -> object:
    value = typed(key, text)
    if problem := problem_with(key, value):
        raise argparse.ArgumentTypeError(problem)
    return value
