"""The server's own mistakes. An editor repeats its requests at each keystroke, so each is told only once."""

from __future__ import annotations

import logging
import traceback
from collections.abc import Callable


class Faults:
    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._seen: set[object] = set()

    def report(self, doing: str, error: BaseException) -> bool:
        """Return whether it is new. A fault is known by where it was raised, since its words vary with the text."""
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        fault = doing, type(error), *places[-1:]
        if fault in self._seen:
            return False
        self._seen.add(fault)
        logging.getLogger(__name__).error("failed in %s", doing, exc_info=error)
        self._show(f"spirv-ls failed in {doing}; please report it, with the log: {error!r:.200}")
        return True
