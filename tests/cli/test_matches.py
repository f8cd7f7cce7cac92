import json

import pytest

from tests.cli.support import BINARY, MISSPELT, VALID, write


def lines(cli, *arguments):
    listed = json.loads(cli(*arguments, "--format", "json").output)
    return [(item["path"], item["line"], item["function"], item["definition"]) for item in listed]


def test_text_is_grouped_by_file(cli):
    write(
        {"a.spvasm": VALID, "b.spvasm": '; %one\n%s = OpString "%one"\n%one1 = OpTypeBool', "c.spvasm": "\tOpKill %one"}
    )
    assert cli("refs", "%one", ".").text.splitlines() == [
        "a.spvasm",
        "      8  %one = OpConstant %u32 1",
        "     12  %sum = OpIAdd %u32 %one %one  [in %main]",
        "",
        "c.spvasm",
        "      1  OpKill %one",
    ]


def test_json(cli):
    assert json.loads(cli("defs", "sum", "-", "--format", "json", stdin=VALID.encode()).output) == [
        {
            "path": "<stdin>",
            "line": 12,
            "column": 1,
            "text": "%sum = OpIAdd %u32 %one %one",
            "function": "%main",
            "definition": True,
        }
    ]


def test_function_runs_from_its_first_line_to_its_end(cli):
    write({"a": VALID + 'OpName %main "after"'})
    assert [found[1:] for found in lines(cli, "refs", "main", "a")][-3:] == [
        (5, None, False),
        (10, "%main", True),
        (15, None, False),
    ]


def test_broken_text_is_searched_too(cli):
    write({"a": MISSPELT})
    assert lines(cli, "defs", "sum", "a") == [("a", 12, "%main", True)]


@pytest.mark.parametrize("name", ["main", "%main", "1", "%1"])
def test_id_of_a_binary_is_found_by_name_or_number(cli, name):
    write({"a.spv": BINARY})
    assert lines(cli, "defs", name, ".") == [("a.spv", 15, "%main", True)]


def test_no_match_is_said_but_is_no_error(cli):
    done = cli("defs", "nothing", "-", stdin=VALID.encode())
    assert done == (0, b"", "spirv-ls: note: no line defines `%nothing`\n")


def test_binary_that_breaks_off_is_searched_and_reported(cli):
    done = cli("defs", "main", "-", stdin=BINARY[:-2])
    assert (done.status, "OpFunction" in done.text, "breaks off" in done.errors) == (1, True, True)
