"""How often completion has the id that was really written among its first five. Run `python -m benchmarks.ranking`.

The modules come from the folder that SPIRV_LS_CORPUS names.
"""

import json
import lzma
import os
import random
from collections import Counter
from pathlib import Path

from spirv_ls.analysis.module import Module
from spirv_ls.ide.completion.complete import complete
from spirv_ls.rules import RULES
from spirv_ls.settings import Configuration
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.source import Source

_MODULES = 600
_FIRST = 5
_SAMPLES = ("debug-info", "ray-generation", "cooperative-matrix")
# Each way of typing: how much of the id is there, and whether the rest of the line is.
_WAYS = {
    "`%`, with the rest of the line unwritten": (1, False),
    "`%`, with the rest of the line there": (1, True),
    "`%` and two characters of a name": (3, False),
}


def operands(module):
    """The defined ids that instructions in functions use, each with its span."""
    for statement in module.source.statements:
        if statement.op and not statement.line_starts and module.facts.function_around(statement):
            placed = zip(statement.words, module.source.spans(statement), strict=True)
            yield from [each for each in list(placed)[statement.opcode_index :] if module.facts.definition(each[0])]


def is_among_first(module, name, span, length, keeps_rest):
    line = module.source.lines[span.line].rstrip("\r\n")
    replaced = span if keeps_rest else span._replace(end_column=len(line))
    typed = span._replace(end_column=span.column + len(name[:length]))
    module.edit(replaced, name[:length])
    items = complete(module, span.line, typed.end_column).items
    offered = [item.text or item.label for item in items]
    module.edit(typed, line[replaced.column : replaced.end_column])
    return name in [each for each in offered if module.facts.definition(each)][:_FIRST]


def report(title, texts, each_module):
    draw, hits, drawn = random.Random(1), Counter(), 0
    for text in texts:
        module = Module(Source(text, bundled_grammar()), RULES, Configuration(), editable=True)
        found = list(operands(module))
        for name, span in draw.sample(found, min(each_module, len(found))):
            drawn += 1
            hits.update(way for way, how in _WAYS.items() if is_among_first(module, name, span, *how))
    print(f"{title}, {drawn:,} operands")
    for way in _WAYS:
        print(f"  {hits[way] / drawn:4.0%}  {way}")


def main():
    corpus = Path(os.environ["SPIRV_LS_CORPUS"])
    with lzma.open(corpus / "conformance/real.jsonl.xz", "rt", encoding="utf-8") as lines:
        texts = [case["text"] for case in map(json.loads, lines) if "text" in case]
    report("Real conformance set", random.Random(1).sample(texts, _MODULES), 4)
    report("Samples", [(corpus / f"samples/real/{name}.spvasm").read_text() for name in _SAMPLES], 200)


if __name__ == "__main__":
    main()
