"""The library's functions."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from spirv_ls.analysis import module as analysis
from spirv_ls.analysis.modules import Modules
from spirv_ls.binary import listing
from spirv_ls.binary.container import TooLarge, check_text_size
from spirv_ls.files.grammars import load_grammar
from spirv_ls.ide.formatting import format_text
from spirv_ls.library.diagnostics import Diagnostic, SpirvError, error_from, published
from spirv_ls.library.module import Module
from spirv_ls.rules import RULES
from spirv_ls.settings import VALIDATOR_OPTIONS, VALUED_OPTIONS, Configuration, Layer, checked, resolve, typed
from spirv_ls.spec.grammar import Grammar, bundled_grammar
from spirv_ls.spec.overlay import GrammarError
from spirv_ls.spec.targets import TARGETS
from spirv_ls.syntax import splitting
from spirv_ls.syntax.header import read_header
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.wording import did_you_mean, quote, suggest

Folder: TypeAlias = str | PathLike[str] | None


def assemble(
    text: str, *, target_env: str | None = None, preserve_numeric_ids: bool = False, grammar_dir: Folder = None
) -> bytes:
    """The binary of a text, as `spirv-ls as` writes it. Raises `SpirvError` if it does not assemble.

    It is not validated: `check` does that. `target_env` sets the version, whatever a `; Version:` comment says.
    """
    flags = {**flags_from(target_env, ()), **({"preserve-numeric-ids": True} if preserve_numeric_ids else {})}
    source = _one_module(text, grammar_from(grammar_dir))
    configuration = Configuration(flags, version=TARGETS.get(target_env or ""))
    settings, about_header = resolve(configuration, read_header(source))
    binary, diagnostics = analysis.assemble(source, settings)
    if binary is None:
        raise error_from("the text does not assemble", published(about_header + diagnostics))
    return binary


def disassemble(
    binary: bytes,
    *,
    raw_id: bool = False,
    header: bool = True,
    indent: bool = True,
    nested_indent: bool = False,
    reorder_blocks: bool = False,
    offsets: bool = False,
    comment: bool = False,
    grammar_dir: Folder = None,
) -> str:
    """The text that `spirv-ls dis` prints. Raises `SpirvError` only if the bytes are no SPIR-V at all, or too large.

    What is unknown or damaged is listed as raw words, with a comment; `check` reports it.
    """
    style = listing.Style(
        raw_id=raw_id,
        header=header,
        indent=indent,
        nested_indent=nested_indent,
        reorder_blocks=reorder_blocks,
        offsets=offsets,
        comment=comment,
    )
    listed = listing.disassemble(_bytes(binary), grammar_from(grammar_dir), style)
    if listed.decoded is None:
        raise error_from("the bytes cannot be disassembled", published(listed.diagnostics))
    return listed.text


def check(
    module: str | bytes, *, target_env: str | None = None, options: Iterable[str] = (), grammar_dir: Folder = None
) -> list[Diagnostic]:
    """Every problem of a text, or of a binary against its listing, as `spirv-ls check` finds them.

    `options` are validator options, such as "scalar-block-layout".
    """
    try:
        if isinstance(module, str):
            configuration = Configuration(flags_from(target_env, options))
            source = _source(module, grammar_from(grammar_dir))
            return published(Modules(source, RULES, configuration, editable=False).diagnostics())
        return parse(module, target_env=target_env, options=options, grammar_dir=grammar_dir).diagnostics()
    except SpirvError as too_large:
        return too_large.diagnostics


def format(text: str) -> str:
    """The text, aligned as spirv-dis aligns it. Only blanks change, and lines that make no sense are left alone."""
    return format_text(_text(text))


def parse(
    module: str | bytes, *, target_env: str | None = None, options: Iterable[str] = (), grammar_dir: Folder = None
) -> Module:
    """A text or a binary, to be asked about. Mistakes in it do not raise: the rest of it can still be read."""
    configuration, grammar = Configuration(flags_from(target_env, options)), grammar_from(grammar_dir)
    if isinstance(module, str):
        return Module(_one_module(module, grammar), configuration)
    listed = listing.disassemble(_bytes(module), grammar)
    if listed.decoded is None and listed.diagnostics[0].code == "file-too-large":
        raise error_from("the bytes cannot be parsed", published(listed.diagnostics))
    return Module(listing.source_of(listed, grammar), configuration, listed)


def split(text: str) -> list[str]:
    """The text of each module, where several follow each other, each starting with the comment `; SPIR-V`."""
    return [source.text for _, source in splitting.split(_source(text, bundled_grammar()))]


def flags_from(target_env: str | None, options: Iterable[str]) -> Layer:
    """The settings that these keyword arguments stand for."""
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


def _source(text: str, grammar: Grammar) -> Source:
    return Source(_text(text).removeprefix("\ufeff"), grammar)  # `Path.read_text` leaves a byte order mark in


def _one_module(text: str, grammar: Grammar) -> Source:
    (_, first), *others = splitting.split(_source(text, grammar))
    if others:
        raise SpirvError(f"the text holds {1 + len(others)} modules; `spirv_ls.split` gives the text of each")
    return first


def _bytes(binary: object) -> bytes:
    if not isinstance(binary, bytes | bytearray | memoryview):
        raise TypeError(f"expected a binary module as bytes, not {type(binary).__name__}")
    return bytes(binary)


def _text(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected the text of a module as a str, not {type(text).__name__}")
    try:
        check_text_size(len(text))
    except TooLarge as error:
        raise SpirvError(str(error), [Diagnostic(1, 1, 1, 1, "error", "file-too-large", str(error))]) from None
    return text
