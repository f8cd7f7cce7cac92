"""An analysis works out its answers when it is asked, so threads take turns to ask."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def locked(method: Method) -> Method:
    """Run a method under its object's `_lock`."""

    @wraps(method)
    def in_turn(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        with self._lock:
            return method(self, *arguments, **keywords)

    return cast("Method", in_turn)
