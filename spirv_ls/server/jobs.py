"""Requests whose answers take long. They run in slices, so that a keystroke never waits for them."""

import json
import time

from spirv_ls.steps import Steps

_ITEMS_IN_A_SLICE = 200
_NUMBERS_IN_A_SLICE = 10_000


class Written(str):
    """JSON that a handler has written piece by piece, because freeing a large tree of objects would delay an edit."""


class Job:
    def __init__(self, method: str, steps: Steps[object], uri: str | None, is_awaited: bool) -> None:
        self.method = method
        self.is_awaited = is_awaited  # the user asked for it, so it goes before checks
        self.uri = uri  # None if it reads every document
        self._steps = _answer(steps)

    def advance(self, seconds: float) -> str | None:
        """The result as JSON, once there is one."""
        deadline = time.perf_counter() + seconds
        try:
            while time.perf_counter() < deadline:
                next(self._steps)
        except StopIteration as finished:
            return str(finished.value)
        return None


def _answer(steps: Steps[object]) -> Steps[str]:
    parts: list[str] = []
    yield from _encode((yield from steps), parts)
    return "".join(parts)


def _encode(value: object, parts: list[str]) -> Steps[None]:
    """`json.dumps` of a large answer would itself take tens of milliseconds."""
    if isinstance(value, dict) and value:
        for number, (key, item) in enumerate(value.items()):
            parts.append(f"{',' if number else '{'}{json.dumps(key)}:")
            yield from _encode(item, parts)
        parts.append("}")
    elif isinstance(value, list) and value:
        size = _NUMBERS_IN_A_SLICE if isinstance(value[0], int) else _ITEMS_IN_A_SLICE
        for start in range(0, len(value), size):
            parts += ("," if start else "[", json.dumps(value[start : start + size], separators=(",", ":"))[1:-1])
            if start + size < len(value):  # a short answer is not put off until the checks are done
                yield
        parts.append("]")
    else:
        parts.append(value if isinstance(value, Written) else json.dumps(value))
