"""What an undefined id may have been meant to be. Its message and its fixes both ask here."""

from __future__ import annotations

import re
from typing import Final

from spirv_ls.analysis.declarer import Declarer
from spirv_ls.analysis.sorts import ANYTHING, VALUES, Sort, sort_of, sorts_in
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Finding, Statement, opcode_name
from spirv_ls.syntax.wording import did_you_mean, quote

_NUMBER: Final = re.compile(r"_n?[0-9][0-9_]*$")
# Further on, the operands of any instruction repeat singly or in pairs.
_MOST_MATCHED: Final = 32


def advice(finding: Finding, declarer: Declarer) -> str:
    """The end of the message."""
    declaration, similar = declaration_for(finding, declarer), similar_name(finding, declarer)
    if declaration is None:
        return did_you_mean(similar)
    if declaration.result != finding.statement.words[finding.word]:
        return did_you_mean(declaration.result)
    otherwise = f", or did you mean {quote(similar)}?" if similar else ""
    return f"; it can be declared as {quote(' '.join(declaration.words[2:]))}{otherwise}"


def declaration_for(finding: Finding, declarer: Declarer) -> Statement | None:
    """What the name stands for by convention. The module may have that already, under another name."""
    name = finding.statement.words[finding.word]
    found = None if declarer.definitions(name) else declarer.named(name)
    return found if found is not None and sort_of(found.op) in _sorts_wanted(finding, declarer) else None


def similar_name(finding: Finding, declarer: Declarer) -> str | None:
    """The nearest id of a sort that fits."""
    written, index = finding.statement.words[finding.word], declarer.index
    if written[1:].isdigit():
        return None
    wanted, stem = _sorts_wanted(finding, declarer), _NUMBER.sub("_", written)

    def fits(name: str) -> bool:
        op = index.definitions[name][0].op
        # `%uint_7` is no slip for `%uint_8`.
        is_other_number = name in index.constants and _NUMBER.sub("_", name) == stem
        return (op is None or sort_of(op) in wanted) and name != finding.statement.result and not is_other_number

    return index.names.suggest(written, fits)


def _sorts_wanted(finding: Finding, declarer: Declarer) -> frozenset[Sort]:
    statement, word = finding.statement, finding.word
    if statement.op is None:
        return ANYTHING
    if statement.result_type and word == 3:
        return frozenset({Sort.TYPE})
    word = min(word, _MOST_MATCHED - 2 + word % 2)
    start = Statement(statement.words[:_MOST_MATCHED], statement.op, statement.result, statement.position)
    slot = next((operand.slot for operand in match(start, declarer).written if operand.index == word), None)
    if statement.op.name.startswith("OpExtInst") and word > 4:
        result_type = declarer.definitions(statement.words[3])[:1]
        if result_type and opcode_name(result_type[0]) == "OpTypeVoid":  # debug or reflection data may name any id
            return ANYTHING
    # Matching stops at an id on which the reading of literals depends.
    if slot is None:
        return frozenset({Sort.IMPORT}) if statement.op.name.startswith("OpExtInst") and word == 4 else VALUES
    return sorts_in(statement.op, slot)
