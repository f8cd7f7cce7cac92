"""Families of execution models."""

from typing import Final

VERTEX: Final = ("Vertex",)
CONTROL: Final = ("TessellationControl",)
EVALUATION: Final = ("TessellationEvaluation",)
TESSELLATION: Final = (*CONTROL, *EVALUATION)
GEOMETRY: Final = ("Geometry",)
FRAGMENT: Final = ("Fragment",)
WITH_LOCATIONS: Final = (*VERTEX, *TESSELLATION, *GEOMETRY, *FRAGMENT)
MESH: Final = ("MeshEXT", "MeshNV")
TASK: Final = ("TaskEXT", "TaskNV")
WITH_WORKGROUPS: Final = ("GLCompute", *MESH, *TASK)
HIT: Final = ("AnyHitKHR", "ClosestHitKHR")
ON_GEOMETRY: Final = ("IntersectionKHR", *HIT)
ALONG_A_RAY: Final = (*ON_GEOMETRY, "MissKHR")
TRACING: Final = ("RayGenerationKHR", "ClosestHitKHR", "MissKHR")
RAY_TRACING: Final = ("RayGenerationKHR", *ALONG_A_RAY, "CallableKHR")
