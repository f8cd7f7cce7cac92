"""What spirv-ls last wrote to each path, noted in the user's cache folder.

If a record cannot be written or read, its file counts as another program's, which only costs a needless `.orig` copy.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple


class Record(NamedTuple):
    kind: Literal["assembled", "edited", "listed"]
    content: str  # a digest
    source: str = ""  # the real path of the file that it was assembled from
    text: str = ""  # a digest of that file's text then
    is_named: bool = False  # the user chose the path, so the source has no claim to it
    is_numbered: bool = False  # it is one of several modules


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def text_digest(text: str) -> str:
    return digest(text.encode("utf-8", "surrogatepass"))


def recall(target: Path) -> Record | None:
    with suppress(OSError, ValueError, TypeError):
        return Record(*json.loads(_place(target).read_bytes()))
    return None


def remember(target: Path, record: Record) -> None:
    place = _place(target)
    with suppress(OSError):
        place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        place.write_text(json.dumps(record), "ascii")


def forget(target: Path) -> None:
    with suppress(OSError):
        _place(target).unlink()


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("spirv-ls", appauthor=False)


def _place(target: Path) -> Path:
    return cache_folder() / "written" / digest(os.fsencode(os.path.normcase(target)))
