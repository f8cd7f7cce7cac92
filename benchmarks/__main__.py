"""Times spirv-ls through its real interfaces, beside spirv-as and spirv-val, which must be on the PATH.

Each cell is the median, and how many times faster that is than spirv-as followed by spirv-val in the same run.
"""

import argparse
import shlex
import sys
from pathlib import Path
from statistics import median

from benchmarks.measure import inputs, measure, ratio


def cell(times, name, with_worst):
    if name not in times:
        return ""
    seconds = median(times[name])
    shown = f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
    worst = f", worst {max(times[name]) * 1000:.0f} ms" if with_worst else ""
    faster = ratio(times, name)
    return shown if name.startswith("spirv-") else f"{shown} ({faster:.{0 if faster >= 10 else 2}f}x{worst})"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="further modules, as text or binaries")
    sizes = "sizes of the generated modules (default: 1,000 to 1,000,000)"
    parser.add_argument("--lines", type=int, nargs="*", default=[1000, 10_000, 100_000, 1_000_000], help=sizes)
    parser.add_argument("--command", type=shlex.split, default=[sys.executable, "-m", "spirv_ls"])
    parser.add_argument("--runs", type=int, default=3, help="of each whole process")
    parser.add_argument("--worst", action="store_true", help="also show the slowest time")
    parser.add_argument("--require", action="append", default=[], metavar="WORK=RATIO", help="exit 1 below this")
    options = parser.parse_args()

    results = {
        title: measure(options.command, text, options.runs) for title, text in inputs(options.lines, options.files)
    }
    print("| Work |", " | ".join(results), "|\n|---|" + "---|" * len(results))
    for name in dict.fromkeys(name for times, _ in results.values() for name in times):
        print(f"| {name} |", " | ".join(cell(times, name, options.worst) for times, _ in results.values()), "|")
    for name in next(iter(results.values()))[1]:
        sizes = (memory[name] for _, memory in results.values())
        print(f"| {name} |", " | ".join(f"{size:.0f} MB" if size else "" for size in sizes), "|")

    floors = [requirement.rpartition("=")[::2] for requirement in options.require]
    missed = [
        f"{name} on {title}: {ratio(times, name):.1f}x, below {floor}x"
        for title, (times, _) in results.items()
        for name, floor in floors
        if ratio(times, name) < float(floor)
    ]
    sys.exit("\n".join(missed) or 0)


main()
