import base64
import json
import lzma

import pytest

from spirv_ls.binary.container import NoHeader
from spirv_ls.binary.editing import OpenBinary
from spirv_ls.spec.grammar import bundled_grammar
from spirv_ls.syntax.source import Source
from tests.binary.support import SAMPLE, numbered, packed, with_word, words
from tests.support import binary_of
from tests.tools import corpus, reference_complaint

SPARSE = with_word(with_word(numbered('OpName %40 "flag"\n%40 = OpTypeBool\n%7 = OpTypeVoid'), 2, 0x0008000B), 3, 100)


def opened(binary):
    return OpenBinary(binary, bundled_grammar())


def saved(binary, old="", new=""):
    document = opened(binary)
    assert old in document.text
    return document.assemble(document.text.replace(old, new))


@pytest.mark.parametrize("order", "<>")
def test_edit_changes_one_word(order):
    binary = with_word(binary_of(SAMPLE), 2, 0x0008000B)
    edited = with_word(binary_of(SAMPLE.replace("LocalSize 8", "LocalSize 64")), 2, 0x0008000B)
    assert saved(packed(words(binary), order), "LocalSize 8", "LocalSize 64") == (packed(words(edited), order), [])


def test_new_names_take_fresh_numbers_and_keep_them():
    document = opened(SPARSE)
    first, _ = document.assemble(document.text + "%b = OpTypeEvent")
    assert words(first) == [*words(with_word(SPARSE, 3, 101)), 2 << 16 | 34, 100]
    second, _ = document.assemble(document.text + "%a = OpTypeQueue\n%b = OpTypeEvent")
    assert (words(second)[3], words(second)[-3], words(second)[-1]) == (102, 101, 100)
    assert document.assemble(document.text + "%b = OpTypeEvent")[0] == first
    assert document.assemble(document.text)[0] == SPARSE


def test_new_numeric_name_does_not_take_the_number_of_a_named_id():
    assert words(saved(SPARSE, "%void", "%40")[0])[-1] == 100


def test_bound_that_leaves_no_room():
    assert words(saved(with_word(SPARSE, 3, 0xFFFFFFFF), "%void", "%new")[0])[-1] == 1


def test_renaming_by_hand_keeps_the_module_valid():
    assert reference_complaint(saved(binary_of(SAMPLE), "%main", "%start")[0], "--target-env", "vulkan1.1") == ""


def test_renaming_an_id_that_raw_words_may_mean_warns():
    _, [warning] = saved(numbered("OpDecorate %3 !9999 2\n%2 = OpTypeBool"), "%2", "%flag")
    assert (warning.code, warning.severity.name) == ("raw-reference", "WARNING")


def test_version_follows_its_comment():
    assert words(saved(SPARSE, "Version: 1.6", "Version: 1.2")[0])[1] == 0x00010200


def test_text_that_does_not_assemble():
    binary, [found] = saved(SPARSE, "OpTypeVoid", "OpTypeViod")
    assert (binary, found.code, found.span.line) == (None, "unknown-opcode", 7)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_strings_survive_what_editors_do_to_text(line_end):
    strings = ["a\r\nb", "a\nb", "a\rb", "\udcff", "\udcfe", "\ufffd", '; \\"\r']
    binary = binary_of("".join(f'OpSourceExtension "{string}"\n' for string in strings))
    document = opened(binary)
    assert "\r" not in document.text
    assert document.assemble(document.text.encode().decode().replace("\n", line_end))[0] == binary


def test_hex_dump_is_not_opened():
    with pytest.raises(NoHeader):
        opened(SPARSE.hex(" ").encode())


@pytest.mark.parametrize("name", ["assembler", "validator", "real"])
def test_every_conformance_binary_saves_unchanged(name):
    with lzma.open(corpus() / "conformance" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines]
    # The sources, once assembled, are many times more: a part of them keeps this quick.
    binaries = [base64.b64decode(case["binary"]) for case in cases if "binary" in case]
    binaries += filter(None, [binary_of(case["text"]) for case in cases[::25] if "text" in case])
    assert len(binaries) > 100
    assert [index for index, binary in enumerate(binaries) if saved(binary)[0] != binary] == []


def renaming(document, text, *steps):
    """The text after each rename, from none to all."""
    texts = [text]
    for old, new in steps:
        document.expect_renames(Source(texts[-1], bundled_grammar()), {old: new})
        texts.append(texts[-1].replace(f"{old} ", f"{new} "))
    return texts


@pytest.mark.parametrize(
    "steps",
    [
        [("%flag", "%a")],
        [("%flag", "%a"), ("%a", "%b"), ("%b", "%flag")],
        [("%flag", "%spare"), ("%void", "%flag"), ("%spare", "%void")],
    ],
)
def test_renamed_id_keeps_its_number_through_undo_and_redo(steps):
    document = opened(SPARSE)
    texts = renaming(document, document.text, *steps)
    assert len(set(texts)) > 1
    for text in texts[::-1] + texts:
        assert document.assemble(text) == (SPARSE, [])


@pytest.mark.parametrize(("kept", "reused"), [(0, "%a"), (1, "%flag")])
def test_name_that_a_rename_or_its_undo_frees_is_a_new_id(kept, reused):
    document = opened(SPARSE)
    text = renaming(document, document.text, ("%flag", "%a"))[kept] + f"{reused} = OpTypeEvent"
    for _ in range(2):
        assert words(document.assemble(text)[0]) == [*words(with_word(SPARSE, 3, 101)), 2 << 16 | 34, 100]


def test_id_that_a_save_added_keeps_its_number_when_renamed():
    document = opened(SPARSE)
    text = document.text + "%b = OpTypeEvent"
    first = document.assemble(text)
    assert document.assemble(renaming(document, text, ("%b", "%c"))[1]) == first


def test_raw_words_still_mean_a_renamed_id():
    binary = numbered("OpDecorate %3 !9999 2\n%2 = OpTypeBool")
    document = opened(binary)
    assert document.assemble(renaming(document, document.text, ("%2", "%flag"))[1]) == (binary, [])
