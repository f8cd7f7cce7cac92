"""The regular expressions of `spvasm.lark`."""

import re

from lark import Lark

from spirv_ls.spec.data import GRAMMAR_FOLDER

WORD_GRAMMAR = (GRAMMAR_FOLDER / "spvasm.lark").read_text(encoding="utf-8")

_TERMINALS = sorted(Lark(WORD_GRAMMAR, parser=None, lexer="basic", start="words").terminals, key=lambda t: -t.priority)
PATTERNS = {terminal.name: terminal.pattern.to_regexp() for terminal in _TERMINALS}

ID = re.compile(PATTERNS["ID"])
STRING = re.compile(PATTERNS["STRING"])
UNCLOSED = re.compile(PATTERNS["UNCLOSED"])
BARE = re.compile(PATTERNS["BARE"])

# The other terminals only classify what these cut out.
_CUTTING = ("SPACE", "COMMENT", "NUL", "STRING", "UNCLOSED", "OPEN", "COMMA", "CLOSE", "WORD")
TOKEN = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in PATTERNS.items() if name in _CUTTING))

# A line that holds one well-formed statement and can be cut at its spaces, but for a final string or comment.
PLAIN_LINE = re.compile(
    rf"[ \t]*+(?:{PATTERNS['ID']}[ \t]++=[ \t]++)?{PATTERNS['OPCODE']}"
    r"(?:[ \t]++(?!Op[A-Z])[A-Za-z0-9_%.+|-]++)*+"
    rf'(?:[ \t]++(?P<string>"[^"\\]*+"))?[ \t]*+(?P<comment>{PATTERNS["COMMENT"]})?[\r\n]*+'
)

OPCODE_START = re.compile("Op[A-Z]")
ID_START = re.compile("%[A-Za-z0-9_]+")
