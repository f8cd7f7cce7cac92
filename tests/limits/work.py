"""Work is counted, never timed."""

import sys
from itertools import count


def calls(action):
    """How many calls and returns, of Python and C functions, an action takes."""
    counter = count()
    sys.setprofile(lambda *_: next(counter))
    try:
        action()
    finally:
        sys.setprofile(None)
    return next(counter)
