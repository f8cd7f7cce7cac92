"""An edit reruns a few checks, however long the module is."""

import pytest

from benchmarks.modules import many_functions, one_function
from spirv_ls.syntax.scanner import Span
from tests.support import analyse

# Where to edit, what with, and how many checks that may rerun.
EDITS = {
    "operand": ("%old_7 %float_2", "%old_7 %float_1", 8),
    "operand of a wrong type": ("%old_7 %float_2", "%old_7 %uint_1", 8),
    "undefined operand": ("%old_7 %float_2", "%old_7 %floa", 8),
    "new line": ("%sum_7 =", "%extra = OpFNegate %float %old_7\n%sum_7 =", 10),
    "half-typed line": ("%sum_7 =", "%extra = OpF\n%sum_7 =", 10),
    "half-typed string": ("OpDecorate %floats", 'OpName %float "re\nOpDecorate %floats', 10),
    "start of a result below a label": ("%root_7 =", "%float\n%root_7 =", 10),
    "comment": ("%sum_7 =", "; note\n%sum_7 =", 0),
    "indentation": ("%sum_7 =", "  %sum_7 =", 0),
    "renamed result": ("%sum_7 =", "%total_7 =", 20),
    "branch target": ("%then_7 %else_7", "%else_7 %then_7", 12),
    "misspelt branch target": ("OpBranch %join_7", "OpBranch %jion_7", 12),
    "value of a constant used everywhere": ("OpConstant %float 2", "OpConstant %float 3", 12),
    "type used everywhere, still fitting": ("OpTypeInt 32 0", "OpTypeInt 32 00", 50),
    "capability": ("OpCapability Shader", "OpCapability Shader\nOpCapability Int64", 12),
    "decoration": ("Binding 0", "Binding 1", 20),
    "name": ("OpDecorate %floats", 'OpName %float "real"\nOpDecorate %floats', 8),
}


def replace(module, old, new):
    line = next(number for number, text in enumerate(module.source.lines) if old in text)
    column = module.source.lines[line].index(old)
    module.edit(Span(line, column, line, column + len(old)), new)


def checks_rerun(text, old, new):
    module = analyse(text, editable=True)
    module.check()
    before = module.checks_run
    replace(module, old, new)
    module.check()
    return module.checks_run - before


@pytest.mark.parametrize("generate", [many_functions, one_function])
@pytest.mark.parametrize("edit", EDITS)
def test_checks_rerun_are_few_and_do_not_grow(edit, generate):
    old, new, most = EDITS[edit]
    small, large = (checks_rerun(generate(lines), old, new) for lines in (400, 2000))
    assert small == large <= most


def test_what_is_remembered_does_not_grow_with_edits():
    module, sizes = analyse(many_functions(400), editable=True), []
    for number in range(200):
        for old, new in (("%old_7 %float_2", f"%old_7 %typo{number}"), (f"%typo{number}", "%float_2")):
            replace(module, old, new)
            module.check()
        sizes.append((module.remembered, len(list(module.index.mentions))))
    assert sizes[0] == sizes[-1]
