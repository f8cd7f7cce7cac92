import re
from pathlib import Path

from spirv_ls import rules
from spirv_ls.rules.quirks import Quirk
from tests.support import check_body

SOURCES = {path: path.read_text(encoding="utf-8") for path in Path(rules.__file__).parent.rglob("*.py")}


def test_only_the_table_makes_warnings():
    making = [path.name for path, text in SOURCES.items() if re.search(r"as_warnings|Severity\.WARNING", text)]
    assert making == ["quirks.py"]


def test_the_rules_name_exactly_the_rows_of_the_table():
    assert set(re.findall(r"Quirk\.([A-Z_]+)\(", "".join(SOURCES.values()))) == set(Quirk.__members__)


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
