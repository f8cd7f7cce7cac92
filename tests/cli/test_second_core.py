"""A large module is checked from both ends at once, with the same result."""

import json
import subprocess
import sys

import pytest

from benchmarks.modules import many_functions
from tests.support import analyse

FORKS = {
    "works": "pass",
    "is refused": "def fork(): raise OSError\nos.fork = fork",
    "dies at once": "fork = os.fork; os.fork = lambda: fork() or os._exit(1)",
    # The copy then gets through the whole module first, so all that is skipped rests on its word.
    "finishes first": "fork = os.fork; os.fork = lambda: (pid := fork()) and os.waitpid(pid, 0)[0]",
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize("copy", FORKS)
def test_findings_are_those_of_one_process(copy, tmp_path):
    text = many_functions(20_500).replace("OpMemoryModel Logical GLSL450", "")
    for step in (3, 450, 900):
        text = text.replace(f"%old_{step} %float_2", f"%old_{step} %uint_1")
    path = tmp_path / "large.spvasm"
    path.write_text(text)
    program = f"import os\nos.sched_getaffinity = lambda _: {{0, 1}}\n{FORKS[copy]}\nimport spirv_ls.__main__"
    done = subprocess.run([sys.executable, "-c", program, "check", "--format", "json", path], capture_output=True)
    expected = [(found.span.line + 1, found.code) for found in analyse(text).diagnostics()]
    assert len(expected) == 4
    assert ([(found["line"], found["code"]) for found in json.loads(done.stdout)], done.stderr) == (expected, b"")
