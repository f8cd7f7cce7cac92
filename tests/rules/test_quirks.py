import ast
import inspect
import re
from pathlib import Path

from spirv_ls import rules
from spirv_ls.rules.quirks import Quirk
from tests.support import check_body

SOURCES = {path: path.read_text(encoding="utf-8") for path in Path(rules.__file__).parent.rglob("*.py")}


def test_only_the_table_makes_warnings():
    making = [path.name for path, text in SOURCES.items() if re.search(r"as_warnings|Severity\.WARNING", text)]
    assert making == ["quirks.py"]


def test_a_row_is_a_warning_only_in_the_cases_that_it_names():
    check_body(
        head="OpCapability Int16",
        declarations="""
        %short = OpTypeInt 16 2
        ;                     ^ warning type-declaration
        %int = OpTypeInt 32 2
        ;                   ^ type-declaration
        """,
    )


def test_each_row_is_used_and_given_what_it_asks_for():
    calls = [node for text in SOURCES.values() for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
    uses = [(call.func.attr, call.args) for call in calls if re.fullmatch(r"Quirk\.\w+", ast.unparse(call.func))]
    assert {name for name, _ in uses} == set(Quirk.__members__)
    for name, (_context, *case) in uses:
        inspect.signature(Quirk[name].is_missed).bind(*case)
