"""Whatever a module's shape, work follows its size."""

from random import Random

import pytest

from benchmarks.shapes import SHAPES
from spirv_ls.analysis.modules import Modules, assemble_parts
from spirv_ls.binary.listing import Style, disassemble
from spirv_ls.ide.navigation import references
from spirv_ls.rules import RULES
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax import wording
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.source import Source
from tests.edits import random_edit
from tests.limits.targets import assert_no_fault
from tests.limits.work import calls
from tests.support import analyse


def use(text):
    """Open, check, navigate, assemble, list and edit."""
    wording._closest.cache_clear()
    modules = Modules(Source(text, bundled_grammar()), RULES, Configuration(), editable=True)
    found = modules.diagnostics()
    assert_no_fault(found)
    for name in ("%one", "%uint"):
        references(modules.modules[0], name)
    for binary in assemble_parts(modules.parts, Configuration())[0]:
        disassemble(binary, bundled_grammar(), Style(nested_indent=True, reorder_blocks=True, comment=True))
    line, written = next(pair for pair in enumerate(modules.modules[0].source.lines) if "Float 32" in pair[1])
    column = written.index("Float 32") + len("Float ")
    modules.edit(Span(line, column, line, column + 2), "16")
    assert_no_fault(modules.diagnostics())
    return found


@pytest.mark.parametrize("name", SHAPES)
def test_three_times_the_size_is_three_times_the_work(name):
    shape = SHAPES[name]
    size = {"modules": 5, "long-words": 300, "module-on-one-line": 230, "errors-on-one-line": 300}.get(name, 70)
    assert (use(shape.text(size)) == []) == shape.is_valid
    small, large = (calls(lambda count=count: use(shape.text(count))) for count in (size, 3 * size))
    assert large < 3.3 * small


@pytest.mark.parametrize("name", ["deep-types", "deep-structs", "doubling-inputs", "long-call-chain", "comb"])
def test_depth_needs_no_recursion(name):
    use(SHAPES[name].text(1100))


def test_a_keystroke_costs_the_same_however_many_errors_there_are():
    def keystroke(errors):
        module = analyse(SHAPES["type-error-on-every-line"].text(errors), editable=True)
        line = len(module.source.lines) - 10
        end = len(module.source.lines[line]) - 1

        def publish(typed):
            module.edit(Span(line, end, line, end), typed)
            return module.diagnostics(20), module.hints()

        publish("a"), publish("b")
        return calls(lambda: publish("c"))

    assert keystroke(2000) < 1.1 * keystroke(200)


@pytest.mark.parametrize("seed", range(4))
def test_the_first_of_many_errors_equal_those_of_a_fresh_analysis(seed):
    text = SHAPES["type-error-on-every-line"].text(60).replace("%x9 =", "OpReturn\n%dead = OpLabel\n%x9 =")
    random, module = Random(seed), analyse(text, editable=True)
    for _ in range(80):
        module.edit(*random_edit(random, module.source.lines))
        fresh = analyse(module.source.text, editable=True)
        hints = fresh.hints()
        assert (module.diagnostics(5), module.hints()) == (fresh.diagnostics(5), hints)
