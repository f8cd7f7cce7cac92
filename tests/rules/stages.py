"""What the tests of images, synchronisation and stage limits share."""

import re

from tests.support import check_fragment

_MODES = {
    "Fragment": ["OriginUpperLeft"],
    "GLCompute": ["LocalSize 2 2 1"],
    "Geometry": ["Triangles", "OutputPoints"],
    "MeshEXT": ["LocalSize 1 1 1", "OutputPoints", "OutputVertices 1", "OutputPrimitivesEXT 1"],
}


def entry_point(model, interface=""):
    modes = "".join(f"OpExecutionMode %main {mode}\n" for mode in _MODES.get(model, ()))
    return f'OpEntryPoint {model} %main "main" {interface}\n{modes}'


def marked(lines, finding):
    """The lines with a marker for the finding under the word in [brackets]. With no finding, nothing is expected."""
    assert bool(finding) == ("[" in lines)
    return re.sub(
        r"(?m)^(.*)\[(.*)\](.*)$",
        lambda found: f"{''.join(found.groups())}\n{' ' * len(found[1])}{'^' * len(found[2])} {finding}",
        lines,
    )


def check_lines(setup, lines, finding="", **settings):
    check_fragment(f"{setup}\n{marked(lines, finding)}", **settings)
