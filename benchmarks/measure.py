"""Runs all the work on one module."""

import subprocess
import tempfile
from collections import defaultdict
from itertools import chain
from pathlib import Path
from statistics import median

from benchmarks import fixes, reading, work, writing
from benchmarks.client import Client
from benchmarks.modules import many_functions, one_function

PAIR = "spirv-as + spirv-val"


def inputs(sizes, files):
    for size in sizes:
        yield f"{size:,} lines, many functions", many_functions(size)
        yield f"{size:,} lines, one function", one_function(size)
    for path in files:
        listing = subprocess.check_output(["spirv-dis", path]) if path.suffix == ".spv" else path.read_bytes()
        lines = listing.count(b"\n")
        yield f"{path.name}, {lines:,} lines", listing.decode(errors="replace")


def measure(command, text, runs):
    """The times of each piece of work, and the server's peak memory."""
    times, lines = defaultdict(list), text.split("\n")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "module.spvasm")
        path.write_text(text, encoding="utf-8")
        timings = list(work.programs(command, path, Path(scratch, "out.spv"), runs))
        client = Client(command, path)
        requests = (family.requests(client, lines) for family in (work, reading, writing))
        timings += chain(work.opening(client, text, lines), work.edits(client, lines), *requests)
        memory = {"Server's peak memory": client.peak_megabytes()}
        timings += fixes.requests(client, lines)
        memory['The same after "fix all", which analyses a copy'] = client.peak_megabytes()
        for name, seconds in timings:
            times[name].append(seconds)
        client.close()
    return times, memory


def ratio(times, name):
    return median(times[PAIR]) / median(times[name])
