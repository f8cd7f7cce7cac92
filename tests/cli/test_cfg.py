from pathlib import Path

import pytest

from tests.ide.support import SHADER
from tests.support import binary_of


def titles(done):
    return [line.split('"')[1] for line in done.text.split("\n") if line.startswith("digraph")]


def test_each_function_has_a_graph_with_merges_and_continues_set_apart(cli):
    done = cli("cfg", "-", stdin=SHADER.encode())
    assert (done.status, titles(done), done.errors) == (0, ["%main", "%9"], "")
    assert 'b1 -> b6 [label="merge", style=dashed' in done.text
    assert 'b1 -> b5 [label="continue", style=dotted' in done.text
    assert 'b1 -> b2 [label="true"];' in done.text


@pytest.mark.parametrize("name", ["%9", "9", "twice"])
def test_a_function_is_chosen_by_id_or_name(cli, name):
    assert titles(cli("cfg", "-", "--function", name, stdin=SHADER.encode())) == ["%9"]


def test_a_binary_also_by_number(cli):
    Path("a.spv").write_bytes(binary_of(SHADER))
    assert titles(cli("cfg", "a.spv", "--function", "5")) == ["%twice"]


def test_a_missing_function_is_an_error(cli):
    done = cli("cfg", "-", "--function", "mian", stdin=SHADER.encode())
    assert (done.status, done.text) == (1, "")
    assert "no function with a body called `%mian`; did you mean `%main`?" in done.errors
    assert cli("cfg", "-", stdin=b"OpCapability Shader").status == 1
