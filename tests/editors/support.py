"""What the tests of real editors share."""

import importlib
import os
import time

import pytest

from tests.tools import EXAMPLES

EXAMPLE = (EXAMPLES / "double.spvasm").read_text()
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


def place(text):
    """The line and column, counting from 1, where some text first stands in the example."""
    before = EXAMPLE[: EXAMPLE.index(text)].split("\n")
    return len(before), len(before[-1]) + 1
