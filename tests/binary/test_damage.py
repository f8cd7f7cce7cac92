"""Whatever is done to a binary, it is listed, checked and saved back unchanged."""

import tracemalloc

from hypothesis import given, settings
from hypothesis import strategies as st

from spirv_ls.analysis.module import binary_diagnostics
from spirv_ls.binary.editing import OpenBinary
from spirv_ls.binary.listing import Style
from spirv_ls.spec.grammar import bundled_grammar
from tests.binary.support import SAMPLE, listed, packed, words
from tests.support import analyse, binary_of

WORDS = words(binary_of(SAMPLE))
HEADS = st.builds(
    lambda size, opcode: size << 16 | opcode, st.integers(0, 7), st.sampled_from(sorted(bundled_grammar().by_number))
)
VALUES = st.integers(0, 40) | st.sampled_from([*WORDS, 0xFFFFFFFF, 0x0D220A5C]) | st.integers(0, 2**32 - 1) | HEADS


@st.composite
def damaged(draw):
    values = list(WORDS)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(1, len(values) - 1))
        values[at : at + draw(st.sampled_from([1, 1, 1, 0, 2]))] = [draw(VALUES)]
    data = packed(values, draw(st.sampled_from("<>")))
    return data[: draw(st.just(len(data)) | st.integers(20, len(data)))]


@st.composite
def arbitrary_instructions(draw):
    values = WORDS[:5]
    for head in draw(st.lists(HEADS.filter(lambda head: head >> 16), max_size=8)):
        values += [head, *(draw(st.integers(0, 6) | VALUES) for _ in range((head >> 16) - 1))]
    return packed(values)


BINARIES = damaged() | arbitrary_instructions()


@settings(max_examples=400)
@given(BINARIES)
def test_unedited_text_saves_the_same_bytes(data):
    opened = OpenBinary(data, bundled_grammar())
    assert opened.assemble(opened.text)[0] == data


@settings(max_examples=200)
@given(BINARIES, st.booleans(), st.booleans(), st.booleans())
def test_listing_assembles_back_to_the_same_words(data, nested_indent, offsets, comment):
    listing = listed(data, raw_id=True, nested_indent=nested_indent, offsets=offsets, comment=comment)
    whole = len(data) - len(listing.decoded.container.remainder)
    if listing.decoded.container.has_known_version and listing.decoded.shapes:
        assert words(binary_of(listing.text, preserve_numeric_ids=True))[5:] == listing.decoded.words[5 : whole // 4]


@given(BINARIES)
def test_checking_places_each_diagnostic_in_the_listing(data):
    listing = listed(data)
    module = analyse(listing.text)
    for found in binary_diagnostics(listing, module):
        assert found.code != "internal-error", found.message
        assert found.span.end_column <= len(module.source.lines[found.span.end_line])


@given(BINARIES | st.binary(max_size=40), st.tuples(*[st.booleans()] * len(Style._fields)))
def test_memory_follows_the_size_of_the_file_not_what_it_claims(data, flags):
    listed(packed(WORDS))  # loads the grammars
    tracemalloc.start()
    try:
        listed(data, **dict(zip(Style._fields, flags, strict=True)))
        assert tracemalloc.get_traced_memory()[1] < 100_000 + 400 * len(data)
    finally:
        tracemalloc.stop()
