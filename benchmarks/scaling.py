"""Measures real processes on awkward modules, at a tenth of their size and in full. Needs Linux.

A cell is the processor time at full size, and the growth from the tenth, with start-up taken off: x10 is linear.
"""

import argparse
import os
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.client import Client, timed
from benchmarks.shapes import SHAPES, shader

MEMORY_CAP = 4_000_000_000
SECONDS_CAP = 60
# Growth from less than this would only measure noise.
LEAST_SECONDS, LEAST_MEGABYTES = 0.05, 2


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def capped(command):
    return ["prlimit", f"--as={MEMORY_CAP}", f"--cpu={SECONDS_CAP}", *command]


def run(command, *arguments):
    process = subprocess.Popen(capped([*command, *arguments]), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise RuntimeError(f"`{arguments[0]}` ended with status {process.returncode}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def serve(command, path, text):
    """The cost of opening, an edit and navigation; and the wait for that edit's diagnostics."""
    at = text.rindex("OpIAdd")
    line, column = text.count("\n", 0, at), at - text.rfind("\n", 0, at) - 1
    before, client = children_seconds(), Client(capped(command), path)
    client.open(text)
    client.diagnostics()
    wait = timed(lambda: (client.change(line, column, line, column + len("OpIAdd"), "OpISub"), client.diagnostics()))
    if any(found["code"] == "internal-error" for found in client.diagnostics()):
        raise RuntimeError("internal-error")
    operand = column + len("OpISub %int %zero %")
    client.ask("definition", line, operand)
    client.ask("references", line, operand, context={"includeDeclaration": True})
    megabytes = client.peak_megabytes()
    client.close()
    return Cost(children_seconds() - before, megabytes), wait


def measure(command, text):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "module.spvasm")
        path.write_text(text, encoding="utf-8")
        costs = {verb: run(command, verb, path) for verb in ("check", "as")}
        if any(Path(scratch).glob("*.spv")):
            costs["dis"] = run(command, "dis", scratch)
        costs["server"], wait = serve(command, path, text)
    return costs, wait


def growth(base, small, large, least):
    return f"x{max(large - base, least) / max(small - base, least):.0f}"


def row(command, shape, base):
    (small, _), (large, wait) = (measure(command, shape.text(size)) for size in (shape.size // 10, shape.size))
    cells = []
    for work in base:
        seconds = [costs[work].seconds for costs in (base, small, large) if work in costs]
        cells.append(f"{seconds[2]:.1f} s {growth(*seconds, LEAST_SECONDS)}" if len(seconds) == 3 else "")
    megabytes = [costs["server"].megabytes for costs in (base, small, large)]
    return [*cells, f"{megabytes[2]:.0f} MB {growth(*megabytes, LEAST_MEGABYTES)}", f"{wait * 1000:.0f} ms"]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scaling", description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"by default all: {', '.join(SHAPES)}")
    parser.add_argument("--command", type=shlex.split, default=[sys.executable, "-m", "spirv_ls"])
    options = parser.parse_args()
    if unknown := set(options.shapes) - set(SHAPES):
        parser.error(f"no such shape: {', '.join(sorted(unknown))}")

    base, _ = measure(options.command, shader())
    print("| Shape | Size | `check` | `as` | `dis` | Server | Server's memory | Edit |\n" + "|---" * 8 + "|")
    for name in options.shapes or SHAPES:
        print(
            f"| {name} | {SHAPES[name].size:,} |", " | ".join(row(options.command, SHAPES[name], base)), "|", flush=True
        )


main()
