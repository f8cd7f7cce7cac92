"""mypyc turns a generator expression into a list, unless it is consumed where it is written."""

import ast
import re

from tests.tools import ROOT


def compiled_files():
    table = ast.literal_eval(re.search(r"COMPILED = (\{.*?\})", (ROOT / "setup.py").read_text(), re.DOTALL)[1])
    return [ROOT / "spirv_ls" / folder / f"{name}.py" for folder, names in table.items() for name in names.split()]


def test_no_compiled_generator_expression_relies_on_being_lazy():
    stored = []
    for path in compiled_files():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            value = node.value if isinstance(node, (ast.Assign, ast.AnnAssign, ast.Return)) else None
            choices = (value.body, value.orelse) if isinstance(value, ast.IfExp) else (value,)
            stored += [f"{path.name}:{node.lineno}" for choice in choices if isinstance(choice, ast.GeneratorExp)]
    assert stored == []
