"""Prints every value that can be printed in a real module, all at once, and asks spirv-val."""

import re
from random import Random

from spirv_ls.ide.fixes.printing import print_value
from spirv_ls.ide.insertion import Edit, edited_text
from tests.mutants import corpus_samples, sample_of
from tests.support import analyse, binary_of
from tests.tools import reference_complaint


def printed_everywhere(sample):
    """The text, and the number of prints."""
    module = analyse(sample.text, target_env=sample.target, **{option[2:]: True for option in sample.options})
    source, lines, count = module.source, {}, 0
    for statement in source.statements:
        for word, span in zip(statement.words, source.spans(statement), strict=True):
            if word[0] == "%" and (fix := print_value(module, span.line, span.column)):
                count += 1
                own = re.findall(r"(%(?:format|value|print)_\w+) =", "".join(edit.text for edit in fix.edits))
                for place, text in fix.edits:
                    text = re.sub(rf"({'|'.join(own)})\b", rf"\1_at{count}", text)
                    lines.update(dict.fromkeys(Edit(place, f"\n{line}\n") for line in text.split("\n")))
    return edited_text(source.lines, lines), count


def complaint_after_printing(sample):
    text, count = printed_everywhere(sample)
    return reference_complaint(binary_of(text), "--target-env", sample.target, *sample.options), count


def test_real_modules_stay_valid():
    cases = [case for case in corpus_samples() if len(case.get("text") or case["binary"]) < 8000]
    meshes = [case for case in cases if "MeshEXT" in case.get("text", "")][:4]
    results = [complaint_after_printing(sample_of(case)) for case in meshes + Random(0).sample(cases, 25)]
    assert [complaint for complaint, _ in results if complaint] == []
    assert sum(count for _, count in results) > 500
