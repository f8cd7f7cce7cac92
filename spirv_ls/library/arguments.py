"""Turns the keyword arguments that several functions share into settings and a grammar."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from spirv_ls.files.grammars import load_grammar
from spirv_ls.settings import VALIDATOR_OPTIONS, VALUED_OPTIONS, Layer, checked, typed
from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.overlay import GrammarError
from spirv_ls.syntax.wording import did_you_mean, quote, suggest

Folder: TypeAlias = str | PathLike[str] | None


def flags_from(target_env: str | None, options: Iterable[str]) -> Layer:
    flags: dict[str, object] = {} if target_env is None else {"target-env": target_env}
    for option in [options] if isinstance(options, str) else options:
        key, has_value, text = option.partition("=")
        if key not in (known := [*VALIDATOR_OPTIONS, *VALUED_OPTIONS]):
            raise ValueError(f"{quote(key)} is not a validator option{did_you_mean(suggest(key, known))}")
        flags[key] = typed(key, text if has_value else None)
    if problems := checked(flags)[1]:
        raise ValueError(next(iter(problems.values())))
    return flags


def grammar_from(folder: Folder) -> Grammar:
    try:
        return load_grammar(None if folder is None else Path(folder))
    except GrammarError as error:
        raise ValueError(str(error)) from None
