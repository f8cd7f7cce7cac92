import pytest

from tests.ide.fixes.support import check_fix, shader, titles

SUM = "%x = OpIAdd %uint %one %one"


@pytest.mark.parametrize(
    ("wrong", "title", "automatic"),
    [
        ("%x = OpIAd %uint %one %one", "Change to `OpIAdd`", False),
        ("%x = OpIadd %uint %one %one", "Change to `OpIAdd`", True),
        ("%x = IAdd %uint %one %one", "Change to `OpIAdd`", True),
        ("%x = OpIAdd %uint %one %onee", "Change to `%one`", False),
        ("%x = OpIAdd %uint %one %One", "Change to `%one`", False),
        ("%x = OpIAdd %uint %one one", "Change to `%one`", True),
        ("%x = OpIAdd %uint %one, %one", "Remove the commas", True),
        ("%x = OpIAdd %uint,%one,%one", "Remove the commas", True),
        ("%x=OpIAdd %uint %one %one", "Put spaces around `=`", True),
        ("%x =OpIAdd %uint %one %one", "Put spaces around `=`", True),
    ],
)
def test_a_slip_in_an_instruction(wrong, title, automatic):
    check_fix(title, shader(body=f"-{wrong}\n+{SUM}"), automatic=automatic)


@pytest.mark.parametrize(
    ("part", "line", "wrong", "right", "automatic"),
    [
        ("head", "OpCapability @", "Flaot64", "Float64", False),
        ("head", "OpCapability @", "float64", "Float64", True),
        ("head", "OpCapability @", "10", "Float64", False),
        ("head", "%set = OpExtInstImport @", '"glsl.std.450"', '"GLSL.std.450"', True),
        ("declarations", "%two = OpSpecConstantOp %uint @ %one %one", "OpIAdd", "IAdd", True),
        ("body", "%v = OpVariable %p Function\nOpStore %v %one @ 4", "Volatile|Alinged", "Volatile|Aligned", False),
    ],
)
def test_a_misspelt_name(part, line, wrong, right, automatic):
    *above, last = line.split("\n")
    marked = "\n".join([*above, "-" + last.replace("@", wrong), "+" + last.replace("@", right)])
    text = shader(**{"declarations": "%p = OpTypePointer Function %uint", part: marked})
    check_fix(f"Change to `{right}`", text, automatic=automatic)


def test_a_comment_of_another_language():
    check_fix("Start the comment with `;`", shader(body=f"-{SUM} // twice\n+{SUM} ; twice"), automatic=False)


def test_an_id_of_the_wrong_sort_is_not_offered():
    assert titles(shader(body="%x = OpIAdd %uint %one %entri")) == []


def test_a_constant_of_another_value_is_not_offered():
    text = shader(declarations="%uint_7 = OpConstant %uint 7", body="%x = OpNot %uint %uint_77")
    assert titles(text) == ["Declare `%uint_77 = OpConstant %uint 77`"]


def test_a_silenced_diagnostic_has_no_fix():
    assert titles(shader(body="%x = OpIAdd %uint %one %onee ; spirv-ls: ignore=undefined-id")) == []
