"""The editor's settings."""

from __future__ import annotations

import re

from spirv_ls.settings import Layer, checked

SECTION = "spirv-ls"
_FOR_THE_CLIENT = ("path", "python", "trace")


def own_section(values: object) -> Layer:
    """Settings come with or without the section's name around them, and maybe beside other servers' sections."""
    if not isinstance(values, dict):
        return {}
    if SECTION in values:
        return own_section(values[SECTION])
    return {key: value for key, value in values.items() if not isinstance(value, dict)}


def read_preferences(values: object) -> tuple[Layer, dict[str, str]]:
    """The sound settings and the problems. Editors spell keys in camel case, and send an empty value for "not set"."""
    own = own_section(values)
    given = {key: value for key, value in own.items() if key not in _FOR_THE_CLIENT and value not in (None, "")}
    return checked({_hyphenated(key): value for key, value in given.items()})


def cleared_keys(values: object) -> set[str]:
    return {_hyphenated(key) for key, value in own_section(values).items() if value == ""}


def _hyphenated(key: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z0-9])|(?<=[0-9])(?=[A-Z])", "-", key).lower()
