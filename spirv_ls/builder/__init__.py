"""Builds modules from Python, through the one matcher, encoder and validator."""

from spirv_ls.builder.builder import Builder
from spirv_ls.builder.ids import Id

__all__ = ["Builder", "Id"]
