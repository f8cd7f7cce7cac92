"""`spvasm.lark`: its terminals as regular expressions, and its parser for the few lines that need one."""

import json
import re
from functools import cache
from typing import TYPE_CHECKING

from spirv_ls.spec.data import GRAMMAR_FOLDER

if TYPE_CHECKING:
    from lark import Lark

PATTERNS: dict[str, str] = json.loads((GRAMMAR_FOLDER / "terminals.json").read_bytes())["patterns"]

ID = re.compile(PATTERNS["ID"])
OPCODE = re.compile(PATTERNS["OPCODE"])
STRING = re.compile(PATTERNS["STRING"])
UNCLOSED = re.compile(PATTERNS["UNCLOSED"])
BARE = re.compile(PATTERNS["BARE"])

# The other terminals only classify what these cut out.
_CUTTING = ("SPACE", "COMMENT", "NUL", "STRING", "UNCLOSED", "OPEN", "COMMA", "CLOSE", "WORD")
TOKEN = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in PATTERNS.items() if name in _CUTTING))

PLAIN_OPERAND = re.compile("[A-Za-z0-9_%.+|-]++")
# A line that can be cut at its spaces, but for one string and a comment.
PLAIN_LINE = re.compile(rf'([^";]*+)(?:(?<=[ \t])("[^"\\]*+")((?:[ \t][^";]*+)?))?(?:{PATTERNS["COMMENT"]})?[\r\n]*+')
# `str.split` cuts at these too, but in assembly they are part of a word.
FALSE_BLANKS = "\v\f\x1c\x1d\x1e\x1f"

OPCODE_START = re.compile("Op[A-Z]")
ID_START = re.compile("%[A-Za-z0-9_]+")


@cache
def word_parser() -> "Lark":
    from lark import Lark

    grammar = (GRAMMAR_FOLDER / "spvasm.lark").read_text(encoding="utf-8")
    parser = Lark(grammar, parser="lalr", lexer="basic", start=["module", "words"], keep_all_tokens=True)
    parser.parse("OpNop", start="module")  # the first use builds the lexer, which no other thread may see half done
    return parser


def first_misfit(words: tuple[str, ...]) -> tuple[int, set[str]] | None:
    """Where words stop being a statement, perhaps just past their end, and the terminals that could have come there."""
    parser = word_parser()
    state = parser.parse_interactive(start="module")
    for index, word in enumerate(words):
        token = next(parser.lex(word))
        if token.type not in state.accepts():
            return index, state.accepts()
        state.feed_token(token)
    return None if "$END" in state.accepts() else (len(words), state.accepts())
