"""Checks one large module from both ends at once.

A forked copy of the process works back from the end, and marks each stretch in which it finds nothing. This process
works forward and skips those. It never waits, so a copy that is slow or dies changes only how long the check takes.
"""

import mmap
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress

from spirv_ls.analysis.module import Module

_STATEMENTS_IN_A_STRETCH = 256
_TAKEN, _CLEAN = 1, 2


def check_from_both_ends(module: Module) -> Iterator[float]:
    """Yield how far it has got. Where a copy would be unsafe or no help, the checks are left pending."""
    if sys.platform != "linux" or threading.active_count() > 1 or len(os.sched_getaffinity(0)) < 2:
        return
    stretches = module.take_checks(_STATEMENTS_IN_A_STRETCH)
    marks, is_copy = mmap.mmap(-1, len(stretches) + 1), False
    with suppress(OSError):
        is_copy = os.fork() == 0
    if is_copy:
        try:
            os.nice(19)  # it is only worth a core that would be idle
            os.closerange(0, 3)  # so that no reader of the output waits for it, and no failure is logged twice
            for number in reversed(range(len(stretches))):
                if marks[number] == _TAKEN:
                    break
                if module.finds_nothing_in(stretches[number]):
                    marks[number] = _CLEAN
        finally:
            os._exit(0)
    for number, stretch in enumerate(stretches):
        if marks[number] != _CLEAN:
            marks[number] = _TAKEN
            module.finds_nothing_in(stretch)
        yield number / len(stretches)
