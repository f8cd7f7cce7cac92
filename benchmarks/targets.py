"""Prints the speed targets with measured ratios, for a compiled and a plain install of this checkout.

spirv-as, spirv-dis and spirv-val must be on the PATH. "The pair" is spirv-as followed by spirv-val.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

from benchmarks.client import timed
from benchmarks.measure import PAIR, inputs, measure, ratio
from benchmarks.modules import many_functions, one_function

ROOT = Path(__file__).resolve().parent.parent
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
_SHORT_REQUESTS = (
    *("definition", "hover on a value", "hover on a type", "hover on an opcode", "opcode completion", "id completion"),
    *("signature help", "code actions on a sound line", "code actions that declare a constant"),
    *("hints for a screen", "tokens for a screen"),
)


def install(folder, is_compiled):
    venv.create(folder, with_pip=True)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["SPIRV_LS_PURE"] = "" if is_compiled else "1"
    source = folder / "source"  # a copy, so that one build's files cannot end up in the other
    subprocess.run(["git", "checkout-index", "--all", f"--prefix={source}/"], cwd=ROOT, check=True)
    subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", source], check=True, env=environment, **_QUIET)
    return folder / "bin"


def faster(times, name):
    return f"{ratio(times, name):.0f}x" if name in times else ""


def slower(times, name, than=PAIR):
    return f"{median(times[name]) / median(times[than]):.2f}"


def milliseconds(seconds):
    return f"{seconds * 1000:.1f} ms"


def module_rows(times, memory, small):
    short = [name for name in _SHORT_REQUESTS if name in times]
    tail = quantiles([seconds for name in short for seconds in times[name]], n=100, method="inclusive")[-1]
    held_up = max(max(values) for name, values in times.items() if name.startswith("keystroke during"))
    growth = max(median(times[name]) / median(small[name]) for name in ("operand edit", "new line"))
    check = "`check`, whole process"
    return {
        ("The pair", ""): milliseconds(median(times[PAIR])),
        ("Operand edit", "100x faster"): faster(times, "operand edit"),
        ("New line", "100x faster"): faster(times, "new line"),
        ("Those two, to their time at 1,000 lines", "2 at most"): f"{growth:.2f}",
        ("Branch edit", "50x faster; 10x in one function"): faster(times, "branch edit"),
        ("Edit that mends all users of a type, to `check`", "1 at most"): slower(
            times, "edit that mends all users of a type", check
        ),
        ("Slowest request while all users are checked", "20 ms"): milliseconds(
            max(times["definition while that is checked"])
        ),
        ("Slowest kind of short request, but for the next", "100x faster"): faster(
            times, max(short, key=lambda name: median(times[name]))
        ),
        ("Completion of every capability", "100x faster"): faster(times, "capability completion"),
        ("99th percentile of short requests", "20x faster"): f"{median(times[PAIR]) / tail:.0f}x",
        ("Slowest keystroke during outline, folding, tokens or lenses", "20 ms"): milliseconds(held_up),
        ("Open until definition, to the pair", "0.5 at most"): slower(times, "open, until definition works"),
        ("Open until diagnostics, to the pair", "0.7; plain, 1.5"): slower(times, "open, until diagnostics"),
        ("`check`, to the pair", "0.5 at most"): slower(times, check),
        ("`check` of the binary, to spirv-val", "1 at most"): slower(times, "`check` of the binary", "spirv-val"),
        ("`as`, to spirv-as", "1.5 at most"): slower(times, "`as`, whole process", "spirv-as"),
        ("Save to binary, to spirv-as", "2 at most"): slower(times, "save to binary", "spirv-as"),
        ("`dis`, to spirv-dis", "1 at most"): slower(times, "`dis`, whole process", "spirv-dis"),
        **{(name, "150 MB"): f"{megabytes:.0f} MB" if megabytes else "" for name, megabytes in memory.items()},
    }


def process_rows(programs, shaders, scratch):
    def run(*command):
        return timed(subprocess.run, command, **_QUIET)

    def pair(path):
        binary = scratch / f"{path.stem}.spv"
        run("spirv-as", path, "-o", binary)
        run("spirv-val", binary)

    def pair_on_each():
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(pair, shaders.glob("*.spvasm")))

    small = scratch / "small.spvasm"
    small.write_text(one_function(220))
    checking = median(run(programs / "spirv-ls", "check", small) for _ in range(15))
    importing = median(run(programs / "python", "-c", "import lark") for _ in range(15))
    folder = median(timed(pair_on_each) / run(programs / "spirv-ls", "check", shaders) for _ in range(3))
    count = len(list(shaders.glob("*.spvasm")))
    return {
        (f"`check` on a folder of {count:,} shaders", "2x faster than the pair on each"): f"{folder:.1f}x",
        ('`check` on 200 lines, to `python -c "import lark"`', "1 at most"): f"{checking / importing:.2f}",
    }


def print_table(columns):
    print("\n| Work | Target |", " | ".join(columns), "|\n|---|---|" + "---|" * len(columns))
    for row in next(iter(columns.values())):
        print(f"| {row[0]} | {row[1]} |", " | ".join(column[row] for column in columns.values()), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.targets", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="further large modules, as text or binaries")
    parser.add_argument("--shaders", type=Path, help="a folder of small .spvasm files (default: generated ones)")
    options = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as name:
        scratch, processes = Path(name), {}
        shaders = options.shaders or scratch / "shaders"
        for number in range(0 if options.shaders else 1000):
            shaders.mkdir(exist_ok=True)
            (shaders / f"{number}.spvasm").write_text(one_function(number % 400))
        for build in ("Compiled", "Plain"):
            programs = install(scratch / build, build == "Compiled")
            command = [programs / "spirv-ls"]
            small, _ = measure(command, many_functions(1000), 1)
            print(f"\n### {build}")
            modules = inputs([100_000], options.files)
            print_table({title: module_rows(*measure(command, text, 5), small) for title, text in modules})
            processes[build] = process_rows(programs, shaders, scratch)
        print("\n### Small files")
        print_table(processes)


if __name__ == "__main__":
    sys.exit(main())
