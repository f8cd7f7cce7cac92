"""Explains statements, and lines within them, that do not start as an instruction must."""

from spirv_ls.spec.grammar import Grammar
from spirv_ls.syntax.statement import Finding, Statement
from spirv_ls.syntax.terminals import BARE, ID, OPCODE_START, UNCLOSED
from spirv_ls.syntax.wording import did_you_mean, quote, suggest

STRAY_CODES = ("unknown-opcode", "unexpected-word", "missing-equals", "not-assembly", "unclosed-string")


def broken_head(statement: Statement, grammar: Grammar) -> Finding:
    """Why a statement has no opcode."""
    words = statement.words
    first = words[0]
    if statement.opcode_index == 0:
        if first in grammar.opcodes:
            return Finding(statement, 0, "missing-result", f"`{first}` has a result: write `%name = {first}`")
        return stray_line(statement, 0, grammar)
    if first in grammar.opcodes:
        return Finding(statement, 1, "unexpected-word", f"`=` comes before the opcode, as in `%name = {first}`")
    if not ID.fullmatch(first):
        return bad_id(statement, 0)
    if len(words) == 2:
        return Finding(statement, 1, "missing-opcode", f"an opcode must follow {quote(first + ' =')}")
    if words[2] in grammar.opcodes:
        return Finding(statement, 0, "unexpected-result", f"`{words[2]}` has no result: remove {quote(first + ' =')}")
    if words[2] == "OpUnknown" or words[2][0] == "!":
        return Finding(statement, 0, "unexpected-result", f"after {quote(words[2])}, write the result as an operand")
    return stray_line(statement, 2, grammar)


def stray_line(statement: Statement, index: int, grammar: Grammar) -> Finding:
    """A word that stands where an opcode should."""
    word = statement.words[index]
    if finding := broken_word(statement, index):
        return finding
    if word[0] == "%" and "".join(statement.words[index + 1 : index + 2]).startswith(":"):
        message = "this is not SPIR-V assembly but the style of Slang's `spirv_asm`; write `%name = OpName %type ...`"
        return Finding(statement, index, "not-assembly", message)
    if word[0] == "%" and (index == 0 or statement.starts_line(index)):
        is_glued = "=" in word or "".join(statement.words[index + 1 : index + 2]).startswith("=")
        message = "`=` needs a space on each side" if is_glued else f"`=` and an opcode must follow {quote(word)}"
        return Finding(statement, index, "missing-equals", message)
    if word.startswith(("//", "/*", "#")):
        return Finding(statement, index, "unexpected-word", "a comment starts with `;` in SPIR-V assembly")
    if BARE.fullmatch(word) and word[0].isalpha():
        hint = did_you_mean(intended_opcode(word, grammar))
        return Finding(statement, index, "unknown-opcode", f"{quote(word)} is not an opcode{hint}")
    what = "; a label is written `%name = OpLabel`" if word.endswith(":") else ""
    return Finding(statement, index, "unexpected-word", f"expected an instruction, found {quote(word)}{what}")


def intended_opcode(word: str, grammar: Grammar) -> str | None:
    return suggest(word if word.lower().startswith("op") else "Op" + word, grammar.opcodes)


def intent(statement: Statement, grammar: Grammar) -> str:
    """The name of the opcode that a statement has, or was probably meant to have."""
    if statement.op is not None:
        return statement.op.name
    words = statement.words
    written = next((found.string[found.start() :] for word in words[:3] if (found := OPCODE_START.search(word))), None)
    written = written or words[min(statement.opcode_index, len(words) - 1)]
    op = grammar.opcodes.get(written) or grammar.opcodes.get(intended_opcode(written, grammar) or "")
    return op.name if op else ""


def bad_id(statement: Statement, index: int) -> Finding:
    word = statement.words[index]
    if word[0] != "%":
        message = f"expected an id, found {quote(word)}{did_you_mean('%' + word if word.isidentifier() else None)}"
    elif word == "%":
        message = "a name must follow `%`"
    else:
        message = f"{quote(word)} is not an id: a name has only ASCII letters, digits and `_`"
    return broken_word(statement, index) or Finding(statement, index, "invalid-id", message)


def broken_word(statement: Statement, index: int) -> Finding | None:
    """The fault of a word that is wrong wherever it stands."""
    word = statement.words[index]
    if "\0" in word:
        return Finding(statement, index, "unexpected-word", "the text holds a NUL byte; is the file saved as UTF-16?")
    if UNCLOSED.fullmatch(word):
        message = "this string is never closed" if word[0] == '"' else f"{quote(word.rstrip())} has an unmatched quote"
        return Finding(statement, index, "unclosed-string", message)
    if word == ",":
        return Finding(statement, index, "unexpected-word", "operands are separated by spaces, not commas")
    return None
