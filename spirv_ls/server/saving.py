"""Assembles a document, on save or when asked."""

from collections.abc import Callable
from pathlib import Path

from lsprotocol.types import MessageType

from spirv_ls.analysis.modules import Modules, assembling_parts
from spirv_ls.binary.container import is_binary
from spirv_ls.files.output import SourceFile, adopt, has_unknown_maker, write_binaries
from spirv_ls.files.project import binary_name, binary_path
from spirv_ls.files.sources import decode, read_plain_file, reason
from spirv_ls.rules import RULES
from spirv_ls.server.documents import Document
from spirv_ls.server.outcomes import Outcome, first_error, not_assembled, only_if_valid, written
from spirv_ls.server.setups import Setup
from spirv_ls.settings import Configuration, resolve
from spirv_ls.spec.grammar import Grammar
from spirv_ls.steps import Result, Steps
from spirv_ls.syntax.header import is_lit_test, read_header
from spirv_ls.syntax.scanner import Span, split_lines
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.splitting import split

_LINES_IN_A_STEP = 200
_SECONDS_IN_A_STEP = 0.001


class Assembly:
    """One save. It keeps the text that was saved, and uses the editor's analysis until the next edit."""

    def __init__(self, document: Document, setup: Setup, earlier_text: str, is_automatic: bool = False) -> None:
        """`earlier_text` is the one that the binary on disk may have been built from."""
        assert document.path is not None
        self.uri, self.path = document.uri, document.path
        self.text = self.shown_text = ""
        self.is_automatic = is_automatic  # the user may be in the middle of a word, so only a valid module is written
        self.is_written = False
        self.is_hurried = False  # then errors are not counted
        self.is_outdated = False
        self._setup, self._earlier_text = setup, earlier_text
        self._shown = document.modules
        self._source: Source | None = None

    def on_save(self) -> Steps[Outcome | None] | Outcome | None:
        """Assemble the file on disk: the editor's text lacks bytes that are not UTF-8, and may have changed since."""
        if self._shown.modules[0].settings.assemble_on_save is False:
            return None
        try:
            data = read_plain_file(self.path)
        except OSError as error:
            return self._unreadable(error)
        if is_binary(data):  # the editor shows its listing, and saves that by a request
            return None
        self._take(decode(data))
        return self._unless_turned_off()

    def on_request(self, is_modified: bool) -> Steps[Outcome] | Outcome:
        """Assemble whatever `assemble-on-save` says, and take the editor's text if that is not saved."""
        data = b""
        try:
            data = read_plain_file(self.path)
        except OSError as error:
            if not is_modified:
                return self._unreadable(error)
        if is_binary(data):
            return Outcome(MessageType.Warning, f"{self.path.name} is a binary. Save it to write your edits.")
        self._take(self._shown.text if is_modified else decode(data))
        return self._with_notice()

    def _take(self, text: str) -> None:
        self.text, shown = text, self._shown.text
        self.is_outdated = text != shown
        self.shown_text = shown if self.is_outdated else text

    def _unreadable(self, error: OSError) -> Outcome:
        cause = f"{self.path.name} cannot be read: {reason(error)}"
        return not_assembled(cause, binary_name(self.path), MessageType.Error)

    def _unless_turned_off(self) -> Steps[Outcome | None]:
        settings = self._shown.modules[0].settings
        if self.is_outdated:
            settings, _ = resolve(self._setup.configuration, read_header((yield from self._parsed())))
        # A lit test builds its own binary.
        if settings.assemble_on_save is False or (settings.assemble_on_save is None and is_lit_test(self.text)):
            return None
        return (yield from self._assemble())

    def _with_notice(self) -> Steps[Outcome]:
        outcome = yield from self._assemble()
        return outcome._replace(level=MessageType.Info) if outcome.level is MessageType.Log else outcome

    def _assemble(self) -> Steps[Outcome]:
        name, setup = binary_name(self.path), self._setup
        if setup.obstacle:
            return not_assembled(setup.obstacle, name)
        if self.is_automatic and (errors := (yield from self._error_count())):
            return not_assembled(only_if_valid(errors), name)
        encoded = yield from _until(lambda: self.is_outdated, assembling_parts(self._shown.parts, setup.configuration))
        if encoded is None:
            source = yield from self._parsed()
            encoded = yield from assembling_parts(split(source), setup.configuration)
        binaries, diagnostics = encoded
        if not binaries:
            return not_assembled(first_error(diagnostics), name)
        try:
            output = binary_path(self.path, setup.project, setup.editor)
            yield from self._recognise_builds(output, binaries)
            outputs, copies, removed, stuck = write_binaries(output, binaries, SourceFile(self.path, self.text))
        except OSError as error:
            where = f" ({error.filename})" if error.filename and not str(error.filename).endswith(".tmp") else ""
            return Outcome(MessageType.Error, f"Could not write {name}: {reason(error)}{where}")
        self.is_written = True
        count = None if self.is_automatic else (yield from _until(lambda: self.is_hurried, self._error_count()))
        outcome = written(outputs, count or 0, copies, removed)
        if stuck:
            message = f"Could not remove {stuck[0].name}, which the source no longer gives. {outcome.message}"
            return outcome._replace(level=MessageType.Warning, message=message)
        return outcome

    def _recognise_builds(self, output: Path, binaries: list[bytes]) -> Steps[None]:
        """A binary that another assembler built from the earlier text can be rebuilt, so it needs no `.orig` copy."""
        adopt(output, binaries, SourceFile(self.path, self.text))
        parts = None
        for keeps_numbers in (False, True):
            if not has_unknown_maker(output, len(binaries)):
                return
            parts = parts or split((yield from _parsing(self._earlier_text, self._shown.grammar)))
            earlier, _ = yield from assembling_parts(parts, Configuration({"preserve-numeric-ids": keeps_numbers}))
            adopt(output, earlier, SourceFile(self.path, self._earlier_text))

    def _error_count(self) -> Steps[int]:
        errors = yield from _until(lambda: self.is_outdated, count_errors(self._shown))
        if errors is None:
            source = yield from self._parsed()
            errors = yield from count_errors(Modules(source, RULES, self._setup.configuration, editable=False))
        return errors

    def _parsed(self) -> Steps[Source]:
        if self._source is None:
            self._source = yield from _parsing(self.text, self._shown.grammar)
        return self._source


def _parsing(text: str, grammar: Grammar) -> Steps[Source]:
    source, lines = Source("", grammar), split_lines(text)
    for start in range(0, len(lines), _LINES_IN_A_STEP):
        source.replace(Span(start, 0, start, 0), "".join(lines[start : start + _LINES_IN_A_STEP]))
        yield
    return source


def _until(is_given_up: Callable[[], bool], steps: Steps[Result]) -> Steps[Result | None]:
    while not is_given_up():
        try:
            next(steps)
        except StopIteration as finished:
            result: Result = finished.value
            return result
        yield
    return None


def count_errors(modules: Modules) -> Steps[int]:
    while not modules.check(_SECONDS_IN_A_STEP):
        yield
    return modules.error_count()
