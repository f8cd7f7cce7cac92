"""The snippets for buffers, inputs, outputs and built-ins."""

import re

import pytest

from spirv_ls.ide.formatting import format_text
from tests.ide.choosing import chosen, errors, labels
from tests.support import binary_of
from tests.tools import EXAMPLES, reference_complaint

TARGETS = {"1.0": "vulkan1.0", "1.3": "vulkan1.1", "1.6": "vulkan1.3"}
RAYS = 'RayTracingKHR\nOpExtension "SPV_KHR_ray_tracing"'
STAGES = {
    "GLCompute": ("Shader", ["LocalSize 1 1 1"]),
    "Vertex": ("Shader", []),
    "Fragment": ("Shader", ["OriginUpperLeft"]),
    "Geometry": ("Geometry", ["Triangles", "OutputPoints", "OutputVertices 1", "Invocations 1"]),
    "TessellationControl": ("Tessellation", ["OutputVertices 4"]),
    "TessellationEvaluation": ("Tessellation", ["Quads"]),
    "MeshEXT": (
        'MeshShadingEXT\nOpExtension "SPV_EXT_mesh_shader"',
        ["LocalSize 1 1 1", "OutputVertices 6", "OutputPrimitivesEXT 2", "OutputTrianglesEXT"],
    ),
    "RayGenerationKHR": (RAYS, []),
    "IntersectionKHR": (RAYS, []),
    "ClosestHitKHR": (RAYS, []),
}
CASES = [(model, version) for model in STAGES for version in TARGETS if version == "1.6" or not model[-1].isupper()]


def shader(model="Fragment", version="1.6", body="", declarations=""):
    capability, modes = STAGES[model]
    return "\n".join(
        [
            f"; Version: {version}\n; spirv-ls: target-env={TARGETS[version]}",
            f"OpCapability {capability}\nOpMemoryModel Logical GLSL450",
            f'OpEntryPoint {model} %main "main"',
            *(f"OpExecutionMode %main {mode}" for mode in modes),
            f"%void = OpTypeVoid\n%fn = OpTypeFunction %void\n{declarations}",
            f"%main = OpFunction %void None %fn\n%entry = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n",
        ]
    )


def complaints(text, target):
    return errors(text) or reference_complaint(binary_of(text), "--target-env", target)


@pytest.mark.parametrize(("model", "version"), CASES)
def test_all_that_is_offered_is_valid_alone_and_together(model, version):
    words = ["buffer", "uniform", "push_constants", "input", "output", "builtin"]
    offered = [
        label for word in words for label in labels(shader(model, version, f"{word}$0")) if label.startswith(word)
    ]
    assert {"buffer", "uniform_v3int", "push_constants", "builtin_DeviceIndex"} <= set(offered)
    text = shader(model, version)
    for label in offered:
        if label.startswith("builtin") or label in words:
            assert not errors(alone := chosen(shader(model, version, f"{label}$0"), label)), alone
        if not label.startswith("push_constants_"):
            text = chosen(text.replace("OpReturn", f"{label}$0\nOpReturn"), label)
    assert not complaints(text, TARGETS[version]), text


def test_what_a_stage_cannot_have_or_has_already_is_not_offered():
    assert "input" not in labels(shader("GLCompute", body="inp$0"))
    assert "builtin_FragCoord" not in labels(shader("Vertex", body="builtin$0"))
    for label in ("builtin_FragCoord", "push_constants"):
        text = chosen(shader(body=f"{label}$0"), label)
        assert label not in labels(text.replace("OpReturn", f"{label}$0\nOpReturn"))


def test_a_name_is_given_as_a_result_and_may_be_in_use_already():
    text = chosen(shader(body="%x = OpLoad %v2float %uv\n%uv = input_v2f$0"))
    assert "%uv = OpVariable %_ptr_Input_v2float Input" in text
    assert not complaints(text, "vulkan1.3")


def test_the_binding_is_free_and_the_layout_kept_wherever_the_word_is_typed():
    lines = (EXAMPLES / "double.spvasm").read_text().splitlines(keepends=True)
    for at in range(5, len(lines) + 1):
        for word in ("buf", "%more = buf")[: 1 + (at % 4 == 0)]:
            text = chosen("".join([*lines[:at], f"{word}$0\n", *lines[at:]]), "buffer")
            assert re.findall(r"Binding (\d)", text) == ["0", "1"], text
            assert not errors(text), text
            assert format_text(text).split("\n") == [line.rstrip() for line in text.split("\n")]


def test_the_location_follows_all_that_a_matrix_takes():
    text = chosen(shader("Vertex", declarations="%m = input$0"))
    text = text.replace("Input %v4float", "Input %mat").replace("%_ptr", "%mat = OpTypeMatrix %v4float 3\n%_ptr", 1)
    assert "OpDecorate %in Location 3" in chosen(text.replace("%main = ", "input$0\n%main = "))


def test_a_function_gives_the_variable_to_the_entry_points_that_reach_it():
    second = "%other = OpFunction %void None %fn\n%start = OpLabel\nbuiltin_VertexI$0\nOpReturn\nOpFunctionEnd\n"
    text = chosen(shader().replace("OpExecutionMode", 'OpEntryPoint Vertex %other "v"\nOpExecutionMode') + second)
    assert '%main "main"\nOpEntryPoint Vertex %other "v" %gl_VertexIndex\n' in text
    assert not complaints(text, "vulkan1.3")


def test_a_kernel_has_sizes_as_wide_as_its_pointers():
    text = chosen(chosen("kern$0").replace("OpReturn", "builtin_GlobalS$0\nOpReturn"))
    assert "OpLoad %v3ulong %GlobalSize" in text
    assert not complaints(text, "opencl1.2")
