"""Asks the matcher and the validator about each statement as it is made.

Calls come in any order, so only a mistake that no later call can fix is refused. The rules about types are run as if
every capability and extension were declared, and a rule stops when it asks about decorations, entry points or uses.
"""

from collections.abc import Hashable

from spirv_ls.builder.errors import error_in
from spirv_ls.checking.checker import Checker
from spirv_ls.checking.context import RuleBook
from spirv_ls.diagnostics.causes import ABOUT_TYPES
from spirv_ls.engine.index import MEANT, OPCODE, RAW_MENTIONS, Index
from spirv_ls.engine.recording import Engine
from spirv_ls.engine.skeleton import BOUNDS, PARAMETERS
from spirv_ls.model.facts import SETTINGS, Facts
from spirv_ls.model.types import Unknown
from spirv_ls.rules import RULES
from spirv_ls.settings import Settings
from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.source import Change, Source
from spirv_ls.syntax.statement import Finding, Severity, Statement

_ANYTHING_DECLARED = "OpCapability !0\nOpExtension !0\n"
_LEFT_FOR_LATER = ("missing-capability", "missing-extension", "internal-error")


def _is_about_types(code: str) -> bool:
    return code in ABOUT_TYPES or code == "not-a-value"


_TYPE_RULES = RuleBook(
    [rule for rule in RULES.for_every_statement if _is_about_types(rule.code)],
    {opcode: [rule for rule in rules if _is_about_types(rule.code)] for opcode, rules in RULES.by_opcode.items()},
    (),
    (),
)
_NO_RULES = RuleBook((), {}, (), ())


def _require_settled(key: Hashable) -> None:
    """End a rule that reads what a later call could change."""
    if not isinstance(key, tuple) or key == SETTINGS or key[0] in (BOUNDS, PARAMETERS, RAW_MENTIONS):
        return
    if key[0] not in (MEANT, OPCODE) or not str(key[1]).removesuffix("INTEL").endswith(("Capability", "Extension")):
        raise Unknown


class Checks:
    def __init__(self, grammar: Grammar, settings: Settings, check_types: bool) -> None:
        self._source = Source(_ANYTHING_DECLARED, grammar)
        self._index = Index(self._source)
        self._settings = settings
        self._rules = _TYPE_RULES if check_types else _NO_RULES
        self.forget_answers()

    def forget_answers(self) -> None:
        """Cached answers are not updated. They stay true only while each new statement follows those that it uses."""
        self.facts = Facts(self._source.grammar, self._index, Engine(False, _require_settled), self._settings)
        self._checker = Checker(self._rules, self.facts, self._index, self._source)

    def stop_checking_types(self) -> None:
        self._rules = _NO_RULES
        self.forget_answers()

    def check(self, statement: Statement) -> None:
        self._checker.check(statement)
        findings = self._checker.findings.pop(statement, ())
        if errors := [found for found in findings if found.statement is statement and _is_final(found)]:
            raise error_in(statement.words, errors)

    def add(self, statement: Statement) -> None:
        self._update(statement, [], [statement])

    def remove(self, statement: Statement) -> None:
        self._update(statement, [statement], [])
        self.forget_answers()

    def _update(self, at: Statement, removed: list[Statement], added: list[Statement]) -> None:
        self._index.update(Change(removed, added, added, at.position, at.position + 1), lambda _: None)


def _is_final(finding: Finding) -> bool:
    """A rule about types may report other things too, which are left to the whole module's diagnostics."""
    return finding.severity is Severity.ERROR and finding.code not in _LEFT_FOR_LATER
