"""`spirv-ls cfg`."""

import argparse
import sys

from spirv_ls.cli.inputs import Run
from spirv_ls.cli.modules import open_module
from spirv_ls.ide.control_flow_graph import graph_of, graphviz
from spirv_ls.model.functions import functions
from spirv_ls.model.names import debug_name
from spirv_ls.steps import finish
from spirv_ls.syntax.wording import did_you_mean, quote


def run_command(options: argparse.Namespace) -> int:
    """A graph for the function that is asked for, or else for each that has a body."""
    run = Run(options)
    for loaded in run.read(run.find_modules()):
        opened = open_module(run, loaded)
        is_damaged = opened.report_damage(run, loaded)
        modules = opened.modules.modules
        found = [(module, each) for module in modules for each in functions(module) if each.entry]
        missing = "no function with a body"
        if options.function is not None:
            wanted = opened.name_for(options.function)
            by_id = [(module, each) for module, each in found if each.name == wanted]
            found = by_id or [pair for pair in found if debug_name(pair[0], pair[1].name) == options.function]
            hint = did_you_mean(None if found else modules[0].index.names.suggest(wanted))
            missing += f" called {quote(wanted)}{hint}"
        for module, function in found:
            sys.stdout.buffer.write(graphviz(finish(graph_of(module, function))).encode())  # dot reads UTF-8
        if not found and not is_damaged:
            run.found_errors()
            run.say(f"error: {loaded.item.name} has {missing}")
    return run.status
