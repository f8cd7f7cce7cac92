"""The private members of pygls that the server relies on. Run this before widening the pin in pyproject.toml."""

import ast
import inspect

import pytest
from pygls.lsp.server import LanguageServer

from tests.tools import ROOT

OVERRIDDEN = {
    "_handle_request": ["msg_id", "method_name", "params"],
    "_handle_notification": ["method_name", "params"],
    "_handle_cancel_notification": ["msg_id"],
    "_serialize_message": ["data"],
}
CALLED = {"_send_data": ["data"], "_send_response": ["msg_id", "result", "error"]}
READ = {"_converter", "_shutdown", "_workspace"}
THEIRS = LanguageServer("plain", "1").protocol


@pytest.mark.parametrize(("name", "parameters"), (OVERRIDDEN | CALLED).items())
def test_method_is_there_with_its_parameters(name, parameters):
    assert list(inspect.signature(getattr(THEIRS, name)).parameters) == parameters


@pytest.mark.parametrize("name", OVERRIDDEN)
def test_pygls_still_calls_what_is_overridden(name):
    assert any(f"self.{name}" in inspect.getsource(base) for base in type(THEIRS).__mro__[:-1])


def test_these_are_all_that_the_server_uses():
    used = set()
    for path in (ROOT / "spirv_ls" / "server").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if path.name == "protocol.py" and isinstance(node, ast.FunctionDef):
                used.add(node.name)
            elif isinstance(node, ast.Attribute) and "protocol" in f"{path.name} {ast.unparse(node.value)}":
                used.add(node.attr)
    private = {name for name in used if name.startswith("_") and not name.endswith("__") and hasattr(THEIRS, name)}
    assert private == {*OVERRIDDEN, *CALLED, *READ}
