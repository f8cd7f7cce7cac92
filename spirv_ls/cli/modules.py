"""Sources and binaries alike, as modules to analyse."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from spirv_ls.analysis.module import binary_diagnostics
from spirv_ls.analysis.modules import Modules
from spirv_ls.cli.inputs import Loaded, Run
from spirv_ls.files.sources import decode
from spirv_ls.rules import RULES
from spirv_ls.settings import Configuration
from spirv_ls.syntax.diagnostic import Diagnostic
from spirv_ls.syntax.foreign import foreign_text
from spirv_ls.syntax.source import Source

if TYPE_CHECKING:  # a text is checked sooner without it
    from spirv_ls.binary.listing import Listing


class Opened(NamedTuple):
    modules: Modules
    listing: Listing | None  # for a binary
    lines: list[str]

    def diagnostics(self) -> list[Diagnostic]:
        if self.listing is None:
            return self.modules.diagnostics()
        return binary_diagnostics(self.listing, self.modules.modules[0])

    def name_for(self, given: str) -> str:
        """An id of a binary is also found by its number, which is how other tools speak of it."""
        name = given.removeprefix("%")
        is_number = name.isdecimal() and len(name) <= 10
        return "%" + (self.listing.names.get(int(name), name) if self.listing is not None and is_number else name)

    def report_damage(self, run: Run, loaded: Loaded) -> bool:
        """Say so if a text is not assembly, or a binary could not be read to its end. Return whether that is so."""
        damage = None
        if self.listing is None:
            damage = foreign_text(self.modules.modules[0].source)
        elif self.listing.decoded is None or self.listing.decoded.container.remainder:
            damage = self.listing.diagnostics[-1]
        if damage is not None:
            run.found_errors()
            run.say(f"error: {loaded.item.name}: {damage.message}")
        return damage is not None


def open_module(run: Run, loaded: Loaded) -> Opened:
    if loaded.is_binary:
        from spirv_ls.binary.listing import disassemble, source_of

        listing = disassemble(loaded.data, loaded.grammar)
        source = source_of(listing, loaded.grammar)
    else:
        listing, source = None, Source(decode(loaded.data), loaded.grammar)
    modules = Modules(source, RULES, Configuration(run.flags, loaded.project.values), editable=False)
    return Opened(modules, listing, source.lines)
