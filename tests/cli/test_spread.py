import json
import subprocess

from tests.cli.support import INVALID, VALID
from tests.tools import ROOT, SPIRV_LS


def test_a_large_folder_gives_every_result_in_order(tmp_path):
    for number in range(120):
        (tmp_path / f"{number:03}.spvasm").write_text(VALID if number % 7 else INVALID)
    (tmp_path / "050.lost.spvasm").symlink_to("nowhere")
    done = subprocess.run([*SPIRV_LS, "check", tmp_path, "--format", "json"], capture_output=True, text=True, cwd=ROOT)
    assert [found["path"] for found in json.loads(done.stdout)] == [
        str(tmp_path / f"{n:03}.spvasm") for n in range(0, 120, 7)
    ]
    assert (done.returncode, done.stderr.count("cannot read")) == (2, 1)
