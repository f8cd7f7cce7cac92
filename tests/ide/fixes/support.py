"""A test is a text in which `-` marks the lines that a fix removes, and `+` those that it adds.

Whatever the fix, it must leave fewer diagnostics of its code, and add none of any other.
"""

import re
from collections import Counter
from textwrap import dedent

from spirv_ls.ide.fixes.catalogue import offers
from spirv_ls.ide.fixes.fix_all import fix_all
from spirv_ls.ide.insertion import edited_text
from spirv_ls.steps import finish
from spirv_ls.syntax.scanner import Span
from tests.support import analyse


def shader(head="", entry="", names="", declarations="", body="", model="GLCompute", version="1.6"):
    mode = "LocalSize 1 1 1" if model == "GLCompute" else "OriginUpperLeft"
    parts = [
        f"; Version: {version}" if version else "",
        "OpCapability Shader",
        head,
        "OpMemoryModel Logical GLSL450",
        entry if "OpEntryPoint" in entry else f'OpEntryPoint {model} %main "main" {entry}'.strip(),
        f"OpExecutionMode %main {mode}",
        names,
        "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%float = OpTypeFloat 32",
        "%one = OpConstant %uint 1\n%half_way = OpConstant %float 0.5",
        declarations,
        "%main = OpFunction %void None %fn\n%entry = OpLabel",
        body,
        "OpReturn\nOpFunctionEnd",
    ]
    return "".join(line.strip() + "\n" for part in parts for line in part.split("\n") if line.strip())


def sides(marked):
    """The text before and after."""
    return [
        re.sub(f"(?m)^[{kept}]", "", re.sub(f"(?m)^[{gone}].*\n", "", dedent(marked))) for kept, gone in ("-+", "+-")
    ]


def all_offers(module):
    lines = range(len(module.source.lines))
    return {offer.fix.title: offer for line in lines for offer in offers(module, Span(line, 0, line, 0))}


def titles(text, **settings):
    """But for those that remove unused ids."""
    return [title for title, offer in all_offers(analyse(text, **settings)).items() if offer.code != "unused-id"]


def codes(module):
    return Counter(found.code for found in module.diagnostics())


def fixed_text(text, **settings):
    module = analyse(text, **settings)
    return edited_text(module.source.lines, finish(fix_all(module)).edits)


def check_fix(title, marked, *, automatic, **settings):
    """`automatic` says whether "fix all" makes it too."""
    before, after = sides(marked)
    module = analyse(before, **settings)
    offer = all_offers(module)[title]
    assert edited_text(module.source.lines, offer.fix.edits) == after
    old, new = codes(module), codes(analyse(after, **settings))
    assert not new - old
    assert offer.code == "unused-id" or new[offer.code] < old[offer.code]
    assert fixed_text(before, **settings) == (after if automatic else before)
