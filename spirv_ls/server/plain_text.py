"""Editors show a message as it is, so the backticks around code are replaced by quotes."""

import re

_CODE = re.compile("`([^`]+)`")


def plain(message: str) -> str:
    return _CODE.sub(_quoted, message)


def _quoted(code: re.Match[str]) -> str:
    return code[1] if code[1][0] == code[1][-1] == '"' else f"'{code[1]}'"
