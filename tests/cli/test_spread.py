import json
import multiprocessing
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from spirv_ls.cli.workers import WorkerLost, in_workers
from tests.cli.support import INVALID, VALID
from tests.tools import ROOT, SPIRV_LS, posix_only

FILES = 200
each_method = pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())


def started_by(method):
    choice = f"import multiprocessing; multiprocessing.set_start_method({method!r})"
    return [sys.executable, "-c", f"{choice}; from spirv_ls.cli.main import main; main()"] if method else SPIRV_LS


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    for number in range(FILES):
        (folder / f"{number:03}.spvasm").write_text(VALID if number % 7 else INVALID)
    (folder / "broken").mkdir()
    (folder / "broken" / "a.spvasm").write_text(VALID)
    (folder / "broken" / "spirv-ls.toml").write_text("unknown = 1")
    return folder


@pytest.mark.parametrize("method", [None, *multiprocessing.get_all_start_methods()])
def test_a_large_folder_gives_every_result_in_order_and_no_warning(folder, method):
    command = [*started_by(method), "check", folder, "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    paths = [found["path"] for found in json.loads(done.stdout) if found["path"].endswith(".spvasm")]
    assert paths == [str(folder / f"{number:03}.spvasm") for number in range(0, FILES, 7)]
    assert (done.returncode, ["spirv-ls.toml" in line for line in done.stderr.splitlines()]) == (2, [True])


def start_check(folder, method, **options):
    """It is in the middle of its work: it has written a line, and has more than a pipe holds."""
    for number in range(FILES):
        (folder / f"{number:03}.spvasm").write_text("OpCapability Typo\n" * 20)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen([*started_by(method), "check", folder], cwd=ROOT, **pipes, **options)
    process.stdout.readline()
    return process


# The workers share standard error, so it ends only when all of them have.


@each_method
def test_workers_end_quietly_when_the_reader_goes(tmp_path, method):
    with start_check(tmp_path, method) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@each_method
def test_workers_end_quietly_when_the_command_is_killed(tmp_path, method):
    with start_check(tmp_path, method) as process:
        process.kill()
        assert process.stderr.read() == b""


@posix_only("needs process groups")
@each_method
def test_workers_end_quietly_on_ctrl_c(tmp_path, method):
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with start_check(tmp_path, method, process_group=0, preexec_fn=heed) as process:
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


@pytest.fixture
def spawning(monkeypatch):
    """The tests' own process has threads, and so must not fork."""
    monkeypatch.setattr("spirv_ls.cli.workers.start_method", lambda: "spawn")


def test_jobs_run_in_as_many_other_processes_as_asked(spawning):
    processes = set(in_workers([os.getpid] * 5, 2))
    assert (len(processes), os.getpid() in processes) == (2, False)


def test_death_of_a_worker_is_noticed(spawning):
    with pytest.raises(WorkerLost):
        list(in_workers([os.getpid, partial(os._exit, 1), os.getpid], 2))
