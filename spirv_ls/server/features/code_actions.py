"""The requests for code actions. Those that go through a whole module get their edits only once they are chosen."""

from collections.abc import Iterable

from lsprotocol import types
from lsprotocol.types import CodeActionKind as Kind
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from spirv_ls.ide.fixes.catalogue import Offer, offers
from spirv_ls.ide.fixes.fix import Fix, Trust
from spirv_ls.ide.fixes.fix_all import checked, fix_all
from spirv_ls.ide.fixes.friendly_names import can_name_on, friendly_names, numbers_matter, renaming_edits
from spirv_ls.ide.fixes.printing import print_value
from spirv_ls.ide.insertion import Edit
from spirv_ls.server.documents import Part
from spirv_ls.server.plain_text import plain
from spirv_ls.server.positions import Json
from spirv_ls.server.session import Session
from spirv_ls.steps import Steps

_FIX = Kind.QuickFix.value
_FIX_ALL = f"{Kind.SourceFixAll.value}.spirv-ls"
_NAME_IDS = f"{Kind.RefactorRewrite.value}.friendlyNames"
_PRINT = f"{Kind.RefactorRewrite.value}.printValue"
_TITLES = {_FIX_ALL: "Fix all problems that have one right answer", _NAME_IDS: "Give numeric ids friendly names"}
KINDS = [_FIX, _FIX_ALL, _NAME_IDS, _PRINT]

# For a client that cannot resolve an action, its edits must be worked out at each move of the cursor.
_MOST_LINES_UNASKED = 2000


def code_actions(ls: Session, params: types.CodeActionParams) -> Steps[list[Json] | None]:
    part = ls.part_at(params.text_document.uri, params.range.start)
    if part is None or not ls.supported("text_document.code_action.code_action_literal_support"):
        return None
    module, span, only = part.module, part.positions.span(params.range), params.context.only

    def is_wanted(kind: str) -> bool:
        return not only or any(f"{kind}.".startswith(f"{getattr(asked, 'value', asked)}.") for asked in only)

    actions: list[Json] = []
    lengthy: list[str] = []
    found: list[Offer] = []
    if is_wanted(_FIX):
        yield from checked(module)
        found = offers(module, span)
        shown = params.context.diagnostics
        for offer in found:
            actions.append(_quick_fix(ls, part, offer, shown))
            # VS Code lists first the fixes that name a diagnostic, and would put "Remove" above an error's fix.
            shown = shown if "diagnostics" in actions[-1] else []
    if is_wanted(_FIX_ALL) and (only or any(offer.fix.trust is not Trust.CHOICE for offer in found)):
        lengthy.append(_FIX_ALL)
    # These two apply nearly everywhere, and would light the editor's bulb on every line.
    is_asked = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    if is_asked and is_wanted(_NAME_IDS) and can_name_on(module, span.line) and not numbers_matter(module):
        lengthy.append(_NAME_IDS)
    if is_asked and is_wanted(_PRINT) and (fix := print_value(module, span.line, span.column)):
        actions.append(_action(ls, part, _PRINT, fix))
    for kind in lengthy:
        if rest := (yield from _now_or_later(ls, part, kind, is_asked_for=bool(only))):
            actions.append({"title": _TITLES[kind], "kind": kind, **rest})
    return actions


def _now_or_later(ls: Session, part: Part, kind: str, is_asked_for: bool) -> Steps[Json | None]:
    document, resolved = part.document, ls.supported("text_document.code_action.resolve_support.properties")
    if ls.supported("text_document.code_action.data_support") and "edit" in (resolved or ()):
        return {"data": {"uri": document.uri, "version": document.version, "line": part.first_line}}
    if not is_asked_for and document.modules.line_count > _MOST_LINES_UNASKED:
        return None
    edits = yield from _edits(ls, part, kind)
    return {"edit": ls.workspace_edit(document, edits)} if edits else None


def resolve(ls: Session, action: types.CodeAction) -> Steps[Json]:
    resolved: Json = ls.protocol._converter.unstructure(action)
    data, kind = resolved.get("data"), resolved.get("kind")
    if kind not in (_FIX_ALL, _NAME_IDS) or "edit" in resolved:
        return resolved
    if not (isinstance(data, dict) and isinstance(data.get("uri"), str) and isinstance(data.get("line"), int)):
        raise JsonRpcInvalidParams("this is not one of the server's code actions")
    document = ls.documents.get(data["uri"])
    if document is None or document.version != data.get("version"):
        raise JsonRpcException("the document has changed", types.LSPErrorCodes.ContentModified.value)
    part = document.part_at(types.Position(min(max(data["line"], 0), document.modules.line_count), 0))
    return resolved | {"edit": ls.workspace_edit(document, (yield from _edits(ls, part, kind)))}


def _edits(ls: Session, part: Part, kind: str) -> Steps[list[Json]]:
    placed: list[Json] = []
    if kind == _FIX_ALL:
        for each in part.document.parts:
            placed += _placed(each, (yield from fix_all(each.module)).edits)
    elif not numbers_matter(part.module):
        renamed = yield from friendly_names(part.module)
        for edit in (yield from renaming_edits(part.module, renamed)):
            placed += part.positions.edits([edit])
            yield
        if opened := ls.binaries.get(part.document.uri):
            opened[1].expect_renames(part.module.source, renamed)
    return placed


def _quick_fix(ls: Session, part: Part, offer: Offer, shown: Iterable[types.Diagnostic]) -> Json:
    start = part.positions.range(offer.span)["start"]
    mended = [d for d in shown if d.code == offer.code and d.range.start == types.Position(**start)]
    action = _action(ls, part, _FIX, offer.fix)
    if mended:
        action["diagnostics"] = [ls.protocol._converter.unstructure(diagnostic) for diagnostic in mended]
    # An editor makes the preferred fix without showing it.
    if offer.fix.trust is not Trust.CHOICE and ls.supported("text_document.code_action.is_preferred_support"):
        action["isPreferred"] = True
    return action


def _action(ls: Session, part: Part, kind: str, fix: Fix) -> Json:
    return {"title": plain(fix.title), "kind": kind, "edit": ls.workspace_edit(part.document, _placed(part, fix.edits))}


def _placed(part: Part, edits: Iterable[Edit]) -> list[Json]:
    return part.positions.edits(sorted(edits, key=lambda edit: edit.span))
