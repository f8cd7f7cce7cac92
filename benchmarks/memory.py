"""The resident memory of a real server, as documents are opened and closed, and over many edits. Needs Linux."""

import argparse
import shlex
import sys
from itertools import count, islice
from pathlib import Path

from benchmarks.client import Client
from benchmarks.modules import many_functions


def reopening(client, lines, times):
    """Megabytes with the document open, and with it closed."""
    text = many_functions(lines)
    for _ in range(times):
        client.open(text)
        client.diagnostics()
        opened = client.megabytes()
        client.close_document()
        yield opened, client.megabytes()


def keystrokes(line):
    """Instructions are typed key by key and removed again. No name comes twice."""
    for number in count():
        yield line, 0, line, 0, "\n"
        for column, key in enumerate(f"%n{number} = OpFAdd %float %u{number} %float_1"):
            yield line, column, line, column, key
        yield line, 0, line + 1, 0, ""


def typing(client, edits, readings):
    """Megabytes, at even steps."""
    text = many_functions(1000)
    client.open(text)
    changes = keystrokes(text.count("\n", 0, text.index("%sum_7 =")))
    for _ in range(readings):
        for change in islice(changes, edits // readings):
            client.change(*change)
            client.diagnostics()
        yield client.megabytes()


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.memory", description=__doc__)
    parser.add_argument("--lines", type=int, default=100_000, help="of the document that is opened and closed")
    parser.add_argument("--edits", type=int, default=100_000)
    parser.add_argument("--command", type=shlex.split, default=[sys.executable, "-m", "spirv_ls"])
    options = parser.parse_args()

    client = Client(options.command, Path("module.spvasm"))
    print(f"started: {client.megabytes():.0f} MB")
    for opened, closed in reopening(client, options.lines, times=4):
        print(f"open: {opened:.0f} MB, closed: {closed:.0f} MB", flush=True)
    client.close()
    client = Client(options.command, Path("module.spvasm"))
    for step, megabytes in enumerate(typing(client, options.edits, readings=10), 1):
        print(f"after {options.edits // 10 * step:,} edits: {megabytes:.1f} MB", flush=True)
    client.close()


if __name__ == "__main__":
    main()
