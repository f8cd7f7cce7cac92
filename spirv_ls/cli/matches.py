"""`spirv-ls defs` and `spirv-ls refs`."""

import argparse
import json
from typing import NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.cli.inputs import Run
from spirv_ls.cli.modules import open_module
from spirv_ls.ide.navigation import Occurrence, definitions, references
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.wording import printable, quote


class _Match(NamedTuple):
    line: int
    column: int  # of the first occurrence in the line
    text: str
    function: str | None
    definition: bool


def run_command(options: argparse.Namespace) -> int:
    run, wanted = Run(options), "%" + options.id.removeprefix("%")
    listed: list[dict[str, object]] = []
    for loaded in run.read(run.find_modules()):
        opened = open_module(run, loaded)
        opened.report_damage(run, loaded)
        matches = [
            match._replace(line=start + match.line)
            for start, module in zip(opened.modules.starts, opened.modules.modules, strict=True)
            for match in _matches(module, opened.name_for(wanted), options.command == "defs")
        ]
        if matches and options.format == "text":
            run.progress.clear()
            print("\n" * bool(listed) + printable(loaded.item.name))
            for match in matches:
                where = f"  [in {printable(match.function)}]" if match.function else ""
                print(f"{match.line:7}  {printable(match.text.expandtabs(1))}{where}")
        listed += [{"path": loaded.item.name, **match._asdict()} for match in matches]
    if options.format == "json":
        print(json.dumps(listed))
    elif not listed:
        run.say(f"note: no line {'defines' if options.command == 'defs' else 'mentions'} {quote(wanted)}")
    return run.status


def _matches(module: Module, name: str, only_definitions: bool) -> list[_Match]:
    found = [Occurrence(at, True) for at in definitions(module, name)] if only_definitions else references(module, name)
    by_line: dict[int, _Match] = {}
    for span, is_definition in found:
        if span.line not in by_line:
            text = module.source.lines[span.line].strip()
            by_line[span.line] = _Match(span.line + 1, span.column + 1, text, _function(module, span), False)
        if is_definition:
            by_line[span.line] = by_line[span.line]._replace(definition=True)
    return list(by_line.values())


def _function(module: Module, span: Span) -> str | None:
    statement = module.source.statement_at(span.line, span.column)
    bound = module.index.bound_before(statement.position + 1) if statement is not None else None
    return bound.result if bound is not None else None
