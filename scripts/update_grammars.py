#!/usr/bin/env python3
"""Replace grammar/khronos with the JSON grammars of a SPIRV-Headers release from conda-forge. Needs micromamba."""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

DESTINATION = Path(__file__).resolve().parent.parent / "grammar" / "khronos"


def generators(registry: Path) -> str:
    """The names of the registered tools, as JSON."""
    tools = ElementTree.parse(registry).iterfind("ids[@type='vendor']/id")
    names = {tool.get("value"): " ".join(filter(None, [tool.get("vendor"), tool.get("tool")])) for tool in tools}
    return json.dumps(names, indent=2) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="for example 1.4.350.0")
    version = parser.parse_args().version
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "headers")
        create = ["micromamba", "create", "-qy", "-p", str(prefix), "-c", "conda-forge", f"spirv-headers={version}"]
        subprocess.run(create, check=True)
        record = json.loads(next(prefix.glob("conda-meta/spirv-headers-*.json")).read_bytes())
        shutil.rmtree(DESTINATION, ignore_errors=True)
        DESTINATION.mkdir()
        for grammar in prefix.glob("include/spirv/unified1/*.grammar.json"):
            shutil.copyfile(grammar, DESTINATION / grammar.name)
        shutil.copyfile(Path(record["extracted_package_dir"], "info/licenses/LICENSE"), DESTINATION / "LICENSE")
        (DESTINATION / "generators.json").write_text(generators(prefix / "include/spirv/spir-v.xml"))
        (DESTINATION / "VERSION").write_text(f"SPIRV-Headers {record['version']}\n")


if __name__ == "__main__":
    main()
