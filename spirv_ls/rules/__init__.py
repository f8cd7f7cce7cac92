"""Validation: a folder per area, and in it a file per instruction family. Importing a file registers its rules."""

from importlib import import_module
from pkgutil import iter_modules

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
    _package = import_module(f"{__name__}.{_area}")
    for _family in iter_modules(_package.__path__):
        import_module(f"{_package.__name__}.{_family.name}")
