"""What the text of each open binary leaves out, noted in the user's cache folder so that it outlives the server.

A note that cannot be kept or read costs only the numbers of the names that the file does not give.
"""

import json
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from spirv_ls.files.records import cache_folder, text_digest

_KEY = re.compile("[0-9a-f]{16}")
_MOST_FOR_ONE_URI = 4  # several editors may have it open
_LIFE_SECONDS = 30 * 24 * 3600


def keep(uri: str, key: str, note: dict[str, Any]) -> None:
    with suppress(OSError):
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (_folder() / f"{_prefix(uri)}-{key}").write_text(json.dumps(note), "ascii")
        old = [path for path in _folder().iterdir() if time.time() - path.stat().st_mtime > _LIFE_SECONDS]
        for path in old + _newest_first(f"{_prefix(uri)}-*")[_MOST_FOR_ONE_URI:]:
            path.unlink(missing_ok=True)


def by_key(key: str) -> Any:
    return _read(f"*-{key}") if _KEY.fullmatch(key) else None


def latest(uri: str) -> Any:
    return _read(f"{_prefix(uri)}-*")


def _read(pattern: str) -> Any:
    with suppress(OSError, ValueError, IndexError):
        return json.loads(_newest_first(pattern)[0].read_bytes())
    return None


def _newest_first(pattern: str) -> list[Path]:
    return sorted(_folder().glob(pattern), key=lambda path: path.stat().st_mtime_ns, reverse=True)


def _prefix(uri: str) -> str:
    return text_digest(uri)[:16]


def _folder() -> Path:
    return cache_folder() / "numberings"
