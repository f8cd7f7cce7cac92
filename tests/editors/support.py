"""What the tests of real editors share."""

import importlib
import os
import struct
import time

import pytest

from tests.tools import EXAMPLES

EXAMPLE = (EXAMPLES / "double.spvasm").read_text()
PLAIN_EXAMPLE = "".join(line for line in EXAMPLE.splitlines(True) if not line.startswith(";"))  # with no target
PATIENCE = 60  # seconds; only a failing test waits that long


def library(name):
    """A module that drives an editor. Without it a test is skipped, but in CI fails."""
    return importlib.import_module(name) if os.environ.get("CI") else pytest.importorskip(name)


def eventually(read, expected=None):
    """Wait until `read()` gives what is expected, or by default anything true, and return that."""
    deadline = time.monotonic() + PATIENCE
    while True:
        found = read()
        if found if expected is None else found == expected:
            return found
        assert time.monotonic() < deadline, f"still {found!r}, expected {expected!r}"
        time.sleep(0.05)


def place(text, within=EXAMPLE):
    """The line and column, counting from 1, where some text first stands."""
    before = within[: within.index(text)].split("\n")
    return len(before), len(before[-1]) + 1


def with_function(blocks):
    """The example, and after it a function that is a chain of that many blocks."""
    chain = "".join(f"%b{number} = OpLabel\nOpBranch %b{number + 1}\n" for number in range(blocks - 1))
    end = f"%b{blocks - 1} = OpLabel\nOpReturn\nOpFunctionEnd\n"
    return f"{EXAMPLE}%chain = OpFunction %void None %procedure\n{chain}{end}"


def with_factor(binary, factor):
    """The example's binary, multiplying by something other than 2."""
    words = [binary[start : start + 4] for start in range(0, len(binary), 4)]
    words[words.index(struct.pack("<f", 2))] = struct.pack("<f", factor)
    return b"".join(words)
