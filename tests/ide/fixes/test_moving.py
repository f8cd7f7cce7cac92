import pytest

from tests.ide.fixes.support import check_fix, shader, titles

LOCAL = "%p = OpTypePointer Function %uint"


@pytest.mark.parametrize(
    ("line", "home", "astray"),
    [
        ("OpCapability Int64", "head", "names"),
        ("OpCapability Int64", "head", "body"),
        ('OpName %main "a\nb" ; two lines', "names", "declarations"),
        ("OpDecorate %one RelaxedPrecision", "names", "body"),
        ("%two = OpConstant %uint 2", "declarations", "body"),
    ],
)
def test_an_instruction_goes_up_to_its_section(line, home, astray):
    text = shader(**{home: "+" + line.replace("\n", "\n+"), astray: "-" + line.replace("\n", "\n-")})
    check_fix(f"Move `{line.split()[0]}` to its section", text, automatic=True)


def test_an_instruction_that_is_too_early_goes_down():
    line = 'OpName %main "main"'
    check_fix("Move `OpName` to its section", shader(head="-" + line, names="+" + line), automatic=True)


def test_a_run_goes_to_several_sections():
    text = shader(
        head="+OpCapability Int64",
        declarations="+%long = OpTypeInt 64 1\n+%big = OpConstant %long 1",
        body="-%long = OpTypeInt 64 1\n-OpCapability Int64\n-%big = OpConstant %long 1",
    )
    check_fix("Move `%long` and 2 more to their sections", text, automatic=True)


def test_a_global_variable_in_a_function_is_a_choice():
    line = "%v = OpVariable %p Private"
    text = shader(entry="%v", declarations=f"%p = OpTypePointer Private %uint\n+{line}", body="-" + line)
    check_fix("Move `%v` to its section", text, automatic=False)


def test_a_variable_with_the_wrong_storage_class_stays():
    assert titles(shader(declarations=LOCAL, body="%v = OpVariable %p Private")) == []


@pytest.mark.parametrize(("initializer", "automatic"), [("", True), (" %one", False)])
def test_a_local_variable_goes_to_the_start(initializer, automatic):
    line = f"%b = OpVariable %p Function{initializer}"
    body = f"%a = OpVariable %p Function\n+{line}\nOpBranch %next\n%next = OpLabel\n-{line}"
    check_fix("Move `%b` to the start of its function", shader(declarations=LOCAL, body=body), automatic=automatic)


def test_a_phi_goes_to_the_start():
    line = "%b = OpPhi %uint %one %entry"
    body = f"OpBranch %next\n%next = OpLabel\n+{line}\n%a = OpNot %uint %one\n-{line}"
    check_fix("Move `%b` to the start of its block", shader(body=body), automatic=False)


def test_a_declaration_goes_above_its_first_use_with_its_parts():
    parts = "@%int = OpTypeInt 32 1\n@%v2int = OpTypeVector %int 2"
    declarations = f"{parts.replace('@', '+')}\n%s = OpTypeStruct %v2int\n{parts.replace('@', '-')}"
    check_fix("Move `%v2int` above its first use", shader(declarations=declarations), automatic=False)


def test_a_cycle_cannot_be_put_in_order():
    assert titles(shader(declarations="%s = OpTypeStruct %t\n%t = OpTypeStruct %s")) == []
