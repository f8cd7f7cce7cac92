import io
import sys
from typing import NamedTuple

import pytest

from spirv_ls.cli.main import run


class Done(NamedTuple):
    status: int
    output: bytes
    errors: str

    @property
    def text(self):
        return self.output.decode()


@pytest.fixture
def cli(tmp_path, monkeypatch, capsysbinary):
    """Runs a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = run(list(arguments))
        except SystemExit as stop:
            status = stop.code
        output, errors = capsysbinary.readouterr()
        return Done(status, output, errors.decode())

    return command
