"""Families of execution models, and the models that a module declares."""

from __future__ import annotations

from typing import Final

from spirv_ls.model.entry_points import entry_points
from spirv_ls.model.facts import Facts, query
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.matcher import match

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


@query
def models_in_module(facts: Facts) -> frozenset[str]:
    return frozenset(entry.model for entry in entry_points(facts))


@query
def memory_model_declaration(facts: Facts) -> Instruction | None:
    """The module's `OpMemoryModel`, if it has just one and that is sound."""
    found = [match(statement, facts) for statement in facts.statements("OpMemoryModel")]
    return found[0] if len(found) == 1 and found[0].complete else None


@query
def addressing_model(facts: Facts) -> str | None:
    found = memory_model_declaration(facts)
    return found.written[0].name if found else None


@query
def memory_model(facts: Facts) -> str | None:
    found = memory_model_declaration(facts)
    return found.written[1].name if found else None
