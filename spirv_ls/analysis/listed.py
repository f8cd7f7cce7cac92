"""Checks a binary through its listing."""

from __future__ import annotations

from spirv_ls.analysis.module import Module
from spirv_ls.binary.listing import Listing
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.scanner import Span

_LARGEST_BOUND = 4_194_303  # that every consumer must take


def binary_diagnostics(listing: Listing, module: Module) -> list[Diagnostic]:
    """What is wrong with the words, and with the module that is their listing, in the order of the text."""
    found = list(listing.diagnostics)
    if listing.decoded is None or listing.decoded.container.remainder:
        return found  # all else would only follow from the missing part
    explained = {diagnostic.span.line for diagnostic in found}
    found += [diagnostic for diagnostic in module.diagnostics() if diagnostic.span.line not in explained]
    if (bound := listing.decoded.container.bound) > _LARGEST_BOUND:
        line = next(number for number, text in enumerate(module.source.lines) if text.startswith("; Bound:"))
        span = Span(line, 0, line, len(module.source.lines[line].rstrip()))
        found.append(Diagnostic(span, "invalid-bound", f"the bound is {bound}, and the limit is {_LARGEST_BOUND}"))
    return sorted(found)
