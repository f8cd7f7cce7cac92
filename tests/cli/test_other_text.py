"""Assembly among other text is never rewritten, and broken assembly still is."""

import pytest

import spirv_ls
from tests.cli.support import VALID, tree, write

# Both commands would change this.
LOOSE = VALID.replace("%one =", "%long = OpTypeInt 64 1\n%one =")
HOSTS = {
    "pipeline": f"[Version]\nversion = 3\n\n[VsSpirv]\n{LOOSE}\n[VsInfo]\nentryPoint = main\n",
    "c++": f'// A test.\n#include <string>\nauto text = R"(\n{LOOSE})";\n',
    "python": f"TEXT = '''\n{LOOSE}'''\n",
    "markdown": f"# Notes\n\n```\n{LOOSE}```\n",
    "prose": f"OpCapability comes first,  as here:\n\n{LOOSE}",
    "amber": f"#!amber\nSHADER compute it SPIRV-ASM\n{LOOSE}END\n",
    "yaml": f"shader: |\n{LOOSE}",
    "lit": f";--- a.spvasm\n{LOOSE};--- b.ll\ndefine void @f() {{\n  %x = add i32 1, 2\n  ret void\n}}\n",
    "section below": f"{LOOSE}[test]\n",
    "later module": f"; SPIR-V\n{LOOSE}; SPIR-V\n{LOOSE}```\n",
}


@pytest.mark.parametrize("name", HOSTS)
@pytest.mark.parametrize("command", [("fmt",), ("check", "--fix")])
def test_a_host_is_left_as_it_is(cli, command, name):
    write({"a.spvasm": HOSTS[name]})
    done = cli(*command, "a.spvasm")
    assert tree() == {"a.spvasm": HOSTS[name].encode()}
    assert done.status == 1
    assert "a.spvasm is left as it is" in done.errors
    assert "is not SPIR-V assembly" in done.errors
    assert spirv_ls.format(HOSTS[name]) == HOSTS[name]


@pytest.mark.parametrize(
    "line", ["stray:", "what  is this", "%x =  add i32 1, 2", "OpNop // a  note", "# a  note", "%x=OpLabel", "return"]
)
def test_a_stray_line_stays_and_the_rest_is_formatted(cli, line):
    done = cli("fmt", "-", stdin=f"OpNop\n{line}\nOpNop\n".encode())
    assert (done.status, done.text) == (0, f"{' ' * 15}OpNop\n{line}\n{' ' * 15}OpNop\n")


def test_many_slips_are_still_assembly(cli):
    text = "// mine\n" + VALID.replace("OpType", "OpTpye").replace(" %one", ", %the.one").replace("%void =", "void =")
    done = cli("fmt", "-", stdin=text.encode())
    assert done.status == 0
    assert done.text != text
    assert done.text.split() == text.split()
