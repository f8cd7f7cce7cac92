import runpy
import subprocess
import sys

import pytest

from spirv_ls import assemble
from tests.builder.support import expect_valid
from tests.tools import EXAMPLES, reference_binary


def build(name, *arguments):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))["build"](*arguments)


@pytest.mark.parametrize("colours", [0, 1, 8])
@pytest.mark.parametrize(("depth", "stencil"), [(True, True), (True, False), (False, True), (False, False)])
def test_attachments_are_copied(colours, depth, stencil):
    b = build("copy_attachments", colours, depth, stencil)
    expect_valid(b, "--target-env", "vulkan1.1")
    module = b.module()
    assert len(module.instructions("OpImageRead")) == len(module.instructions("OpStore")) == colours + depth + stencil
    assert [module.decorations(f"colour{n}_out") for n in range(colours)] == [
        {"Location": (n,)} for n in range(colours)
    ]


@pytest.mark.parametrize(
    ("shape", "pointee"), [("scalar", "f32"), ("vector", "vec4<f32>"), ("matrix", "array<vec4<f32>, 4>")]
)
def test_variable_pointers_are_selected(shape, pointee):
    b = build("variable_pointers", shape)
    expect_valid(b, "--target-env", "vulkan1.2")
    module = b.module()
    assert module.definition("source").opcode == "OpSelect"
    assert str(module.type_of("source").pointee) == pointee


def test_linked_list():
    b = build("linked_list")
    expect_valid(b, "--target-env", "vulkan1.2")
    module = b.module()
    assert module.type_of("Node").members[0].pointee == module.type_of("Node")
    assert module.value("end_of_list") == 2**64 - 16
    assert (module.value("limit"), module.value("limit", {0: 3, "columns": 5})) == (31, 14)


@pytest.mark.parametrize("name", ["copy_attachments", "variable_pointers", "linked_list"])
def test_each_prints_text_that_spirv_as_reads_alike(name):
    text = subprocess.run([sys.executable, EXAMPLES / f"{name}.py"], capture_output=True, text=True, check=True).stdout
    assert reference_binary(text) == assemble(text)
