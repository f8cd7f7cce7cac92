#!/usr/bin/env python3
"""Check every link to Khronos's pages, in hovers and in the docs, against checkouts of them. Needs asciidoctor."""

import argparse
import html
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from spirv_ls.ide.hover import reference
from spirv_ls.ide.hover.page import Page
from spirv_ls.spec.grammar import SET_FILES, Grammar, bundled_grammar
from spirv_ls.spec.model import Kind, Opcode

ROOT = Path(__file__).resolve().parent.parent
SPECIFICATIONS = "https://registry.khronos.org/SPIR-V/"
REGISTRY = "https://github.khronos.org/SPIRV-Registry/"
# Any other page is called what its set or extension is.
PAGE_NAMES = {"OpenCL.std": "OpenCL.ExtendedInstructionSet.100"}


class Published:
    def __init__(self, address: str, markup: str) -> None:
        self.address, self.markup = address, markup
        self.anchors = {*re.findall(r'<\w+ (?:[^>]* )?id="([^"]+)"', markup)}
        self.moved_to = next(iter(re.findall(r'http-equiv="refresh" content="0; url=([^"]+)"', markup)), None)

    @cached_property
    def text(self) -> str:
        return plain(self.markup)

    def entry(self, name: str) -> re.Match[str] | None:
        """The table that describes an instruction."""
        return re.search(rf'<p class="tableblock">(<a id="\w+"></a>)?<strong>{name}</strong>[^\n]*<br>', self.markup)

    def place_of(self, names: list[str]) -> str | None:
        """A link to the instruction that has these names."""
        for anchor in (*names, *(f"_{name.lower()}" for name in names)):  # the second kind is a heading's
            if anchor in self.anchors:
                return f"{self.address}#{anchor}"
        # With no anchor, a browser can search for the name, and for the word after it where that comes too early.
        for name in filter(self.entry, names):
            following = re.match(r"\s*(\w+)", plain(self.markup[self.entry(name).end() :]))
            for search in (name, f"{name},-{following[1] if following else ''}"):
                if self.finds_entry(search):
                    return f"{self.address}#:~:text={search}"
        return None

    def finds_entry(self, search: str) -> bool:
        """Whether a text fragment's first match is the entry of that name. Browsers match whole words, in any case."""
        entry = self.entry(search.partition(",-")[0])
        first = re.search(rf"\b{search.replace(',-', ' ')}\b", self.text, re.IGNORECASE)
        return bool(entry and first) and self.text[: first.start()].strip() == plain(self.markup[: entry.start()])


def plain(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"(?s)<head>.*</head>|<[^>]*>", "", markup)).split())


def read_pages(specifications: Path, registry: Path) -> dict[str, Published]:
    """By address. The registry holds sources, which are built as for publishing."""
    with tempfile.TemporaryDirectory() as scratch:
        built = shutil.copytree(registry, Path(scratch, "site"), ignore=shutil.ignore_patterns(".git"))
        sources = built.rglob("*.asciidoc")
        subprocess.run(["asciidoctor", "--quiet", "-a", "toc2", "-a", "toclevels=1", *sources], check=True)
        sites = (SPECIFICATIONS, specifications, "specs/unified1/*.html"), (REGISTRY, built, "**/*.html")
        return {
            (address := site + path.relative_to(folder).as_posix()): Published(address, path.read_text("utf-8"))
            for site, folder, pattern in sites
            for path in sorted(folder.glob(pattern))
        }


def find_links(pages: dict[str, Published], grammar: Grammar) -> dict[str, dict[str, str]]:
    named = {}
    for address, page in pages.items():
        for _ in range(3):  # some have moved twice, and one leads to itself
            page = pages.get(page.moved_to, page)
        if not page.moved_to:
            named[address.rpartition("/")[2].removesuffix(".html")] = page
    core = named["SPIRV"]

    def opcode(op: Opcode) -> str | None:
        """The core specification only reserves what an extension describes."""
        names = [name for name, other in grammar.opcodes.items() if other is op]
        capabilities = [grammar.kinds["Capability"].enumerants[name] for name in op.needs.capabilities]
        extensions = [name for each in (op, *capabilities) for name in each.needs.extensions if name in named]
        homes = [] if op.needs.first_version else [named[name] for name in extensions]
        places = [home.place_of(names) for home in homes]
        reserved = [f"{core.address}#{name}" for name in names if name in core.anchors]
        return next(filter(None, [*places, *(home.address for home in homes), *reserved]), None)

    sections = re.findall(r'(?s)<h4[^>]*>3\.2\.\d+\. <a id="([^"]+)">(.*?)(?=<h[34])', core.markup)
    rows = {anchor: {*re.findall(r'"tableblock"><strong>(\w+)', body)} for anchor, body in sections}

    def kind(wanted: Kind) -> str | None:
        """The section that lists the most of its enumerants, since the two do not always have one name."""
        shares = {
            anchor: len(row & {*wanted.enumerants}) / len(row | {*wanted.enumerants}) for anchor, row in rows.items()
        }
        best = max(shares, key=lambda anchor: (shares[anchor], anchor.replace("_", "") == wanted.name))
        return f"{core.address}#{best}" if shares[best] else None

    links = {
        "core": {op.name: opcode(op) for op in grammar.by_number.values()},
        "kinds": {name: kind(each) for name, each in grammar.kinds.items()},
        "extensions": {name: page.address for name, page in named.items() if name.startswith("SPV_")},
    }
    for name in SET_FILES:
        if page := named.get(PAGE_NAMES.get(name, name.removesuffix("."))):
            links[name] = {each: page.place_of([each]) for each in grammar.instruction_set(name).instructions}
    return {group: {name: link for name, link in table.items() if link} for group, table in links.items()}


def texts(grammar: Grammar) -> Iterator[str]:
    """All that can hold a link."""
    page = Page(is_markdown=True)
    for op in grammar.by_number.values():
        reference.describe_opcode(page, grammar, op)
    for kind in grammar.kinds.values():
        for enumerant in kind.by_value.values():
            reference.describe_enumerant(page, grammar, kind, enumerant)
    for imported in map(grammar.instruction_set, SET_FILES):
        for op in imported.instructions.values():
            reference.describe_extended(page, grammar, imported, op)
    yield str(page)
    yield from reference.links()["extensions"].values()
    for pattern in ("*.md", "docs/*.md", "spirv_ls/rules/*/*.md", "nvim/doc/*.txt", "vscode-extension/*.md"):
        yield from (path.read_text("utf-8") for path in ROOT.glob(pattern))


def fault_of(link: str, pages: dict[str, Published]) -> str | None:
    address, _, anchor = link.partition("#")
    if (page := pages.get(address)) is None:
        return "no such page"
    if page.moved_to:
        return f"moved to {page.moved_to}"
    if anchor.startswith(":~:text="):
        return None if page.finds_entry(anchor.partition("=")[2]) else "the search finds something else"
    return "no such anchor" if anchor and anchor not in page.anchors else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specifications", type=Path, help="a checkout of KhronosGroup/Registry-Root-SPIR-V")
    parser.add_argument("registry", type=Path, help="a checkout of KhronosGroup/SPIRV-Registry")
    parser.add_argument("--update", action="store_true", help="first write grammar/links.json from the pages")
    options = parser.parse_args()
    pages, grammar = read_pages(options.specifications, options.registry), bundled_grammar()
    if options.update:
        table = json.dumps(find_links(pages, grammar), indent=1, sort_keys=True)
        (ROOT / "grammar" / "links.json").write_text(table + "\n")
    links = {link for text in texts(grammar) for link in re.findall(r"https?://[\w.]*khronos\.org/[^\s)>]*", text)}
    faults = [f"{link}: {fault}" for link in sorted(links) if (fault := fault_of(link, pages))]
    print(*faults, f"{len(faults)} of {len(links)} links are wrong", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
