"""Threads get the answers that one thread would."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

import spirv_ls
from benchmarks.modules import many_functions
from tests.tools import ROOT

THREADS = 4
FAULTY = many_functions(1500).replace("OpFMul", "OpIMul")


@pytest.fixture(autouse=True)
def frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(before)


def together(work):
    start = Barrier(THREADS)

    def run(_):
        start.wait()
        return work()

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


def test_one_module_gives_each_thread_all_its_diagnostics():
    expected, module = spirv_ls.check(FAULTY), spirv_ls.parse(FAULTY)
    assert len(expected) > 20
    assert together(module.diagnostics) == [expected] * THREADS


def test_one_module_has_one_type_for_a_declaration():
    nested = "".join(f"%t{n + 1} = OpTypeArray %t{n} %two\n" for n in range(300))
    module = spirv_ls.parse(f"%t0 = OpTypeInt 32 0\n%two = OpConstant %t0 2\n{nested}")

    def walk():
        found = [module.type_of("t300")]
        while found[-1].count == module.value("two"):
            found.append(found[-1].element)
        return found

    assert together(walk) == [[module.type_of(f"t{n}") for n in range(300, -1, -1)]] * THREADS


FIRST_USE = """
import sys
from concurrent.futures import ThreadPoolExecutor
import spirv_ls

def build():
    b = spirv_ls.Builder()
    b.OpCapability("Shader"), b.OpCapability("Linkage"), b.OpMemoryModel("Logical", "GLSL450")
    real = b.OpTypeFloat(32)
    b.OpFunction(real, "None", b.OpTypeFunction(real)), b.OpLabel()
    b.OpReturnValue(b.OpExtInstImport("GLSL.std.450").Sqrt(real, b.OpConstant(real, 2)))
    b.OpFunctionEnd()
    return b.binary(), b.diagnostics()

def check():
    return spirv_ls.check("OpCapability Shadr\\nOpUnknown(1 2)")

sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(4) as pool:
    started = [pool.submit(work) for work in (build, check, build, check)]
assert [each.result() for each in started] == [build(), check()] * 2
assert build()[1] == [] and "malformed-unknown" in [found.code for found in check()]
"""


def test_threads_may_be_the_first_to_load_the_library_and_its_grammars():
    done = subprocess.run([sys.executable, "-c", FIRST_USE], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
