"""Makes every fix that has one right answer, and then those for the errors that this uncovers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.catalogue import fixes_for, is_silenced
from spirv_ls.ide.fixes.fix import Fix, Trust, may_be_several_modules
from spirv_ls.ide.insertion import Edit
from spirv_ls.steps import Steps
from spirv_ls.syntax.foreign import foreign_text, stray_line
from spirv_ls.syntax.scanner import Lines, Span
from spirv_ls.syntax.source import index_of
from spirv_ls.syntax.statement import Finding, Severity

# A round makes at least one fix to each statement that has any.
_MOST_ROUNDS: Final = 64
_SLICE_SECONDS: Final = 0.002
_SYNTAX: Final = ("unknown-opcode", "missing-equals", "invalid-id", "unexpected-word")
_ENABLING: Final = ("missing-capability", "missing-extension")
# Their fixes are never certain, and take long to work out.
_FOR_THE_HOST: Final = (
    "missing-layout",
    "layout-offset",
    "layout-stride",
    "descriptor-binding",
    "location",
    "location-overlap",
)


class Fixed(NamedTuple):
    edits: list[Edit]  # each replaces whole lines
    fixes: int


def fix_all(module: Module) -> Steps[Fixed]:
    """The module is left as it is: the fixes are made in a copy, which is made only if there are any."""
    yield from checked(module)
    for finding in [] if foreign_text(module.source) or may_be_several_modules(module) else _problems(module):
        if _certain_fix(module, finding):
            break
        yield
    else:
        return Fixed([], 0)
    if stray_line(Lines(module.source.text)) is not None:
        return Fixed([], 0)
    draft = yield from _mended(module, (Trust.CERTAIN, Trust.IF_ALL_IS_WELL))
    if Trust.IF_ALL_IS_WELL in draft.made and draft.module.error_count():
        draft = yield from _mended(module, (Trust.CERTAIN,))
    return Fixed(draft.edits(module.source.lines), len(draft.made))


def _mended(module: Module, trusted: tuple[Trust, ...]) -> Steps[_Draft]:
    draft = _Draft(module.copy(), trusted)
    for _ in range(_MOST_ROUNDS):
        before = len(draft.made)
        yield from checked(draft.module)
        for finding in _problems(draft.module):
            yield from draft.mend(finding)
            yield
        if len(draft.made) == before:
            break
    return draft


def checked(module: Module) -> Steps[None]:
    while not module.check(_SLICE_SECONDS):
        yield


def _problems(module: Module) -> list[Finding]:
    found = [
        finding
        for finding in module.findings()
        if finding.severity is Severity.ERROR and finding.code not in _FOR_THE_HOST
    ]
    # An instruction that is wrong in other ways may not be the one that was meant, so nothing is enabled for it.
    doubted = {finding.statement for finding in found if finding.code not in _ENABLING}
    found = [finding for finding in found if finding.code not in _ENABLING or finding.statement not in doubted]
    # Syntax errors go first: the definition of an undefined id may be in a line that cannot be read yet.
    unreadable = [finding for finding in found if finding.code in _SYNTAX and _certain_fix(module, finding)]
    return sorted(unreadable or found, key=lambda finding: (finding.statement.position, finding.word))


def _certain_fix(module: Module, finding: Finding) -> Fix | None:
    fix = next((fix for fix in fixes_for(module, finding) if fix.trust is not Trust.CHOICE), None)
    return None if fix is None or is_silenced(module, finding) else fix


class _Draft:
    def __init__(self, module: Module, trusted: tuple[Trust, ...]) -> None:
        self.module = module
        self.made: list[Trust] = []  # of each fix
        self._trusted = trusted
        self._origins: list[int | None] = list(range(len(module.source.lines)))  # of each line that is untouched

    def mend(self, finding: Finding) -> Steps[None]:
        module, statement = self.module, finding.statement
        at = index_of(module.source, statement)
        if module.source.statements[at : at + 1] != [statement]:
            return
        yield from checked(module)
        fix = _certain_fix(module, finding) if module.still_has(finding) else None
        if fix is not None and fix.trust in self._trusted:
            self._apply(fix.edits)
            self.made.append(fix.trust)
            yield from checked(module)

    def _apply(self, edits: list[Edit]) -> None:
        lines = self.module.source.lines
        for span, text in reversed(sorted(edits, key=lambda edit: edit.span)):  # noqa: C413  (ties are reversed too)
            first, end, length = span.line, span.end_line + 1, len(lines)
            self.module.edit(span, text)
            self._origins[first:end] = [None] * (end - first + len(lines) - length)

    def edits(self, old: Sequence[str]) -> list[Edit]:
        new, edits = self.module.source.lines, []
        old_start = new_start = 0
        for new_end, old_end in enumerate([*self._origins, len(old)]):
            if old_end is None:
                continue
            if (old_start, new_start) != (old_end, new_end):
                edits += _difference(old, range(old_start, old_end), new[new_start:new_end])
            old_start, new_start = old_end + 1, new_end + 1
        return edits


def _difference(old: Sequence[str], replaced: range, new: list[str]) -> list[Edit]:
    start, end = replaced.start, replaced.stop
    while new and start < end and old[end - 1] == new[-1]:
        end -= 1
        new.pop()
    same = 0
    while same < min(len(new), end - start) and old[start + same] == new[same]:
        same += 1
    if start + same == end and same == len(new):
        return []
    return [Edit(Span(*_start_of(old, start + same), *_start_of(old, end)), "".join(new[same:]))]


def _start_of(lines: Sequence[str], line: int) -> tuple[int, int]:
    return (line, 0) if line < len(lines) else (len(lines) - 1, len(lines[-1]))
