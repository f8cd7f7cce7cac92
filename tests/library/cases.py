"""The texts of the conformance sets."""

import json
import lzma
from functools import cache

from tests.tools import corpus


@cache
def text_cases(name):
    with lzma.open(corpus() / "conformance" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [case for case in map(json.loads, lines) if "text" in case]
