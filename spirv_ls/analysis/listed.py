"""Checks a binary through its listing."""

from spirv_ls.analysis.module import Module
from spirv_ls.binary.listing import Listing
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.scanner import Span


def binary_diagnostics(listing: Listing, module: Module) -> list[Diagnostic]:
    """What is wrong with the words, and with the module that is their listing, in the order of the text."""
    decoded, found = listing.decoded, list(listing.diagnostics)
    if decoded is None or decoded.container.remainder:
        return found  # all else would only follow from the missing part
    if not decoded.shapes:
        return [*found, Diagnostic(_line(module, "; SPIR-V"), "truncated-binary", "the module ends after its header")]
    explained = {diagnostic.span.line for diagnostic in found}
    found = [diagnostic for diagnostic in found if diagnostic.code not in module.settings.ignored]
    # The bound that counts is the header's, not the one that the listing would be given.
    found += [each for each in module.diagnostics() if each.span.line not in explained and each.code != "invalid-bound"]
    if decoded.container.bound > (most := module.settings.limit("max-id-bound")):
        message = f"the bound is {decoded.container.bound}, and the limit is {most}"
        found.append(Diagnostic(_line(module, "; Bound:"), "invalid-bound", message))
    return sorted(found)


def _line(module: Module, start: str) -> Span:
    lines = module.source.lines
    line = next((number for number, text in enumerate(lines) if text.startswith(start)), 0)
    return Span(line, 0, line, len(lines[line].rstrip()))
