"""File URIs, in the forms that editors send."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

_FILE_URI = re.compile("file:(?://([^/?#]*))?([^?#]*)")


def path_of(uri: str) -> Path | None:
    uri = re.sub("^spirv-binary:", "file:", uri)  # under which an editor may show a binary's text
    path = _to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path and "\0" not in path else None


def _to_fs_path(uri: str) -> str | None:
    """pygls' own loses Neovim's network paths, and names that are not UTF-8."""
    if os.name == "nt":
        uri = re.sub(r"(?i)%5c|\\", "/", uri)  # Neovim sends \\host\share as file://%5c%5chost%5cshare
    found = _FILE_URI.match(uri)
    if found is None:
        return None
    host, path = (unquote(part, errors="surrogateescape") for part in found.groups(""))
    if os.name == "nt" and (drive := re.match("(?i)(?:localhost)?/?([a-z]:)(/.*|$)", host + path)):
        return drive[1].upper() + (drive[2] or "/")  # as Windows shows it; VS Code sends /c%3A/
    is_here = not host or (host == "localhost" and os.name != "nt")
    return path if is_here else f"//{host}{path}"
