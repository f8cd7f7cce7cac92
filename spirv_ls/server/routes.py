"""What a routing table holds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from spirv_ls.server.session import Session

# A method, its handler, and its options. A handler's first parameter is named `ls`, for pygls to pass the session.
# A request's handler may be a generator: it then runs in slices, pausing at each `yield`, and returns its result.
Route = tuple[str, Callable[[Session, Any], object], object]
