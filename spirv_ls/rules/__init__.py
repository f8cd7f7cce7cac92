"""Validation: a file per instruction family. Importing a family registers its rules."""

from spirv_ls.rules import (  # noqa: F401
    arithmetic,
    capabilities,
    composites,
    conversions,
    decorations,
    functions,
    ids,
    logic,
    memory,
)
from spirv_ls.rules.registry import RULES

__all__ = ["RULES"]
