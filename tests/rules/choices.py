"""A rule's wrong and right sides in one text: `OpIAdd %u32 %u0 [%f0;%u1]` is wrong with `%f0` and right with `%u1`.

The error is expected on the word that follows an `@`, or else on the first choice.
"""

import re
import shutil

import pytest

from tests.support import binary_of, completed, diagnostics_every_way
from tests.tools import reference_complaint

CHOICE = re.compile(r"\[([^;\]]*);([^\]]*)\]")


def cases(table):
    """Parametrise a test by the rows `text => part of the message`, in which ` / ` separates lines."""
    rows = [row.strip().split(" => ") for row in table.strip().split("\n")]
    return pytest.mark.parametrize(("text", "said"), [(text.replace(" / ", "\n"), said) for text, said in rows])


def enabling(capabilities, extensions=""):
    lines = [f"OpCapability {name}" for name in capabilities.split()]
    return "\n".join([*lines, *(f'OpExtension "SPV_{name}"' for name in extensions.split())]) + "\n"


def check_choice(text, said, code, prelude="", models="Logical GLSL450", severity="ERROR", target="spv1.6"):
    """`said` may start with another code, as in "missing-capability: ..."."""
    if named := re.match(r"([a-z]+(?:-[a-z]+)+): (.*)", said):
        code, said = named.groups()

    def side(source, number):
        chosen = CHOICE.sub(lambda choice: choice[number], source)
        # `completed` must see each line as it will be, so the mark waits in a comment.
        chosen = re.sub(r"(?m)^(.*)@(.*)", lambda line: f"{line[1]}{line[2]} ;@{len(line[1])}", chosen)
        return completed(prelude + chosen).replace("Logical GLSL450", models)

    wrong, right = side(text if "@" in text else text.replace("[", "[@", 1), 1), side(text.replace("@", ""), 2)
    before, column = re.match(r"(?s)(.*);@(\d+)", wrong).groups()
    found = diagnostics_every_way(wrong, target_env=target)
    assert [(d.span.line, d.span.column, d.code, d.severity.name) for d in found] == [
        (before.count("\n"), int(column), code, severity)
    ], [d.message for d in found]
    assert said in found[0].message
    assert diagnostics_every_way(right, target_env=target) == []
    if shutil.which("spirv-val"):
        assert reference_complaint(binary_of(right), "--target-env", target) == ""
        assert bool(reference_complaint(binary_of(wrong), "--target-env", target)) == (severity == "ERROR")
