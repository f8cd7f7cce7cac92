"""Long work is a generator that pauses at each `yield`, so that the server can answer in between."""

from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")
Steps = Generator[None, None, Result]


def finish(steps: Steps[Result]) -> Result:
    """The result, without pausing."""
    try:
        while True:
            next(steps)
    except StopIteration as finished:
        result: Result = finished.value
        return result
