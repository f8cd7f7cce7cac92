"""Validation: a folder per area, and in it a file per instruction family. Importing a file registers its rules."""

from importlib import import_module
from pathlib import Path

from spirv_ls.rules.framework.registry import RULES

__all__ = ["RULES"]

# Where two rules fault one word, the one registered first is heard.
_AREAS = (
    "module",
    "values",
    "memory",
    "flow",
    "annotations",
    "interfaces",
    "synchronisation",
    "images",
    "stages",
    "extended",
)

for _area in _AREAS:
    for _family in sorted(path.name for path in (Path(__file__).parent / _area).iterdir()):
        if _family.endswith(".py") and _family[0].isalpha():
            import_module(f"{__name__}.{_area}.{_family.removesuffix('.py')}")
