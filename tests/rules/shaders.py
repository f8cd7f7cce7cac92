"""Builds a shader stage from a few words, for the tests of interfaces."""

from tests.support import binary_of, completed, diagnostics_every_way
from tests.tools import reference_complaint

_MESH = 'OpCapability MeshShadingEXT\nOpExtension "SPV_EXT_mesh_shader"'
_RAYS = 'OpCapability RayTracingKHR\nOpExtension "SPV_KHR_ray_tracing"'
_HEADS = {
    "Geometry": "OpCapability Geometry",
    "TessellationControl": "OpCapability Tessellation",
    "TessellationEvaluation": "OpCapability Tessellation",
    "MeshEXT": _MESH,
    "TaskEXT": _MESH,
    "MissKHR": _RAYS,
    "AnyHitKHR": _RAYS,
}
_MODES = {
    "Fragment": "OriginUpperLeft",
    "GLCompute": "LocalSize 1 1 1",
    "TaskEXT": "LocalSize 1 1 1",
    "Geometry": "Triangles, OutputPoints",
    "MeshEXT": "LocalSize 1 1 1, OutputVertices 2, OutputPrimitivesEXT 2, OutputPoints",
}
_TYPES = """
%v4f32 = OpTypeVector %f32 4
%v3u32 = OpTypeVector %u32 3
%v3f64 = OpTypeVector %f64 3
%u4 = OpConstant %u32 4
%quad = OpTypeArray %f32 %u4
%two_u32 = OpTypeArray %u32 %u2
%four_u32 = OpTypeArray %u32 %u4
%two_v4f32 = OpTypeArray %v4f32 %u2
"""


def stage(model, *variables, modes=None, lines="", used=True):
    """A variable is its storage class, type and decorations: "Input %f32, Location 0, Flat". They are `%a`, `%b`..."""
    names = [f"%{letter}" for letter, _ in zip("abcdef", variables, strict=False)]
    text = [_HEADS.get(model, ""), f'OpEntryPoint {model} %main "main" {" ".join(names)}']
    for mode in filter(None, (_MODES.get(model, "") if modes is None else modes).split(", ")):
        text.append(f"OpExecutionMode{'Id' if '%' in mode else ''} %main {mode}")
    text += [_TYPES, *(line.strip() for line in lines.split(";"))]
    for name, variable in zip(names, variables, strict=True):
        declaration, *decorations = variable.split(", ")
        text += [f"OpDecorate {name} {decoration}" for decoration in decorations]
        text.append(
            f"{name}_type = OpTypePointer {declaration}\n{name} = OpVariable {name}_type {declaration.split()[0]}"
        )
        text += [f"{name}_use = OpAccessChain {name}_type {name}"] * used
    return completed("\n".join(text))


def expect(text, finding, target="vulkan1.3"):
    """Expect one finding, as "code: part of the message" or "warning code: ...", or none; spirv-val must agree."""
    found = diagnostics_every_way(text, target_env=target)
    shown = [f"{'warning ' * (d.severity.name == 'WARNING')}{d.code}: {d.message}" for d in found]
    code, _, part = finding.partition(": ")
    assert [(line.partition(": ")[0], part in line) for line in shown] == [(code, True)] * bool(finding), shown
    is_error = bool(finding) and not finding.startswith("warning")
    assert bool(reference_complaint(binary_of(text, target_env=target), "--target-env", target)) == is_error
