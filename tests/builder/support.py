"""A builder with a function open, and the ids that tests use."""

import struct
from types import SimpleNamespace

import pytest

from spirv_ls import Builder, SpirvError, assemble
from tests.tools import reference_complaint


def library(**settings):
    b = Builder(**settings)
    b.OpCapability("Shader")
    b.OpCapability("Linkage")
    b.OpMemoryModel("Logical", "GLSL450")
    ids = SimpleNamespace(void=b.OpTypeVoid(), bool=b.OpTypeBool(), u32=b.OpTypeInt(32, 0), f32=b.OpTypeFloat(32))
    ids.one, ids.half = b.OpConstant(ids.u32, 1), b.OpConstant(ids.f32, 0.5)
    return b, ids


def in_function(**settings):
    b, ids = library(**settings)
    ids.main = b.OpFunction(ids.void, "None", b.OpTypeFunction(ids.void))
    ids.entry = b.OpLabel()
    return b, ids


def finish(b):
    b.OpReturn()
    b.OpFunctionEnd()


def expect_valid(b, *flags):
    assert reference_complaint(b.binary(), *flags) == ""
    assert [str(found) for found in b.diagnostics() if found.severity != "hint"] == []
    assert assemble(b.text()) == b.binary()


def lines(b):
    return [" ".join(line.split()) for line in b.text().splitlines() if not line.startswith(";")]


def last_words(b, count):
    return list(struct.unpack(f"<{count}I", b.binary()[-4 * count :]))


def refusal(b, call):
    """The error of a call that must raise and change nothing."""
    before = b.text()
    with pytest.raises(SpirvError) as raised:
        call()
    assert b.text() == before
    return raised.value
