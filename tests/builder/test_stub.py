import runpy
import subprocess
import sys

import pytest

from tests.tools import EXAMPLES, ROOT

USER = """\
import spirv_ls

b = spirv_ls.Builder()
f32 = b.OpTypeFloat(32)
x: spirv_ls.Id = b.OpExtInstImport("GLSL.std.450").Sqrt(f32, b.OpConstant(f32, 2), name="x", NoContraction=True)
data: bytes = spirv_ls.assemble(spirv_ls.format(spirv_ls.disassemble(b.binary())))
b.OpFAd(f32, x, x)  # wrong
b.OpFAdd(f32, x)  # wrong
b.OpFAdd(f32, x, 1.0)  # wrong
b.OpFAdd(f32, x, x, Locaton=1)  # wrong
b.spec.OpLoad(f32, x)  # wrong
b.OpExtInstImport("GLSL.std.450").Sqr(f32, x)  # wrong
spirv_ls.assemble(data)  # wrong
spirv_ls.asemble("")  # wrong
"""


def test_the_stub_is_up_to_date():
    generator = runpy.run_path(str(ROOT / "scripts" / "generate_stub.py"))
    is_current = generator["STUB"].read_text(encoding="utf-8") == generator["stub_text"]()
    assert is_current, "run scripts/generate_stub.py"


def test_mypy_passes_the_examples_and_finds_wrong_calls(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "user.py").write_text(USER)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", f"--cache-dir={tmp_path / 'cache'}"]
    done = subprocess.run(
        [*command, tmp_path / "user.py", *EXAMPLES.glob("*.py")], cwd=ROOT, capture_output=True, text=True
    )
    places = {line.split(": error:")[0] for line in done.stdout.splitlines() if ": error:" in line}
    wrong = [number for number, line in enumerate(USER.splitlines(), 1) if line.endswith("# wrong")]
    assert {place[place.find("user.py") :] for place in places} == {f"user.py:{n}" for n in wrong}, done.stdout
