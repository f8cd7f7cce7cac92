"""The requests to save the text of a binary, and to ask beforehand what that would lose."""

from typing import Any

from lsprotocol.types import MessageType
from pygls.exceptions import JsonRpcException

from spirv_ls.analysis.modules import Modules
from spirv_ls.binary.container import TooLarge
from spirv_ls.files.output import write_edited_binary
from spirv_ls.files.sources import read_plain_file, reason
from spirv_ls.files.writing import require_writable
from spirv_ls.ide.renaming import storing_names
from spirv_ls.rules import RULES
from spirv_ls.server.binaries import failure, for_uri, given, local_path, string_in
from spirv_ls.server.open_binaries import Held, is_revision_of
from spirv_ls.server.outcomes import Outcome, first_error, only_if_valid, written
from spirv_ls.server.positions import Json, Positions
from spirv_ls.server.saving import count_errors
from spirv_ls.server.session import Session
from spirv_ls.steps import Steps, finish
from spirv_ls.syntax.source import Source

_NAMES_SHOWN = 3


class _Text:
    """A text to be saved under a URI, with its numbering, and the editor's analysis if that is of the same text."""

    def __init__(self, ls: Session, uri: str, text: str, revision: str | None) -> None:
        self.uri, self.path, self.text = uri, local_path(uri), text
        held = ls.binaries.find(uri, revision)
        if held is None:
            raise self.refusal("the binary that this text came from is gone; save it as a .spvasm file")
        self.held: Held = held
        held.binary.grammar = ls.grammar_for(self.path)
        documents = [ls.documents[each].modules for each in (uri, held.uri) if each in ls.documents]
        self.shown = next((each for each in documents if each.text == text), None)
        self._configuration = ls.setups.of(self.path).configuration
        first = (self.shown or documents[0]).modules[0].source if documents else None
        is_whole = self.shown is not None and len(self.shown.modules) == 1
        try:
            self.source = held.binary.parse(text, bool(first and first.ids_are_numbers), first if is_whole else None)
        except TooLarge as error:
            raise self.refusal(str(error)) from None

    def refusal(self, cause: str, data: Json | None = None) -> JsonRpcException:
        return failure(f"Not saved: {cause} ({self.path.name} is unchanged)", data)

    def analysis(self) -> Modules:
        return self.shown or Modules(Source(self.text, self.source.grammar), RULES, self._configuration, editable=True)

    def require_revision(self, revision: str) -> None:
        """Refuse if the file has changed on disk. One that is gone is simply written again."""
        try:
            is_as_it_was = is_revision_of(revision, read_plain_file(self.path))
        except FileNotFoundError:
            return
        except OSError as error:
            raise self.refusal(reason(error)) from None
        if not is_as_it_was:
            raise failure(f"Not saved: {self.path.name} has changed on disk.", {"isConflict": True})

    def require_no_question(self) -> Steps[None]:
        """Refuse an automatic save that would write an error, or that the user would have to confirm."""
        if not self.source.statements:
            raise self.refusal("the text has no instruction")
        if errors := (yield from count_errors(self.analysis())):
            raise self.refusal(only_if_valid(errors))
        if self.held.binary.lost_comments(self.text) or self.held.binary.lost_names(self.source):
            raise self.refusal("comments or names would be lost; save by hand to choose")
        if not self.path.exists():
            raise failure(f"Not saved: {self.path.name} is gone; save by hand to make it again.")
        try:
            require_writable(self.path)
        except OSError as error:
            raise self.refusal(reason(error)) from None


def save_binary(ls: Session, params: Any) -> Json:
    uri, text, revision = [string_in(params, name) for name in ("uri", "text", "revision")]
    is_automatic = getattr(params, "isAutomatic", False) is True
    try:
        saved = _Text(ls, uri, text, revision)
        if getattr(params, "overwrite", False) is not True:
            saved.require_revision(revision)
        if is_automatic:
            finish(saved.require_no_question())  # the text or the file may have changed since `mayAutoSave`
        return _write(ls, saved, is_automatic)
    except JsonRpcException as error:
        _note_refusal(ls, uri, error)
        raise


def _note_refusal(ls: Session, uri: str, refusal: JsonRpcException) -> None:
    if uri in ls.documents:
        ls.note_assembly(uri, Outcome(MessageType.Error, refusal.message, "failed", [local_path(uri)]))


def _write(ls: Session, saved: _Text, is_automatic: bool) -> Json:
    held, path = for_uri(saved.held, saved.uri), saved.path
    if not saved.source.statements and held.binary.is_blank:
        raise saved.refusal("the text has no instruction")
    try:
        binary, diagnostics = held.binary.encode(saved.source)
        if binary is None:
            raise saved.refusal(first_error(diagnostics))
        copy = write_edited_binary(path, binary)
    except OSError as error:
        raise saved.refusal(reason(error)) from None
    except TooLarge as error:
        raise saved.refusal(str(error)) from None
    held.binary.note_saved(saved.source, saved.text)
    held = held.after_writing(binary)
    ls.binaries.hold(held)
    outcome = written([path], saved.shown.error_count() if saved.shown else 0, [copy] if copy else [])
    ls.note_assembly(saved.uri, outcome)
    ls.tell(MessageType.Log if is_automatic else outcome.level, outcome.message)
    if lost := [found.message for found in diagnostics if found.code == "raw-reference"]:
        ls.tell(MessageType.Warning, f"{lost[0]} (in {path.name})")
    return {"revision": held.revision}


def may_auto_save(ls: Session, params: Any) -> Steps[bool]:
    """For a client that makes automatic saves itself. The status says why not."""
    uri, revision = string_in(params, "uri"), given(params, "revision")
    if revision is None:
        ls.saves.announce(uri)
        return True
    if uri not in ls.documents:
        return False
    try:
        saved = _Text(ls, uri, ls.documents[uri].modules.text, revision)
        saved.require_revision(revision)
        yield from saved.require_no_question()
    except JsonRpcException as error:
        _note_refusal(ls, uri, error)
        return False
    return True


def lost_comments(ls: Session, params: Any) -> Json | None:
    """What to tell the user before a save, if the text has comments or names that the binary would not keep."""
    uri, text, revision = string_in(params, "uri"), string_in(params, "text"), given(params, "revision")
    try:
        saved = _Text(ls, uri, text, revision)
    except JsonRpcException:
        return None  # the save will report what is wrong
    comments, names = saved.held.binary.lost_comments(text), saved.held.binary.lost_names(saved.source)
    sentences, edits = [], []
    if names:
        more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        listed = f"name{'s' * (len(names) > 1)} {', '.join(names[:_NAMES_SHOWN])}{more}"
        sentences.append(f"The {listed} will be lost, unless stored as OpName.")
        module = saved.analysis().modules[0]
        edits = Positions(module.source.lines, ls.encoding).edits(storing_names(module, names))
    if comments:
        line = text.count("\n", 0, comments[0]) + 1
        which = "the one" if len(comments) == 1 else f"{len(comments)} of them, the first"
        sentences.append(f"A binary cannot store comments. {saved.path.name} will not keep {which} on line {line}.")
    return {"message": " ".join(sentences), "hasComments": bool(comments), "edits": edits} if sentences else None
