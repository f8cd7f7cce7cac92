"""The scanner and the statement parser take shortcuts. lark, reading `spvasm.lark` whole, is their oracle."""

from runpy import run_path

from hypothesis import given, settings
from hypothesis import strategies as st
from lark import Token

from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.source import Source
from spirv_ls.syntax.terminals import word_parser
from tests.tools import ROOT

ORACLE = word_parser()

PIECES = [*'"""\\;,()=!%a1 \t\n\n\r\f\0é\ufeff', "\r\n", " = ", "OpNop", "OpName ", "%x", "OpUnknown"]
GAPS = st.sampled_from([" ", " ", " ", "\n", "\t", "\r\n", ' ; OpNop "\n', "\r"])
STATEMENTS = st.sampled_from(
    [
        ["OpNop"],
        ["%a", "=", "OpTypeInt", "32", "0"],
        ["%b", "=", "OpLoad", "%a", "%c", "Volatile|Aligned", "4"],
        ["%1", "=", "OpConstant", "%a", "-0x1.8p+1"],
        ["OpName", "%a", '"x = OpNop; \\" y"'],
        ["OpSource", "GLSL", "450", "%f", '"one\ntwo"three"\r\nfour"'],
        ["OpCapability", "!1", "2"],
        ["OpUnknown", "(", "1", ",", "2", ")", "%a"],
        ["OpSwitch", "%a", "%b", "1", "%c"],
    ]
)


def tokens(tree):
    return list(tree.scan_values(lambda value: isinstance(value, Token)))


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_has_the_same_words_in_the_same_places(text):
    source = Source(text, bundled_grammar())
    starts = [sum(map(len, source.lines[:line])) for line in range(len(source.lines))]
    found = [
        (word, starts[span.line] + span.column)
        for statement in source.statements
        for word, span in zip(statement.words, source.spans(statement), strict=True)
    ]
    assert found == [(str(token), token.start_pos) for token in tokens(ORACLE.parse(text, start="words"))]


@settings(max_examples=300)
@given(st.lists(STATEMENTS, max_size=6), st.data())
def test_well_formed_text_has_the_same_statements(statements, data):
    text = "".join(word + data.draw(GAPS) for words in statements for word in words)
    expected = [tuple(map(str, tokens(statement))) for statement in ORACLE.parse(text, start="module").children]
    assert [statement.words for statement in Source(text, bundled_grammar()).statements] == expected


def test_generated_terminals_are_current():
    generated = run_path(ROOT / "scripts" / "generate_terminals.py")["terminals"]()
    assert generated == (ROOT / "grammar" / "terminals.json").read_text(), "run scripts/generate_terminals.py"
