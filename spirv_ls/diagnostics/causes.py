"""One mistake can break many instructions. Only the first is shown, since fixing it fixes the rest."""

from spirv_ls.engine.index import Index
from spirv_ls.model.facts import implied_by
from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.statement import Finding, Severity, Statement

# The codes that say that a type is not the one needed.
ABOUT_TYPES = frozenset(
    {"arithmetic-type", "atomic-type", "built-in-type", "call-type", "composite-type", "conversion-type"}
    | {"duplicate-type", "extended-type", "image-type", "literal-type", "logic-type", "memory-type", "not-a-type"}
    | {"phi-type", "stage-io-type", "storage-only-type", "variable-type"}
)
# Only for these codes is declaring a capability or an extension the one remedy.
_ABOUT_ENABLING = frozenset({"missing-capability", "missing-extension", "storage-only-type"})
# An error in one of these declarations leaves the type unknown, so errors in its values only follow from it.
_PLAIN_TYPES = frozenset({"OpTypeInt", "OpTypeFloat", "OpTypeVector", "OpTypeMatrix"})


class Causes:
    """Remembers the findings that are shown. They come errors first, and each severity in the order of the text."""

    def __init__(self, grammar: Grammar, index: Index) -> None:
        self._grammar = grammar
        self._index = index
        self._remedies: list[list[frozenset[str]]] = []  # of each finding: for each choice, all that it would enable
        self._mistyped: set[str] = set()  # values with a wrong result type, and types that are declared wrongly
        self._late: set[str] = set()  # ids that are defined after a use
        self._misplaced: Statement | None = None  # the last statement that is in the wrong section

    def explain(self, finding: Finding) -> bool:
        """Whether it follows from one that is already shown."""
        if finding.code in _ABOUT_ENABLING:
            wanted = _choices(finding)
            return any(not any(enabled.isdisjoint(wanted) for enabled in remedy) for remedy in self._remedies)
        if finding.code == "defined-too-late":
            return finding.statement is self._misplaced or finding.text in self._late
        return bool(self._mistyped) and finding.code in ABOUT_TYPES and self._is_about_mistyped(finding)

    def add(self, finding: Finding) -> None:
        statement, op = finding.statement, finding.statement.op
        if finding.code in _ABOUT_ENABLING:
            if choices := _choices(finding):
                self._remedies.append([implied_by(self._grammar, [name]) | {name} for name in choices])
        elif finding.code == "defined-too-late":
            self._late.add(statement.words[finding.word])
        elif finding.code == "section-order":
            self._misplaced = statement
        elif finding.severity is Severity.ERROR and op is not None and statement.result is not None:
            is_wrong_result = finding.is_at("IdResultType") and finding.code in ABOUT_TYPES
            if is_wrong_result or (op.name in _PLAIN_TYPES and finding.code == "type-declaration"):
                self._mistyped.add(statement.result)

    def _is_about_mistyped(self, finding: Finding) -> bool:
        statement = finding.statement
        name = statement.words[finding.word]
        types = [found.result_type for found in (statement, *self._index.definitions.get(name, ())[:1])]
        return (name != statement.result and name in self._mistyped) or not self._mistyped.isdisjoint(types)


def _choices(finding: Finding) -> tuple[str, ...]:
    return finding.remedy.capabilities + finding.remedy.extensions if finding.remedy else ()
