"""What an undefined id may have been meant to be. Its message and its fixes both ask here."""

import re
from functools import cache

from spirv_ls.engine.index import Index
from spirv_ls.model.declarer import Declarer
from spirv_ls.model.sorts import ANYTHING, VALUES, Sort, sort_of, sorts_in
from spirv_ls.spec.grammar import Grammar
from spirv_ls.spec.model import Form, Opcode
from spirv_ls.spec.opcodes import EXTENDED_OPCODES
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.statement import Finding, Statement, opcode_name
from spirv_ls.syntax.wording import did_you_mean, quote

_NUMBER = r"_n?[0-9][0-9_]*$"  # the value in a constant's name
# Further on, the operands of any instruction repeat singly or in pairs.
_MOST_MATCHED = 32


def advice(name: str, wanted: frozenset[Sort], user: str | None, grammar: Grammar, index: Index) -> str:
    """The end of the message about an id in the statement that defines `user`."""
    declaration = declaration_for(name, wanted, Declarer(grammar, index))
    similar = similar_name(name, wanted, user, index)
    if declaration is None:
        return did_you_mean(similar)
    if declaration.result != name:
        return did_you_mean(declaration.result)
    otherwise = f", or did you mean {quote(similar)}?" if similar else ""
    return f"; it can be declared as {quote(' '.join(declaration.words[2:]))}{otherwise}"


def declaration_for(name: str, wanted: frozenset[Sort], declarer: Declarer) -> Statement | None:
    """What the name stands for by convention. The module may have that already, under another name."""
    found = None if declarer.definitions(name) else declarer.named(name)
    return found if found is not None and sort_of(found.op) in wanted else None


def similar_name(written: str, wanted: frozenset[Sort], user: str | None, index: Index) -> str | None:
    """The nearest id of a sort that fits."""
    stem = re.sub(_NUMBER, "_", written)

    def fits(name: str) -> bool:
        op = index.definitions[name][0].op
        # `%uint_7` is not a misspelling of `%uint_8`.
        is_other_number = index.is_constant(name) and re.sub(_NUMBER, "_", name) == stem
        return (op is None or sort_of(op) in wanted) and name != user and not is_other_number

    return index.names.suggest(written, fits)


def sorts_wanted(finding: Finding, grammar: Grammar, index: Index) -> frozenset[Sort]:
    statement, word = finding.statement, finding.word
    if statement.op is None:
        return ANYTHING
    if settled := _settled_sorts(statement.op, min(word - statement.opcode_index - 1, _MOST_MATCHED)):
        return settled
    declarer = Declarer(grammar, index)
    word = min(word, _MOST_MATCHED - 2 + word % 2)
    start = Statement(statement.words[:_MOST_MATCHED], statement.op, statement.result, statement.position)
    slot = next((operand.slot for operand in match(start, declarer).written if operand.index == word), None)
    if statement.op.name in EXTENDED_OPCODES and word > statement.op.word_of("Set"):
        result_type = declarer.definitions(statement.result_type or "")[:1]
        if result_type and opcode_name(result_type[0]) == "OpTypeVoid":  # debug or reflection data may name any id
            return ANYTHING
    # The matcher stops early if the type of a literal depends on the undefined id, as with a switch's selector.
    return VALUES if slot is None else sorts_in(statement.op, slot)


@cache
def _settled_sorts(op: Opcode, number: int) -> frozenset[Sort] | None:
    """Most operands are told from their place alone, which spares matching hundreds of statements at a keystroke."""
    slots = op.slots[: number + 1]
    is_fixed = slots and not any(slot.kind.leads_on or slot.kind.form is Form.PAIR for slot in slots)
    return sorts_in(op, slots[-1]) if is_fixed and (number < 2 or not op.name.startswith("OpExtInst")) else None
